"""Each equation against a direct computation."""

import math

import pytest
import torch
from transformers import AutoModel

from hf_hybrid import METHOD_OFF, BertForHybridRobustClassification
from hf_hybrid.model.backbones import ARCHITECTURES
from hf_hybrid.model.method_alignment import compute_bias_components

TEXT = "really great, but not good. a cold meal"


def load_model(build_tiny_checkpoint, **settings):
    torch.manual_seed(0)
    return BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint(), attn_implementation="eager", **{**METHOD_OFF, **settings}
    )


def pack_texts(model, *texts):
    """Return the packed tokens, their embeddings, and the first text's word for each token."""
    rows = model.tokenizer(list(texts))["input_ids"]
    tokens = model.pack_token_tables(model.build_token_tables(rows))
    words = ["", *model.preprocessor.preprocess(rows[0], [0] * len(rows[0]), False).words]
    return tokens, model.get_input_embeddings()(tokens.id), [words[n] for n in tokens.word.flatten()[tokens.slots[0]]]


def test_importance_is_a_weighted_sum_over_the_whole_word(build_tiny_checkpoint):
    model = load_model(build_tiny_checkpoint, sigma=0.1, valence_weight=2, arousal_weight=3, dominance_weight=5)
    tokens, embeddings, _ = pack_texts(model, "stupendously")
    subword_ids = tokens.id[0, 1:-1]
    valence, arousal, dominance = model.pre_classifier.affect[subword_ids].mean(0).tolist()
    expected = 2 * abs(valence) + 3 * (arousal + 1) / 2 + 5 * abs(dominance)
    assert len(subword_ids) > 1
    importance = model.pre_classifier(embeddings, tokens).importance[0]
    assert importance.tolist() == pytest.approx([0, *[expected] * len(subword_ids), 0], abs=1e-5)


def test_noise_has_variance_sigma_squared_times_importance_in_training_only(build_tiny_checkpoint):
    model = load_model(build_tiny_checkpoint, sigma=0.5)
    tokens, embeddings, _ = pack_texts(model, *[TEXT] * 300)
    assert torch.equal(model.pre_classifier(embeddings, tokens).embeddings, embeddings)
    noisy, _, importance = model.train().pre_classifier(embeddings, tokens)
    expected = (0.5 * model.get_input_embeddings().weight.std()) ** 2 * importance[0]
    torch.testing.assert_close((noisy - embeddings).square().mean((0, 2)), expected, rtol=0.06, atol=1e-9)


def test_rule_matrices_and_their_mix_with_the_noise(build_tiny_checkpoint):
    model = load_model(build_tiny_checkpoint, alpha=0.25, sigma=0.5).train()
    noise = model.pre_classifier
    torch.nn.init.normal_(noise.up, std=0.1)
    tokens, embeddings, words = pack_texts(model, TEXT)
    torch.manual_seed(1)
    mixed, _, importance = noise(embeddings, tokens)
    torch.manual_seed(1)
    noisy = embeddings + 0.5 * noise.spread * importance.sqrt()[..., None] * torch.randn_like(embeddings)
    rule_of = {"good": 0, "really": 1, "cold": 2}
    assert rule_of.keys() <= set(words)
    for index, word in enumerate(words):
        matrix = torch.eye(embeddings.shape[-1])
        if word in rule_of:
            matrix = matrix + noise.up[rule_of[word]].T @ noise.down[rule_of[word]]
        torch.testing.assert_close(mixed[0, index], 0.25 * noisy[0, index] + 0.75 * matrix @ embeddings[0, index])


def test_h_relates_each_phenomenons_words(build_tiny_checkpoint):
    tokens, _, words = pack_texts(load_model(build_tiny_checkpoint, gamma=1), TEXT)
    valence = torch.tensor([[{"great": 0.8, "meal": -0.5}.get(word, 0.0) for word in words]])
    parts = compute_bias_components(tokens, valence, valence.abs())

    def get_word_pairs(name):
        cells = parts[name][0]
        return {(words[q], words[k]): round(cells[q, k].item(), 4) for q, k in cells.nonzero().tolist()}

    assert get_word_pairs("negation") == {("not", "good"): 1, ("good", "not"): 1}
    conflicts = {("great", "meal"): 0.4, ("really", "great"): 0.8, ("really", "meal"): 0.5}
    assert get_word_pairs("sarcasm") == conflicts | {(b, a): weight for (a, b), weight in conflicts.items()}
    assert get_word_pairs("polysemy") == {("cold", word): 1 for word in ("not", "good", ".", "a", "meal")}
    assert get_word_pairs("affect") == {("", "great"): 0.8, ("", "meal"): 0.5}
    assert get_word_pairs("aspect") == {}


