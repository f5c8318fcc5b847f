from random import Random

import numpy as np
import pytest

from hf_hybrid import BertForHybridRobustClassification
from hf_hybrid.model.head_span_tagger import set_span_tagger
from hf_hybrid.model.input_spans import (
    IGNORED_TAG,
    MAX_WINDOW_TOKENS,
    SpanTag,
    append_span_tags,
    build_text_windows,
    decode_spans,
    map_to_original_spans,
)


@pytest.fixture(scope="module", params=["bert", "roberta", "xlm-roberta"])
def preprocessor(request, build_tiny_checkpoint):
    return BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(request.param)).preprocessor


def encode_and_decode_spans(preprocessor, text, spans):
    windows = build_text_windows(preprocessor, text)
    tags = np.concatenate([append_span_tags(window, spans)[:, -1] for window in windows])
    word_spans = np.concatenate([window.word_spans for window in windows])
    return decode_spans(text, word_spans, np.eye(len(SpanTag))[tags[tags != IGNORED_TAG]])


def test_spans_are_preserved_by_spelling_repair_and_windows(preprocessor):
    rng = Random(0)
    fillers = ["sooooo good", "thanx", "😀", "dont", "AWFUL", "\n\n", "terrrible,", "naïve", "\ud800", "is.", "&"]
    terms = ["batery life", "screen", "Wi-Fi", "SERVICE", "café", "delivry"]
    for term_count in (1, 3, 60):
        text, spans = "  ", []
        for term in rng.choices(terms, k=term_count):
            text += " ".join(rng.choices(fillers, k=3)) + " the "
            spans.append((len(text), len(text) + len(term)))
            text += term + " "
        assert encode_and_decode_spans(preprocessor, text, spans) == spans


def test_windows_end_with_a_sentence_and_fit_the_limit(preprocessor):
    text = "It was good and it was long. " * 40 + "x1" * 400
    windows = build_text_windows(preprocessor, text)
    assert max(len(window.table) for window in windows) <= MAX_WINDOW_TOKENS
    assert {text[slice(*window.word_spans[-1])] for window in windows[:2]} == {"."}
    assert build_text_windows(preprocessor, " \n") == []


def test_a_span_inside_a_replacement_covers_the_replaced_text():
    repairs = [(2, 6, "a lot", "split"), (7, 12, "so", "stretch")]  # "I alot soooo x" becomes "I a lot so x"
    spans = np.array([(0, 1), (2, 3), (4, 7), (8, 10), (11, 12)])
    assert map_to_original_spans(spans, repairs).tolist() == [[0, 1], [2, 6], [2, 6], [7, 12], [13, 14]]


def test_decoding_separates_adjacent_terms_and_drops_punctuation():
    text = "fish chips , x chef's"
    word_spans = np.array([(0, 4), (5, 10), (11, 12), (13, 14), (15, 21)])
    tags = [SpanTag.BEGIN, SpanTag.BEGIN, SpanTag.BEGIN, SpanTag.OUTSIDE, SpanTag.INSIDE]
    assert decode_spans(text, word_spans, np.eye(3)[tags]) == [(0, 4), (5, 10), (15, 19)]


def test_the_tagger_is_kept_for_new_labels_but_not_for_another_head(build_tiny_checkpoint, tmp_path):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(head=True))
    set_span_tagger(model, True)
    model.save_pretrained(tmp_path)
    relabelled = BertForHybridRobustClassification.from_pretrained(tmp_path, num_labels=5)
    assert relabelled.classifier.span_tagger.weight.equal(model.classifier.span_tagger.weight)
    assert not BertForHybridRobustClassification.from_pretrained(tmp_path, head="aen").config.has_span_tagger
