"""Format scores as text tables, for terminals and model cards."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..data.slice_names import ATTACK, PREFIXES, SliceType, parse_slice_name

SIGNIFICANCE_LEVEL = 0.05
MAX_NAMES_WIDTH = 40  # if the models' names are longer in total, their columns are numbered
MAX_VISIBLE_SLICES = 10  # per column; report.json has all
MAX_TITLE_WIDTH = 50
SUMMARY_TITLES = {
    "accuracy": "Accuracy",
    "f1": "Macro F1",
    "weighted_f1": "Weighted F1",
    "mean_error_rate": "Mean error on variants",
    "stability": "Stability",
}
# What each built-in rule does to a row, as the subject of a sentence.
RULE_DESCRIPTIONS = {
    "typo": "Misspelling a few words",
    "negation": "Adding or removing a negation",
    "contrast": "Adding an opposing opinion",
    "sarcasm": "Adding a sarcastic or sincere exclamation",
    "polysemy": "Swapping in an ambiguous word",
    "distractor": "Adding an irrelevant remark",
    "synonym": "Replacing words with synonyms",
    "other_aspects": "Adding opinions of other aspects",
    "reversed_target": "Reversing the opinion of the aspect",
    "negated_target": "Restating the opinion with a negation",
    "reversed_others": "Reversing the opinions of other aspects",
    "romanisation": "Respelling romanized words",
    "mixed_negation": "Adding a negated opinion",
}

Scores = Mapping[str, Any]


class SliceRow(NamedTuple):
    """A slice's name in report.json, its title within its group, and its number of rows."""

    name: str
    title: str
    row_count: int


class SliceGroup(NamedTuple):
    """The slices of one type, or of one `column`."""

    slice_type: SliceType
    column: str
    rows: list[SliceRow]


def format_percent(rate: float | None) -> str:
    """Format a rate from 0 to 1 as a percentage, and `None` or NaN as a dash."""
    return "-" if rate is None or math.isnan(rate) else f"{rate:.1%}"


def format_slice_title(slice_name: str) -> str:
    """Move a slice's prefix to the end: `found_negation` becomes `negation (found)`."""
    slice_type, name = parse_slice_name(slice_name)
    return f"{name} ({slice_type})" if slice_type in PREFIXES else name


def format_text_table(header: Sequence[str], rows: Sequence[Sequence[str]], markdown: bool = False) -> str:
    """Format a table whose first column is aligned left and whose other columns are aligned right.

    Args:
        header (`Sequence[str]`): The column titles.
        rows (`Sequence[Sequence[str]]`): The cells. Control characters become spaces.
        markdown (`bool`): Whether to write Markdown, with any markup in the cells escaped.

    Returns:
        `str`: The table, without a trailing newline.
    """
    table = [[_escape_cell(text, markdown) for text in row] for row in [header, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*table, strict=True)]
    separator = ["-" * width for width in widths]
    table.insert(1, [separator[0], *(dashes[1:] + ":" for dashes in separator[1:])] if markdown else separator)
    lines = [[text.rjust(widths[i]) if i else text.ljust(widths[i]) for i, text in enumerate(row)] for row in table]
    return "\n".join(f"| {' | '.join(line)} |" if markdown else "  ".join(line) for line in lines)


def _escape_cell(text: str, markdown: bool = False) -> str:
    text = "".join(character if character.isprintable() else " " for character in text)
    return re.sub(r"[\\|<>\[\]*`&]", r"\\\g<0>", text) if markdown else text


def format_branch_table(scores: Mapping[str, Mapping[str, float]], markdown: bool = False) -> str:
    """Format the result of `compute_branch_scores`, with one row per class and one column per branch."""
    rows = [[label, *(format_percent(column[label]) for column in scores.values())] for label in scores["all"]]
    return format_text_table(["F1 on", *scores], rows, markdown)


