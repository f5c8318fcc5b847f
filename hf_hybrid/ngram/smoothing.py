"""Additive (Lidstone) smoothing, and the selection of its parameter by cross-validation."""

import numpy as np

from .counts import CountTable
from .vocabulary import TokenizedTexts

CANDIDATE_ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
DEFAULT_ALPHA = 0.1
MIN_SELECTION_TEXTS = 100
FOLD_COUNT = 5


def compute_smoothed_log_probability(
    ngram_counts: np.ndarray | int, context_counts: np.ndarray | int, alpha: float, vocabulary_size: int
) -> np.ndarray:
    """Return log((n-gram count + alpha) / (context count + alpha * vocabulary size)), elementwise."""
    return np.asarray(np.log((ngram_counts + alpha) / (context_counts + alpha * vocabulary_size)))


def sum_by_text(token_values: np.ndarray, text_indices: np.ndarray, text_count: int) -> np.ndarray:
    """Sum an array of shape `(token_count, class_count)` to shape `(text_count, class_count)`."""
    return np.stack([np.bincount(text_indices, column, text_count) for column in token_values.T], axis=1)


def select_alpha(
    tokens: TokenizedTexts, keys: np.ndarray, class_ids: np.ndarray, vocabulary_size: int, seed: int
) -> float:
    """Select the candidate alpha with the highest cross-validated accuracy, and the largest among equals.

    Only independent texts take part. A held-out text that overlaps a training text rewards memorization, and so
    favors too small an alpha.

    Args:
        tokens (`TokenizedTexts`): The training texts.
        keys (`np.ndarray`): The n-gram key of each token.
        class_ids (`np.ndarray`): The class of each text.
        vocabulary_size (`int`): The base of `keys`.
        seed (`int`): Seed of the folds.

    Returns:
        `float`: The selected alpha, or `DEFAULT_ALPHA` if there are too few independent texts to compare candidates.
    """
    indices = np.random.default_rng(abs(seed)).permutation(find_independent_texts(tokens))
    if len(indices) < MIN_SELECTION_TEXTS:
        return DEFAULT_ALPHA
    class_count, text_count = class_ids.max() + 1, len(class_ids)
    correct_counts = dict.fromkeys(CANDIDATE_ALPHAS, 0)
    for validation_indices in np.array_split(indices, FOLD_COUNT):
        train_indices = np.setdiff1d(indices, validation_indices)
        is_train, is_validation = (np.isin(tokens.text_indices, fold) for fold in (train_indices, validation_indices))
        ngrams = CountTable.from_keys(keys[is_train], class_ids[tokens.text_indices[is_train]], class_count)
        ngram_counts = ngrams.get_counts(keys[is_validation])
        context_counts = ngrams.sum_by_context(vocabulary_size).get_counts(keys[is_validation] // vocabulary_size)
        with np.errstate(divide="ignore"):  # a class without texts
            log_priors = np.log(np.bincount(class_ids[train_indices], minlength=class_count))
        for alpha in CANDIDATE_ALPHAS:
            token_values = compute_smoothed_log_probability(ngram_counts, context_counts, alpha, vocabulary_size)
            log_joint = sum_by_text(token_values, tokens.text_indices[is_validation], text_count) + log_priors
            correct_counts[alpha] += (log_joint.argmax(axis=1) == class_ids)[validation_indices].sum()
    return max(CANDIDATE_ALPHAS, key=lambda alpha: (correct_counts[alpha], alpha))


def find_independent_texts(tokens: TokenizedTexts) -> np.ndarray:
    """Return the indices of the texts that are not duplicates, excerpts or small edits of another text.

    Each distinct word trigram is assigned to the longest text that contains it. A text is independent if it is
    assigned more than half of its trigrams.
    """
    first, second, third = tokens.word_indices[:-2], tokens.word_indices[1:-1], tokens.word_indices[2:]
    is_within_text = (first != 0) & (second != 0) & (third != 0)
    trigrams = ((first * len(tokens.words) + second) * len(tokens.words) + third)[is_within_text]  # may wrap: a hash
    text_indices, text_lengths = tokens.text_indices[2:][is_within_text], np.bincount(tokens.text_indices)
    longest_first = np.argsort(-text_lengths[text_indices], kind="stable")
    text_indices = text_indices[longest_first]
    _, first_occurrences, trigram_ids = np.unique(trigrams[longest_first], return_index=True, return_inverse=True)
    is_assigned = text_indices[first_occurrences][trigram_ids] == text_indices
    return np.flatnonzero(np.bincount(text_indices, np.where(is_assigned, 1, -1)) > 0)
