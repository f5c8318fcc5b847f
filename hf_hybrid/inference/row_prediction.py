"""Add prediction columns to the rows of a data file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..data.records import Cells, format_cell_text
from ..data.rows import Row
from ..ngram.classifier import NgramClassifier
from .aspect_extraction import extract_aspects
from .base import EncoderClassifier

CHUNK_ROWS = 2048
CHUNK_CHARACTERS = 8_000_000  # bounds the memory of a chunk of long texts


def predict_rows(
    classifier: EncoderClassifier | NgramClassifier,
    rows: Iterable[Row],
    counts: Counter[str],
    add_probabilities: bool = False,
) -> Iterator[Cells]:
    """Yield the cells of each row, in order, followed by `prediction` and `score`. Rows are read in chunks.

    The added cells are `None` for a row without text. An input column that has the name of an added column gets the
    prefix `input_`.

    Args:
        classifier: A classifier from `load_classifier`.
        rows (`Iterable[Row]`): Rows from `stream_rows`.
        counts (`Counter[str]`): Receives the number of `"rows"`, and a count for each condition that the user should
            know of, such as truncation.
        add_probabilities (`bool`): Whether to add a column `probability_<label>` for each label.
    """
    labels = classifier.labels
    columns = _list_prediction_columns(labels, add_probabilities)
    for chunk in _split_into_chunks(rows):
        examples = [row.example for row in chunk if row.example.text]
        counts["rows"] += len(chunk)
        counts["rows with no text, left without a prediction"] += len(chunk) - len(examples)
        if not classifier.uses_aspect:
            counts["rows whose aspect is ignored, because the model classifies whole texts"] += sum(
                bool(example.aspect) for example in examples
            )
        counts["texts too long for the model, which read only a part"] += classifier.count_too_long(examples)
        probability_rows = iter(classifier.probabilities(examples).tolist() if examples else ())
        for row in chunk:
            added_cells: Cells = dict.fromkeys(columns)
            if row.example.text:
                score = max(probabilities := next(probability_rows))
                added_cells.update(
                    zip(columns, [labels[probabilities.index(score)], score, *probabilities], strict=False)
                )
            yield _rename_colliding_columns(row.cells, columns, counts) | added_cells


def predict_aspect_rows(
    classifier: EncoderClassifier | NgramClassifier,
    rows: Iterable[Row],
    counts: Counter[str],
    record_mentions: Callable[[str, list[dict[str, Any]]], None],
    aspects: Sequence[str] | None = None,
    add_probabilities: bool = False,
) -> Iterator[Cells]:
    """Yield a row's cells once for each of its mentions, followed by `aspect`, `aspect_start`, `prediction`, `score`.

    A row without a mention is yielded once, with an empty `aspect`. `aspect_start` is an offset in the stored text,
    including any leading whitespace. The other arguments are those of `predict_rows`.

    Args:
        record_mentions (`Callable`): Receives each text, and its mentions as `extract_aspects` returns them.
        aspects (`Sequence[str]`, *optional*): Aspects to classify in every text, instead of those that are found.
    """
    labels = classifier.labels
    columns = ["aspect", "aspect_start", *_list_prediction_columns(labels, add_probabilities)]
    for chunk in _split_into_chunks(rows):
        texts = [format_cell_text(row.get_cell(row.columns.text)) for row in chunk]
        for row, text, mentions in zip(chunk, texts, extract_aspects(classifier, texts, aspects), strict=True):
            cells = _rename_colliding_columns(row.cells, columns, counts)
            results = [mention.to_dict(labels) for mention in mentions]
            record_mentions(text, results)
            counts["rows"] += len(mentions) or 1
            if not mentions:
                counts["rows with no aspect, left without a prediction"] += 1
                yield cells | dict.fromkeys(columns) | {"aspect": ""}
            for mention, result in zip(mentions, results, strict=True):
                yield cells | dict(zip(columns, [*result.values(), *mention.probabilities], strict=False))


def _list_prediction_columns(labels: Sequence[str], add_probabilities: bool) -> list[str]:
    return ["prediction", "score", *(f"probability_{label}" for label in labels if add_probabilities)]


def _split_into_chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk: list[Row] = []
    character_count = 0
    for row in rows:
        chunk.append(row)
        character_count += len(row.example.text)
        if len(chunk) == CHUNK_ROWS or character_count >= CHUNK_CHARACTERS:
            yield chunk
            chunk, character_count = [], 0
    if chunk:
        yield chunk


def _rename_colliding_columns(cells: Cells, added_columns: list[str], counts: Counter[str]) -> Cells:
    new_names = {}
    for name in filter(cells.__contains__, added_columns):
        new_names[name] = f"input_{name}"
        while new_names[name] in cells:
            new_names[name] = f"input_{new_names[name]}"
        counts[f"rows whose own {name!r} is kept as {new_names[name]!r}"] += 1
    return {new_names.get(name, name): value for name, value in cells.items()}
