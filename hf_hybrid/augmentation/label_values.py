"""Translate between the raw values of a label column and label ids."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..data.records import is_blank
from ..errors import InputError
from ..linguistics.labels import LabelScheme, is_generic_label

type Labels = Sequence[str] | Mapping[Any, str] | LabelScheme

UNLABELLED_VALUES = (-1, "-1")


class RowLabel(NamedTuple):
    """A row's label id in `scheme`, or `None`. `raw_values` has the column's value for each id."""

    id: int | None
    scheme: LabelScheme
    raw_values: Sequence[Any]

    @property
    def has_unknown_polarity(self) -> bool:
        """Whether the row has a label whose meaning is unknown. A single descriptive name may be a non-polar class."""
        names = self.scheme.names
        return (
            self.id is not None and not any(self.scheme.polarities) and (len(names) > 1 or is_generic_label(names[0]))
        )


NO_LABEL = RowLabel(None, LabelScheme([], []), [])


def parse_label_value(value: Any, labels: Labels | None) -> RowLabel:
    """Interpret a label cell independently of the other rows, which differ between batches.

    Args:
        value (`Any`): The cell.
        labels (`Sequence[str]`, `Mapping[Any, str]` or `LabelScheme`, *optional*): As for `augment`.

    Returns:
        `RowLabel`.

    Raises:
        InputError: If `labels` is a string, or does not contain `value`.
    """
    if isinstance(labels, str):
        raise InputError(f"`labels` must be a list of names, such as ['negative', 'positive'], got {labels!r}")
    is_unlabelled = is_blank(value) or value in UNLABELLED_VALUES
    if labels is None:
        scheme = LabelScheme.from_single_name(str(value))
        return NO_LABEL if is_unlabelled else RowLabel(0, scheme, scheme.names)
    if isinstance(labels, LabelScheme):
        scheme = labels
    else:
        scheme = LabelScheme.from_names(labels.values() if isinstance(labels, Mapping) else labels)
    keys = list(labels if isinstance(labels, Mapping) else range(len(scheme.names)))
    for raw_values in (scheme.names, keys, [str(key) for key in keys]):
        if value in raw_values:
            return RowLabel(raw_values.index(value), scheme, raw_values)
    if is_unlabelled:
        return NO_LABEL
    raise InputError(f"the label {value!r} is not in `labels`: {dict(zip(keys, scheme.names, strict=True))}")
