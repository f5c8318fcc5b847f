"""Render result dictionaries as text tables and HTML pages."""
