"""Compare the reader's CPU time and peak memory with those of `datasets.load_dataset` with a cold cache.

    python benchmarks/reading_speed.py [--rows 1000000]

Each measurement runs in a fresh process. The time to import the library is reported separately.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from hf_hybrid.data import SAMPLE_DIRECTORY

READERS = ("load_dataset", "load_dataset and iteration", "read_rows", "stream_rows", "read_corpus")


def import_reader(name: str, cache_directory: str) -> Callable[[str], object]:
    """Import the reader `name`, and return a function that reads a whole file with it."""
    if name.startswith("load_dataset"):
        import datasets

        datasets.disable_progress_bars()

        def load_dataset(path: str) -> object:
            builder = "csv" if path.endswith(".csv") else "json"
            data = datasets.load_dataset(builder, data_files=path, split="train", cache_dir=cache_directory)
            return data if name == "load_dataset" else deque(data, maxlen=0)

        return load_dataset
    from hf_hybrid.data.corpus import read_corpus
    from hf_hybrid.data.reading import read_rows
    from hf_hybrid.data.records import Source
    from hf_hybrid.data.rows import stream_rows

    if name == "read_corpus":
        return read_corpus
    return lambda path: deque(read_rows(path) if name == "read_rows" else stream_rows(Source(path)), maxlen=0)


def measure_reader(name: str, path: str) -> dict[str, float]:
    """Return the CPU seconds to import and to run a reader in this process, and the peak memory in MB."""
    with tempfile.TemporaryDirectory() as cache_directory:
        read_file = import_reader(name, cache_directory)
        import_seconds = time.process_time()
        read_file(path)
        read_seconds = time.process_time() - import_seconds
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return {"import_seconds": import_seconds, "read_seconds": read_seconds, "peak_megabytes": peak_megabytes}


def write_reviews(path: Path, row_count: int) -> None:
    """Write `row_count` distinct rows made from the bundled reviews."""
    from hf_hybrid.data.reading import read_rows
    from hf_hybrid.data.writing import write_rows

    reviews = islice(cycle(read_rows(SAMPLE_DIRECTORY / "train.jsonl")), row_count)
    write_rows(path, ({"id": i, "text": f"{row['text']} #{i}", "label": row["label"]} for i, row in enumerate(reviews)))


def main() -> None:
    """Print a Markdown table with one row for each format and reader."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="the number of rows in each file")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure_reader(*args.measure)))
        return
    print("| Format | Reader | Import, s | Read, s | Peak memory, MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory:
        for suffix in ("csv", "jsonl"):
            path = Path(directory, f"reviews.{suffix}")
            write_reviews(path, args.rows)
            for name in READERS:
                command = [sys.executable, __file__, "--measure", name, str(path)]
                result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
                print(
                    f"| {suffix} | {name} | {result['import_seconds']:.1f} | {result['read_seconds']:.2f} "
                    f"| {result['peak_megabytes']:,.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
