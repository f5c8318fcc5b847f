import numpy as np
import pytest
import torch
from transformers import AutoModel, pipeline

from hf_hybrid import METHOD_OFF, BertForHybridRobustClassification, Example, InputError, add_lora
from hf_hybrid.data.vectors import read_vectors
from hf_hybrid.model.head_aen import Attention
from hf_hybrid.model.input_tables import ID, TARGET
from hf_hybrid.training.word_vectors import add_word_vectors, build_aen_from_vectors

PAIRS = [
    ("The food was great but the service was slow.", "service"),
    ("Nice room.", "room"),
    ("I would not go back for the battery life, sadly, or for anything else at all.", "battery life"),
]
EXAMPLES = [Example(text, aspect=aspect) for text, aspect in PAIRS]
WORDS = ["the", "food", "was", "great", "service", "slow", "room"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 10)).astype(np.float32)


def compute_probabilities(model, examples):
    texts, aspects = [example.text for example in examples], [example.aspect for example in examples]
    inputs = model.tokenizer(texts, aspects, padding=True, return_tensors="pt")
    return model.eval()(**inputs).logits.softmax(-1).detach().numpy()


def decode_mention(model, text, aspect):
    """Return the mention that the model marks as the aspect, after the word that precedes its bracket."""
    (table,) = model.build_token_tables([model.tokenizer(text, aspect)["input_ids"]])
    context = table[1 : table[:, ID].tolist().index(model.tokenizer.sep_token_id)]
    indices = context[:, TARGET].nonzero()[0]
    return model.tokenizer.decode(context[max(0, indices[0] - 2) : indices[-1] + 1, ID]) if len(indices) else None


@pytest.fixture(params=["pooled", "aen", "bilstm", "bilstm-cnn", "aen+vectors", "bilstm-cnn+vectors", "aen+off"])
def model(request, build_tiny_checkpoint):
    head, _, extra = request.param.partition("+")
    torch.manual_seed(0)
    if (head, extra) == ("aen", "vectors"):
        return build_aen_from_vectors(WORDS, VECTORS, head=head)
    directory = build_tiny_checkpoint("roberta" if extra else "bert", head=True)
    model = BertForHybridRobustClassification.from_pretrained(
        directory, head=head, **METHOD_OFF if extra == "off" else {}
    )
    if extra == "vectors":
        add_word_vectors(model, WORDS, VECTORS)
    return model


def test_every_head_trains_ignores_its_batch_and_reloads(model, tmp_path):
    model.set_labels(["negative", "neutral", "positive"])
    inputs = model.tokenizer(*map(list, zip(*PAIRS * 4, strict=True)), padding=True, return_tensors="pt")
    model.train()(**inputs, labels=torch.arange(12) % 3).loss.backward()
    assert all(parameter.grad.any() for parameter in model.classifier.parameters())

    batched = compute_probabilities(model, EXAMPLES)
    separate = np.concatenate([compute_probabilities(model, [example]) for example in EXAMPLES])
    np.testing.assert_allclose(batched, separate, atol=1e-5)
    model.save_pretrained(tmp_path)
    np.testing.assert_allclose(
        compute_probabilities(AutoModel.from_pretrained(tmp_path), EXAMPLES), separate, atol=1e-5
    )
    prediction = pipeline("text-classification", str(tmp_path))({"text": PAIRS[0][0], "text_pair": PAIRS[0][1]})
    assert prediction["score"] == pytest.approx(separate[0].max(), abs=1e-5)


def test_aen_attention_against_a_direct_computation():
    attention, keys, queries = Attention(6).eval(), torch.randn(1, 4, 6), torch.randn(1, 2, 6)
    k, q = attention.keys(keys[0]).view(4, 8, -1), attention.queries(queries[0]).view(2, 8, -1)
    for query, actual in enumerate(attention(keys, queries, torch.tensor([[True, True, True, False]]))[0]):
        heads = []
        for head, w in enumerate(attention.scorer.weight):
            scores = torch.stack([torch.tanh(torch.cat([k[key, head], q[query, head]]) @ w) for key in range(3)])
            heads.append(scores.softmax(0) @ k[:3, head])
        torch.testing.assert_close(actual, attention.merge(torch.cat(heads)))


