"""Match a file's labels with each model's labels, and raise an error where the match is ambiguous."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..data.label_names import normalize_label
from ..errors import InputError
from ..linguistics.labels import LabelScheme, is_generic_label, parse_label_number
from .label_scales import (
    NEUTRAL,
    compute_valence_by_polarity,
    is_star_label,
    is_supported_by_texts,
    is_three_class_sentiment,
)

IGNORED = -1  # the class id of a model label that is excluded from scoring
FULL_NAMES = {"neg": "negative", "neu": NEUTRAL, "pos": "positive"}

Matches = list[int | None]  # for each model label, the index of the file's label, or None


@dataclass
class LabelMatching:
    """The classes on which all models are scored: those of the file, followed by any that only a model has.

    Attributes:
        scheme (`LabelScheme`): The classes. A generic label such as `"1"` takes the model's name for it.
        file_labels (`list[str]`): The name of each class, as the file spells it where the file has the class.
        label_ids (`list[int]` or `None`): The class id of each row, or `None` for unlabelled rows.
        class_ids (`dict[str, list[int]]`): For each model, the class id of each of its labels, or `IGNORED`.
        notes (`list[str]`): A message for each model whose labels are not exactly the file's.
    """

    scheme: LabelScheme
    file_labels: list[str]
    label_ids: list[int] | None
    class_ids: dict[str, list[int]]
    notes: list[str]


def match_labels(
    texts: Sequence[str],
    labels: Sequence[str] | None,
    models: Mapping[str, Sequence[str]],
    ignore_absent_neutral: bool = False,
) -> LabelMatching:
    """Match labels by name, by polarity or by number.

    Args:
        texts (`Sequence[str]`): The text of each row, as evidence for the meaning of numeric labels.
        labels (`Sequence[str]` or `None`): The label of each row.
        models (`Mapping[str, Sequence[str]]`): Each model's label names, by label id.
        ignore_absent_neutral (`bool`): If the file has positive and negative rows, map a sentiment model's
            non-polar labels that the file lacks to `IGNORED`, instead of adding classes for them.

    Returns:
        `LabelMatching`: The shared classes.

    Raises:
        InputError: If a label of the file matches no label of some model. The message names the flag to use.
    """
    keys = {label: _get_match_key(label) for label in set(labels or ())}
    spellings = {key: label for label, key in sorted(keys.items())}
    file_labels = sorted(spellings.values(), key=lambda name: (parse_label_number(name) or 0, name.casefold()))
    id_by_key = {_get_match_key(name): index for index, name in enumerate(file_labels)}
    label_ids = [id_by_key[keys[label]] for label in labels or ()]
    texts = texts if labels else []
    file_scheme = LabelScheme.infer(file_labels, texts, label_ids)

    names, class_ids, notes = list(file_labels), {}, []
    for model_name, model_labels in models.items():
        model_scheme = LabelScheme.from_names(model_labels)
        matches = _match_model(file_scheme, model_scheme, texts, label_ids)
        if unmatched := [name for index, name in enumerate(file_labels) if index not in matches]:
            raise InputError(_format_mismatch(model_name, file_labels, unmatched, model_labels))
        pairs = [(index, label) for index, label in zip(matches, model_labels, strict=True) if index is not None]
        if inexact := [
            f"{file_labels[index]!r} = {label!r}"
            for index, label in pairs
            if _get_match_key(file_labels[index]) != _get_match_key(label)
        ]:
            notes.append(f"The file's labels were matched with those of {model_name} as {', '.join(inexact)}.")
        for index, label in pairs:
            if is_generic_label(names[index]) and not is_generic_label(label):
                names[index] = label

        matched_polarities = {p for p, index in zip(model_scheme.polarities, matches, strict=True) if index is not None}
        ids, absent_labels = [], []
        for match, label, polarity in zip(matches, model_labels, model_scheme.polarities, strict=True):
            if match is not None:
                ids.append(match)
            elif ignore_absent_neutral and not polarity and matched_polarities == {-1, 1}:
                ids.append(IGNORED)
            else:
                ids.append(id_by_key.setdefault(_get_match_key(label), len(names)))
                names += [label] * (ids[-1] == len(names))
                absent_labels.append(label)
        class_ids[model_name] = ids
        if labels and absent_labels:
            notes.append(f"No row is labelled {_format_names(absent_labels)}, which {model_name} can predict.")
    scheme = LabelScheme.infer(names, texts, label_ids)
    return LabelMatching(scheme, file_labels + names[len(file_labels) :], label_ids or None, class_ids, notes)


def _match_model(file: LabelScheme, model: LabelScheme, texts: Sequence[str], label_ids: Sequence[int]) -> Matches:
    id_by_key = {_get_match_key(name): index for index, name in enumerate(file.names)}
    by_name = [id_by_key.get(_get_match_key(name)) for name in model.names]
    if not all(map(is_generic_label, file.names)):
        return _match_neutral_with_middle_star(file, model, _match_by_polarity(file, model, by_name))
    if len(set(by_name) - {None}) == len(file.names):
        return by_name
    polarities = file.polarities
    is_evident = any(polarities) and len(set(polarities)) == len(polarities)
    if not is_evident and is_three_class_sentiment(model) and _is_binary_scale(file.names, texts, label_ids):
        polarities, is_evident = [-1, 1], True
    if is_evident and any(model.polarities) and (0 not in polarities or model.polarities.count(0) == 1):
        return [polarities.index(polarity) if polarity in polarities else None for polarity in model.polarities]
    by_number = _match_by_number(file.names, model)
    polarity_by_id = dict(zip(by_number, model.polarities, strict=True))
    valences = compute_valence_by_polarity(texts, [polarity_by_id.get(label_id, 0) for label_id in label_ids])
    is_reversed = len(valences) == 2 and valences[-1] > valences[1]
    return [None] * len(by_number) if is_reversed else by_number


def _is_binary_scale(names: Sequence[str], texts: Sequence[str], label_ids: Sequence[int]) -> bool:
    """Return whether `names` are two ascending numbers whose rows read as negative and as positive."""
    if len(names) != 2 or None in map(parse_label_number, names):
        return False
    return is_supported_by_texts(texts, [2 * label_id - 1 for label_id in label_ids])


def _match_by_polarity(file: LabelScheme, model: LabelScheme, by_name: Matches) -> Matches:
    """If the file has at most one class of each polarity, match `good` or `5 stars` with the positive one."""
    if file.polarities.count(1) > 1 or file.polarities.count(-1) > 1:
        return by_name
    return [
        file.polarities.index(polarity) if match is None and polarity and polarity in file.polarities else match
        for match, polarity in zip(by_name, model.polarities, strict=True)
    ]


def _match_neutral_with_middle_star(file: LabelScheme, model: LabelScheme, matches: Matches) -> Matches:
    def find_neutral_ids(scheme: LabelScheme) -> list[int]:
        return [
            index
            for index, name in enumerate(scheme.names)
            if not scheme.polarities[index] and (is_star_label(name) or _get_match_key(name) == NEUTRAL)
        ]

    file_ids, model_ids = find_neutral_ids(file), find_neutral_ids(model)
    if len(file_ids) != 1 or file_ids[0] in matches:
        return matches
    return [file_ids[0] if index in model_ids else match for index, match in enumerate(matches)]


def _match_by_number(names: Sequence[str], model: LabelScheme) -> Matches:
    """Read numeric labels as the model's class ids or as an ascending scale, if the two cannot disagree."""
    numbers, label_count = [parse_label_number(name) for name in names], len(model.names)
    unmatched: Matches = [None] * label_count
    if None in numbers or model.polarities != sorted(model.polarities):
        return unmatched
    if any(model.polarities) and len(numbers) == label_count:
        return list(range(label_count))
    if set(numbers) <= set(range(label_count)) and (label_count == 2 or {0, label_count - 1} <= set(numbers)):
        ids = [i if (number := parse_label_number(name)) is None else number for i, name in enumerate(model.names)]
        return [numbers.index(model_id) if model_id in numbers else None for model_id in ids]
    return unmatched


def _format_mismatch(
    model_name: str, file_labels: Sequence[str], unmatched: Sequence[str], model_labels: Sequence[str]
) -> str:
    cause = (
        f"cannot match the file's {_format_names(unmatched)} with the labels of {model_name}, "
        f"which are {_format_names(model_labels)}"
    )
    if all(map(is_generic_label, model_labels)) and not all(map(is_generic_label, file_labels)):
        pairs = ",".join(f"{label}=NAME" for label in model_labels[:5])
        return f"{cause}. Name them with --map-model-labels {pairs}"
    pairs = ",".join(f"{label}=NAME" for label in unmatched[:5])
    flag = "--map-labels" + ("=" if pairs.startswith("-") else " ")  # argparse would take -1 for a flag
    return f"{cause}. Rename with {flag}{pairs}, or drop a label's rows with {flag}{unmatched[0]}="


def _get_match_key(label: str) -> str:
    key = " ".join(re.sub(r"_|(?<=\w)-", " ", normalize_label(label)).casefold().split())
    return FULL_NAMES.get(key, key)


def _format_names(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:10]) + (f" and {len(names) - 10:,} more" if names[10:] else "")
