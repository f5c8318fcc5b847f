import pytest

from hf_hybrid.data.slice_names import SliceType, parse_slice_name


@pytest.mark.parametrize(
    ("slice_name", "expected"),
    [
        ("clean", (SliceType.CLEAN, "clean")),
        ("other_aspects", (SliceType.RULE, "other_aspects")),
        ("found_negation", (SliceType.FOUND, "negation")),
        ("found_by=search", (SliceType.COLUMN, "found_by=search")),
        ("textflint_Keyboard", (SliceType.TEXTFLINT, "Keyboard")),
        ("generated_sarcasm_template", (SliceType.GENERATED, "sarcasm_template")),
        ("challenge_sarcasm_control", (SliceType.CHALLENGE, "sarcasm_control")),
    ],
)
def test_name_encodes_the_slice_type(slice_name, expected):
    assert parse_slice_name(slice_name) == expected
