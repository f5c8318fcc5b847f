"""Infer the polarity of generic labels, such as 0 and 1, from the valence of their texts."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import sqrt
from statistics import correlation, fmean, pvariance

from .lexicon import compute_text_valence
from .rules.antonyms import load_opinion_words
from .rules.phrases import load_word_polarities

MAX_TEXTS_PER_CLASS = 1000
MAX_TEXT_LENGTH = 5000
# Thresholds on a class's mean valence sign: its fraction of positive texts minus its fraction of negative texts.
MIN_GAP = 0.5
MIN_Z_SCORE = 3.5
MIN_POSITIVE_MEAN = 0.3
MAX_NEGATIVE_MEAN = 0.2  # Above zero, because complaints contain many words of positive valence.
MIN_OPINION_GAP = 0.2
MIN_SCALE_CORRELATION = 0.85


def compute_sign(value: float) -> int:
    """Return -1, 0 or 1."""
    return (value > 0) - (value < 0)


def infer_polarities(texts_by_class: Sequence[Sequence[str]], numbers: Sequence[float | None]) -> list[int]:
    """Infer the polarity of each class.

    Args:
        texts_by_class (`Sequence[Sequence[str]]`): The texts of each class.
        numbers (`Sequence[float | None]`): The number in each class's label, if any.

    Returns:
        `list[int]` with 1, -1 or 0 for each class. All are 0 unless the evidence is strong.
    """
    unknown = [0] * len(texts_by_class)
    samples = [texts[:: len(texts) // MAX_TEXTS_PER_CLASS + 1] for texts in texts_by_class]
    signs = [_compute_signs(texts) for texts in samples]
    means = {label_id: fmean(values) for label_id, values in enumerate(signs) if values}
    if len(means) < 2:
        return unknown
    ranked = sorted(means, key=means.__getitem__)
    candidates = {ranked[0]: -1, ranked[-1]: 1} if len(ranked) <= 3 else _find_scale_ends(means, numbers)
    class_ids = [[label_id for label_id in candidates if candidates[label_id] == polarity] for polarity in (-1, 1)]
    negative, positive = ([sign for label_id in ids for sign in signs[label_id]] for ids in class_ids)
    if not (negative and positive):
        return unknown
    low, high = fmean(negative), fmean(positive)
    standard_error = sqrt(pvariance(negative + positive) * (1 / len(negative) + 1 / len(positive)))
    if high - low < max(MIN_GAP, MIN_Z_SCORE * standard_error) or low > MAX_NEGATIVE_MEAN or high < MIN_POSITIVE_MEAN:
        return unknown
    # Topics differ in valence too (wars, weddings), but not in the words that state an opinion (awful, loved).
    low, high = (
        fmean(_compute_signs((text for label_id in ids for text in samples[label_id]), _load_opinion_lexicon()))
        for ids in class_ids
    )
    if high - low < MIN_OPINION_GAP or low > high / 2:
        return unknown
    return [candidates.get(label_id, 0) for label_id in range(len(signs))]


def _compute_signs(texts: Iterable[str], lexicon: Mapping[str, float] | None = None) -> list[int]:
    return [compute_sign(compute_text_valence(text[:MAX_TEXT_LENGTH], lexicon)) for text in texts]


@cache
def _load_opinion_lexicon() -> dict[str, int]:
    return load_word_polarities() | {word: entry.polarity for word, entry in load_opinion_words().items()}


def _find_scale_ends(means: dict[int, float], numbers: Sequence[float | None]) -> dict[int, int]:
    """Assign polarities to both ends of a rating scale. Classes whose valence ignores their number are topics."""
    values = {label_id: number for label_id in means if (number := numbers[label_id]) is not None}
    if len(set(values.values())) < len(means) or len(set(means.values())) == 1:
        return {}
    trend = correlation(list(values.values()), list(means.values()))
    if abs(trend) < MIN_SCALE_CORRELATION:
        return {}
    lowest, highest = min(values.values()), max(values.values())
    offsets = {label_id: (value - lowest) / (highest - lowest) - 0.5 for label_id, value in values.items()}
    return {label_id: compute_sign(offset * trend) for label_id, offset in offsets.items() if abs(offset) > 0.15}
