"""SentiMix's CoNLL format: blocks of a `meta, id, label` line, then a `token, language` line for each token."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...errors import InputError
from ..records import Record, Source
from ..text_files import read_first_lines, read_lines


def is_sentimix(source: Source) -> bool:
    """Return whether a file starts with a `meta` line."""
    return any(re.match(r"\s*meta\t\d+\b", line) for line in read_first_lines(source, 1))


def read_sentimix(source: Source) -> Iterator[Record]:
    """Yield one record per block, with its tokens joined by spaces."""
    for is_blank, block in groupby(enumerate(read_lines(source), 1), key=lambda pair: pair[1].isspace()):
        if is_blank:
            continue
        (number, meta_line), *token_lines = block
        meta = meta_line.split()
        if meta[0] != "meta" or len(meta) not in (2, 3):
            raise InputError(f"{source.name}, line {number}: expected 'meta', an id and a label after a blank line")
        tokens = []
        for token_number, line in token_lines:
            token, *tags = line.split("\t")
            if len(tags) > 1 and tags[1].strip():
                raise InputError(f"{source.name}, line {token_number}: expected a token and its language")
            tokens.append(token.strip())
        cells = {"id": meta[1], "text": " ".join(filter(None, tokens))}
        yield f"line {number}", cells | ({"label": meta[2]} if len(meta) == 3 else {})
