"""The stages of `build_pretrained.py`. Each reads and writes files in one work directory."""
