"""Load a model for inspection, and run it on tokenized rows."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from os import PathLike
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError
from ..inference.hardware import get_best_device
from ..inference.loading import load_as_hybrid
from ..inference.tokenization import batch_by_length, count_truncated_examples, tokenize_examples
from ..inference.transformer import TransformerClassifier
from ..linguistics.rules import Example
from ..model.input_preprocessor import PreprocessedRow, Row
from ..model.input_tables import build_untagged_table
from ..model.input_tensors import Tokens
from ..model.method_alignment import compute_bias_components
from ..model.spelling import Repair, Speller
from ..reporting.local_paths import to_public_path

MAX_TOKENS = 512  # attention and H grow quadratically with the sequence length
BATCH_TOKENS = 2048

type RepairDescription = tuple[str, str, str]  # the observed text, its replacement and the repair kind
type RepairFilter = Callable[[RepairDescription], bool]  # whether to apply a repair


def reject_repair(repair: RepairDescription) -> bool:
    """The `RepairFilter` that disables every repair."""
    return False


class FilteredSpeller(NamedTuple):
    """A speller that proposes only the repairs that `repair_filter` accepts."""

    speller: Speller
    repair_filter: RepairFilter

    def repairs(self, text: str) -> list[Repair]:
        """Return the accepted repairs of `text`."""
        return [
            repair
            for repair in self.speller.repairs(text)
            if self.repair_filter((text[repair.start : repair.end], repair.replacement, repair.kind))
        ]


class Subject:
    """A model loaded for inspection. Pass it to `explain` and `explain_file` to load the model only once.

    A standard Transformers classifier is loaded as a hybrid model with the method off, so its predictions are
    unchanged.

    Args:
        source (`str` or `os.PathLike`): A directory, a Hub id or the name of a bundled model.

    Raises:
        InputError: If the model cannot be loaded, has an unsupported backbone, or is an n-gram model or ONNX export.

    Example:

    ```python
    subject = Subject("my-model")
    explanations = [explain(subject, text) for text in ["Not bad.", "Oh great, it broke."]]
    ```
    """

    def __init__(self, source: str | PathLike[str]) -> None:
        self.name = to_public_path(source)
        self.model = load_as_hybrid(source)
        self.preprocessor, self.noise = self.model.preprocessor, self.model.pre_classifier
        if not self.noise.affect.any():
            self.model.set_norms()
        self.model.base_model.set_attn_implementation("eager")  # the only implementation that returns attention
        self.model.to(get_best_device()).eval()
        self.classifier = TransformerClassifier(self.model, self.model.tokenizer, MAX_TOKENS)
        self.labels, config = self.classifier.labels, self.model.config
        self.layer_count = config.text_config.num_hidden_layers
        self.is_enabled = {
            "repair": config.repair_spelling,
            "R": config.alpha < 1,
            "H": bool(config.gamma and self.layer_count),
        }

    def list_notes(self, examples: Sequence[Example]) -> list[str]:
        """Describe the disabled components of the method, and the number of truncated examples."""
        notes = []
        if disabled := [component for component, is_enabled in self.is_enabled.items() if not is_enabled]:
            notes.append(f"Not used by this model: {', '.join(disabled)}. Affect, rules and H still describe the text.")
        max_length = self.classifier.max_length
        if truncated_count := count_truncated_examples(self.model.tokenizer, examples, max_length):
            notes.append(f"Texts truncated to {max_length} tokens: {truncated_count:,}.")
        return notes

    def tokenize_examples(self, examples: Sequence[Example]) -> list[Row]:
        """Return the token ids and token type ids of each example, truncated to the token limit."""
        if self.classifier.requires_aspect and not all(example.aspect for example in examples):
            raise InputError(f"{self.name} requires an aspect: pass --aspect, or a file with an `aspect` column")
        if not self.model.config.preprocessing_settings.accepts_aspect and any(example.aspect for example in examples):
            raise InputError(f"{self.name} was trained on whole texts, so it cannot explain an aspect")
        rows = tokenize_examples(
            self.model.tokenizer, examples, self.classifier.max_length, self.classifier.keep_ending
        )
        return [(row["input_ids"], row.get("token_type_ids", [0] * len(row["input_ids"]))) for row in rows]

    def find_aspect_start(self, ids: Sequence[int]) -> int:
        """Return the index of the aspect's first token in `ids`, or `len(ids)` if there is no aspect."""
        if not self.preprocessor.is_pair(ids):
            return len(ids)
        return max(index for index in range(1, len(ids)) if ids[index - 1] in self.preprocessor.separator_ids)

    def preprocess_row(self, row: Row) -> PreprocessedRow:
        """Return the row's tagged token table, words and repairs."""
        if self.model.config.preprocessing_settings.reads_text:
            return self.preprocessor.preprocess(*row, self.is_enabled["repair"])
        # With the method off, the model's input has no aspect delimiters, so the text is tagged without its aspect.
        ids, types = row
        aspect_start = self.find_aspect_start(ids)
        text_row = self.preprocessor.preprocess(ids[:aspect_start], types[:aspect_start], False)
        aspect_table = self.preprocessor.mask_emoji(build_untagged_table(ids[aspect_start:], types[aspect_start:]))
        return text_row._replace(table=np.concatenate([text_row.table, aspect_table]))

    def pack_rows(self, rows: Sequence[Row], repair_filter: RepairFilter | None = None) -> Tokens:
        """Preprocess rows as the model does, but apply only the repairs that `repair_filter` accepts."""
        preprocessor = self.preprocessor
        if repair_filter and self.is_enabled["repair"]:
            preprocessor = copy(preprocessor)
            preprocessor.speller = FilteredSpeller(self.preprocessor.speller, repair_filter)
        return self.model.pack_token_tables(preprocessor.build_token_tables(*zip(*rows, strict=True)), share_rows=False)

    def iterate_batches(
        self, rows: Sequence[Row], repair_filter: RepairFilter | None = None
    ) -> Iterator[tuple[list[int], Tokens]]:
        """Yield the row indices and the packed tokens of each batch of similar length."""
        for indices in batch_by_length([len(ids) for ids, _ in rows], BATCH_TOKENS):
            yield indices, self.pack_rows([rows[index] for index in indices], repair_filter)

    def compute_logits(self, rows: Sequence[Row], repair_filter: RepairFilter | None = None) -> Tensor:
        """Return logits of shape `(len(rows), len(labels))`."""
        logits = torch.empty(len(rows), len(self.labels))
        for indices, tokens in self.iterate_batches(rows, repair_filter):
            logits[indices] = self.model.run(tokens).logits.cpu()
        return logits

    def compute_bias_components(self, tokens: Tokens) -> dict[str, Tensor]:
        """Return the components of H, each of shape `(rows, queries, keys)`."""
        affect = self.noise.compute_word_affect(tokens)
        components = compute_bias_components(tokens, affect[..., 0], self.noise.compute_importance(affect, tokens))
        return {name: component * tokens.build_attention_mask() for name, component in components.items()}
