"""Reduce star ratings and other graded labels to polarities, for models that predict only a polarity."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from ..linguistics.labels import LabelScheme, parse_label_number
from ..linguistics.lexicon import compute_text_valence

NEUTRAL = "neutral"
POLARITY_NAMES = {-1: "negative", 0: NEUTRAL, 1: "positive"}
STAR_LABEL = re.compile(r"\d+(\.\d+)?[ _-]?stars?", re.IGNORECASE)
MAX_EVIDENCE_TEXTS = 1000  # per polarity
MAX_NEGATIVE_VALENCE = 0.25  # above 0, because complaints also contain positive words
MIN_VALENCE_GAP = 0.15

# The highest number of a rating scale -> its lowest number, and the range of its neutral numbers.
RATING_SCALES = {2: (-2, 0, 0), 4: (0, 2, 2), 5: (1, 2.5, 3.5), 10: (0, 5, 6)}


def is_star_label(label: str) -> bool:
    """Return whether `label` is a name such as `"3 stars"`."""
    return STAR_LABEL.fullmatch(label) is not None


def is_three_class_sentiment(scheme: LabelScheme) -> bool:
    """Return whether `scheme` has exactly one negative, one positive and one other label."""
    return sorted(scheme.polarities) == [-1, 0, 1]


def compute_valence_by_polarity(texts: Sequence[str], polarities: Sequence[int]) -> dict[int, float]:
    """Return the mean lexicon valence of the texts with polarity -1 and with polarity 1, where there are any."""
    valences = {}
    for sign in (-1, 1):
        if group := [text for text, polarity in zip(texts, polarities, strict=True) if polarity == sign]:
            valences[sign] = fmean(map(compute_text_valence, group[:: len(group) // MAX_EVIDENCE_TEXTS + 1]))
    return valences


def is_supported_by_texts(texts: Sequence[str], polarities: Sequence[int]) -> bool:
    """Return whether the lexicon agrees, on average, with the polarity that is assumed for each text."""
    valences = compute_valence_by_polarity(texts, polarities)
    negative, positive = valences.get(-1, -1.0), valences.get(1, 1.0)
    return bool(valences) and negative < MAX_NEGATIVE_VALENCE and positive > max(0, negative + MIN_VALENCE_GAP)


def infer_polarity_mapping(
    texts: Sequence[str], labels: Sequence[str], model_labels: Iterable[Sequence[str]]
) -> dict[str, str]:
    """Map graded labels to `negative`, `neutral` and `positive`, if a model cannot predict the grades.

    Args:
        texts (`Sequence[str]`): The text of each row, as evidence for the meaning of numeric labels.
        labels (`Sequence[str]`): The label of each row.
        model_labels (`Iterable[Sequence[str]]`): The label names of each model.

    Returns:
        `dict[str, str]`: The new name of each label. It is empty unless some model has exactly one label of each
        polarity and the file has several, or if the meaning of the file's numbers is unclear.
    """
    schemes = [LabelScheme.from_names(names) for names in model_labels]
    if not any(scheme.polarities.count(-1) == scheme.polarities.count(1) == 1 for scheme in schemes):
        return {}
    names = sorted(set(labels), key=lambda name: (parse_label_number(name) or 0, name))
    polarities = _get_scale_polarities(names)
    if not polarities or not is_supported_by_texts(texts, [polarities[label] for label in labels]):
        id_by_name = {name: index for index, name in enumerate(names)}
        scheme = LabelScheme.infer(names, texts, [id_by_name[label] for label in labels])
        polarities = dict(zip(names, scheme.polarities, strict=True))
    if max(list(polarities.values()).count(sign) for sign in (-1, 1)) < 2:
        return {}
    # If a model has no neutral label, the middle grades keep their names, so that the error quotes the file's own.
    has_neutral = all(0 in scheme.polarities for scheme in schemes)
    return {
        name: POLARITY_NAMES[polarity]
        for name, polarity in polarities.items()
        if polarity or (has_neutral and (is_star_label(name) or parse_label_number(name) is not None))
    }


def _get_scale_polarities(names: Sequence[str]) -> dict[str, int]:
    """Return the polarity of each name if all are numbers on one of `RATING_SCALES`."""
    numbers = [number for name in names if (number := parse_label_number(name)) is not None]
    if len(numbers) < len(names) or max(numbers) not in RATING_SCALES:
        return {}
    lowest, neutral_low, neutral_high = RATING_SCALES[int(max(numbers))]
    # Without their lowest number, scales that end in 2 or 4 cannot be told from class ids or from 1 to 5 stars.
    if min(numbers) < lowest or (max(numbers) < 5 and min(numbers) != lowest):
        return {}
    return {name: (number > neutral_high) - (number < neutral_low) for name, number in zip(names, numbers, strict=True)}
