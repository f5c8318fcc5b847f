import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer, pipeline

from hf_hybrid import InputError, load_classifier

GPT2_FIELDS = {"n_embd": 16, "n_layer": 1, "n_head": 2}
XLNET_FIELDS = {"d_model": 16, "n_layer": 1, "n_head": 2, "d_inner": 16, "pad_token_id": 0}


@pytest.fixture
def save_classifier(build_tiny_checkpoint, tmp_path):
    def save_random_classifier(model_type, padding_side="right", **fields):
        torch.manual_seed(0)
        tokenizer = AutoTokenizer.from_pretrained(build_tiny_checkpoint(), padding_side=padding_side)
        config = AutoConfig.for_model(model_type, vocab_size=len(tokenizer), initializer_range=0.3, **fields)
        AutoModelForSequenceClassification.from_config(config).save_pretrained(tmp_path)
        tokenizer.save_pretrained(tmp_path)
        return str(tmp_path)

    return save_random_classifier


@pytest.mark.parametrize(
    ("model_type", "padding_side", "fields"), [("gpt2", "right", GPT2_FIELDS), ("xlnet", "left", XLNET_FIELDS)]
)
def test_last_token_model_scores_as_in_a_pipeline(save_classifier, reviews, model_type, padding_side, fields):
    directory, texts = save_classifier(model_type, padding_side, **fields), [row["text"] for row in reviews[:12]]
    expected = [row["score"] for row in pipeline("text-classification", directory)(texts)]
    assert [row["score"] for row in load_classifier(directory).predict(texts)] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"problem_type": "multi_label_classification"}, "several labels"), ({"num_labels": 1}, "regression")],
)
def test_model_without_a_single_label_is_rejected(save_classifier, fields, cause):
    with pytest.raises(InputError, match=cause):
        load_classifier(save_classifier("gpt2", **GPT2_FIELDS, **fields))
