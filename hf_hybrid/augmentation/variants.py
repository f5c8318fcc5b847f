"""Apply rules and generators to one example, and label the results."""

import re
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ..linguistics.generators import SentenceGenerator
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import Transform
from ..linguistics.rules import Example
from ..model.aspects import find_occurrences
from ..model.spelling_offensive import is_offensive
from .seeding import RowRandom

MAX_TEXT_LENGTH = 50_000
MAX_ATTEMPTS = 4

_WORD = re.compile(r"[^\W\d_]+")


class Variant(NamedTuple):
    """The output of a rule or generator.

    Args:
        example (`Example`): The new example.
        label (`int`, *optional*): Its label id.
        phenomenon (`str`): The name of the rule or generator.
        is_generated (`bool`): Whether it is a new sentence, which must not be attributed to the source row.
    """

    example: Example
    label: int | None
    phenomenon: str
    is_generated: bool = False


def make_variants(
    example: Example,
    label_id: int | None,
    transforms: Sequence[Transform],
    scheme: LabelScheme,
    seed: int,
    count: int = 1,
) -> list[Variant]:
    """Apply each rule and generator to an example.

    An output is discarded if it introduces an offensive word, damages the aspect or has no certain label.

    Args:
        example (`Example`): The source. Its polarity is read from `scheme`. A text of more than `MAX_TEXT_LENGTH`
            characters gets no variant.
        label_id (`int`, *optional*): Its label id. `None` or -1 if it is unlabelled.
        transforms (`Sequence[Rule | SentenceGenerator]`): The rules and generators.
        scheme (`LabelScheme`): The meaning of the label ids.
        seed (`int`): The outputs of a transform depend only on this seed, the example and the transform.
        count (`int`, *optional*, defaults to 1): Maximum number of distinct outputs of each transform.

    Returns:
        `list[Variant]` in the order of `transforms`.
    """
    if len(example.text) > MAX_TEXT_LENGTH or not example.text.strip():
        return []
    known_id = None if label_id is None or label_id < 0 else label_id
    example = example._replace(polarity=0 if known_id is None else scheme.polarities[known_id])
    variants = []
    for transform in transforms:
        if not _is_applicable(transform, known_id, scheme):
            continue
        rng = RowRandom.from_key(seed, transform.name, example.text)
        seen_texts = {example.text}
        for _ in range(1 + MAX_ATTEMPTS * (count - 1)):
            output = _sample_output(transform, example, scheme, rng)
            if output is None or output.text in seen_texts:
                continue
            output_id = label_id
            if transform.changes_label and known_id is not None and output.polarity != example.polarity:
                output_id = scheme.get_opposite_id(known_id) if output.polarity else None
                if output_id is None:
                    continue
            variants.append(Variant(output, output_id, transform.name, isinstance(transform, SentenceGenerator)))
            seen_texts.add(output.text)
            if len(seen_texts) > count:
                break
    return variants


def introduces_offensive_word(source: str, output: str) -> bool:
    """Check whether `output` contains a slur or obscenity that `source` does not."""
    new_tokens = " ".join(set(output.lower().split()).difference(source.lower().split()))
    offensive_words = set(filter(is_offensive, _WORD.findall(new_tokens)))
    return bool(offensive_words and offensive_words.difference(_WORD.findall(source.lower())))


def _is_applicable(transform: Transform, label_id: int | None, scheme: LabelScheme) -> bool:
    if not transform.changes_label:
        return True
    # With a single polar label, every added opinion would be evidence for that label.
    if label_id is None or not scheme.has_both_polarities:
        return False
    if isinstance(transform, SentenceGenerator):
        return not scheme.is_graded and (bool(scheme.polarities[label_id]) or scheme.is_neutral(label_id))
    return bool(scheme.polarities[label_id])


def _sample_output(transform: Transform, example: Example, scheme: LabelScheme, rng: Random) -> Example | None:
    """Apply a transform, resampling an output that is offensive or damages the aspect."""
    for _ in range(MAX_ATTEMPTS):
        if isinstance(transform, SentenceGenerator):
            output, source_text = transform.generate_example(example, rng), ""
        else:
            rewrite = transform.rewrite_graded if scheme.is_graded else transform.rewrite
            output, source_text = rewrite(example, rng), example.text
        if output is None:
            return None
        if example.aspect and source_text:
            output = _locate_aspect(example, output)
        if output is not None and not introduces_offensive_word(source_text, output.text):
            return output
    return None


def _locate_aspect(source: Example, variant: Example) -> Example | None:
    """Set `aspect_start` to the intended occurrence. Return `None` if an occurrence is damaged or it is ambiguous."""
    aspect, start = source.aspect, source.aspect_start
    before, after = _list_occurrences(source.text, aspect), _list_occurrences(variant.text, aspect)
    if not Counter(before.values()) <= Counter(after.values()):
        return None
    if start is None or start not in before:
        # Without an offset the model takes the first mention, which an added one could displace.
        is_ambiguous = len(after) > len(before) and not (before and variant.text.startswith(source.text))
        return None if is_ambiguous else variant._replace(aspect=aspect, aspect_start=None)
    if len(after) == len(before):
        return variant._replace(aspect=aspect, aspect_start=list(after)[list(before).index(start)])
    if (shift := variant.text.find(source.text)) >= 0:
        return variant._replace(aspect=aspect, aspect_start=start + shift)
    return variant._replace(aspect=aspect) if variant.aspect_start in after else None


def _list_occurrences(text: str, aspect: str | None) -> dict[int, tuple[str, bool]]:
    """Map the offset of each occurrence to its spelling and whether it is part of a longer word."""
    return {
        start: (text[start:end], text[max(0, start - 1) : start].isalnum() or text[end : end + 1].isalnum())
        for start, end in find_occurrences(text, aspect)
    }
