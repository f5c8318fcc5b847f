"""Read and write data files, without torch."""

from pathlib import Path

SAMPLE_DIRECTORY = Path(__file__).with_name("sample")  # the bundled reviews