def test_attention_is_the_softmax_of_the_scores_plus_gamma_h(build_tiny_checkpoint):
    model = load_model(build_tiny_checkpoint, gamma=1)
    gammas = torch.tensor([0.7, -2.0])
    model.pre_classifier.gamma.data = gammas
    tokens, _, _ = pack_texts(model, TEXT)
    affect = model.pre_classifier.compute_word_affect(tokens)
    h = sum(
        compute_bias_components(
            tokens, affect[..., 0], model.pre_classifier.compute_importance(affect, tokens)
        ).values()
    )[0]
    output = model(tokens.id, output_attentions=True, output_hidden_states=True)
    for layer, hidden, attention in zip(
        model.bert.encoder.layer, output.hidden_states, output.attentions, strict=False
    ):
        heads = layer.attention.self
        q, k = (project(hidden[0]).unflatten(1, (2, -1)).transpose(0, 1) for project in (heads.query, heads.key))
        expected = (q @ k.mT / math.sqrt(q.shape[-1]) + gammas[:, None, None] * h).softmax(-1)
        torch.testing.assert_close(attention[0], expected)


@pytest.mark.parametrize("model_type", ARCHITECTURES)
def test_every_backbone_adds_gamma_h_to_its_standard_attention_scores(build_tiny_checkpoint, model_type):
    directory, gammas = build_tiny_checkpoint(model_type), torch.tensor([0.7, -2.0])
    settings = {**METHOD_OFF, "gamma": 1, "attn_implementation": "eager"}
    model = BertForHybridRobustClassification.from_pretrained(directory, **settings)
    model.pre_classifier.gamma.data = gammas
    tokens, embeddings, _ = pack_texts(model, TEXT)
    bias = model.pre_classifier(embeddings, tokens).bias
    standard = AutoModel.from_pretrained(directory, attn_implementation="eager")
    expected = (standard(tokens.id, output_attentions=True).attentions[0].log() + bias).softmax(-1)
    assert bias.std(-1).min() > 0.01
    torch.testing.assert_close(model(tokens.id, output_attentions=True).attentions[0], expected)


def test_adversarial_perturbation_follows_each_texts_loss_gradient(build_tiny_checkpoint):
    model = load_model(build_tiny_checkpoint, aim=0.1)
    tokens, embeddings, _ = pack_texts(model, TEXT, "fine", "so bad")
    assert len(tokens.id) == 2  # two of the texts share a row
    labels = torch.tensor([1, 0, 1])

    def classify(inputs):
        return model.classify(inputs, None, tokens).logits

    perturbed = model.pre_classifier(embeddings, tokens)
    perturbation = model.pre_classifier.compute_adversarial_perturbation(classify, perturbed, tokens, labels)
    (gradient,) = torch.autograd.grad(torch.nn.functional.cross_entropy(classify(embeddings), labels), embeddings)
    shaped = tokens.unpack(gradient * perturbed.importance.sqrt()[..., None])
    size = 0.1 * model.get_input_embeddings().weight.std() * math.sqrt(embeddings.shape[-1])
    torch.testing.assert_close(tokens.unpack(perturbation), size * shaped / shaped.norm(dim=(1, 2), keepdim=True))


def test_adversarial_perturbation_raises_the_training_loss_and_follows_the_schedule(build_tiny_checkpoint):
    model = load_model(
        build_tiny_checkpoint, aim=0.1, text_config={"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    )
    inputs = {**model.tokenizer([TEXT, "fine"], padding=True, return_tensors="pt"), "labels": torch.tensor([1, 0])}
    clean = model(**inputs).loss
    assert model.train()(**inputs).loss > clean
    assert all(module.training for module in model.modules())
    model.noise_scale = 0
    torch.testing.assert_close(model(**inputs).loss, clean)
