"""Accuracy, F1, error rates by phenomenon and stability, computed from class ids."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.stats import binomtest

from ..data.records import CLEAN, split_tags
from ..data.slice_names import GENERATED_PREFIX
from ..errors import InputError

NO_SOURCE = -1  # the source_index of a row that is not a variant of any row, such as a generated sentence

Tags = str | Sequence[str] | None


class Proportion(NamedTuple):
    """`success_count` out of `total`. If `total` is 0, the rate and its interval are NaN."""

    success_count: int = 0
    total: int = 0

    @classmethod
    def from_outcomes(cls, outcomes: Sequence[bool] | np.ndarray) -> Self:
        """Count the true values in `outcomes`."""
        return cls(int(np.count_nonzero(outcomes)), len(outcomes))

    @property
    def rate(self) -> float:
        """The fraction of successes."""
        return self.success_count / self.total if self.total else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson score interval of `rate`."""
        if not self.total:
            return math.nan, math.nan
        low, high = binomtest(self.success_count, self.total).proportion_ci(method="wilson")
        return float(low), float(high)

    def to_dict(self) -> dict[str, Any]:
        """Return the `count`, `rate`, `low` and `high` entries of report.json."""
        low, high = self.interval
        return {"count": self.total, "rate": self.rate, "low": low, "high": high}


def robustness_scores(
    predictions: Any, references: Any, phenomena: Sequence[Tags], source_index: Any = None
) -> dict[str, Any]:
    """Score predictions overall and for each phenomenon tag.

    Args:
        predictions (`list`, array or tensor): The predicted class id of each row.
        references (`list`, array or tensor): The true class id of each row.
        phenomena (`Sequence`): Each row's tags, as a list or as text such as `"negation,typo"`.
        source_index (`list`, array or tensor, *optional*): A number shared by an original row and its variants.
            Rows with -1 or `None`, such as generated sentences, never count toward stability.

    Returns:
        `dict[str, Any]`: `accuracy`, `f1` and `weighted_f1`; `<tag>_error_rate`, `<tag>_error_low`, `<tag>_error_high`
        and `<tag>_count`; `worst_phenomenon` and `worst_error_rate`; and with `source_index`, `stability` and
        `<tag>_stability`. Every value except `worst_phenomenon` is a number.

    Raises:
        InputError: If the inputs are empty, differ in length, or contain values that are not class ids.

    Example:

    ```python
    >>> robustness_scores([1, 0], [1, 1], ["clean", "typo"])["typo_error_rate"]
    1.0
    ```
    """
    predictions = parse_integer_array(predictions, "predictions")
    references = parse_integer_array(references, "references")
    tags = [parse_tags(row) for row in phenomena]
    sources = None if source_index is None else parse_source_index(source_index)
    check_lengths(predictions=predictions, references=references, phenomena=tags, source_index=sources)
    if not references:
        raise InputError("references is empty: there are no rows to score")
    if min(references) < 0:
        raise InputError(f"references contains {min(references)}, which marks an unlabelled row: remove such rows")

    is_error = [prediction != reference for prediction, reference in zip(predictions, references, strict=True)]
    errors = compute_proportions_by_tag(is_error, tags)
    scores: dict[str, Any] = compute_classification_scores(predictions, references)
    for tag, proportion in errors.items():
        scores |= compute_error_scores(tag, proportion)
    if ranked_tags := [tag for tag in errors if is_edit_or_found_tag(tag)]:
        worst = max(ranked_tags, key=lambda tag: (errors[tag].rate, errors[tag].total))
        scores |= {"worst_phenomenon": worst, "worst_error_rate": errors[worst].rate}
    if sources is not None:
        scores |= compute_stability_scores(predictions, references, tags, sources)
    return scores


def is_edit_or_found_tag(tag: str) -> bool:
    """Return whether `tag` names a phenomenon in the user's text, and not the clean rows or generated sentences."""
    return tag != CLEAN and not tag.startswith(GENERATED_PREFIX)


def parse_integer_array(values: Any, name: str) -> list[int]:
    """Convert a list, array or tensor to integers. Raise `InputError`, naming `name`, where a cast would truncate."""
    array = np.asarray(values.tolist() if hasattr(values, "tolist") else list(values))
    if array.ndim != 1 or array.dtype.kind not in "biuf" or not np.all(np.isfinite(array) & (array == array.round())):
        hint = ": take the argmax of logits or probabilities first" if name == "predictions" else ""
        raise InputError(f"{name} must contain one integer per row{hint}")
    return array.astype(np.int64).tolist()


def parse_source_index(values: Any) -> list[int]:
    """Convert a `source_index` column to integers, with `NO_SOURCE` for `None` and NaN."""
    items = values.tolist() if hasattr(values, "tolist") else values
    return parse_integer_array([NO_SOURCE if item is None or item != item else item for item in items], "source_index")


