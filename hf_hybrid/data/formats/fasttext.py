"""fastText's format: one text per line, with `__label__NAME` before or after it."""

import re
from collections.abc import Iterator

from ..records import Record, Source
from ..text_files import read_first_lines, read_nonblank_lines
from .delimited import unquote_cell

SAMPLE_LINES = 20
LEADING_LABELS = re.compile(r'\s*(?:"?__label__[^\s,;"]+"?[ \t]*[,;]?\s*)+')
TRAILING_LABELS = re.compile(r"(?:__label__[^\s,;]++\s*+)+")
LABEL = re.compile(r'__label__([^\s,;"]+)')


def is_fasttext(source: Source) -> bool:
    """Return whether most of a file's first lines have a fastText label. In a table, the first line must too."""
    has_label = [_split_labels(line)[0] != "" for line in read_first_lines(source, SAMPLE_LINES)]
    return 2 * sum(has_label) >= len(has_label) > 0 and (has_label[0] or source.suffix not in (".csv", ".tsv"))


def read_fasttext(source: Source) -> Iterator[Record]:
    """Yield one record per line. Its `label` is a name, a list of several names, or `None`."""
    for number, line in read_nonblank_lines(source):
        label_text, text = _split_labels(line)
        if source.suffix == ".csv":
            text = unquote_cell(text)
        labels = list(dict.fromkeys(LABEL.findall(label_text)))
        yield f"line {number}", {"text": text, "label": labels if len(labels) > 1 else next(iter(labels), None)}


def _split_labels(line: str) -> tuple[str, str]:
    if match := LEADING_LABELS.match(line):
        return match[0], line[match.end() :].strip()
    if match := TRAILING_LABELS.fullmatch(line, max(line.find("__label__"), 0)):
        return match[0], line[: match.start()].removesuffix(",").strip()
    return "", line.strip()