@pytest.mark.parametrize(
    ("head", "explicit", "smoothing"), [("aen", None, 0.2), ("pooled", None, 0), ("pooled", 0.1, 0.1)]
)
def test_label_smoothing(build_tiny_checkpoint, head, explicit, smoothing):
    model = BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint(), head=head, label_smoothing=explicit
    )
    output = model(**model.tokenizer(*PAIRS[0], return_tensors="pt"), labels=torch.tensor([1]))
    target = torch.tensor([smoothing / 2, 1 - smoothing / 2])
    torch.testing.assert_close(output.loss, -(target * output.logits[0].log_softmax(-1)).sum())


def test_which_mention_is_the_aspect(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), needs_aspect=True)
    twice = "great food then, bad food now"
    assert decode_mention(model, twice, "food") == "great [ food"
    assert decode_mention(model, "great food then, bad [ food ] now", "food") == "bad [ food"
    assert decode_mention(model, "seafood and good food", "food") == "good [ food"
    assert decode_mention(model, "good seafood", "food") == "good [ seafood"
    assert decode_mention(model, "good seafood", "price") is None
    assert decode_mention(model, "we sat. " * 200 + "bad food", "food") == "bad [ food"
    assert decode_mention(model, "the terrilbe was good", "terrilbe") == "the [ terrilbe"


def test_an_aspect_model_rejects_a_text_without_an_aspect(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), needs_aspect=True)
    with pytest.raises(ValueError, match="requires an aspect"):
        model(**model.tokenizer("good", return_tensors="pt"))


def test_vector_files(tmp_path):
    path = tmp_path / "vectors.vec"
    path.write_bytes(b"3 2\r\nGood 1 2 \r\n\r\ngood 3 4\r\n. . 7 7\r\nbad 5 6\r\n")
    words, vectors = read_vectors(path)
    assert (words, vectors.tolist()) == (["good", "bad"], [[1, 2], [5, 6]])
    path.write_text("good 1 2\nbad 5\n")
    with pytest.raises(InputError, match="line 2"):
        read_vectors(path)


@pytest.mark.parametrize("head", ["aen", "bilstm", "bilstm-cnn"])
def test_an_aen_or_bilstm_head_is_preserved_under_lora(build_tiny_checkpoint, tmp_path, head):
    adapted = add_lora(BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head=head))
    for parameter in adapted.parameters():
        parameter.data += parameter.requires_grad * 0.1 * torch.randn_like(parameter)
    expected = compute_probabilities(adapted, EXAMPLES)
    adapted.save_pretrained(tmp_path / "adapter")
    adapted.merge_and_unload().save_pretrained(tmp_path / "merged")
    for directory in ("adapter", "merged"):
        actual = compute_probabilities(
            BertForHybridRobustClassification.from_pretrained(tmp_path / directory), EXAMPLES
        )
        np.testing.assert_allclose(actual, expected, atol=1e-4)


@pytest.mark.parametrize("head", ["pooled", "aen", "bilstm", "bilstm-cnn"])
def test_another_head_is_reinitialized_on_a_saved_backbone(build_tiny_checkpoint, tmp_path, head):
    old = BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint(), head="bilstm-cnn" if head == "bilstm" else "bilstm"
    )
    old.save_pretrained(tmp_path)
    new, info = BertForHybridRobustClassification.from_pretrained(tmp_path, head=head, output_loading_info=True)
    assert info["missing_keys"] == {f"classifier.{key}" for key in new.classifier.state_dict()}
    assert torch.equal(new.input_embeddings, old.input_embeddings)


def test_aen_takes_a_text_that_contains_the_separator(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head="aen")
    actual = compute_probabilities(model, [Example(text, aspect="food") for text in ("bad [SEP] food", "bad food")])
    np.testing.assert_allclose(actual[0], actual[1], atol=0.01)


def test_a_plain_model_reads_a_long_pair_around_its_aspect(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), needs_aspect=True, **METHOD_OFF)
    row = model.tokenizer("we sat. " * 200 + "bad food", "food")
    tokens = model.pack_token_tables(model.build_token_tables([row["input_ids"]], [row["token_type_ids"]]))
    assert model.tokenizer.decode(tokens.id[0]).endswith("bad food [SEP] food [SEP]")
