"""Format an explanation as terminal text, or write it as JSON and a self-contained page."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from ..model.atomic_write import replace_directory
from ..reporting.pages import render_page, write_page
from ..reporting.tables import format_percent, format_text_table

type Explanation = Mapping[str, Any]

HEATMAP_WORD_COUNT = 40


def write_explanation(explanation: Explanation, output_directory: str | PathLike[str]) -> None:
    """Write `explanation.json` and `explanation.html`, both or neither.

    Args:
        explanation (`Mapping`): The result of `explain` or `explain_file`.
        output_directory (`str` or `os.PathLike`): It is created if necessary, and a previous explanation is replaced.

    Raises:
        FileExistsError: If a file that this package did not write has one of the two names.

    Example:

    ```python
    write_explanation(explain("my-model", "Not bad at all."), "explanation")
    ```
    """
    template = "prediction.html" if "words" in explanation else "layers.html"
    context = {**explanation, "heatmap_word_count": HEATMAP_WORD_COUNT, "format_signed": format_signed}
    with replace_directory(output_directory, "explanation") as staging_directory:
        write_page(staging_directory, "explanation", explanation, render_page(template, context, __package__))


def format_signed(value: float) -> str:
    """Format `value` with a sign and two decimals."""
    return f"{value:+z.2f}"


def format_explanation(explanation: Explanation) -> str:
    """Format the result of `explain` as text tables."""
    label, words = explanation["prediction"], explanation["words"]

    def format_ablation(row: Explanation) -> list[str]:
        changed_label = "" if row["prediction_without"] == label else f"{row['prediction_without']}! "
        return [format_signed(row["effect"]), changed_label + format_percent(row["score_without"])]

    word_rows = [
        [
            word["word"],
            *(format_signed(word[key]) for key in ("valence", "arousal", "dominance")),
            f"{word['importance']:.2f}",
            word["rule"] or "",
            *format_ablation(word),
        ]
        for word in words
    ]
    blocks = [
        f"Prediction: {label} ({format_percent(explanation['score'])})",
        format_text_table(["Word", "Valence", "Arousal", "Dominance", "S", "Rule", "Effect", "Without it"], word_rows),
    ]
    if parts := [[f"{part['part']}: {part['name']}", *format_ablation(part)] for part in explanation["parts"]]:
        blocks.append(format_text_table(["Part of the method", "Effect", "Without it"], parts))
    if pair_rows := [
        [f"{name}: {words[pair['from']]['word']} ~ {words[pair['to']]['word']}", f"{pair['weight']:.2f}"]
        for name, strongest in explanation["ties"].items()
        for pair in strongest
    ]:
        blocks.append(format_text_table(["Strongest word pairs in H", "Weight"], pair_rows))
    blocks.append(f"Effect is the log-odds that it adds to {label!r}. A label with ! is the prediction without it.")
    return "\n\n".join(blocks)


def format_layer_analysis(explanation: Explanation) -> str:
    """Format the result of `explain_file` as text tables."""
    layers = [str(layer) for layer in range(1, explanation["layers"] + 1)]
    agreement = [
        [name, f"{row['count']:,}", *map(format_signed, row["by_layer"])]
        for name, row in explanation["agreement"].items()
    ]
    shifts = [
        [name, f"{row['count']:,}", *map("{:.2f}".format, row["by_layer"]), format_percent(row["predictions_changed"])]
        for name, row in explanation["shifts"].items()
    ]
    return "\n\n".join(
        [
            "Correlation of attention with H, by layer:",
            format_text_table(["Part", "Rows", *layers], agreement),
            "How far variants move the hidden states, by layer (1 is the distance between two rows):",
            format_text_table(["Rule", "Rows", "Input", *layers, "Predictions changed"], shifts),
        ]
    )
