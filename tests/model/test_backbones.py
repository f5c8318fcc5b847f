import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, GPT2Config

from hf_hybrid import METHOD_OFF, BertForHybridRobustClassification, HybridNoiseConfig, add_lora
from hf_hybrid.model.backbones import ARCHITECTURES

TEXTS = [
    "Fine.",
    "The room was not clean, and the staff were really rude to us all week long.",
    "Oh great, a cold meal.",
]
every_architecture = pytest.mark.parametrize("model_type", ARCHITECTURES)


def tokenize(directory, texts=TEXTS, **options):
    return AutoTokenizer.from_pretrained(directory)(texts, padding=True, return_tensors="pt", **options)


@every_architecture
def test_method_off_gives_the_standard_hidden_states(build_tiny_checkpoint, model_type):
    inputs = tokenize(build_tiny_checkpoint(model_type))
    hybrid = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type), **METHOD_OFF)
    standard = AutoModel.from_pretrained(build_tiny_checkpoint(model_type))
    mask = inputs["attention_mask"].bool()
    layers = (model(**inputs, output_hidden_states=True).hidden_states for model in (hybrid, standard))
    for actual, expected in zip(*layers, strict=True):
        torch.testing.assert_close(actual[mask], expected[mask])


@every_architecture
def test_a_fine_tuned_classifier_keeps_its_head_and_labels(build_tiny_checkpoint, model_type):
    directory = build_tiny_checkpoint(model_type, head=True)
    hybrid = BertForHybridRobustClassification.from_pretrained(directory, **METHOD_OFF)
    standard = AutoModelForSequenceClassification.from_pretrained(directory)
    assert hybrid.config.id2label == {0: "negative", 1: "positive"}
    torch.testing.assert_close(hybrid(**tokenize(directory)).logits, standard(**tokenize(directory)).logits)


@pytest.mark.parametrize(
    "fields",
    [
        {"conv_kernel_size": 3, "conv_act": "gelu"},
        {"share_att_key": False, "embedding_size": 16, "type_vocab_size": 2},
        {"relative_attention": False, "position_biased_input": True},
    ],
)
def test_deberta_variants_equal_the_standard_classifier(build_tiny_checkpoint, fields):
    directory = build_tiny_checkpoint("deberta-v2", head=True, **fields)
    hybrid = BertForHybridRobustClassification.from_pretrained(directory, **METHOD_OFF)
    standard, inputs = AutoModelForSequenceClassification.from_pretrained(directory), tokenize(directory)
    torch.testing.assert_close(hybrid(**inputs).logits, standard(**inputs).logits)
    torch.testing.assert_close(hybrid.deberta(**inputs)[0], standard.deberta(**inputs)[0])


@every_architecture
def test_every_backbone_trains_with_lora(build_tiny_checkpoint, model_type):
    directory = build_tiny_checkpoint(model_type)
    model = add_lora(BertForHybridRobustClassification.from_pretrained(directory, head="bilstm-cnn")).train()
    model(**tokenize(directory), labels=torch.tensor([1, 0, 0])).loss.backward()
    gradients = [
        weight.grad for name, weight in model.named_parameters() if "lora_B" in name or name.endswith("default.gamma")
    ]
    assert len(gradients) >= 3 and all(gradient.any() and gradient.isfinite().all() for gradient in gradients)


def test_only_a_new_head_under_the_method_takes_the_mean(build_tiny_checkpoint, tmp_path):
    load, inputs = BertForHybridRobustClassification.from_pretrained, tokenize(build_tiny_checkpoint(), TEXTS[1:2])
    model = load(build_tiny_checkpoint())
    output = model(**inputs, output_hidden_states=True)
    head = model.classifier
    torch.testing.assert_close(output.logits, head.out_proj(head.dense(output.hidden_states[-1].mean(1)).tanh()))
    for first in (
        load(build_tiny_checkpoint(), pooling="first"),
        load(build_tiny_checkpoint(), **METHOD_OFF),
        load(build_tiny_checkpoint(head=True)),
    ):
        first.save_pretrained(tmp_path)
        assert first.classifier.reads_first_token_only and load(tmp_path).classifier.reads_first_token_only


@every_architecture
def test_packed_and_padded_batches_give_the_same_logits_and_gradients(build_tiny_checkpoint, reviews, model_type):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type))
    torch.nn.init.normal_(model.pre_classifier.up, std=0.1)
    inputs = {
        **tokenize(build_tiny_checkpoint(model_type), TEXTS + [row["text"] for row in reviews[:9]]),
        "labels": torch.arange(12) % 2,
    }
    packed, padded = model(**inputs), model(**inputs, output_hidden_states=True)
    torch.testing.assert_close(packed.logits, padded.logits)
    gradients = (torch.autograd.grad(output.loss, list(model.parameters())) for output in (packed, padded))
    for actual, expected in zip(*gradients, strict=True):
        torch.testing.assert_close(actual, expected)


@every_architecture
def test_a_row_does_not_depend_on_its_batch_or_padding_side(build_tiny_checkpoint, model_type):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type))
    separate = torch.cat([model(**tokenize(build_tiny_checkpoint(model_type), [text])).logits for text in TEXTS])
    torch.testing.assert_close(
        model(**tokenize(build_tiny_checkpoint(model_type), padding_side="left")).logits, separate
    )


@every_architecture
def test_saved_model_reloads_through_the_auto_classes(build_tiny_checkpoint, model_type, tmp_path):
    model = BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint(model_type), num_labels=3, alpha=0.3
    )
    for parameter in model.pre_classifier.parameters():
        torch.nn.init.normal_(parameter)
    model.save_pretrained(tmp_path)
    for auto_class in (AutoModel, AutoModelForSequenceClassification):
        loaded = auto_class.from_pretrained(tmp_path)
        assert type(loaded) is BertForHybridRobustClassification
        torch.testing.assert_close(
            loaded(**tokenize(tmp_path)).logits, model(**tokenize(build_tiny_checkpoint(model_type))).logits
        )


def test_auto_model_is_hybrid_only_for_a_hybrid_config(build_tiny_checkpoint):
    assert type(AutoModel.from_pretrained(build_tiny_checkpoint())).__name__ == "BertModel"
    config = HybridNoiseConfig.from_pretrained(build_tiny_checkpoint())
    assert type(AutoModel.from_pretrained(build_tiny_checkpoint(), config=config)) is BertForHybridRobustClassification


def test_other_backbones_are_rejected(tmp_path):
    GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="'gpt2' are not supported"):
        BertForHybridRobustClassification.from_pretrained(tmp_path)


def test_a_missing_backbone_weight_is_an_error(build_tiny_checkpoint, tmp_path):
    AutoModel.from_pretrained(build_tiny_checkpoint()).save_pretrained(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    del weights["encoder.layer.1.output.dense.weight"]
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match="lacks 1 of the backbone's weights"):
        BertForHybridRobustClassification.from_pretrained(tmp_path)


@pytest.mark.parametrize(
    "setting",
    [
        {"alpha": 5.0},
        {"sigma": -1},
        {"gamma": float("nan")},
        {"head": "tail"},
        {"token_limit": 2},
        {"repair_spelling": "no"},
    ],
)
def test_out_of_range_settings_are_rejected(build_tiny_checkpoint, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), **setting)
