"""Score one model on an evaluation set."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..data.records import CLEAN
from ..data.slice_names import ATTACK, VARIANT_TYPES, SliceType, get_slice_type
from .attack import attack_examples, summarize_attacks
from .audited_model import AuditedModel, normalize_probabilities
from .challenge_suite import load_challenge
from .diagnostics import (
    compute_branch_scores,
    compute_calibration,
    compute_class_scores,
    compute_confusion_matrix,
    compute_group_accuracy,
)
from .error_rates import NO_SOURCE, Proportion
from .evaluation_set import EvaluationSet
from .failures import Failure, find_possible_label_errors, select_worst_failures
from .probes import score_probes

SUMMARY_KEYS = ("accuracy", "f1", "weighted_f1", "stability", "mean_error_rate")
MAX_LISTED_LABEL_ERRORS = 50
MAX_ATTACK_EXAMPLES = 10


@dataclass
class ModelResult:
    """The outcome of one model's audit.

    Attributes:
        report (`dict[str, Any]`): The model's entry in report.json.
        is_failure (`dict[str, np.ndarray]`): For each slice, whether the model fails each of its rows.
        failures (`list[Failure]`): The failures on the probes and under attack.
        challenge_failures (`list[Failure]`): The failures on the challenge suite, which must not be trained on.
    """

    report: dict[str, Any]
    is_failure: dict[str, np.ndarray]
    failures: list[Failure]
    challenge_failures: list[Failure] = field(default_factory=list)


def evaluate_model(
    model: AuditedModel, evaluation_set: EvaluationSet, *, challenge: bool, attack: bool, seed: int
) -> ModelResult:
    """Predict an evaluation set, and compute a model's part of the report.

    Without labels, the expected class of a variant is the model's prediction for its original.

    Args:
        model (`AuditedModel`): The model.
        evaluation_set (`EvaluationSet`): The examples and slices.
        challenge (`bool`): Whether to run the challenge suite.
        attack (`bool`): Whether to attack the correctly predicted rows among `evaluation_set.sources`.
        seed (`int`): Seed of the attack.

    Returns:
        `ModelResult`: The scores and the failures.
    """
    probes, names, sources = evaluation_set.probes, evaluation_set.scheme.names, evaluation_set.sources
    misspelt = [example for examples in evaluation_set.misspelt.values() for example in examples]
    all_probabilities = model.predict_probabilities([*probes.examples, *misspelt], show_progress=True)
    probabilities, misspelt_probabilities = np.split(all_probabilities, [len(probes.examples)])
    predictions = probabilities.argmax(axis=1)
    expected = predictions[evaluation_set.original_indices] if probes.label_ids is None else np.array(probes.label_ids)
    is_correct = predictions == expected

    result = ModelResult({}, _find_failures_by_slice(evaluation_set, ~is_correct), [])
    result.failures = _list_failures(evaluation_set, probabilities, expected)
    if challenge:
        _run_challenge_suite(model, evaluation_set.scheme.polarities, result)
    scores = score_probes(probes, predictions)
    is_correct_by_rate = misspelt_probabilities.argmax(axis=1).reshape(-1, len(sources)) == expected[sources]
    result.report = {
        "name": model.name,
        **{key: scores.get(key) for key in SUMMARY_KEYS},
        "too_long": model.classifier.count_too_long(probes.examples[: probes.clean_count]),
        "slices": {
            name: Proportion.from_outcomes(mask).to_dict() | {"failures": int(mask.sum())}
            for name, mask in result.is_failure.items()
        },
        "noise": [
            {"typo_rate": typo_rate, **Proportion.from_outcomes(mask).to_dict()}
            for typo_rate, mask in zip(evaluation_set.misspelt, is_correct_by_rate, strict=True)
        ],
        "failures": [failure.to_dict(names) for failure in select_worst_failures(result.failures)],
    }
    if evaluation_set.is_labelled:
        # A rule applies to a subset of the rows, so its error rate is not comparable with that of all clean rows.
        for name in filter(lambda name: get_slice_type(name) in VARIANT_TYPES, probes.rule_names):
            is_original_wrong = ~is_correct[evaluation_set.original_indices[evaluation_set.slices[name]]]
            result.report["slices"][name]["original_rate"] = Proportion.from_outcomes(is_original_wrong).rate
        result.report |= _score_labelled_rows(model, evaluation_set, probabilities, expected)
        result.report["label_errors"] = _summarize_label_errors(evaluation_set, result.failures)
    if attack:
        _run_attack(
            model, evaluation_set, [index for index in sources if is_correct[index]], probabilities, result, seed
        )
    return result


def _find_failures_by_slice(evaluation_set: EvaluationSet, is_failure: np.ndarray) -> dict[str, np.ndarray]:
    if evaluation_set.is_labelled:
        return {name: is_failure[indices] for name, indices in evaluation_set.slices.items()}
    # A clean row cannot fail without a label, so it counts as failing if any of its variants does.
    clean_count, originals = evaluation_set.probes.clean_count, evaluation_set.original_indices
    has_variant = np.isin(range(clean_count), originals[clean_count:])
    has_failing_variant = np.isin(range(clean_count), originals[is_failure])
    masks = {}
    for name, indices in evaluation_set.slices.items():
        if name in evaluation_set.probes.rule_names:
            masks[name] = is_failure[indices]
        elif get_slice_type(name) is SliceType.COLUMN:
            masks[name] = has_failing_variant[indices][has_variant[indices]]
    return masks


def _list_failures(evaluation_set: EvaluationSet, probabilities: np.ndarray, expected: np.ndarray) -> list[Failure]:
    probes, clean = evaluation_set.probes, slice(evaluation_set.probes.clean_count)
    predictions, scores = probabilities.argmax(axis=1), normalize_probabilities(probabilities).max(axis=1)
    is_failure = predictions != expected
    # The probabilities are not normalized here: a model that prefers an ignored label is not confident.
    is_label_error = find_possible_label_errors(probabilities[clean], expected[clean])
    failures = []
    for index in np.flatnonzero(is_failure).tolist():
        source = probes.source_index[index]
        is_variant = source not in (index, NO_SOURCE)
        failure = Failure(
            slice_name=probes.phenomena[index][0],
            example=probes.examples[index],
            source=None if source == NO_SOURCE else source,
            original_text=probes.examples[source].text if is_variant else None,
            expected=int(expected[index]),
            predicted=int(predictions[index]),
            score=float(scores[index]),
            is_inherited=is_variant and bool(is_failure[source]),
            is_possible_label_error=source == index and bool(is_label_error[index]),
        )
        failures.append(failure)
    return failures


def _run_challenge_suite(model: AuditedModel, polarities: list[int], result: ModelResult) -> None:
    """Add the suite's slices to `result`. It has no neutral sentence, so the more probable polarity is predicted."""
    examples, slice_names = load_challenge()
    totals = model.predict_probabilities(examples) @ np.equal.outer(polarities, (-1, 1))
    is_positive = np.array([example.polarity > 0 for example in examples])
    scores = normalize_probabilities(totals)[np.arange(len(examples)), 1 - is_positive]  # of the wrong polarity
    is_failure = scores >= 0.5
    for name in sorted(set(slice_names)):
        result.is_failure[name] = is_failure[np.equal(slice_names, name)]
    for index in np.flatnonzero(is_failure).tolist():
        expected, predicted = (polarities.index(sign * examples[index].polarity) for sign in (1, -1))
        failure = Failure(slice_names[index], examples[index], None, None, expected, predicted, float(scores[index]))
        result.challenge_failures.append(failure)


