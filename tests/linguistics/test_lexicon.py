from hf_hybrid.linguistics.lexicon import compute_text_valence, get_word_valence


def test_words_score_by_sign_in_any_case():
    assert get_word_valence("GREAT") == get_word_valence("great") > 0.5
    assert get_word_valence("horrible") < -0.5
    assert get_word_valence("table") == 0


def test_negation_reverses_only_its_clause():
    assert compute_text_valence("It isn't good.") < 0 < compute_text_valence("No problems at all.")
    assert compute_text_valence("Not on the table, and wonderful.") > 0


def test_texts_stay_in_range():
    assert compute_text_valence("") == 0
    assert 0.99 < compute_text_valence("great " * 500) <= 1
