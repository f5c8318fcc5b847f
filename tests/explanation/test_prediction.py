import pytest
import torch
import transformers as hf

from hf_hybrid import BertForHybridRobustClassification
from hf_hybrid.errors import InputError
from hf_hybrid.explanation.layers import explain_file
from hf_hybrid.explanation.prediction import explain
from hf_hybrid.explanation.subject import Subject
from hf_hybrid.inference.loading import load_classifier
from hf_hybrid.linguistics.rules import Example
from hf_hybrid.ngram import NgramClassifier

TEXT = "The food wasn't wonderfull, and the servcie was really cold."


def compute_expected_score(classifier, explanation, text, aspect=None):
    """The probability of the explained label, by the ordinary path from text to logits."""
    probabilities = classifier.probabilities([Example(text, aspect=aspect)])[0]
    return pytest.approx(probabilities[classifier.labels.index(explanation["prediction"])], abs=1e-5)


def index_words(explanation):
    return {word["word"]: word for word in explanation["words"]}


def index_ablations(explanation):
    return {(part["part"], part["name"]): part for part in explanation["parts"]}


def test_repairs_rules_and_ties_are_listed(subject):
    explanation = explain(subject, TEXT)
    assert [(repair["typed"], repair["read"]) for repair in explanation["repairs"]] == [
        ("wonderfull", "wonderful"),
        ("servcie", "service"),
    ]
    rules = {name: word["rule"] for name, word in index_words(explanation).items() if word["rule"]}
    assert rules == {"wonderful": "negation", "really": "sarcasm", "cold": "polysemy"}
    (tie,) = explanation["ties"]["negation"]
    assert [explanation["words"][tie[end]]["word"] for end in ("from", "to")] == ["wasn't", "wonderful"]
    assert (
        explanation["alignment"][tie["from"]][tie["to"]]
        >= 1 + index_words(explanation)["wonderful"]["importance"] - 1e-3
    )


def test_effects_are_those_of_really_removing_a_word_or_a_part(subject, trained_model_directory):
    explanation, classifier = explain(subject, TEXT), load_classifier(trained_model_directory, exact=True)
    assert explanation["score"] == compute_expected_score(classifier, explanation, TEXT)
    assert index_words(explanation)["wasn't"]["score_without"] == compute_expected_score(
        classifier, explanation, TEXT.replace("wasn't ", "")
    )
    for part, setting, off in [("repair", "repair_spelling", False), ("R", "alpha", 1.0), ("H", "gamma", 0.0)]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(classifier.model.config, setting, off)
            assert index_ablations(explanation)[part, "all"]["score_without"] == compute_expected_score(
                classifier, explanation, TEXT
            )
        assert index_ablations(explanation)[part, "all"]["effect"] != 0
    with torch.no_grad():
        classifier.model.pre_classifier.up[0] = 0
    assert index_ablations(explanation)["R", "negation"]["score_without"] == compute_expected_score(
        classifier, explanation, TEXT
    )


def test_one_repair_is_undone_while_the_others_stay(subject):
    explanation = explain(subject, TEXT)
    partly_repaired = explain(subject, TEXT.replace("wonderfull", "wonderful"))
    undone = index_ablations(explanation)["repair", "servcie → service (typo)"]["effect"]
    assert undone == pytest.approx(index_ablations(partly_repaired)["repair", "all"]["effect"], abs=1e-5)


def test_a_word_that_lowers_the_score_has_a_negative_effect(subject):
    explanation = explain(subject, TEXT)
    assert all((word["effect"] < 0) == (word["score_without"] > explanation["score"]) for word in explanation["words"])


