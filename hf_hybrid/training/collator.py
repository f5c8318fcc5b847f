"""Collate data set rows into batches, replacing some training rows by variants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from ..augmentation.replacement import ReplacementPolicy, replace_row
from ..data.records import LABEL_COLUMNS, TEXT_COLUMNS, find_column
from ..errors import InputError
from ..inference.tokenization import pad_batch, tokenize_examples
from ..linguistics.rules import Example
from .span_batches import SpanSampler

Row = Mapping[str, Any]


def parse_example(row: Row, tokenizer: Any = None, text_column: str | None = None) -> Example:
    """Return a row's text and aspect. If they are only in its `input_ids`, decode them with `tokenizer`."""
    column = find_column(tuple(row), [text_column] if text_column else TEXT_COLUMNS)
    if not column and (text_column or "input_ids" not in row):
        raise InputError(f"no text column among {', '.join(row)}: name it with `text_column`")
    text = (column and row[column]) or ""
    example = Example(text, aspect=row.get("aspect"), aspect_start=row.get("aspect_start"))
    if column and "aspect" in row:
        return example
    ids = [int(token_id) for token_id in row.get("input_ids", ()) if token_id != tokenizer.pad_token_id]
    end = ids.index(tokenizer.sep_token_id) if ids and tokenizer.sep_token_id in ids else len(ids)
    is_pair = end + 2 < len(ids) and tokenizer.sep_token not in text
    if column and not is_pair:
        return example
    text, aspect = (tokenizer.decode(part, skip_special_tokens=True).strip() for part in (ids[:end], ids[end:]))
    return Example(text, aspect=aspect or None)


def parse_label_id(row: Row, label_names: Sequence[str]) -> int | None:
    """Return a row's label id, from a number or a name. Return `None` if the row has no label column."""
    if not (column := find_column(tuple(row), ["labels", *LABEL_COLUMNS])):
        return None
    label = row[column]
    if isinstance(label, str) and label in label_names:
        return label_names.index(label)
    if label not in range(len(label_names)):
        raise InputError(f"the label {label!r} is not one of the model's {len(label_names)}: {', '.join(label_names)}")
    return int(label)


@dataclass
class Collator:
    """Tokenizes and pads rows. With a `policy`, it first replaces some rows by variants.

    A replacement depends only on the policy's seed, `epoch` and the row, so a resumed run sees the same batches.
    """

    tokenizer: Any
    label_names: Sequence[str]
    max_length: int
    text_column: str | None = None
    keep_ending: bool = False
    policy: ReplacementPolicy | None = None
    epoch: int = 0
    span_sampler: SpanSampler | None = None

    def __call__(self, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
        pairs = [
            (parse_example(row, self.tokenizer, self.text_column), parse_label_id(row, self.label_names))
            for row in rows
        ]
        span_inputs = {}
        if self.span_sampler:
            span_inputs["span_tables"] = self.span_sampler.sample_tables([example for example, _ in pairs], self.epoch)
        if self.policy:
            pairs = [replace_row(example, label_id, self.policy, self.epoch) for example, label_id in pairs]
        examples, label_ids = zip(*pairs, strict=True)
        batch = pad_batch(
            self.tokenizer, tokenize_examples(self.tokenizer, examples, self.max_length, self.keep_ending)
        )
        return batch if None in label_ids else {**batch, **span_inputs, "labels": torch.tensor(label_ids)}
