"""A Bayes classifier over one additively smoothed n-gram language model per class."""

import json
import logging
import math
import os
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from ..errors import InputError
from ..linguistics.predictions import PredictMixin
from ..linguistics.rules.base import Example
from ..model.atomic_write import replace_directory
from ..model.input_settings import truncate_middle
from .counts import CountTable, encode_ngrams
from .smoothing import compute_smoothed_log_probability, select_alpha, sum_by_text
from .vocabulary import START, Vocabulary, tokenize_texts

logger = logging.getLogger(__name__)

SETTINGS_FILE, COUNTS_FILE = "ngram.json", "ngram.npz"
FORMAT_VERSION = 1
MAX_TEXT_CHARACTERS = 100_000
PRIVACY_NOTICE = (
    "An n-gram model contains the word sequences of its training texts, and sentences can be reconstructed from it. "
    "Share it only where you would share the training data."
)


class NgramClassifier(PredictMixin):
    """An n-gram text classifier. Create one with `fit` or `load`.

    p(word | context, class) = (count(context, word) + alpha) / (count(context) + alpha * vocabulary_size), with one
    vocabulary for all classes. Logarithms are natural.

    Attributes:
        labels (`list[str]`): The class names, in the order of the columns of `probabilities`.
        order (`int`): Number of words in an n-gram.
        alpha (`float`): The smoothing parameter. It can be changed without fitting again.

    Example:

    ```python
    model = NgramClassifier.fit(["the film is good", "a dull film"], ["positive", "negative"])
    model.predict(["a dull plot"])  # [{"label": "negative", "score": 0.99}]
    ```
    """

    uses_aspect = False

    def __init__(
        self,
        text_counts: dict[str, int],
        vocabulary: Vocabulary,
        ngrams: CountTable,
        order: int,
        alpha: float,
        split_punctuation: bool,
    ) -> None:
        self.labels = list(text_counts)
        self.text_counts = text_counts
        self.order = order
        self.alpha = alpha
        self.split_punctuation = split_punctuation
        self._vocabulary = vocabulary
        self._ngrams = ngrams
        self._contexts = ngrams.sum_by_context(len(vocabulary))

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: Sequence[str],
        *,
        order: int = 2,
        alpha: float | None = None,
        seed: int = 0,
        label_names: Sequence[str] | None = None,
        split_punctuation: bool = True,
    ) -> Self:
        """Count the n-grams of labelled texts.

        Args:
            texts (`Sequence[str]`): The training texts.
            labels (`Sequence[str]`): The label of each text.
            order (`int`): 1, 2 or 3, for unigrams, bigrams or trigrams.
            alpha (`float`, *optional*): The smoothing parameter. By default it is selected by cross-validation on
                the texts that do not overlap the others. The final counts use every text.
            seed (`int`): Seed of the folds that select `alpha`.
            label_names (`Sequence[str]`, *optional*): The order of the classes. Defaults to the sorted labels.
            split_punctuation (`bool`): Whether to split at punctuation and emoji as well as at whitespace.

        Returns:
            `NgramClassifier`: The fitted model.

        Raises:
            InputError: If a setting is out of range, the lengths differ, or there are fewer than two labels.
        """
        _check_settings(order, alpha)
        if len(texts) != len(labels):
            raise InputError(f"texts and labels differ in length: {len(texts):,} texts and {len(labels):,} labels")
        if len(set(labels)) < 2:
            raise InputError(f"labels must contain at least two labels, not {sorted(set(labels))}")
        label_names = sorted(set(labels)) if label_names is None else list(label_names)
        class_ids = _encode_labels(labels, label_names)
        tokens = tokenize_texts((truncate_middle(text, MAX_TEXT_CHARACTERS) for text in texts), split_punctuation)
        vocabulary = Vocabulary.from_words(tokens.words)
        if len(vocabulary) ** order >= 2**63:
            raise InputError(f"{len(vocabulary):,} distinct words are too many for order={order}: use a lower order")
        keys = encode_ngrams(tokens, vocabulary, order)
        if alpha is None:
            alpha = select_alpha(tokens, keys, class_ids, len(vocabulary), seed)
        text_counts = dict(zip(label_names, np.bincount(class_ids, minlength=len(label_names)).tolist(), strict=True))
        ngrams = CountTable.from_keys(keys, class_ids[tokens.text_indices], len(label_names))
        return cls(text_counts, vocabulary, ngrams, order, float(alpha), split_punctuation)

    @property
    def priors(self) -> dict[str, float]:
        """The fraction of the training texts that has each label."""
        text_count = sum(self.text_counts.values())
        return {label: count / text_count for label, count in self.text_counts.items()}

    @property
    def vocabulary_size(self) -> int:
        """The number of distinct training words, plus the start, end and unknown symbols."""
        return len(self._vocabulary)

    def count(self, *words: str, label: str | None = None) -> int:
        """Count an n-gram or a context in the training texts, as in `count(START, "the")`.

        Args:
            words (`str`): `order` words for an n-gram, or `order - 1` words for a context.
            label (`str`, *optional*): Count only the texts with this label.

        Raises:
            InputError: If the number of words is wrong, or `label` is unknown.
        """
        if len(words) not in (self.order, self.order - 1):
            raise InputError(f"count takes {self.order} or {self.order - 1} words at this order, not {len(words)}")
        key = 0
        for word_id in self._vocabulary.encode_words([word.lower() for word in words]).tolist():
            key = key * self.vocabulary_size + word_id
        table = self._ngrams if len(words) == self.order else self._contexts
        return int(self._select_label_counts(table.get_counts(np.array([key])), label)[0])

    def word_log_probability(self, word: str, context: Sequence[str] = (), label: str | None = None) -> float:
        """Return log p(word | context).

        Args:
            word (`str`): The predicted word.
            context (`Sequence[str]`): The previous words, of which the last `order - 1` are used. A shorter context
                is the start of a text.
            label (`str`, *optional*): Use this label's language model instead of the one over all training texts.
        """
        context = context.split() if isinstance(context, str) else context
        context = [*[START] * (self.order - 1), *context][len(context) :]
        counts = self.count(*context, word, label=label), self.count(*context, label=label)
        return float(compute_smoothed_log_probability(*counts, self.alpha, self.vocabulary_size))

    def sentence_log_probability(self, text: str, label: str | None = None) -> float:
        """Return the sum of `word_log_probability` over all the words of `text` and the end symbol.

        Args:
            text (`str`): The text to score.
            label (`str`, *optional*): Use this label's language model instead of the one over all training texts.
        """
        _, ngram_counts, context_counts = self._get_token_counts([text])
        counts = self._select_label_counts(ngram_counts, label), self._select_label_counts(context_counts, label)
        return float(compute_smoothed_log_probability(*counts, self.alpha, self.vocabulary_size).sum())

    def compute_log_likelihoods(self, texts: Sequence[str]) -> np.ndarray:
        """Return log p(text | class) as an array of shape `(len(texts), len(labels))`."""
        text_indices, ngram_counts, context_counts = self._get_token_counts(texts)
        token_values = compute_smoothed_log_probability(ngram_counts, context_counts, self.alpha, self.vocabulary_size)
        return sum_by_text(token_values, text_indices, len(texts))

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        """Return p(class | text) as an array of shape `(len(examples), len(labels))`.

        Aspects are ignored. Of a text longer than `MAX_TEXT_CHARACTERS`, only the beginning and the end are read.
        """
        from scipy.special import softmax  # the loader imports this module where SciPy may be absent

        with np.errstate(divide="ignore"):  # a class without texts
            log_priors = np.log(list(self.priors.values()))
        texts = [truncate_middle(example.text, MAX_TEXT_CHARACTERS) for example in examples]
        return softmax(self.compute_log_likelihoods(texts) + log_priors, axis=1)

    def count_too_long(self, examples: Sequence[Example]) -> int:
        """Count the examples that `probabilities` truncates."""
        return sum(len(example.text) > MAX_TEXT_CHARACTERS for example in examples)

    def save(self, directory: str | os.PathLike[str]) -> None:
        """Write `ngram.json` and `ngram.npz`, both or neither, and log a warning that they reveal the training texts.

        Args:
            directory (`str` or `os.PathLike`): The output directory. A model that this package saved there is replaced.

        Raises:
            FileExistsError: If a file that this package did not write has one of the two names.
        """
        settings = {
            "format_version": FORMAT_VERSION,
            "notice": PRIVACY_NOTICE,
            "order": self.order,
            "alpha": self.alpha,
            "split_punctuation": self.split_punctuation,
            "text_counts": [[label, count] for label, count in self.text_counts.items()],
        }
        keys, counts = self._ngrams
        with replace_directory(directory, "model") as staging_directory:
            np.savez_compressed(
                staging_directory / COUNTS_FILE, words=self._vocabulary.hashes, keys=keys, counts=counts
            )
            (staging_directory / SETTINGS_FILE).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
        logger.warning(PRIVACY_NOTICE)

    @classmethod
    def load(cls, directory: str | os.PathLike[str]) -> Self:
        """Load the model that `save` wrote to `directory`.

        Raises:
            InputError: If a file is missing, is corrupt or has an unsupported format version.
        """
        try:
            settings = json.loads(Path(directory, SETTINGS_FILE).read_bytes())
            if settings["format_version"] != FORMAT_VERSION:
                raise ValueError(f"it has format version {settings['format_version']}, not {FORMAT_VERSION}")
            text_counts, order, alpha = dict(settings["text_counts"]), settings["order"], float(settings["alpha"])
            _check_settings(order, alpha)
            with Path(directory, COUNTS_FILE).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                vocabulary, ngrams = Vocabulary(arrays["words"]), CountTable(arrays["keys"], arrays["counts"])
            if ngrams.counts.shape != (len(ngrams.keys), len(text_counts)):
                raise ValueError(f"{COUNTS_FILE} and {SETTINGS_FILE} are from different models")
            return cls(text_counts, vocabulary, ngrams, order, alpha, settings["split_punctuation"])
        except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{directory} is not a readable n-gram model: {error}") from error

    def _get_token_counts(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return, for each token of `texts`, its text index and the per-class counts of its n-gram and its context."""
        tokens = tokenize_texts(texts, self.split_punctuation)
        keys = encode_ngrams(tokens, self._vocabulary, self.order)
        context_counts = self._contexts.get_counts(keys // self.vocabulary_size)
        return tokens.text_indices, self._ngrams.get_counts(keys), context_counts

    def _select_label_counts(self, counts: np.ndarray, label: str | None) -> np.ndarray:
        return counts.sum(axis=1) if label is None else counts[:, _encode_labels([label], self.labels)[0]]


def _check_settings(order: int, alpha: float | None) -> None:
    if order not in (1, 2, 3):
        raise InputError(f"order must be 1, 2 or 3, not {order}")
    if alpha is not None and not 0 < alpha < math.inf:
        raise InputError(f"alpha must be a finite number above 0, not {alpha}")


def _encode_labels(labels: Sequence[str], label_names: list[str]) -> np.ndarray:
    id_by_label = {name: index for index, name in enumerate(label_names)}
    try:
        return np.array([id_by_label[label] for label in labels])
    except KeyError as error:
        raise InputError(f"the label {error} is not one of {label_names}") from None
