"""Word vectors in the text format of GloVe, word2vec and fastText."""

import os

import numpy as np

from ..errors import InputError

MAX_WORDS = 400_000  # such files are sorted by frequency, and the rest are rare


def read_vectors(path: str | os.PathLike[str]) -> tuple[list[str], np.ndarray]:
    """Read up to `MAX_WORDS` word vectors. Of words that differ only in case, the first is kept.

    Args:
        path (`str` or `os.PathLike`): A text file with a word and its vector on each line.

    Returns:
        The lowercase words, and a float32 array of shape `(word_count, dimension)`.

    Raises:
        InputError: If a line is malformed, or the file contains no vectors.
    """
    vectors: dict[str, np.ndarray] = {}
    dimension = 0
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for line_number, line in enumerate(file, 1):
            cells = line.split()
            if not cells or (not dimension and len(cells) == 2):  # a blank line, or word2vec's header
                continue
            dimension = dimension or len(cells) - 1
            try:
                vector = np.array(cells[-dimension:], np.float32)
                if len(vector) < dimension or not np.isfinite(vector).all():
                    raise ValueError
            except ValueError:
                raise InputError(f"{path}, line {line_number}: expected a word and {dimension} numbers") from None
            if len(cells) == dimension + 1:  # no token matches an entry that contains spaces
                vectors.setdefault(cells[0].lower(), vector)
            if len(vectors) == MAX_WORDS:
                break
    if not vectors:
        raise InputError(f"{path} contains no word vectors")
    return list(vectors), np.stack(list(vectors.values()))