def _score_labelled_rows(
    model: AuditedModel, evaluation_set: EvaluationSet, probabilities: np.ndarray, expected: np.ndarray
) -> dict[str, Any]:
    probes, names, clean = evaluation_set.probes, evaluation_set.scheme.names, slice(evaluation_set.probes.clean_count)
    predictions = probabilities.argmax(axis=1)
    is_correct = predictions == expected
    confusion = compute_confusion_matrix(predictions[clean], expected[clean], len(names))
    confidence = normalize_probabilities(probabilities[clean]).max(axis=1)
    scores: dict[str, Any] = {
        "confusion": confusion.tolist(),
        "classes": compute_class_scores(confusion, names),
        "calibration": compute_calibration(confidence, is_correct[clean]),
    }
    if model.ignored_labels:
        is_preferred = 1 - probabilities[clean].sum(axis=1) > probabilities[clean].max(axis=1)
        scores["ignored_labels"] = {"labels": model.ignored_labels, "predicted_rows": int(is_preferred.sum())}
    clean_rows = probes.examples[clean], expected[clean].tolist()
    if branches := compute_branch_scores(model.classifier, *clean_rows, names, model.class_ids):
        scores["branches"] = branches
    if evaluation_set.has_aspects and model.uses_aspect:
        scores["aspect_robustness"] = _score_aspect_robustness(evaluation_set, is_correct)
    return scores


def _score_aspect_robustness(evaluation_set: EvaluationSet, is_correct: np.ndarray) -> dict[str, Any]:
    if evaluation_set.groups:
        accuracy = compute_group_accuracy(is_correct[: len(evaluation_set.groups)].tolist(), evaluation_set.groups)
        return accuracy.to_dict() | {"variants": "file"}
    mask = np.isin(evaluation_set.original_indices, evaluation_set.sources)
    accuracy = compute_group_accuracy(is_correct[mask].tolist(), evaluation_set.original_indices[mask].tolist())
    return accuracy.to_dict() | {"variants": "rules"}


def _summarize_label_errors(evaluation_set: EvaluationSet, failures: list[Failure]) -> dict[str, Any]:
    rows, names = evaluation_set.rows, evaluation_set.scheme.names
    flagged = [failure for failure in failures if failure.slice_name == CLEAN and failure.is_possible_label_error]
    examples = [
        failure.to_dict(names)
        | {"location": rows[failure.source].location if rows and failure.source is not None else None}
        for failure in sorted(flagged, key=lambda failure: -failure.score)[:MAX_LISTED_LABEL_ERRORS]
    ]
    return {"count": len(flagged), "examples": examples}


def _run_attack(
    model: AuditedModel,
    evaluation_set: EvaluationSet,
    indices: list[int],
    probabilities: np.ndarray,
    result: ModelResult,
    seed: int,
) -> None:
    examples = [evaluation_set.probes.examples[index] for index in indices]
    attacks = attack_examples(model.predict_probabilities, examples, probabilities[indices], seed=seed)
    successes = []
    for index, example, attack in zip(indices, examples, attacks, strict=True):
        if attack.adversarial is not None:
            outcome = attack.original_class, attack.predicted_class, attack.score
            successes.append((Failure(ATTACK, attack.adversarial, index, example.text, *outcome), attack))
    result.failures += [failure for failure, _ in successes]
    successes.sort(key=lambda pair: (pair[1].edit_count, -pair[1].score))
    listed = [
        failure.to_dict(evaluation_set.scheme.names) | {"edits": attack.edit_count, "queries": attack.query_count}
        for failure, attack in successes[:MAX_ATTACK_EXAMPLES]
    ]
    result.report[ATTACK] = summarize_attacks(attacks) | {"examples": listed}
