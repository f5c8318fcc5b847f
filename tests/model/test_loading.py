"""Config keywords, and trained heads under other labels."""

from copy import deepcopy

import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from hf_hybrid import BertForHybridRobustClassification, HybridNoiseConfig

load_model = BertForHybridRobustClassification.from_pretrained
SENTIMENTS = ["negative", "neutral", "positive"]
GRADES = ["very negative", "negative", "neutral", "positive", "Very_Positive"]


def compute_logits(model):
    return model(**model.tokenizer(["not bad", "awful food"], ["it", "food"], padding=True, return_tensors="pt")).logits


@pytest.fixture(scope="module")
def sentiment_directory(build_tiny_checkpoint, tmp_path_factory):
    directory = tmp_path_factory.mktemp("sentiment")
    model = load_model(build_tiny_checkpoint(), id2label=dict(enumerate(SENTIMENTS)))
    assert not model.has_trained_head
    model.pre_classifier.gamma.data += 1
    torch.nn.init.normal_(model.classifier.out_proj.bias.data)
    model.save_pretrained(directory)
    return directory


@pytest.mark.parametrize("load", [load_model, AutoModelForSequenceClassification.from_pretrained])
@pytest.mark.parametrize(
    ("options", "source_indices"),
    [
        ({"id2label": {0: "negative", 1: "positive"}}, [0, 2]),
        ({"id2label": {"0": "POS", "1": "Neg"}, "num_labels": 2}, [2, 0]),
        ({"id2label": dict(enumerate(SENTIMENTS[::-1]))}, [2, 1, 0]),
        ({"id2label": dict(enumerate(GRADES))}, [0, 0, 1, 2, 2]),
        ({"id2label": dict(enumerate(["mal", "moyen", "bien"]))}, [0, 1, 2]),
        ({"num_labels": 2}, [0, 2]),
        ({"num_labels": 5}, [0, 0, 1, 2, 2]),
    ],
)
def test_a_trained_head_keeps_the_labels_that_match(sentiment_directory, load, options, source_indices):
    model = load(sentiment_directory, **options)
    expected = compute_logits(load_model(sentiment_directory))[:, source_indices]
    torch.testing.assert_close(compute_logits(model), expected)
    assert model.has_trained_head
    assert list(model.config.label2id) == model.config.label_names
    assert model.config.label_names == list(options.get("id2label", model.config.id2label).values())


def test_a_label_without_a_match_is_reinitialized_and_reported(sentiment_directory):
    model, info = load_model(sentiment_directory, label2id={"positive": 0, "spam": 1}, output_loading_info=True)
    actual, trained = compute_logits(model), compute_logits(load_model(sentiment_directory))
    torch.testing.assert_close(actual[:, 0], trained[:, 2])
    assert not torch.isclose(actual[:, 1:], trained).any()
    assert not model.has_trained_head
    assert info["missing_keys"] == {"classifier.out_proj.weight", "classifier.out_proj.bias"}


@pytest.mark.parametrize("head", ["pooled", "aen", "bilstm", "bilstm-cnn"])
def test_set_labels_selects_the_trained_weights_of_every_head(build_tiny_checkpoint, head):
    model = load_model(build_tiny_checkpoint(), head=head, id2label=dict(enumerate(SENTIMENTS)))
    for parameter in model.classifier.parameters():
        parameter.data += 0.01 * torch.randn_like(parameter)
    expected = compute_logits(model)
    model.set_labels(["positive", "negative"])
    torch.testing.assert_close(compute_logits(model), expected[:, [2, 0]])
    model.set_labels(["1", "5"], source_indices=[1, 0])
    torch.testing.assert_close(compute_logits(model), expected[:, [0, 2]])


def test_a_standard_config_is_honoured(build_tiny_checkpoint):
    config = AutoConfig.from_pretrained(build_tiny_checkpoint(), num_labels=5, hidden_dropout_prob=0.4)
    model = load_model(build_tiny_checkpoint(), config=config, sigma=0.3)
    assert compute_logits(model).shape == (2, 5)
    assert (model.bert.embeddings.dropout.p, model.config.sigma) == (0.4, 0.3)


def test_backbone_keywords_are_honoured(build_tiny_checkpoint, sentiment_directory):
    configs = [
        HybridNoiseConfig(hidden_dropout_prob=0.4),
        HybridNoiseConfig.from_pretrained(build_tiny_checkpoint(), hidden_dropout_prob=0.4),
        load_model(build_tiny_checkpoint(), hidden_dropout_prob=0.4).config,
        AutoModelForSequenceClassification.from_pretrained(sentiment_directory, hidden_dropout_prob=0.4).config,
    ]
    assert [config.text_config.hidden_dropout_prob for config in configs] == [0.4] * 4


def test_gamma_replaces_the_learned_values_only_when_it_is_changed(sentiment_directory):
    assert load_model(sentiment_directory).pre_classifier.gamma.tolist() == pytest.approx([1.1, 1.1])
    assert load_model(sentiment_directory, gamma=0.5).pre_classifier.gamma.tolist() == [0.5, 0.5]


def test_unknown_or_conflicting_keywords_are_rejected(sentiment_directory):
    for load in (HybridNoiseConfig.from_pretrained, load_model):
        with pytest.raises(TypeError, match="did you mean 'sigma'"):
            load(sentiment_directory, sigam=0.1)
    with pytest.raises(TypeError, match="colour"):
        HybridNoiseConfig(colour="red")
    with pytest.raises(TypeError, match="colour"):
        load_model(sentiment_directory, colour="red")
    with pytest.raises(ValueError, match="num_labels is 3"):
        load_model(sentiment_directory, num_labels=3, id2label={0: "a", 1: "b"})


def test_return_dict_false_in_either_config(sentiment_directory):
    (logits,) = load_model(sentiment_directory, return_dict=False)(torch.tensor([[2, 50, 3]]))
    model = load_model(sentiment_directory, text_config={"return_dict": False})
    torch.testing.assert_close(model(torch.tensor([[2, 50, 3]])).logits, logits)


def test_a_deep_copy_has_one_config_of_its_own(sentiment_directory):
    model = load_model(sentiment_directory)
    duplicate = deepcopy(model)
    assert model.config is not duplicate.config is duplicate.pre_classifier.config is duplicate.classifier.config
