"""Choose the findings of an audit that matter most."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .commands import REFERENCE_MODEL, CommandBuilder
from .evaluation_set import EvaluationSet
from .failures import Failure
from .model_evaluation import ModelResult

FINDING_COUNT = 3
REPEATED_TOPIC_WEIGHT = 0.25  # multiplies the severity for each more severe finding on the same topic
SINGLE_MODEL = "the model"
MAX_EXAMPLE_LENGTH = 240  # shorter examples are preferred


class Finding(NamedTuple):
    """A candidate finding. Severities above 1 are for significant weaknesses on the user's unchanged rows."""

    topic: str
    severity: float
    sentence: str
    examples: list[Failure]
    advice: str
    command: str


@dataclass
class FindingContext:
    """What the findings about an audit's first model are derived from.

    Attributes:
        evaluation_set (`EvaluationSet`): The examples and slices.
        results (`Sequence[ModelResult]`): The result of each model.
        comparisons (`Sequence[Mapping[str, Any]]`): The `comparisons` of report.json.
        file_labels (`Sequence[str]`): The file's name for each class.
        commands (`CommandBuilder`): The builder of the recommended commands.
        model_arguments (`Sequence[str]`): Each model as a command-line argument.
        is_trainable (`bool`): Whether `hf-hybrid train` can start from the first model.
    """

    evaluation_set: EvaluationSet
    results: Sequence[ModelResult]
    comparisons: Sequence[Mapping[str, Any]]
    file_labels: Sequence[str]
    commands: CommandBuilder
    model_arguments: Sequence[str]
    is_trainable: bool

    @property
    def result(self) -> ModelResult:
        """The first model's result."""
        return self.results[0]

    @property
    def model_reference(self) -> str:
        """How a sentence refers to the first model."""
        return self.result.report["name"] if self.comparisons else SINGLE_MODEL

    def list_failures(self, slice_name: str) -> list[Failure]:
        """Return the first model's failures in a slice, without variants whose original also fails."""
        failures = [failure for failure in self.result.failures if not failure.is_inherited]
        return [failure for failure in failures + self.result.challenge_failures if failure.slice_name == slice_name]

    def recommend_training(self, advice: str, *flags: str) -> tuple[str, str]:
        """Return `advice` and a training command, or a step that needs no labels if there are none."""
        if not self.evaluation_set.is_labelled:
            return self.recommend_comparison()
        return advice, self.commands.build_train_command(self.model_arguments[0] if self.is_trainable else None, *flags)

    def recommend_comparison(self) -> tuple[str, str]:
        """Return advice and a command that audits the bundled model, if it suits the rows."""
        model = self.model_arguments[0]
        suits_rows = any(self.evaluation_set.scheme.polarities) and not self.evaluation_set.has_aspects
        if suits_rows and REFERENCE_MODEL not in self.model_arguments:
            advice = f"See whether the bundled {REFERENCE_MODEL} does better on these rows"
            return advice, self.commands.build_evaluate_command(model, REFERENCE_MODEL)
        return self.recommend_review()

    def recommend_review(self) -> tuple[str, str]:
        """Return advice and a command that writes the probabilities beside the rows."""
        command = self.commands.build_predict_command(self.model_arguments[0])
        return "Find the least certain predictions, to review and train on", command


def select_findings(candidates: Iterable[Finding], context: FindingContext) -> list[dict[str, Any]]:
    """Return the `FINDING_COUNT` most severe findings for report.json, with varied topics, examples and commands."""
    topic_counts, ranked = Counter[str](), []
    for finding in sorted(candidates, key=lambda finding: -finding.severity):
        ranked.append((finding.severity * REPEATED_TOPIC_WEIGHT ** topic_counts[finding.topic], finding))
        topic_counts[finding.topic] += 1

    findings: list[dict[str, Any]] = []
    shown_examples: set[Failure] = set()
    for _, finding in sorted(ranked, key=lambda pair: -pair[0])[:FINDING_COUNT]:
        example = _choose_example(finding.examples, shown_examples)
        shown_examples.add(example)
        recommendations = [
            (finding.advice, finding.command),
            context.recommend_comparison(),
            context.recommend_review(),
        ]
        advice, command = min(recommendations, key=lambda pair: pair[1] in [other["command"] for other in findings])
        findings.append(
            {
                "topic": finding.topic,
                "sentence": re.sub(f"^{SINGLE_MODEL} ", f"{SINGLE_MODEL.capitalize()} ", finding.sentence),
                "example": example.to_dict(context.evaluation_set.scheme.names),
                "advice": advice,
                "command": command,
            }
        )
    return findings


def _choose_example(failures: Sequence[Failure], shown: set[Failure]) -> Failure:
    """Prefer a new, short and confident failure. Avoid possible label errors, unless most of `failures` are."""
    avoids_flagged = 2 * sum(failure.is_possible_label_error for failure in failures) < len(failures)
    return min(
        failures,
        key=lambda failure: (
            failure in shown,
            len(failure.example.text) > MAX_EXAMPLE_LENGTH,
            avoids_flagged and failure.is_possible_label_error,
            -failure.score,
        ),
    )
