import pytest

from hf_hybrid.augmentation.word_edits import WordEdit, find_editable_words, list_word_edits
from hf_hybrid.linguistics.rules import Example
from hf_hybrid.model.spelling_offensive import is_offensive


def test_edits_are_distinct_synonyms_and_typos_in_the_case_of_the_word():
    edits = list_word_edits("Great")
    assert edits[0] == WordEdit("Excellent", "synonym")
    assert {WordEdit(typo, "typo") for typo in ("Graet", "Grat", "Grreat", "Grwat")} <= set(edits)
    assert len({edit.replacement for edit in edits} - {"Great"}) == len(edits)


@pytest.mark.parametrize(("word", "excluded"), [("now", "not"), ("love", "lose"), ("live", "love")])
def test_no_edit_is_a_negator_or_has_another_polarity(word, excluded):
    replacements = [edit.replacement for edit in list_word_edits(word)]
    assert replacements and excluded not in replacements


def test_no_edit_is_offensive():
    replacements = [edit.replacement for word in ("shot", "shirt", "duck", "rake") for edit in list_word_edits(word)]
    assert len(replacements) > 80 and not any(map(is_offensive, replacements))


def test_negators_contrasts_addresses_and_the_aspect_are_not_editable():
    example = Example("The soup isn't good but cheap @bob 12pm", aspect="soup")
    assert [example.text[slice(*span)] for span in find_editable_words(example)] == ["The", "good", "cheap"]
    assert list_word_edits("never") == []
