"""Label polarity, phenomenon tagging, and the rules and generators that produce text."""
