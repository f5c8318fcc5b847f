from random import Random

import numpy as np
import pytest

from hf_hybrid.augmentation.word_edits import list_word_edits
from hf_hybrid.evaluation.attack import attack_examples, summarize_attacks
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.linguistics.rules import Example

KEYWORDS = ("table", "window", "garden", "pencil")


def predict_keywords(examples):
    """Predict class 1 while any keyword is intact, so that a success needs one edit per keyword."""
    logits = np.array([sum(word in KEYWORDS for word in example.text.split()) - 0.5 for example in examples])
    return np.stack([1 / (1 + np.exp(logits)), 1 / (1 + np.exp(-logits))], axis=1)


def run_attack(predict, texts, **options):
    examples = [Example(text) for text in texts]
    return attack_examples(predict, examples, predict(examples), **options)


def test_search_edits_exactly_the_words_that_matter():
    texts = [f"yesterday somebody moved {' and '.join(KEYWORDS[:count])} somewhere" for count in range(1, 5)]
    results = run_attack(predict_keywords, texts)
    assert [result.edit_count for result in results] == [1, 2, 3, 0]
    assert results[3].adversarial is None
    for text, result in zip(texts[:3], results, strict=False):
        pairs = zip(text.split(), result.adversarial.text.split(), strict=True)
        assert tuple(old for old, new in pairs if old != new) == KEYWORDS[: result.edit_count]
    summary = summarize_attacks(results)
    assert (summary["success_rate"], summary["mean_edits"], summary["successes_by_edits"]) == (0.75, 2, [1, 1, 1])
    assert run_attack(predict_keywords, texts[3:], max_edits=4)[0].edit_count == 4


def test_successes_are_real_and_use_only_allowed_edits(build_classifier):
    rng, classifier = Random(0), build_classifier(biases=(0.5, 0))
    protected = ["not", "never", "4.5", "@support", "https://example.org/great"]
    words = [*protected, "great", "lovely", "awful", "service", "nice", "the"]
    texts = ["  ".join(rng.choices(words, k=8)) for _ in range(60)]
    results = run_attack(classifier.probabilities, texts)
    successes = [(text, result) for text, result in zip(texts, results, strict=True) if result.adversarial]
    assert len(successes) > 30
    for text, result in successes:
        before, after = classifier.probabilities([Example(text), result.adversarial])
        assert before.argmax() != after.argmax() == result.predicted_class
        assert result.score == pytest.approx(after.max())
        pairs = zip(text.split("  "), result.adversarial.text.split("  "), strict=True)
        changes = [(old, new) for old, new in pairs if old != new]
        assert len(changes) == result.edit_count <= 3
        for old, new in changes:
            assert old not in protected and new in [edit.replacement for edit in list_word_edits(old)]


def test_queries_are_batched_across_rows_counted_and_independent_of_other_rows(build_classifier, easy_rows):
    classifier, texts = build_classifier(biases=(0.5, 0)), [row["text"] for row in easy_rows]
    results = run_attack(classifier.probabilities, texts)
    assert sum(classifier.batch_sizes[1:]) == sum(result.query_count for result in results)
    assert len(classifier.batch_sizes) < 20
    assert run_attack(classifier.probabilities, texts[:1]) == results[:1]


def test_search_finds_a_synonym_when_typos_have_no_effect():
    synonyms = {edit.replacement for edit in list_word_edits("great") if edit.rule_name == "synonym"}

    def predict(examples):
        return np.eye(2)[[int(synonyms.isdisjoint(example.text.split())) for example in examples]]

    [result] = run_attack(predict, ["the food there was great"])
    assert (result.edit_count, result.adversarial.text.split()[-1] in synonyms) == (1, True)


def test_queries_are_bounded_on_long_and_uneditable_texts():
    long, uneditable = run_attack(predict_keywords, ["table window " * 200, "42 !! 好"])
    assert (long.adversarial, uneditable.query_count) == (None, 0)
    assert long.query_count < 80


def test_audit_attacks_only_correct_rows(build_classifier, easy_rows, write_file, tmp_path):
    models = {"biased": build_classifier(biases=(0.5, 0)), "reversed": build_classifier(weights=(4, -4))}
    report = audit(models, write_file(easy_rows), tmp_path, attack=True, rules=[], challenge=False)
    biased, reversed_ = (model["attack"] for model in report["models"])
    assert (biased["count"], biased["success_rate"], biased["mean_edits"]) == (40, 0.5, 1)
    assert {example["expected"] for example in biased["examples"]} == {"positive"}
    assert (reversed_["count"], reversed_["success_rate"], reversed_["examples"]) == (0, None, [])
