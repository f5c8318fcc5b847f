"""A classifier whose probabilities are expressed in the classes of an audit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm.auto import tqdm

from ..errors import InputError
from ..linguistics.rules.base import Example
from .classifier import Classifier
from .diagnostics import sum_class_probabilities
from .matching import IGNORED

BATCH_SIZE = 4096  # examples per call, which the classifier sorts by length and splits further
MIN_PROBABILITY = 1e-30


@dataclass
class AuditedModel:
    """A named classifier, with the audit's class id for each of its labels."""

    name: str
    classifier: Classifier
    class_ids: list[int]
    class_count: int

    @property
    def uses_aspect(self) -> bool:
        """Whether the model reads an example's aspect. This is assumed of a classifier that does not say."""
        return getattr(self.classifier, "uses_aspect", True)

    @property
    def ignored_labels(self) -> list[str]:
        """The labels that are excluded from scoring, such as `neutral` on a file without neutral rows."""
        pairs = zip(self.classifier.labels, self.class_ids, strict=True)
        return [label for label, class_id in pairs if class_id == IGNORED]

    def predict_probabilities(self, examples: Sequence[Example], show_progress: bool = False) -> np.ndarray:
        """Predict each distinct example once.

        Args:
            examples (`Sequence[Example]`): At least one example.
            show_progress (`bool`): Whether to show a progress bar on a terminal.

        Returns:
            `np.ndarray` of shape `(len(examples), class_count)`. A row's sum is 1 minus the probability of the
            ignored labels.

        Raises:
            InputError: If the classifier returns the wrong shape, or a value that is not a probability.
        """
        index_by_example: dict[Example, int] = {}
        indices = [
            index_by_example.setdefault(example._replace(polarity=0), len(index_by_example)) for example in examples
        ]
        distinct, parts = list(index_by_example), []
        disable = None if show_progress else True
        with tqdm(total=len(distinct), desc="Predicting", unit=" texts", leave=False, disable=disable) as bar:
            for start in range(0, len(distinct), BATCH_SIZE):
                batch = distinct[start : start + BATCH_SIZE]
                part = np.asarray(self.classifier.probabilities(batch), dtype=float)
                if part.shape != (len(batch), len(self.class_ids)) or not (np.isfinite(part) & (part >= 0)).all():
                    raise InputError(f"{self.name} does not return one finite probability for each of its labels")
                parts.append(part)
                bar.update(len(batch))
        return sum_class_probabilities(np.concatenate(parts), self.class_ids, self.class_count)[indices]


def normalize_probabilities(probabilities: np.ndarray) -> np.ndarray:
    """Scale each row to sum to 1. No entry of the result is 0, so its logarithm is finite."""
    positive = np.maximum(probabilities, MIN_PROBABILITY)
    return positive / positive.sum(axis=1, keepdims=True)
