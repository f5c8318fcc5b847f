"""Label Studio's JSON export. Its JSON-MIN and CSV exports are ordinary tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ..records import Cells, Record, Source

ANNOTATION_KEYS = ("annotations", "completions")  # the second is the name before version 1.0


def is_task(cells: Cells) -> bool:
    """Return whether a JSON object is a Label Studio task."""
    return isinstance(cells.get("data"), dict) and any(isinstance(cells.get(key), list) for key in ANNOTATION_KEYS)


def flatten_tasks(source: Source, tasks: Iterator[Record]) -> Iterator[Record]:
    """Yield each task's id and data, with one column for each choice or rating control.

    If a column option is a dotted path into the task, the task's own structure is kept.
    """
    requested_columns = (source.text_column, source.label_column, source.aspect_column)
    keeps_structure = any(
        column.partition(".")[0] in ("data", *ANNOTATION_KEYS) for column in requested_columns if column
    )
    columns = source.metadata.annotation_columns
    for location, task in tasks:
        try:
            labels = _collect_labels(source, task)
            cells = task if keeps_structure else {"id": task.get("id")} | task["data"]
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(f"{source.name}, {location}: not a Label Studio task with data and annotations") from error
        columns.extend(name for name in labels if name not in columns)
        # A top-level value was written by `augment`, and is newer than the annotations.
        yield location, cells | {name: task.get(name, labels.get(name)) for name in columns}


def _collect_labels(source: Source, task: Cells) -> dict[str, Any]:
    """Return each control's value: that of the ground truth, or else of most annotators, or `None` on a tie."""
    annotations = [
        annotation
        for key in ANNOTATION_KEYS
        for annotation in task.get(key) or ()
        if isinstance(annotation, dict) and not (annotation.get("was_cancelled") or annotation.get("skipped"))
    ]
    votes: defaultdict[str, Counter[tuple[Any, ...]]] = defaultdict(Counter)
    for annotation in [annotation for annotation in annotations if annotation.get("ground_truth")] or annotations:
        for result in annotation.get("result") or ():
            value = result.get("value") or {}
            if "start" not in value and (
                choices := value.get("choices", [value["rating"]] if "rating" in value else ())
            ):
                votes[result.get("from_name", "label")][tuple(choices)] += 1
    labels = {}
    for name, counts in votes.items():
        (choices, count), *others = counts.most_common(2)
        is_tie = bool(others) and others[0][1] == count
        source.counts["tasks whose annotators disagree, given the majority's label"] += bool(others) and not is_tie
        source.counts["tasks whose annotators are tied, left unlabelled"] += is_tie
        labels[name] = None if is_tie else choices[0] if len(choices) == 1 else list(choices)
    return labels
