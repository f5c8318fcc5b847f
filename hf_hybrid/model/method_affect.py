"""Valence, arousal and dominance for a whole vocabulary, by ridge regression from rated words."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from .method_affect_anchors import get_anchor_norms

WordEncoder = Callable[[list[str]], list[list[int]]]

# Chosen by cross-validation on the anchor words.
RIDGE_PENALTY = 2.5  # the penalty, in units of the features' total variance
CORRECTION_DAMPING = 1.0  # the prior on a token's correction, as a number of words
LEXICON_SCALE = 0.4  # the scale of VADER's features, relative to a unit-norm embedding


@cache
def load_vader_valences() -> dict[str, float]:
    """Return VADER's lexicon, from -1 to 1. The package is located by name, so a checkpoint loads without it."""
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    return {word: float(mean) / 4 for word, mean, *_ in (line.split("\t") for line in lines)}


def fit_affect(
    embeddings: np.ndarray, encode: WordEncoder, norms: Mapping[str, tuple[float, float, float]] | None = None
) -> np.ndarray:
    """Fit a table of valence, arousal and dominance. A word's rating is the mean over its subword tokens.

    Args:
        embeddings (`np.ndarray`): The `(vocabulary, embedding_size)` input embedding matrix.
        encode (`Callable`): Returns each word's token ids as in mid-sentence, without special tokens.
        norms (`Mapping`, *optional*): A user's ratings from -1 to 1. The table is then only the regression's output,
            because a checkpoint must not contain a copy of them. Defaults to the anchor words and VADER's lexicon.

    Returns:
        `np.ndarray` of shape `(vocabulary, 3)`, from -1 to 1.

    Raises:
        ValueError: If `encode` returns no token for any word of `norms`.
    """
    embeddings = np.asarray(embeddings, dtype=np.float32)
    if norms is not None:
        table = _RatedWords(norms, encode).predict_ratings(embeddings)
    else:
        anchors = _RatedWords(get_anchor_norms(), encode)
        table = anchors.correct_rated_tokens(
            anchors.predict_ratings(embeddings, _compute_lexicon_features(embeddings, encode))
        )
    return table.clip(-1, 1).astype(np.float32)


def _compute_lexicon_features(embeddings: np.ndarray, encode: WordEncoder) -> np.ndarray:
    """Return each token's VADER valence: regressed, corrected, and masked to the tokens that are lexicon words."""
    lexicon = _RatedWords({word: [value] for word, value in load_vader_valences().items() if word.isalpha()}, encode)
    regressed = lexicon.predict_ratings(embeddings)
    valence = lexicon.correct_rated_tokens(regressed)
    is_listed = np.zeros_like(valence)
    is_listed[lexicon.token_ids[lexicon.starts[lexicon.lengths == 1]]] = 1
    return LEXICON_SCALE * np.hstack(
        [regressed, valence, abs(valence), is_listed, is_listed * valence, is_listed * abs(valence)]
    )


class _RatedWords:
    """Words as sequences of token ids, each with a row of ratings."""

    def __init__(self, ratings: Mapping[str, Sequence[float]], encode: WordEncoder) -> None:
        words = encode(list(ratings)) if ratings else []
        lengths = np.array([len(ids) for ids in words])
        if not lengths.any():
            raise ValueError("`norms` contains no word that the tokenizer can encode")
        self.ratings = np.array(list(ratings.values()), dtype=np.float32)[lengths > 0]
        self.token_ids = np.array([token for ids in words for token in ids])
        self.lengths = lengths[lengths > 0]
        self.starts = self.lengths.cumsum() - self.lengths

    def predict_ratings(self, embeddings: np.ndarray, extra: np.ndarray | None = None) -> np.ndarray:
        """Predict every token's ratings as a linear function of its embedding's direction and of any extra features."""
        if extra is None:
            extra = embeddings[:, :0]
        scale = 1 / (np.sqrt(np.einsum("ij,ij->i", embeddings, embeddings))[:, None] + 1e-12)
        features = self._compute_word_means(
            np.hstack([embeddings[self.token_ids] * scale[self.token_ids], extra[self.token_ids]])
        )
        weights = (1 / self.lengths).astype(np.float32)  # a word of many tokens is weaker evidence for each
        feature_mean, mean = (np.average(values, axis=0, weights=weights) for values in (features, self.ratings))
        root_weights = np.sqrt(weights)[:, None]
        features = (features - feature_mean) * root_weights
        gram = (features.T @ features).astype(np.float64)
        gram += np.eye(len(gram)) * (RIDGE_PENALTY * gram.trace() / weights.sum() + 1e-6)
        slopes = np.linalg.solve(gram, features.T @ ((self.ratings - mean) * root_weights)).astype(np.float32)
        embedding_size = embeddings.shape[1]
        return (
            embeddings @ slopes[:embedding_size] * scale
            + extra @ slopes[embedding_size:]
            + (mean - feature_mean @ slopes)
        )

    def correct_rated_tokens(self, table: np.ndarray) -> np.ndarray:
        """Move the rated words' own tokens toward their ratings, by damped least squares."""
        token_weights = np.repeat(1 / self.lengths, self.lengths)
        evidence = np.bincount(self.token_ids, token_weights, len(table)) + CORRECTION_DAMPING
        corrected = table.copy()
        for _ in range(8):
            errors = np.repeat(self.ratings - self._compute_word_means(corrected[self.token_ids]), self.lengths, axis=0)
            residuals = np.stack(
                [np.bincount(self.token_ids, token_weights * column, len(table)) for column in errors.T], axis=1
            )
            corrected += (residuals - CORRECTION_DAMPING * (corrected - table)) / evidence[:, None]
        return corrected

    def _compute_word_means(self, token_rows: np.ndarray) -> np.ndarray:
        totals = token_rows[self.starts]
        for offset in range(1, self.lengths.max()):
            is_longer = self.lengths > offset
            totals[is_longer] += token_rows[self.starts[is_longer] + offset]
        return totals / self.lengths[:, None].astype(np.float32)
