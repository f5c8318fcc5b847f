"""The names of evaluation slices. A name encodes where the slice's rows come from."""

from enum import StrEnum

from .records import CLEAN

ATTACK = "attack"
FOUND_PREFIX = "found_"
TEXTFLINT_PREFIX = "textflint_"
GENERATED_PREFIX = "generated_"
CHALLENGE_PREFIX = "challenge_"


class SliceType(StrEnum):
    """The origin of a slice's rows, in display order."""

    CLEAN = "clean"  # all of the user's rows
    FOUND = "found"  # the user's rows that contain a phenomenon
    COLUMN = "column"  # the user's rows with one value in a column
    RULE = "rule"  # a rule's variants
    TEXTFLINT = "textflint"  # a TextFlint transformation's variants
    GENERATED = "generated"  # a generator's sentences
    CHALLENGE = "challenge"  # the bundled challenge suite


PREFIXES = {
    SliceType.FOUND: FOUND_PREFIX,
    SliceType.TEXTFLINT: TEXTFLINT_PREFIX,
    SliceType.GENERATED: GENERATED_PREFIX,
    SliceType.CHALLENGE: CHALLENGE_PREFIX,
}
VARIANT_TYPES = (SliceType.RULE, SliceType.TEXTFLINT)


def parse_slice_name(slice_name: str) -> tuple[SliceType, str]:
    """Return a slice's type, and its name without the type's prefix."""
    if slice_name == CLEAN:
        return SliceType.CLEAN, slice_name
    if "=" in slice_name:
        return SliceType.COLUMN, slice_name
    for slice_type, prefix in PREFIXES.items():
        if slice_name.startswith(prefix) and slice_name != prefix:
            return slice_type, slice_name.removeprefix(prefix)
    return SliceType.RULE, slice_name


def get_slice_type(slice_name: str) -> SliceType:
    """Return the type that `slice_name` encodes."""
    return parse_slice_name(slice_name)[0]
