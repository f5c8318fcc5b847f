"""The `hf-hybrid` commands."""
