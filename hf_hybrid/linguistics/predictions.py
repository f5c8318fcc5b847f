"""The `predict` method that all classifiers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from .rules.base import Example

type PredictInput = str | Mapping[str, str] | Example


class PredictMixin(ABC):
    """Implements `predict` for a classifier that has `labels` and `probabilities`."""

    labels: list[str]
    uses_aspect: bool

    @abstractmethod
    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        """Return class probabilities of shape `(len(examples), len(labels))`."""

    def predict(
        self, texts: PredictInput | Iterable[PredictInput], aspects: str | Iterable[str] | None = None
    ) -> list[dict[str, Any]]:
        """Classify texts, with the output format of a Transformers `text-classification` pipeline.

        Args:
            texts (`str` or `Iterable`): One input or several. An input is a string, an `Example`, or a dictionary
                with `text` and, for aspect sentiment, `aspect` (or `text_pair`, as in a pipeline).
            aspects (`str` or `Iterable[str]`, *optional*): One aspect for all texts, or one for each text. A single
                text may have several, and then gets one result for each.

        Returns:
            `list[dict]`: For each input, in order, the most probable `label` and its probability as `score`.

        Raises:
            InputError: If an input has another type, `aspects` does not match `texts`, or the model reads no aspect.

        Example:

        ```python
        load_classifier("my-model").predict(["not bad at all"])  # [{"label": "positive", "score": 0.93}]
        ```
        """
        if hasattr(texts, "columns"):  # iterating over a data frame yields its column names
            raise InputError(f"texts must be one column of the {type(texts).__name__}, such as table['text']")
        inputs = [texts] if isinstance(texts, str | Mapping | Example) or not isinstance(texts, Iterable) else texts
        examples = [_parse_input(value, index) for index, value in enumerate(inputs)]
        if aspects is not None:
            if not self.uses_aspect:
                raise InputError("`aspects` was passed, but this model classifies whole texts (`uses_aspect` is False)")
            examples = _assign_aspects(examples, aspects)
        rows = self.probabilities(examples) if examples else np.empty((0, len(self.labels)))
        return [{"label": self.labels[row.argmax()], "score": float(row.max())} for row in rows]


def _parse_input(value: object, index: int) -> Example:
    match value:
        case Example():
            return value
        case {"text": str(text), "aspect": str(aspect)} | {"text": str(text), "text_pair": str(aspect)}:
            return Example(text, aspect=aspect or None)
        case str(text) | {"text": str(text)}:
            return Example(text)
    raise InputError(f"texts[{index}] must be a string or a dictionary with a string `text`, not {value!r:.60}")


def _assign_aspects(examples: list[Example], aspects: str | Iterable[str]) -> list[Example]:
    values = (
        list(aspects) if isinstance(aspects, Iterable) and not isinstance(aspects, str) else [aspects] * len(examples)
    )
    examples = examples * len(values) if len(examples) == 1 else examples
    if len(values) != len(examples):
        raise InputError(f"`aspects` has {len(values)} items, but `texts` has {len(examples)}")
    for index, value in enumerate(values):
        if not isinstance(value, str):
            raise InputError(f"aspects[{index}] must be a string, not {value!r:.60}")
    return [Example(example.text, aspect=str(value) or None) for example, value in zip(examples, values, strict=True)]
