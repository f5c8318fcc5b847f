"""Write an audit as report.json, report.html and failures.csv."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..data.slice_names import SliceType
from ..data.writing import write_rows
from .pages import render_page, write_page
from .tables import MAX_VISIBLE_SLICES, RULE_DESCRIPTIONS, get_summary_metrics, group_slices, is_significant
from .text_diff import diff_words

FAILURES_FILE = "failures.csv"
AXIS_STEPS = 5  # the charts' axes end on multiples of 1 / AXIS_STEPS


def write_report_files(
    directory: Path,
    report: Mapping[str, Any],
    failure_columns: Sequence[str],
    failure_rows: Iterable[Mapping[str, Any]],
) -> None:
    """Write an audit's three files to `directory`, which is normally that of `replace_directory`."""
    write_page(directory, "report", report, render_report(report))
    write_rows(directory / FAILURES_FILE, failure_rows, columns=failure_columns)


def render_report(report: Mapping[str, Any]) -> str:
    """Render the content of report.json as one HTML page without scripts or external resources."""
    models = report["models"]
    groups = group_slices(models)
    rates = (scores["high"] for model in models for scores in model["slices"].values() if scores["count"])
    lowest_noise_rate = min(point["low"] for model in models for point in model["noise"])
    context = dict(
        report,
        summary_metrics=get_summary_metrics(models),
        column_groups=[group for group in groups if group.slice_type is SliceType.COLUMN],
        phenomenon_groups=[group for group in groups if group.slice_type is not SliceType.COLUMN],
        max_visible_slices=MAX_VISIBLE_SLICES,
        rule_descriptions=RULE_DESCRIPTIONS,
        error_axis_end=math.ceil(max(rates, default=1) * AXIS_STEPS) / AXIS_STEPS,
        noise_axis_start=math.floor(lowest_noise_rate * AXIS_STEPS) / AXIS_STEPS,
        is_significant=is_significant,
        diff_words=diff_words,
    )
    return render_page("report.html", context)