def format_audit_table(report: Scores) -> str:
    """Format an audit's summary metrics, slices and findings. A star marks a difference from the first model."""
    models = report["models"]
    tests: list[dict[str, Any]] = [{}, *(comparison["slices"] for comparison in report["comparisons"])]
    names = [_escape_cell(model["name"]) for model in models]
    parts = []
    if len("".join(names)) > MAX_NAMES_WIDTH:
        parts.append("\n".join(f"Model {number}: {name}" for number, name in enumerate(names, 1)))
        names = [f"Model {number}" for number in range(1, len(names) + 1)]
    summary_rows = [[title, *map(format_percent, values)] for title, values in get_summary_metrics(models).items()]
    slice_rows = []
    for group in group_slices(models):
        visible = group.rows[:MAX_VISIBLE_SLICES] if group.column else group.rows
        for name, _, row_count in visible:
            rates = [format_percent(model["slices"].get(name, {}).get("rate")) for model in models]
            cells = ["* " * is_significant(test.get(name)) + rate for test, rate in zip(tests, rates, strict=True)]
            slice_rows.append([format_slice_title(name)[:MAX_TITLE_WIDTH], f"{row_count:,}", *cells])
        if hidden_count := len(group.rows) - len(visible):
            slice_rows.append([f"and {hidden_count} more in the report", "", *[""] * len(models)])
    title = "Errors on" if report["data"]["labelled"] else "Predictions changed by"
    parts += [format_text_table(["", *names], summary_rows), format_text_table([title, "Rows", *names], slice_rows)]
    if any(is_significant(test) for by_slice in tests for test in by_slice.values()):
        parts.append(f"* differs from the first model (paired test, p < {SIGNIFICANCE_LEVEL})")
    for name, model in zip(names, models, strict=True):
        if "branches" in model:
            parts.append(f"The branches of {name}\n{format_branch_table(model['branches'])}")
    if findings := report.get("findings"):
        parts.append("\n".join(f"{i}. {_escape_cell(finding['sentence'])}" for i, finding in enumerate(findings, 1)))
    return "\n\n".join(parts)


def get_audit_notes(report: Scores) -> list[str]:
    """Return an audit's notes, followed by the reason for each thing that was not run."""
    return [*report["notes"], *(f"Not run: {name}, because {reason}." for name, reason in report["not_run"].items())]


def get_summary_metrics(models: Sequence[Scores]) -> dict[str, list[float | None]]:
    """Return each model's value of every overall metric that was measured, by title."""
    rows = {title: [model[key] for model in models] for key, title in SUMMARY_TITLES.items()}
    rows["Aspect robustness"] = [model.get("aspect_robustness", {}).get("rate") for model in models]
    rows["Attack success"] = [model.get(ATTACK, {}).get("success_rate") for model in models]
    return {title: values for title, values in rows.items() if any(value is not None for value in values)}


def group_slices(models: Sequence[Scores]) -> list[SliceGroup]:
    """Group the non-empty slices by type and column. A column with many values has its worst slices first."""
    slices = {name: scores for model in reversed(models) for name, scores in model["slices"].items() if scores["count"]}
    groups: dict[tuple[SliceType, str], list[SliceRow]] = {}
    for name, scores in slices.items():
        slice_type, title = parse_slice_name(name)
        column, title = title.split("=", 1) if slice_type is SliceType.COLUMN else ("", title.replace("_", " "))
        groups.setdefault((slice_type, column), []).append(SliceRow(name, title, scores["count"]))
    for (_, column), rows in groups.items():
        if column and len(rows) > MAX_VISIBLE_SLICES:
            rows.sort(key=lambda row: -slices[row.name]["low"])  # the lower bound, so that tiny slices do not lead
    return [SliceGroup(*key, groups[key]) for key in sorted(groups, key=lambda key: list(SliceType).index(key[0]))]


def is_significant(test: Scores | None) -> bool:
    """Return whether a paired test of report.json is significant after the correction for the number of slices."""
    return test is not None and test["adjusted_p_value"] < SIGNIFICANCE_LEVEL