@pytest.mark.parametrize(
    "model_type", ["bert", "distilbert", "roberta", "xlm-roberta", "modernbert", "electra", "mpnet", "deberta-v2"]
)
def test_a_standard_classifier_keeps_its_own_predictions(build_tiny_checkpoint, model_type, rows_file):
    directory = build_tiny_checkpoint(model_type, head=True)
    subject, text = Subject(directory), "the food was not good"
    for aspect in (None, "food"):
        classifier = load_classifier(directory, exact=True, use_aspect=bool(aspect))
        explanation = explain(subject, text, aspect)
        assert explanation["score"] == compute_expected_score(classifier, explanation, text, aspect)
        assert list(index_words(explanation)) == text.split()
        assert index_words(explanation)["not"]["score_without"] == compute_expected_score(
            classifier, explanation, "the food was good", aspect
        )
        assert (
            index_words(explanation)["good"]["rule"] == "negation" and index_words(explanation)["good"]["valence"] != 0
        )
        assert explanation["parts"] == [] and "repair, R, H" in explanation["notes"][0]
    assert len(explain_file(subject, rows_file, rules="typo", max_rows=4)["agreement"]["all of H"]["by_layer"]) == 2


@pytest.mark.parametrize("head", ["pooled", "aen", "bilstm", "bilstm-cnn"])
def test_an_aspect_with_every_head(build_tiny_checkpoint, head, tmp_path):
    BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint(), head=head, needs_aspect=True
    ).save_pretrained(tmp_path)
    model, text = Subject(tmp_path), "good food but slow service"
    explanation = explain(model, text, "service")
    assert list(index_words(explanation)) == text.split()
    assert explanation["score"] == compute_expected_score(
        load_classifier(tmp_path, exact=True), explanation, text, "service"
    )
    assert ("H", "aspect") in index_ablations(explanation)
    assert list(index_words(explain(model, "good", "price"))) == ["good"]
    with pytest.raises(InputError, match="--aspect"):
        explain(model, text)
    (tmp_path / "rows.csv").write_text(f"text,aspect\n{text},food\nthe screen is really wonderful,screen\n")
    assert explain_file(model, tmp_path / "rows.csv", rules="typo")["shifts"]["typo"]["count"]


def test_a_sentence_level_model_rejects_an_aspect_and_ignores_an_aspect_column(subject, tmp_path):
    with pytest.raises(InputError, match="cannot explain an aspect"):
        explain(subject, "good food", "food")
    (tmp_path / "rows.csv").write_text("text,aspect\ngood food,food\nslow service,service\n")
    assert "aspects are ignored" in " ".join(explain_file(subject, tmp_path / "rows.csv", rules="typo")["notes"])


def test_a_bundled_name_is_resolved(subject, trained_model_directory, monkeypatch):
    monkeypatch.setattr("hf_hybrid.pretrained.registry.get_pretrained_path", lambda name: trained_model_directory)
    assert explain("sentiment-small", TEXT) == explain(subject, TEXT) | {"model": "sentiment-small"}


def test_a_long_text_is_truncated_with_a_note(subject):
    explanation = explain(subject, "good " * 300)
    assert len(explanation["words"]) == 128 and "truncated to 130 tokens" in explanation["notes"][0]


@pytest.mark.parametrize("text", ["", " \n", "\x00\u200b"])
def test_a_text_with_no_words_is_rejected(subject, text):
    with pytest.raises(InputError, match=r"empty|no word"):
        explain(subject, text)


def test_other_models_get_a_clear_error(build_tiny_checkpoint, tmp_path):
    sizes = {
        "hidden_size": 8,
        "embedding_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "vocab_size": 2000,
    }
    hf.AlbertForSequenceClassification(hf.AlbertConfig(**sizes)).save_pretrained(tmp_path / "albert")
    hf.AutoTokenizer.from_pretrained(build_tiny_checkpoint()).save_pretrained(tmp_path / "albert")
    NgramClassifier.fit(["good", "bad"], ["up", "down"], alpha=0.1).save(tmp_path / "ngram")
    causes = {
        tmp_path / "albert": "albert",
        tmp_path / "ngram": "n-?gram",
        build_tiny_checkpoint(): "not a trained",
    }
    for directory, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            explain(directory, "good")
