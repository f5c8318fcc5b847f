"""The `evaluate` metric. `evaluate.load` runs a copy of this file from its cache, so the imports are absolute."""

from typing import Any

import datasets
import evaluate

from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.error_rates import (
    check_lengths,
    parse_integer_array,
    parse_source_index,
    parse_tags,
    robustness_scores,
)

OMITTED_SOURCE = -(2**63)  # stored when source_index is not passed, because every feature needs a value

INPUTS_DESCRIPTION = """
Args:
    predictions: the predicted class id of each row.
    references: the true class id of each row.
    phenomena: each row's tags, as a list or one string. Tag unchanged rows "clean".
    source_index (optional): the same number for an original row and its variants; -1 or None for a generated row.
Returns:
    accuracy, f1 (macro), weighted_f1; for each tag, <tag>_error_rate, <tag>_error_low, <tag>_error_high and
    <tag>_count; worst_phenomenon and worst_error_rate; with source_index, stability and <tag>_stability.
"""


class PhenomenonRobustness(evaluate.Metric):
    """Accuracy, F1 and the error rate on each linguistic phenomenon."""

    def _info(self) -> evaluate.MetricInfo:
        number = datasets.Value("int64")
        tags = datasets.List(datasets.Value("string"))
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation="",
            inputs_description=INPUTS_DESCRIPTION,
            features=datasets.Features(predictions=number, references=number, phenomena=tags, source_index=number),
        )

    def compute(self, *, source_index: Any = None, **inputs: Any) -> dict[str, Any] | None:
        """Score these rows and any added before. The arguments and the result are those of `robustness_scores`."""
        return super().compute(source_index=source_index, **inputs)

    def add_batch(self, *, predictions: Any, references: Any, phenomena: Any, source_index: Any = None) -> None:
        """Add rows for `compute` to score."""
        batch: dict[str, Any] = {
            "predictions": parse_integer_array(predictions, "predictions"),
            "references": parse_integer_array(references, "references"),
            "phenomena": [parse_tags(row) for row in phenomena],
        }
        sources = None if source_index is None else parse_source_index(source_index)
        check_lengths(**batch, source_index=sources)
        super().add_batch(**batch, source_index=sources or [OMITTED_SOURCE] * len(batch["references"]))

    def add(self, *, prediction: Any, reference: Any, phenomena: Any, source_index: Any = None) -> None:
        """Add one row for `compute` to score."""
        self.add_batch(
            predictions=[prediction],
            references=[reference],
            phenomena=[phenomena],
            source_index=None if source_index is None else [source_index],
        )

    def _compute(
        self, predictions: list[int], references: list[int], phenomena: list[list[str]], source_index: list[int]
    ) -> dict[str, Any]:
        if OMITTED_SOURCE not in source_index:
            return robustness_scores(predictions, references, phenomena, source_index)
        if set(source_index) != {OMITTED_SOURCE}:
            raise InputError("source_index was passed for some rows only")
        return robustness_scores(predictions, references, phenomena)
