"""Apply text rules to rows, batches and files."""
