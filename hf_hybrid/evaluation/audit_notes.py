"""The notes that say how an audit was scored and what it left out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .audited_model import AuditedModel
from .column_slices import MAX_SLICES_PER_COLUMN, OTHER_VALUES
from .evaluation_set import EvaluationSet


def describe_polarity_mapping(mapping: Mapping[str, str]) -> Iterator[str]:
    """Yield a note on the result of `infer_polarity_mapping`, unless it is empty."""
    if mapping:
        groups = [
            f"{', '.join(old for old in mapping if mapping[old] == new)} as {new}"
            for new in dict.fromkeys(mapping.values())
        ]
        yield f"The file's grades were scored by polarity: {'; '.join(groups)}. --map-labels sets another grouping."


def describe_model_scoring(
    model: AuditedModel, report: Mapping[str, Any], evaluation_set: EvaluationSet
) -> Iterator[str]:
    """Yield the notes that are needed to interpret the scores in one model's `report`."""
    if ignored := report.get("ignored_labels"):
        labels = " or ".join(map(repr, ignored["labels"]))
        yield (
            f"No row is labelled {labels}, so {model.name} was scored on the most probable of the file's classes. "
            f"It would have predicted {labels} for {ignored['predicted_rows']:,} of "
            f"{evaluation_set.probes.clean_count:,} rows."
        )
    if evaluation_set.has_aspects and not model.uses_aspect:
        yield (
            f"{model.name} classifies whole texts, so the aspect column was ignored. "
            "For a standard model that was trained on (text, aspect) pairs, pass --aspect-column."
        )
    if len(set(evaluation_set.probes.label_ids or ())) == 2 and report["slices"]["clean"]["low"] > 0.5:
        yield f"{model.name} does worse than chance. If the labels are swapped, use --map-labels."


def describe_coverage(
    evaluation_set: EvaluationSet, row_count: int, reports: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    """Yield notes on the labels, and on what was sampled, pooled or truncated of a file with `row_count` rows."""
    scored_count, source_count = evaluation_set.probes.clean_count, len(evaluation_set.sources)
    yield (
        evaluation_set.scheme.format_summary()
        if evaluation_set.is_labelled
        else "The file has no labels, so only stability is measured."
    )
    if scored_count < row_count:
        yield f"Scored a random {scored_count:,} of {row_count:,} rows: --max-rows 0 scores them all."
    if source_count < scored_count:
        yield f"Edited a random {source_count:,} of {scored_count:,} rows: --variant-rows 0 uses them all."
    for name in evaluation_set.slices:
        if name.endswith(f"={OTHER_VALUES}"):
            yield f"The slice {name} contains the values beyond the {MAX_SLICES_PER_COLUMN} most frequent."
    for report in reports:
        if report["too_long"]:
            yield f"Rows too long for {report['name']}, which read only part of them: {report['too_long']:,}."
