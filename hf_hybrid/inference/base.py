"""What the classifiers that read token ids share. Imports neither torch nor Transformers."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..linguistics.predictions import PredictMixin
from ..linguistics.rules.base import Example
from ..model.input_settings import PreprocessingSettings
from ..model.input_spans import Span
from .aspect_extraction import NO_TAGGER_MESSAGE, extract_aspects
from .tokenization import TokenRow, count_truncated_examples, tokenize_examples


def compute_softmax(logits: np.ndarray) -> np.ndarray:
    """Return the softmax over the last axis."""
    exponentials = np.exp(logits - logits.max(-1, keepdims=True))
    return exponentials / exponentials.sum(-1, keepdims=True)


def compute_margins(logits: np.ndarray) -> np.ndarray:
    """Return the difference between the two largest logits of each row."""
    second, best = np.sort(logits)[:, -2:].T
    return best - second


class EncoderClassifier(PredictMixin):
    """Base class of the transformer and ONNX classifiers. An instance can be shared between threads.

    Args:
        config (`Mapping[str, Any]`): The model's config as a dictionary.
        labels (`list[str]`): The label names, in the order of the logits.
        tokenizer: A Transformers tokenizer or a `tokenizers.Tokenizer`.
        max_length (`int`): Maximum number of tokens that are read of one example.
        use_aspect (`bool`, *optional*): See `load_classifier`.

    Attributes:
        uses_aspect (`bool`): Whether the aspect of an example is passed to the model. If not, it is ignored.
        was_trained_on_aspects (`bool`): Whether `config` records training on aspects.
        requires_aspect (`bool`): Whether an example without an aspect is an error.
        keep_ending (`bool`): Whether a long text loses its middle instead of its ending.
        has_span_tagger (`bool`): Whether `extract_aspects` can find aspect terms.
        has_approximate_scores (`bool`): Whether early exits are enabled, or a call has run in reduced precision.

    Raises:
        InputError: If `use_aspect` contradicts `config`.
    """

    has_span_tagger = has_approximate_scores = False

    def __init__(
        self, config: Mapping[str, Any], labels: list[str], tokenizer: Any, max_length: int, use_aspect: bool | None
    ) -> None:
        settings = PreprocessingSettings.from_config(config) if config["model_type"] == "hybrid_noise" else None
        self.labels, self.tokenizer, self.max_length = labels, tokenizer, max_length
        self.keep_ending = settings is not None and settings.version > 1
        self.requires_aspect = settings.requires_aspect if settings else bool(config.get("needs_aspect"))
        self.was_trained_on_aspects = self.requires_aspect or bool(config.get("accepts_aspect"))
        self.uses_aspect = self.was_trained_on_aspects if use_aspect is None else use_aspect
        if self.uses_aspect and settings and not settings.accepts_aspect:
            raise InputError("this model was trained on whole texts, so it cannot classify an aspect")
        if self.requires_aspect and not self.uses_aspect:
            raise InputError("this model requires an aspect, so use_aspect cannot be False")

    @abstractmethod
    def compute_logits(self, rows: Sequence[TokenRow]) -> np.ndarray:
        """Return float32 logits of shape `(len(rows), len(labels))` for rows from `tokenize`."""

    def tokenize(self, examples: Sequence[Example]) -> list[TokenRow]:
        """Return the unpadded model inputs of each example, truncated to `max_length` tokens.

        Raises:
            InputError: If the model requires an aspect and an example has none.
        """
        if self.requires_aspect and not all(example.aspect and example.aspect.strip() for example in examples):
            raise InputError(
                "this model requires an aspect for every text: add an `aspect` column or pass `aspects`. "
                "`hf-hybrid predict` also takes --aspects and --extract-aspects"
            )
        return tokenize_examples(self.tokenizer, self._drop_unused_aspects(examples), self.max_length, self.keep_ending)

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        """Return class probabilities of shape `(len(examples), len(labels))`."""
        return compute_softmax(self.compute_logits(self.tokenize(examples)))

    def extract_aspects(
        self, texts: str | Iterable[str], aspects: str | Iterable[str] | None = None
    ) -> list[list[dict[str, Any]]]:
        """Find the aspect terms of each text, and classify the sentiment toward each one.

        Args:
            texts (`str` or `Iterable[str]`): One text or several.
            aspects (`str` or `Iterable[str]`, *optional*): Aspects to classify in every text, instead of those that
                the model finds. A text need not contain them. A string is split at commas.

        Returns:
            `list[list[dict]]`: For each text, its mentions in order, each with `aspect`, `aspect_start` (a character
            offset, or `None` if the text does not contain the aspect), `label` and `score`.

        Raises:
            InputError: If a text is not a string, the model classifies whole texts, or it has no span tagger and
                `aspects` is `None`.

        Example:

        ```python
        load_classifier("aspect-model").extract_aspects(["The screen is great."])
        # [[{"aspect": "screen", "aspect_start": 4, "label": "positive", "score": 0.98}]]
        ```
        """
        is_single_input = isinstance(texts, str | Mapping) or not isinstance(texts, Iterable)
        inputs: list[Any] = [texts] if is_single_input else list(texts)
        mentions_by_text = extract_aspects(self, inputs, aspects)
        return [[mention.to_dict(self.labels) for mention in mentions] for mentions in mentions_by_text]

    def find_aspect_spans(self, texts: Sequence[str]) -> list[list[Span]]:
        """Return the start and end offsets of each text's aspect terms.

        Raises:
            InputError: If the model has no span tagger.
        """
        raise InputError(NO_TAGGER_MESSAGE)

    def count_too_long(self, examples: Sequence[Example]) -> int:
        """Return the number of examples that have more than `max_length` tokens, and so are read only in part."""
        return count_truncated_examples(self.tokenizer, self._drop_unused_aspects(examples), self.max_length)

    def _drop_unused_aspects(self, examples: Sequence[Example]) -> Sequence[Example]:
        return examples if self.uses_aspect else [Example(example.text) for example in examples]
