"""The interface through which the audit, the callback and the commands use a model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..linguistics.rules.base import Example


class Classifier(Protocol):
    """A text classifier. `audit` accepts any object with these members; it need not inherit from this class.

    Attributes:
        labels (`list[str]`): The label names, in the order of the probability columns.

    Example:

    ```python
    class PipelineClassifier:
        def __init__(self, pipeline):  # a fitted scikit-learn pipeline
            self.pipeline, self.labels = pipeline, list(pipeline.classes_)

        def probabilities(self, examples):
            return self.pipeline.predict_proba([example.text for example in examples])

        def count_too_long(self, examples):
            return 0
    ```
    """

    labels: list[str]

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        """Return an array of shape `(len(examples), len(labels))`. `Example.polarity` must not be read."""

    def count_too_long(self, examples: Sequence[Example]) -> int:
        """Return the number of `examples` that the model truncates."""
