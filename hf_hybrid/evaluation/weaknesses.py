"""Detect a model's weaknesses in its audit results, and state each as a sentence with examples and a command."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy.stats import hypergeom

from ..data.records import CLEAN
from ..data.slice_names import ATTACK, VARIANT_TYPES, SliceType, get_slice_type, parse_slice_name
from ..linguistics.rules import RULES
from ..reporting.tables import RULE_DESCRIPTIONS, SIGNIFICANCE_LEVEL, is_significant
from .column_slices import LENGTH_COLUMN, OTHER_VALUES
from .error_rates import Proportion
from .findings import Finding, FindingContext

TRAIN_ON_FAILURES = "Fine-tune with the failures as extra rows"


def detect_weaknesses(context: FindingContext) -> list[Finding]:
    """Return every candidate finding that has at least one example."""
    finders = [_find_row_slices, _find_variant_slices, _find_attack, _find_challenge_slices, _find_better_models]
    if context.evaluation_set.is_labelled:
        finders += [_find_overall_errors, _find_weak_classes, _find_label_errors]
    return [finding for finder in finders for finding in finder(context) if finding.examples]


def _compare_with_rest(part: Proportion, whole: Proportion, test_count: int) -> tuple[float, float] | None:
    """Return the error rate of the other rows and the fraction of all errors that are excess errors of `part`.

    Return `None` unless Fisher's one-sided test, corrected for `test_count` tests, finds `part` worse than the rest.
    """
    rest = Proportion(whole.success_count - part.success_count, whole.total - part.total)
    if not part.rate > rest.rate:  # also true for NaN
        return None
    p_value = hypergeom.sf(part.success_count - 1, whole.total, whole.success_count, part.total)
    excess = (part.rate - rest.rate) * part.total / whole.success_count
    return (rest.rate, excess) if p_value * test_count < SIGNIFICANCE_LEVEL else None


def _find_row_slices(context: FindingContext) -> Iterator[Finding]:
    masks, is_labelled = context.result.is_failure, context.evaluation_set.is_labelled
    names = [name for name in masks if get_slice_type(name) in (SliceType.COLUMN, SliceType.FOUND)]
    whole = Proportion.from_outcomes(  # the length slices partition the rows, with or without labels
        np.concatenate(
            [masks[name] for name in names if name.startswith(f"{LENGTH_COLUMN}=") and name.endswith(" words")]
        )
    )
    failures = context.list_failures(CLEAN) if is_labelled else context.result.failures
    for name in names:
        errors, (column, _, value) = Proportion.from_outcomes(masks[name]), name.partition("=")
        if value == OTHER_VALUES or not (comparison := _compare_with_rest(errors, whole, len(names))):
            continue
        if get_slice_type(name) is SliceType.FOUND:
            topic, rows = "phenomenon", f"rows that contain {parse_slice_name(name)[1]}"
        else:
            topic, rows = (
                f"column {column}",
                f"rows of {value}" if column == LENGTH_COLUMN else f"rows whose {column} is “{value}”",
            )
        outcome = "is wrong on" if is_labelled else "changes its prediction after a small edit on"
        sentence = (
            f"{context.model_reference} {outcome} {errors.rate:.0%} of the {errors.total:,} {rows}, "
            f"against {comparison[0]:.0%} of the others."
        )
        members = set(context.evaluation_set.slices[name])
        examples = [failure for failure in failures if failure.source in members]
        advice = context.recommend_training(TRAIN_ON_FAILURES)
        yield Finding(topic, 1 + comparison[1], sentence, examples, *advice)


def _find_weak_classes(context: FindingContext) -> Iterator[Finding]:
    confusion, names = np.array(context.result.report["confusion"]), context.evaluation_set.scheme.names
    failures = context.list_failures(CLEAN)
    whole = Proportion.from_outcomes(context.result.is_failure[CLEAN])
    for class_id, counts in enumerate(confusion):
        errors = Proportion(int(counts.sum() - counts[class_id]), int(counts.sum()))
        if not (comparison := _compare_with_rest(errors, whole, len(names))):
            continue
        examples = [failure for failure in failures if failure.expected == class_id]
        confused_with = Counter(failure.predicted for failure in examples).most_common(1)[0][0]
        sentence = (
            f"{context.model_reference} misses {errors.rate:.0%} of the {errors.total:,} “{names[class_id]}” rows, "
            f"against {comparison[0]:.0%} of the others"
        ) + (f", and most often calls them “{names[confused_with]}”." if len(names) > 2 else ".")
        advice = context.recommend_training("Fine-tune with equal weight on every class", "--balance", "1")
        examples = [failure for failure in examples if failure.predicted == confused_with]
        yield Finding("class", 1 + comparison[1] / 2, sentence, examples, *advice)


def _find_overall_errors(context: FindingContext) -> Iterator[Finding]:
    errors, failures = Proportion.from_outcomes(context.result.is_failure[CLEAN]), context.list_failures(CLEAN)
    counts = f"{errors.success_count:,} of the {errors.total:,} rows"
    sentence = f"{context.model_reference} is wrong on {counts} ({errors.rate:.1%})"
    if len(context.file_labels) == 2 and errors.interval[0] > 0.5:
        first, second = context.file_labels
        model = context.model_arguments[0]
        command = context.commands.build_evaluate_command(model, swap_labels={first: second, second: first})
        sentence += ", which is worse than chance: the labels may be swapped."
        yield Finding("accuracy", 10, sentence, failures, "Audit again with the two labels exchanged", command)
    else:
        advice = context.recommend_training(TRAIN_ON_FAILURES)
        yield Finding("accuracy", min(1, 2 * errors.rate), f"{sentence}.", failures, *advice)


def _find_label_errors(context: FindingContext) -> Iterator[Finding]:
    flagged = [failure for failure in context.list_failures(CLEAN) if failure.is_possible_label_error]
    row_count = context.evaluation_set.probes.clean_count
    rows = "1 row" if len(flagged) == 1 else f"{len(flagged):,} rows"
    sentence = f"{context.model_reference} confidently disagrees with the label of {rows}, which may be mislabelled."
    command = context.commands.build_predict_command(context.model_arguments[0])
    advice = "Write the probabilities beside the labels, and check the disagreements"
    yield Finding("labels", min(0.3, 2 * len(flagged) / row_count), sentence, flagged, advice, command)


def _find_variant_slices(context: FindingContext) -> Iterator[Finding]:
    evaluation_set = context.evaluation_set
    wrong_rows = {failure.source for failure in context.list_failures(CLEAN)}
    for name in evaluation_set.probes.rule_names:
        if get_slice_type(name) not in VARIANT_TYPES or not (failures := context.list_failures(name)):
            continue
        sources = (evaluation_set.probes.source_index[index] for index in evaluation_set.slices[name])
        broken = Proportion(len(failures), sum(source not in wrong_rows for source in sources))
        edit = RULE_DESCRIPTIONS.get(name, f"The “{parse_slice_name(name)[1].replace('_', ' ')}” edit")
        outcome = "correct predictions wrong" if evaluation_set.is_labelled else "predictions change"
        owner = f" for {context.model_reference}" if context.comparisons else ""
        sentence = f"{edit} makes {len(failures):,} of {broken.total:,} {outcome}{owner} ({broken.rate:.1%})."
        advice = (
            ("Fine-tune on the failures and on more edits like them", "--rules", name)
            if name in RULES
            else (TRAIN_ON_FAILURES,)
        )
        yield Finding(
            "variants", min(1, 2 * broken.interval[0]), sentence, failures, *context.recommend_training(*advice)
        )


def _find_attack(context: FindingContext) -> Iterator[Finding]:
    if failures := context.list_failures(ATTACK):
        attack = context.result.report[ATTACK]
        sentence = (
            f"A search fools {context.model_reference} on {attack['success_rate']:.0%} of {attack['count']:,} rows, "
            f"by changing {attack['mean_edits']:.1f} words on average."
        )
        advice = context.recommend_training(
            "Fine-tune on the successful attacks and on more edits like them", "--rules", "typo,synonym"
        )
        yield Finding("attack", 1.5 * attack["low"], sentence, failures, *advice)


def _find_challenge_slices(context: FindingContext) -> Iterator[Finding]:
    for name, scores in context.result.report["slices"].items():
        slice_type, phenomenon = parse_slice_name(name)
        if slice_type is SliceType.CHALLENGE and not phenomenon.endswith("_control"):
            sentence = (
                f"{context.model_reference} is wrong on {scores['rate']:.0%} of {scores['count']:,} "
                f"bundled test sentences with {phenomenon}."
            )
            examples = context.list_failures(name)
            yield Finding("challenge", scores["low"] / 2, sentence, examples, *context.recommend_comparison())


def _find_better_models(context: FindingContext) -> Iterator[Finding]:
    for number, comparison in enumerate(context.comparisons, 1):
        test = comparison["slices"].get(CLEAN)
        if not is_significant(test):
            continue
        better, worse = (number, 0) if test["fixed"] > test["broken"] else (0, number)
        better_report, worse_report = context.results[better].report, context.results[worse].report
        sentence = (
            f"{better_report['name']} is more accurate than {worse_report['name']}: "
            f"{better_report['accuracy']:.1%} against {worse_report['accuracy']:.1%}."
        )
        is_failure = context.results[better].is_failure[CLEAN]
        failures = context.results[worse].failures
        examples = [failure for failure in failures if failure.slice_name == CLEAN and not is_failure[failure.source]]
        command = context.commands.build_predict_command(context.model_arguments[better])
        yield Finding(
            "comparison", 2 + better_report["accuracy"], sentence, examples, "Use the more accurate model", command
        )
