from hf_hybrid.reporting.tables import format_text_table, group_slices


def test_first_column_is_aligned_left_and_control_characters_are_removed():
    assert format_text_table(["Name", "Rows"], [["a\x1b", "1"]]).splitlines() == [
        "Name  Rows",
        "----  ----",
        "a        1",
    ]


def test_slices_are_grouped_by_type_and_a_large_column_starts_with_its_worst():
    names = ["typo", "clean", "generated_exemplar", *(f"shop={number}" for number in range(12))]
    slices = {name: {"count": 5, "low": index / 100} for index, name in enumerate(names)} | {"negation": {"count": 0}}
    groups = group_slices([{"slices": slices}])
    assert [(group.slice_type, group.column, group.rows[0].title, len(group.rows)) for group in groups] == [
        ("clean", "", "clean", 1),
        ("column", "shop", "11", 12),
        ("rule", "", "typo", 1),
        ("generated", "", "exemplar", 1),
    ]
