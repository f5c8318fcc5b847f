"""Derive the span tagger's training examples from aspect rows, and add them to each batch."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

import torch

from ..data.records import CLEAN, split_tags
from ..linguistics.rules import Example
from ..model.aspects import find_mentions
from ..model.input_preprocessor import Preprocessor
from ..model.input_spans import Span, append_span_tags, build_text_windows, stack_windows

MIN_MENTIONED_FRACTION = 0.8  # if fewer aspects occur in their texts, they are categories and not terms


def is_original_row(row: Mapping[str, Any]) -> bool:
    """Return whether a row is not a variant. A variant's text has a row for only one of its aspects."""
    tags = row.get("phenomenon") or ()
    return not tags or CLEAN in (split_tags(tags) if isinstance(tags, str) else tags)


def find_aspect_spans(example: Example) -> list[Span]:
    """Return the span at the example's `aspect_start`, or else every mention of its aspect."""
    if example.aspect and example.aspect_start is not None:
        return [(example.aspect_start, example.aspect_start + len(example.aspect))]
    return find_mentions(example.text, example.aspect or "")


def collect_text_spans(examples: Sequence[Example], unlabelled: Iterable[Example] = ()) -> dict[str, list[Span]]:
    """Group the aspects of `examples` by text.

    Args:
        examples (`Sequence[Example]`): The labelled examples. A text that never has an aspect gets no span.
        unlabelled (`Iterable[Example]`): More texts without an aspect, and more aspects of the texts in `examples`.

    Returns:
        `dict[str, list[Span]]`: The spans of each text in which all aspects occur. It is empty if the aspects are
        categories.
    """
    is_mentioned = [bool(find_aspect_spans(example)) for example in examples if example.aspect]
    if not is_mentioned or sum(is_mentioned) < MIN_MENTIONED_FRACTION * len(is_mentioned):
        return {}
    labelled_texts = {example.text for example in examples}
    spans_by_text: dict[str, list[Span]] = defaultdict(list)
    incomplete_texts = set()
    for example in [*examples, *(item for item in unlabelled if not item.aspect or item.text in labelled_texts)]:
        spans_by_text[example.text] += (spans := find_aspect_spans(example))
        if example.aspect and not spans:
            incomplete_texts.add(example.text)
    return {text: spans for text, spans in spans_by_text.items() if text not in incomplete_texts}


class SpanSampler:
    """Pairs each training row with one tagged window, cycling through all windows from epoch to epoch.

    The choice depends only on the seed, the epoch and the row, so a resumed or distributed run sees the same batches.

    Args:
        preprocessor (`Preprocessor`): The model's preprocessor.
        spans_by_text (`Mapping[str, Sequence[Span]]`): The result of `collect_text_spans`.
        examples (`Sequence[Example]`): All training examples.
        seed (`int`): Seed of the order of the windows.
    """

    def __init__(
        self,
        preprocessor: Preprocessor,
        spans_by_text: Mapping[str, Sequence[Span]],
        examples: Sequence[Example],
        seed: int,
    ) -> None:
        self.tables = [
            append_span_tags(window, spans)
            for text, spans in spans_by_text.items()
            for window in build_text_windows(preprocessor, text)
        ]
        Random(seed).shuffle(self.tables)
        self.row_indices = {example: index for index, example in enumerate(dict.fromkeys(examples))}

    def sample_tables(self, examples: Sequence[Example], epoch: int) -> torch.Tensor:
        """Return the model's `span_tables` for a batch, with one window for each of `examples`."""
        offset = epoch * len(self.row_indices)
        # A data set with a random transform can yield an example that was not seen at the start.
        indices = [offset + self.row_indices.get(example, len(example.text)) for example in examples]
        return torch.from_numpy(stack_windows([self.tables[index % len(self.tables)] for index in indices]))
