"""The examples on which every model of an audit is scored."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..augmentation.variants import make_variants
from ..data.corpus import Corpus
from ..data.records import CLEAN
from ..data.rows import Row
from ..data.slice_names import SliceType, get_slice_type
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import Task, Transform, detect_task
from ..linguistics.rules.base import Example
from ..linguistics.rules.typos import Typos
from .column_slices import build_column_slices, build_length_slices
from .error_rates import NO_SOURCE
from .probes import Probes, build_probes


@dataclass
class EvaluationSet:
    """The clean rows of an audit, their variants and their slices.

    Attributes:
        probes (`Probes`): The clean rows and their variants.
        scheme (`LabelScheme`): The classes.
        rows (`list[Row]`): The file's row for each clean row. It is empty for a `Corpus` that was not read from a file.
        groups (`list[Hashable]` or `None`): The aspect group of each clean row, if the file has groups.
        sources (`list[int]`): The clean rows that were offered to the rules.
        misspelt (`dict[float, list[Example]]`): Those rows at each typo rate, starting with 0.
        slices (`dict[str, list[int]]`): The probe indices of each slice.
    """

    probes: Probes
    scheme: LabelScheme
    rows: list[Row]
    groups: list[Hashable] | None
    sources: list[int]
    misspelt: dict[float, list[Example]]
    slices: dict[str, list[int]]

    @property
    def is_labelled(self) -> bool:
        """Whether the rows have labels."""
        return self.probes.label_ids is not None

    @cached_property
    def has_aspects(self) -> bool:
        """Whether any row has an aspect."""
        return any(example.aspect for example in self.probes.examples)

    @cached_property
    def original_indices(self) -> np.ndarray:
        """The index of each probe's original. A clean row or a generated sentence is its own original."""
        sources = np.array(self.probes.source_index)
        return np.where(sources == NO_SOURCE, np.arange(len(sources)), sources)

    def get_empty_slice_reasons(self) -> dict[str, str]:
        """Return, for each rule that made no variant, the reason."""
        reason = "it applies to none of the rows"
        if not self.is_labelled or not any(self.scheme.polarities):
            reason += ", whose polarity is unknown"
        return {
            name: "none of its variants belongs to these rows"
            if get_slice_type(name) is SliceType.TEXTFLINT
            else reason
            for name in self.probes.rule_names
            if not self.slices[name]
        }

    def get_challenge_skip_reason(self, class_ids: Sequence[int]) -> str | None:
        """Return why the challenge suite does not apply to a model with these `class_ids`, or `None` if it does."""
        if not self.is_labelled:
            return "the file has no labels, so only stability is measured"
        if self.has_aspects:
            return "it is for whole texts, and these rows have aspects"
        if detect_task(self.probes.examples[: self.probes.clean_count]) is Task.CODE_MIXED:
            return "it is in English, and these rows are code-mixed"
        if not {-1, 1} <= {self.scheme.polarities[class_id] for class_id in class_ids if class_id >= 0}:
            return "the model has no positive and negative labels (--map-model-labels can name them)"
        return None


def get_group_keys(corpus: Corpus) -> list[Hashable] | None:
    """Return each row's aspect group, or `None` if the file has no groups. A row without one is its own group."""
    return [group or index for index, group in enumerate(corpus.groups)] if corpus.groups else None


def build_evaluation_set(
    corpus: Corpus,
    label_ids: Sequence[int] | None,
    scheme: LabelScheme,
    *,
    sources: list[int],
    rules: Sequence[Transform],
    typo_rules: Sequence[Typos],
    slice_columns: Sequence[str],
    seed: int,
) -> EvaluationSet:
    """Make the variants and slices of the rows in `corpus`.

    Args:
        corpus (`Corpus`): The clean rows.
        label_ids (`Sequence[int]` or `None`): Their class ids.
        scheme (`LabelScheme`): The classes.
        sources (`list[int]`): The indices of the rows that get variants.
        rules (`Sequence[Transform]`): The rules and generators to run.
        typo_rules (`Sequence[Typos]`): One rule for each point of the noise curve.
        slice_columns (`Sequence[str]`): The columns to slice by.
        seed (`int`): Seed of the rules.

    Returns:
        `EvaluationSet`: The examples and slices.
    """
    probes = build_probes(
        corpus.examples, label_ids, scheme, rules=rules, seed=seed, phenomena=corpus.phenomena, sources=sources
    )
    misspelt = {0.0: [corpus.examples[index] for index in sources]}
    for rule in typo_rules:
        misspelt[rule.rate] = [_misspell_example(example, rule, scheme, seed) for example in misspelt[0.0]]

    slices: dict[str, list[int]] = {name: [] for name in (CLEAN, *probes.rule_names)}
    for index, names in enumerate(probes.phenomena):
        for name in names:
            slices.setdefault(name, []).append(index)
    for column in slice_columns:
        slices |= build_column_slices(corpus.rows, column)
    slices |= build_length_slices([example.text for example in corpus.examples])
    return EvaluationSet(probes, scheme, corpus.rows, get_group_keys(corpus), sources, misspelt, slices)


def _misspell_example(example: Example, rule: Typos, scheme: LabelScheme, seed: int) -> Example:
    """Return `example` itself if it has no word to misspell, so that every rate is scored on the same rows."""
    return next((variant.example for variant in make_variants(example, None, [rule], scheme, seed)), example)