def parse_tags(tags: Tags) -> list[str]:
    """Convert one row's `phenomena` to a list of distinct tags."""
    tag_list = [] if tags is None else split_tags(tags) if isinstance(tags, str) else tags
    if not isinstance(tag_list, Iterable) or not all(isinstance(tag, str) for tag in tag_list):
        raise InputError(f"a row's phenomena must be a tag or a list of tags, not {tags!r}")
    if "worst" in tag_list:
        raise InputError("phenomena cannot contain the tag 'worst': the key worst_error_rate is reserved")
    return [str(tag) for tag in dict.fromkeys(tag_list) if tag]


def check_lengths(**columns: Sequence[Any] | None) -> None:
    """Raise `InputError` unless all `columns` that are not `None` have the same length."""
    lengths = {name: len(column) for name, column in columns.items() if column is not None}
    if len(set(lengths.values())) > 1:
        raise InputError("lengths differ: " + ", ".join(f"{length} {name}" for name, length in lengths.items()))


def compute_classification_scores(predictions: Sequence[int], references: Sequence[int]) -> dict[str, float]:
    """Return accuracy, and macro and weighted F1 over the classes in `predictions` or `references`."""
    f1 = compute_f1_by_class(predictions, references)
    return {
        "accuracy": float(np.equal(predictions, references).mean()),
        "f1": math.fsum(f1.values()) / len(f1),
        "weighted_f1": math.fsum(f1[label] * count for label, count in Counter(references).items()) / len(references),
    }


def compute_f1_by_class(predictions: Sequence[int], references: Sequence[int]) -> dict[int, float]:
    """Return the F1 score of each class id in `predictions` or `references`."""
    true_positives = Counter(label for label, other in zip(predictions, references, strict=True) if label == other)
    totals = Counter([*predictions, *references])
    return {label: 2 * true_positives[label] / total for label, total in sorted(totals.items())}


def compute_mean_error_rate(scores: Mapping[str, float], tags: Iterable[str]) -> float:
    """Return the mean `<tag>_error_rate` of the `tags` that have rows, without clean rows and generated sentences."""
    rates = [scores[f"{tag}_error_rate"] for tag in tags if scores.get(f"{tag}_count") and is_edit_or_found_tag(tag)]
    return math.fsum(rates) / len(rates) if rates else math.nan


def compute_proportions_by_tag(outcomes: Sequence[bool], tags: Sequence[Sequence[str]]) -> dict[str, Proportion]:
    """Return, for each tag in sorted order, the proportion of its rows whose outcome is true."""
    outcomes_by_tag = defaultdict(list)
    for outcome, row_tags in zip(outcomes, tags, strict=True):
        for tag in row_tags:
            outcomes_by_tag[tag].append(outcome)
    return {tag: Proportion.from_outcomes(outcomes_by_tag[tag]) for tag in sorted(outcomes_by_tag)}


def compute_error_scores(tag: str, errors: Proportion) -> dict[str, float]:
    """Return the metric's four keys for `tag`."""
    low, high = errors.interval
    return {
        f"{tag}_error_rate": errors.rate,
        f"{tag}_error_low": low,
        f"{tag}_error_high": high,
        f"{tag}_count": errors.total,
    }


def compute_stability_scores(
    predictions: Sequence[int], references: Sequence[int] | None, tags: Sequence[Sequence[str]], sources: Sequence[int]
) -> dict[str, float]:
    """Compute the fraction of label-keeping variants that keep their original's prediction.

    Args:
        predictions (`Sequence[int]`): The predicted class id of each row.
        references (`Sequence[int]` or `None`): The true class ids. With `None`, every variant keeps its label.
        tags (`Sequence[Sequence[str]]`): Each row's tags.
        sources (`Sequence[int]`): Each row's source index, or `NO_SOURCE`. The original of a source is its row
            tagged `"clean"`, or else its first row.

    Returns:
        `dict[str, float]`: `stability` and `<tag>_stability`, or an empty dictionary if there is no such variant.
    """
    originals: dict[int, int] = {}
    is_consistent, variant_tags = [], []
    for row in sorted(range(len(sources)), key=lambda row: CLEAN not in tags[row]):
        if sources[row] == NO_SOURCE:
            continue
        original = originals.setdefault(sources[row], row)
        if row != original and (references is None or references[row] == references[original]):
            is_consistent.append(predictions[row] == predictions[original])
            variant_tags.append(tags[row])
    if not is_consistent:
        return {}
    by_tag = compute_proportions_by_tag(is_consistent, variant_tags)
    overall = Proportion.from_outcomes(is_consistent)
    return {"stability": overall.rate} | {f"{tag}_stability": proportion.rate for tag, proportion in by_tag.items()}
