"""Print messages that may quote untrusted text, and progress bars."""

import re
import sys
from collections.abc import Iterable
from typing import Any

# Control characters, line separators, direction overrides and lone surrogates
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_control_characters(text: str) -> str:
    """Return `text` on one line, with each character that a terminal would interpret escaped, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def print_notes(notes: Iterable[str]) -> None:
    """Print each note, escaped, as one line of standard error."""
    for note in notes:
        print(escape_control_characters(note), file=sys.stderr)


def print_message(text: str) -> None:
    """Print `text` to standard output, keeping its line breaks and escaping other control characters."""
    print("\n".join(map(escape_control_characters, text.split("\n"))), flush=True)


def track_progress(rows: Iterable[Any], description: str) -> Any:
    """Wrap `rows` in a `tqdm` row counter, which updates every 10 seconds if standard error is not a terminal."""
    from tqdm import tqdm

    interval_seconds = 0.2 if sys.stderr.isatty() else 10
    return tqdm(rows, description, unit=" rows", leave=False, delay=interval_seconds, mininterval=interval_seconds)
