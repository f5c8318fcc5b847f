"""Classify the aspect terms that a model finds in texts, or a fixed list of aspects. Imports no torch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

from ..errors import InputError
from ..linguistics.rules.base import Example
from ..model.aspects import find_mentions

CONTEXT_CHARACTERS = 1000  # read on each side of a mention, so that the cost is linear in the length of a text
CHUNK_TEXTS = 2048
NO_TAGGER_MESSAGE = (
    "this model has no span tagger, so it cannot extract aspects: train one with the hybrid "
    "method and the pooled head on rows whose aspects occur in their texts. Exports and 0.2 checkpoints have none"
)

type Candidate = tuple[int, str, int | None]  # the index of a text, an aspect, and its offset in that text


class AspectMention(NamedTuple):
    """An aspect of a text, with its class probabilities. `start` is `None` if the text does not contain it."""

    aspect: str
    start: int | None
    probabilities: list[float]

    def to_dict(self, labels: Sequence[str]) -> dict[str, Any]:
        """Return `aspect`, `aspect_start`, the most probable of `labels` as `label`, and its probability as `score`."""
        score = max(self.probabilities)
        label = labels[self.probabilities.index(score)]
        return {"aspect": self.aspect, "aspect_start": self.start, "label": label, "score": score}


def parse_aspect_list(aspects: str | Iterable[str]) -> list[str]:
    """Return the distinct aspects of a list or a comma-separated string, ignoring letter case and spacing.

    Raises:
        InputError: If there is no aspect, or one is not a string.
    """
    names = aspects.split(",") if isinstance(aspects, str) else list(aspects)
    if not all(isinstance(name, str) for name in names) or not any(name.strip() for name in names):
        raise InputError(f"aspects must be one or more names, such as price,delivery, not {aspects!r:.60}")
    name_by_key: dict[str, str] = {}
    for name in filter(None, map(str.strip, names)):
        name_by_key.setdefault(" ".join(name.casefold().split()), name)
    return list(name_by_key.values())


def extract_aspects(
    classifier: Any, texts: Sequence[str], aspects: str | Iterable[str] | None = None
) -> list[list[AspectMention]]:
    """Return the mentions of each text. `EncoderClassifier.extract_aspects` documents the arguments and errors."""
    if aspects is None and not getattr(classifier, "has_span_tagger", False):
        raise InputError(NO_TAGGER_MESSAGE)
    if not classifier.uses_aspect:
        raise InputError("this model classifies whole texts, not aspects: train one on rows with an aspect column")
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"texts[{index}] must be a string, not {text!r:.60}")
    if aspects is None:
        candidates = _find_terms(classifier, texts)
    else:
        candidates = _locate_aspects(parse_aspect_list(aspects), texts)
    mentions_by_text: list[list[AspectMention]] = [[] for _ in texts]
    for chunk in batched(candidates, CHUNK_TEXTS):  # noqa: B911
        examples = [_build_example(texts[index], aspect, start) for index, aspect, start in chunk]
        for (index, aspect, start), row in zip(chunk, classifier.probabilities(examples).tolist(), strict=True):
            mentions_by_text[index].append(AspectMention(aspect, start, row))
    return mentions_by_text


def _find_terms(classifier: Any, texts: Sequence[str]) -> Iterator[Candidate]:
    for offset in range(0, len(texts), CHUNK_TEXTS):
        for index, spans in enumerate(classifier.find_aspect_spans(texts[offset : offset + CHUNK_TEXTS]), offset):
            yield from ((index, texts[index][start:end], start) for start, end in spans)


def _locate_aspects(aspects: Sequence[str], texts: Sequence[str]) -> Iterator[Candidate]:
    for index, text in enumerate(texts):
        for aspect in aspects if text.strip() else ():
            starts = (start for start, _ in find_mentions(text, aspect) if not _is_inside_word(text, start))
            yield index, aspect, next(starts, None)


def _is_inside_word(text: str, index: int) -> bool:
    """Return whether a Latin letter precedes `index`: "prices" mentions "price", but not "rice"."""
    return index > 0 and text[index - 1].isascii() and text[index - 1].isalpha()


def _build_example(text: str, aspect: str, start: int | None) -> Example:
    if start is None:
        return Example(text.strip(), aspect=aspect)
    before = text[max(0, start - CONTEXT_CHARACTERS) : start].lstrip()
    after = text[start : start + len(aspect) + CONTEXT_CHARACTERS].rstrip()
    return Example(before + after, aspect=aspect, aspect_start=len(before))
