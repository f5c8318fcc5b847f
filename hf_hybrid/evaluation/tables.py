"""Format error rates by phenomenon as a text table."""

import math
from collections.abc import Mapping

from ..data.slice_names import SliceType, get_slice_type
from ..reporting.tables import Scores, format_percent, format_slice_title, format_text_table

ROW_ORDER = {SliceType.CLEAN: -1, SliceType.FOUND: 1, SliceType.GENERATED: 2}  # 0 for the other types


def error_table(scores: Mapping[str, Scores], markdown: bool = False) -> str:
    """Format a table with one row per phenomenon and one column per model.

    Args:
        scores (`Mapping[str, Mapping]`): For each model name, the result of `score_probes` or of the metric.
        markdown (`bool`): Whether to write Markdown instead of aligned plain text.

    Returns:
        `str`: The table, without a trailing newline.

    Example:

    ```python
    print(error_table({"plain": plain_scores, "hybrid": hybrid_scores}))
    ```
    """
    models = list(scores.values())
    counts = {
        key.removesuffix("_count"): count for model in models for key, count in model.items() if key.endswith("_count")
    }
    rows = [
        [
            format_slice_title(tag),
            f"{int(counts[tag]):,}",
            *(format_percent(model.get(f"{tag}_error_rate")) for model in models),
        ]
        for tag in sorted(counts, key=lambda tag: (ROW_ORDER.get(get_slice_type(tag), 0), tag))
    ]
    for title, key in [("mean of the rules", "mean_error_rate"), ("predictions changed", "stability")]:
        values = [model.get(key, math.nan) for model in models]
        if not all(map(math.isnan, values)):
            rows.append([title, "", *(format_percent(1 - value if key == "stability" else value) for value in values)])
    return format_text_table(["Errors on", "Rows", *scores], rows, markdown)
