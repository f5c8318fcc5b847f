"""The bridge to TextFlint, which runs in a separate virtual environment and process."""
