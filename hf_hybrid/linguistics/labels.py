"""The meaning of labels: their polarity, their intensity and their opposites."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from .polarity_inference import compute_sign, infer_polarities

_INTENSITIES = {
    **dict.fromkeys(("positive", "pos", "good", "favorable", "favourable", "satisfied", "like", "liked"), 1.0),
    **dict.fromkeys(("negative", "neg", "bad", "poor", "unfavorable", "unfavourable", "dissatisfied"), -1.0),
    **dict.fromkeys(("recommended", "thumbs up"), 1.0),
    **dict.fromkeys(("not recommended", "thumbs down", "dislike", "disliked"), -1.0),
    **dict.fromkeys(("excellent", "great"), 2.0),
    **dict.fromkeys(("terrible", "awful"), -2.0),
}
_DEGREE_FACTORS = {
    **dict.fromkeys(("very", "strong", "strongly", "highly"), 1.5),
    **dict.fromkeys(("somewhat", "slightly", "mildly", "weak", "weakly", "mostly", "fairly"), 0.5),
    "extremely": 2.0,
}
_NEUTRAL_NAMES = ("neutral", "neu")
_STARS = re.compile(r"(\d+(?:\.\d+)?) ?stars?")
_NUMBER = re.compile(r"(?:(?:_*label|class)[_ ]*)?([-+]?\d+(?:\.\d+)?)", re.IGNORECASE)
_GENERIC_WORD = re.compile(r"true|false|yes|no|[a-z]", re.IGNORECASE)
_ANTONYMS = {"positive": "negative", "negative": "positive", "pos": "neg", "neg": "pos", "good": "bad", "bad": "good"}
_WORD_WITH_ANTONYM = re.compile("|".join(_ANTONYMS), re.IGNORECASE)


@dataclass(frozen=True)
class LabelScheme:
    """The names and polarities of a set of labels, indexed by label id.

    Args:
        names (`list[str]`): The label names.
        polarities (`list[int]`): 1 for positive, -1 for negative, and 0 for neutral, mixed or unknown.

    Example:

    ```python
    >>> LabelScheme.from_names(["NEG", "neutral", "POS"]).polarities
    [-1, 0, 1]
    ```
    """

    names: list[str]
    polarities: list[int]

    @classmethod
    def from_names(cls, names: Iterable[str]) -> Self:
        """Read polarities from names such as "NEG", "very positive" or "1 star". A plain number has polarity 0."""
        names = [str(name) for name in names]
        return cls(names, [compute_sign(intensity) for intensity in _parse_intensities(names)])

    @classmethod
    def from_single_name(cls, name: str) -> Self:
        """Build the scheme that one name implies. It has id 0, and "NEG" implies a second label, "POS"."""
        if _normalize_name(name) in _NEUTRAL_NAMES:
            return cls.from_names([name, "negative", "positive"])
        scheme = cls.from_names([name, _WORD_WITH_ANTONYM.sub(_replace_antonym, name)])
        return scheme if scheme.has_both_polarities else cls.from_names([name])

    @classmethod
    def infer(cls, names: Iterable[str], texts: Iterable[str], label_ids: Iterable[int | None]) -> Self:
        """Read polarities from the names or, if all are generic, infer them from the texts.

        Args:
            names (`Iterable[str]`): The label names, by id.
            texts (`Iterable[str]`): The text of each row.
            label_ids (`Iterable[int | None]`): The label id of each row. `None` and negative ids are ignored.

        Returns:
            `LabelScheme` whose polarities are all 0 if neither the names nor the texts show them.
        """
        scheme = cls.from_names(names)
        if len(scheme.names) < 2 or not all(map(is_generic_label, scheme.names)):
            return scheme
        texts_by_class: list[list[str]] = [[] for _ in scheme.names]
        for text, label_id in zip(texts, label_ids, strict=True):
            if label_id is not None and label_id >= 0:
                texts_by_class[label_id].append(text)
        return cls(scheme.names, infer_polarities(texts_by_class, [parse_label_number(name) for name in scheme.names]))

    @cached_property
    def has_both_polarities(self) -> bool:
        """Whether there is a positive and a negative label."""
        return 1 in self.polarities and -1 in self.polarities

    @cached_property
    def intensities(self) -> list[float]:
        """The signed intensity of each label: -2 for "1 star", 1.5 for "very positive", 0 if its polarity is 0."""
        named = _parse_intensities(self.names)
        if list(map(compute_sign, named)) == self.polarities:
            return named
        numbers = [parse_label_number(name) for name in self.names]
        values = [label_id if number is None else number for label_id, number in enumerate(numbers)]
        distances = [abs(value - (min(values) + max(values)) / 2) for value in values]
        if max(self.polarities.count(1), self.polarities.count(-1)) == 1:
            distances = [1.0] * len(values)
        return [polarity * distance for polarity, distance in zip(self.polarities, distances, strict=True)]

    @cached_property
    def is_graded(self) -> bool:
        """Whether the labels state an intensity as well as a polarity, as star ratings and "very positive" do."""
        return max(self.polarities.count(1), self.polarities.count(-1)) > 1 or any(
            _STARS.fullmatch(name) or name.partition(" ")[0] in _DEGREE_FACTORS
            for name, polarity in zip(map(_normalize_name, self.names), self.polarities, strict=True)
            if polarity
        )

    def get_opposite_id(self, label_id: int) -> int | None:
        """Return the id of the label with the opposite polarity, or `None` if there is none or the scheme is graded."""
        if label_id < 0 or not self.polarities[label_id] or self.is_graded or not self.has_both_polarities:
            return None
        return self.polarities.index(-self.polarities[label_id])

    def is_neutral(self, label_id: int) -> bool:
        """Check whether a label means "no sentiment", as opposed to a polar, mixed or topic label."""
        name = self.names[label_id]
        is_middle_of_three = len(self.names) == 3 and is_generic_label(name) and not self.polarities[label_id]
        return self.has_both_polarities and (is_middle_of_three or _normalize_name(name) in _NEUTRAL_NAMES)

    def format_summary(self) -> str:
        """Format the polarities as one line for a command to print."""
        if not any(self.polarities):
            return "Label polarity is unknown, so rules that change the label are off."
        parts = []
        for title, polarity in (("negative", -1), ("positive", 1), ("neither", 0)):
            if names := [name for name, own in zip(self.names, self.polarities, strict=True) if own == polarity]:
                parts.append(f"{title}: {', '.join(map(repr, names))}")
        suffix = " They are grades, so no rule changes a label." if self.is_graded else ""
        return f"Labels read as {'; '.join(parts)}.{suffix}"


def is_generic_label(name: str) -> bool:
    """Check whether a label name, such as "1", "LABEL_0" or "yes", could mean anything."""
    return parse_label_number(name) is not None or bool(_GENERIC_WORD.fullmatch(name.strip()))


def parse_label_number(name: str) -> float | None:
    """Parse the number in a label name such as "2" or "LABEL_2"."""
    match = _NUMBER.fullmatch(name.strip())
    return float(match[1]) if match else None


def _normalize_name(name: str) -> str:
    return " ".join(re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", name).lower().split())


def _replace_antonym(match: re.Match[str]) -> str:
    antonym = _ANTONYMS[match[0].lower()]
    return antonym.upper() if match[0].isupper() else antonym.title() if match[0].istitle() else antonym


def _parse_intensities(names: Sequence[str]) -> list[float]:
    """Parse the signed intensity that each name states, or 0."""
    names = list(map(_normalize_name, names))
    stars = {name: float(match[1]) for name in names if (match := _STARS.fullmatch(name))}
    midpoint = 3 if max(stars.values(), default=0) <= 5 else 5.5

    def parse_intensity(name: str) -> float:
        if name in stars:
            return stars[name] - midpoint if abs(stars[name] - midpoint) >= 1 else 0
        name = re.sub(r"^label | (sentiment|review)$", "", name)
        degree, _, adjective = name.partition(" ")
        return _INTENSITIES.get(name) or _DEGREE_FACTORS.get(degree, 0) * _INTENSITIES.get(adjective, 0)

    return list(map(parse_intensity, names))
