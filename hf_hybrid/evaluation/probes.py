"""Evaluation examples (probes): a dataset's rows and each rule's variants of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..augmentation.variants import Variant, make_variants
from ..data.records import CLEAN
from ..data.slice_names import FOUND_PREFIX, GENERATED_PREFIX
from ..errors import InputError
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import Transform, get_evaluation_rules, resolve_rules
from ..linguistics.rules.base import Example, Rule
from ..linguistics.tagging import find_phenomena
from .error_rates import (
    NO_SOURCE,
    Proportion,
    Tags,
    check_lengths,
    compute_classification_scores,
    compute_error_scores,
    compute_mean_error_rate,
    compute_stability_scores,
    parse_integer_array,
    parse_source_index,
    parse_tags,
    robustness_scores,
)


@dataclass
class Probes:
    """The examples to predict. The first four attributes have one entry per example, and the clean rows come first.

    Attributes:
        examples (`list[Example]`): The clean rows, followed by the variants and any generated sentences.
        label_ids (`list[int]` or `None`): The class ids, or `None` for unlabelled data.
        phenomena (`list[list[str]]`): The slice names. The first is `"clean"`, or that of the rule or generator.
        source_index (`list[int]`): The index of the clean row, or -1 for a generated sentence.
        rule_names (`list[str]`): The slice name of each rule and generator that ran.
        clean_count (`int`): The number of clean rows.
    """

    examples: list[Example]
    label_ids: list[int] | None
    phenomena: list[list[str]]
    source_index: list[int]
    rule_names: list[str]
    clean_count: int

    def add_variant(self, variant: Variant, slice_name: str, source: int) -> None:
        """Append a variant of the clean row at index `source`."""
        self.examples.append(variant.example)
        self.phenomena.append([slice_name])
        self.source_index.append(NO_SOURCE if variant.is_generated else source)
        if self.label_ids is not None and variant.label is not None:
            self.label_ids.append(variant.label)


def build_probes(
    examples: Sequence[Example],
    label_ids: Sequence[int] | None,
    scheme: LabelScheme,
    *,
    rules: Sequence[str | Transform] | None = None,
    seed: int = 0,
    phenomena: Sequence[Tags] | None = None,
    sources: Sequence[int] | None = None,
) -> Probes:
    """Tag the clean rows with their phenomena, and add one variant of each row from each rule that applies.

    Args:
        examples (`Sequence[Example]`): The clean rows.
        label_ids (`Sequence[int]` or `None`): Their class ids. With `None`, only label-keeping rules run.
        scheme (`LabelScheme`): The names and polarities of the classes.
        rules (`Sequence`, *optional*): Names or instances of rules; by default, the rules that suit `examples`.
            A generator runs only if it is listed, and its slice is named `generated_<name>`.
        seed (`int`): Seed of the rules.
        phenomena (`Sequence`, *optional*): The tags of each row. By default the tagger finds them.
        sources (`Sequence[int]`, *optional*): The indices of the rows that get variants. By default, all.

    Returns:
        `Probes`: Predict its `examples`, and pass the class ids to `score_probes`.

    Raises:
        InputError: If `examples` is empty, the lengths differ, or a class id or rule name is unknown.

    Example:

    ```python
    probes = build_probes([Example("The food was great.")], [1], LabelScheme.from_names(["negative", "positive"]))
    scores = score_probes(probes, classifier.probabilities(probes.examples).argmax(axis=1))
    ```
    """
    labels = None if label_ids is None else parse_integer_array(label_ids, "label_ids")
    check_lengths(examples=examples, label_ids=labels, phenomena=phenomena)
    if not examples:
        raise InputError("examples is empty: there are no rows to evaluate")
    if unknown_ids := set(labels or ()) - set(range(len(scheme.names))):
        raise InputError(f"label_ids contains {min(unknown_ids)}, but there are {len(scheme.names)} classes")
    transforms = get_evaluation_rules(examples) if rules is None else resolve_rules(rules)
    slice_names = [rule.name if isinstance(rule, Rule) else GENERATED_PREFIX + rule.name for rule in transforms]
    own_tags = (
        (find_phenomena(example.text) for example in examples) if phenomena is None else map(parse_tags, phenomena)
    )
    tags = [[CLEAN, *(FOUND_PREFIX + tag for tag in row_tags if tag != CLEAN)] for row_tags in own_tags]
    rows = range(len(examples))
    probes = Probes(list(examples), labels, tags, list(rows), list(dict.fromkeys(slice_names)), len(rows))
    for transform, slice_name in zip(transforms, slice_names, strict=True):
        for source in rows if sources is None else sources:
            label_id = labels[source] if labels else None
            for variant in make_variants(examples[source], label_id, [transform], scheme, seed):
                probes.add_variant(variant, slice_name, source)
    return probes


def score_probes(probes: Probes, predictions: Any) -> dict[str, float]:
    """Score the class ids that a model predicted for `probes.examples`.

    Args:
        probes (`Probes`): The result of `build_probes`.
        predictions (`list`, array or tensor): One class id per example.

    Returns:
        `dict[str, float]`: The numeric keys of `robustness_scores`, with accuracy and F1 on the clean rows only, and
        `mean_error_rate`, the mean over the rules. A rule without variants has count 0 and rate NaN. Generated
        sentences affect only their own keys. Without labels, there are only the stability keys.

    Raises:
        InputError: If `predictions` does not contain one class id per example.
    """
    predictions = parse_integer_array(predictions, "predictions")
    check_lengths(probes=probes.examples, predictions=predictions)
    if probes.label_ids is None:
        return compute_stability_scores(predictions, None, probes.phenomena, probes.source_index)

    scores = robustness_scores(predictions, probes.label_ids, probes.phenomena, probes.source_index)
    scores.pop("worst_phenomenon", None)
    scores |= compute_classification_scores(predictions[: probes.clean_count], probes.label_ids[: probes.clean_count])
    scores["mean_error_rate"] = compute_mean_error_rate(scores, probes.rule_names)
    for name in probes.rule_names:
        if f"{name}_count" not in scores:
            scores |= compute_error_scores(name, Proportion())
    return scores


def score_augmented_rows(
    predictions: Any, references: Any, phenomena: Sequence[Tags], source_index: Any
) -> dict[str, float]:
    """Score the output of `augment`, which contains its variants already.

    Args:
        predictions, references, phenomena, source_index: As for `robustness_scores`.

    Returns:
        `dict[str, float]`: The numeric keys of `robustness_scores`, and `mean_error_rate`. Generated sentences
        (rows without a source) are scored as `generated_<tag>`, and affect neither that mean nor stability.
    """
    sources = parse_source_index(source_index)
    check_lengths(phenomena=phenomena, source_index=sources)
    tags = [
        [GENERATED_PREFIX + tag if source == NO_SOURCE and tag != CLEAN else tag for tag in parse_tags(row_tags)]
        for row_tags, source in zip(phenomena, sources, strict=True)
    ]
    scores = robustness_scores(predictions, references, tags, sources)
    scores.pop("worst_phenomenon", None)
    return scores | {"mean_error_rate": compute_mean_error_rate(scores, set().union(*tags))}
