"""Detect the format of a stored model, load it and predict with it."""
