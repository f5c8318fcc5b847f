"""Measure where a model breaks: the metric, the audit and the attack search."""

from pathlib import Path

METRIC_PATH = str(Path(__file__).with_name("metric.py"))
"""The path of the robustness metric, for `evaluate.load`."""

DEFAULT_MAX_ROWS = 20_000
DEFAULT_VARIANT_ROWS = 1_000
