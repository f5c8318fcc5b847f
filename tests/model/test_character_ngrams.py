import json
from functools import reduce
from random import Random

import pytest
import torch
from safetensors.torch import load_file, save_file

from hf_hybrid import BertForHybridRobustClassification
from hf_hybrid.model.cues import split_words


def compute_reference_logits(grams, text):
    rows = []
    for word in split_words(text.lower()):
        codes = [1024, *(1 + ord(character) % 1023 for character in word[:20]), 1024]
        ngrams = [codes[start : start + length] for length in (2, 3, 4, 5) for start in range(len(codes) - length + 1)]
        rows += [reduce(lambda number, code: number * 1031 + code, ngram) % 131071 for ngram in ngrams]
    return 64 * (grams.votes[rows].sum(0) / max(1, len(rows)) ** 0.5 + grams.bias)


def compute_logits(model, texts, branch=None):
    output = model.eval()(**model.tokenizer(texts, padding=True, return_tensors="pt"), output_branch_logits=True)
    return output.branch_logits[..., model.classifier.branches.index(branch)] if branch else output.logits


@pytest.fixture
def model(build_tiny_checkpoint):
    torch.manual_seed(0)
    model = BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint("roberta"), head="bilstm-cnn", repair_spelling=False
    )
    for parameter in model.classifier.grams.parameters():
        assert not parameter.any()
        torch.nn.init.normal_(parameter, std=1 / 64)
    return model


def test_the_n_gram_logits_equal_a_direct_count_however_words_are_split_or_packed(model):
    rng = Random(0)
    words = ["".join(rng.choices("aAbchz", k=length)) for length in (1, 1, 2, 3, 5, 8, 19, 20, 25)] + ["ñ", "!"]
    texts = ["", "a a a", *(" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(20))]
    expected = torch.stack([compute_reference_logits(model.classifier.grams, text) for text in texts])
    torch.testing.assert_close(compute_logits(model, texts, "n-grams"), expected, atol=1e-5, rtol=0)


def test_the_n_grams_count_for_half_and_each_branch_has_its_own_loss(model):
    texts, labels = ["padam kollam", "mosham"], torch.tensor([1, 0])
    attention, cnn, grams = branch_logits = [
        compute_logits(model, texts, branch) for branch in model.classifier.branches
    ]
    torch.testing.assert_close(compute_logits(model, texts), attention / 4 + cnn / 4 + grams / 2)

    model.training = model.classifier.training = True  # with dropout still off
    model.noise_scale = 0
    output = model(**model.tokenizer(texts, padding=True, return_tensors="pt"), labels=labels)
    torch.testing.assert_close(output.logits, attention / 4 + cnn / 4 + grams / 2)
    torch.testing.assert_close(
        output.loss, sum(torch.nn.functional.cross_entropy(z, labels) for z in branch_logits) / 3
    )


def test_the_n_grams_learn_at_a_backbones_rate(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head="bilstm-cnn", aim=0).train()
    texts, optimizer = ["padam kollam", "mosham"], torch.optim.AdamW(model.parameters(), 1e-4)
    for _ in range(20):
        optimizer.zero_grad()
        model(**model.tokenizer(texts, padding=True, return_tensors="pt"), labels=torch.tensor([1, 0])).loss.backward()
        optimizer.step()
    assert compute_logits(model, texts, "n-grams").softmax(-1)[[0, 1], [1, 0]].min() > 0.7


def test_a_format_1_checkpoint_keeps_its_two_branches(model, tmp_path):
    model.save_pretrained(tmp_path / "old")
    config, weights = tmp_path / "old" / "config.json", tmp_path / "old" / "model.safetensors"
    settings = json.loads(config.read_text()) | {"format_version": 1}
    del settings["gram_buckets"]
    config.write_text(json.dumps(settings))
    kept = {key: value.clone() for key, value in load_file(weights).items() if "grams" not in key}
    save_file({key.replace(".scorer.", ".score."): value for key, value in kept.items()}, weights)

    texts = ["padam kollam"]
    expected = (compute_logits(model, texts, "attention") + compute_logits(model, texts, "cnn")) / 2
    for source, target in [("old", "saved again"), ("saved again", "and again")]:
        loaded, info = BertForHybridRobustClassification.from_pretrained(tmp_path / source, output_loading_info=True)
        assert not info["missing_keys"]
        torch.testing.assert_close(compute_logits(loaded, texts), expected)
        loaded.save_pretrained(tmp_path / target)
