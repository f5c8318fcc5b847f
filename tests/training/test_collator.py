from dataclasses import replace

import pytest
import torch
from transformers import AutoTokenizer

from hf_hybrid.augmentation.replacement import ReplacementPolicy, replace_row
from hf_hybrid.errors import InputError
from hf_hybrid.inference.tokenization import pad_batch, tokenize_examples
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.rules import RULES, Example
from hf_hybrid.training.collator import Collator, parse_example, parse_label_id

SCHEME = LabelScheme.from_names(["negative", "positive"])


@pytest.fixture(scope="module", params=["bert", "roberta"])
def tokenizer(request, build_tiny_checkpoint):
    return AutoTokenizer.from_pretrained(build_tiny_checkpoint(request.param))


def test_batch_equals_tokenizer_output(tokenizer, reviews):
    rows = reviews[:16]
    batch = Collator(tokenizer, SCHEME.names, 12)(rows)
    assert batch.pop("labels").tolist() == [row["label"] for row in rows]
    texts = [row["text"] for row in rows]
    torch.testing.assert_close(
        batch, dict(tokenizer(texts, padding=True, truncation=True, max_length=12, return_tensors="pt"))
    )


def test_pairs_and_single_texts_share_a_batch_and_decode_again(tokenizer):
    examples = [Example("the food was cold", aspect="food"), Example("good")]
    batch = pad_batch(tokenizer, tokenize_examples(tokenizer, examples, None))
    assert batch["input_ids"][0].tolist() == tokenizer("the food was cold", "food")["input_ids"]
    assert [parse_example({"input_ids": ids}, tokenizer) for ids in batch["input_ids"]] == examples


def test_unlabelled_rows_make_a_batch_without_labels(tokenizer):
    assert "labels" not in Collator(tokenizer, SCHEME.names, 12)([{"Sentence": "good"}, {"Sentence": None}])


def test_labels_are_ids_or_names():
    rows = [{"label": 1}, {"labels": torch.tensor(0)}, {"Category": "positive"}, {"text": "a"}]
    assert [parse_label_id(row, SCHEME.names) for row in rows] == [1, 0, 1, None]
    for label in (-1, 2, 0.5, None, "neutral"):
        with pytest.raises(InputError, match="not one of"):
            parse_label_id({"label": label}, SCHEME.names)


def test_tokenized_pair_keeps_its_second_text(tokenizer):
    row = {"text": "the food was cold", "term": "food"}
    assert parse_example(row | dict(tokenizer(row["text"], "food")), tokenizer) == Example(row["text"], aspect="food")
    assert parse_example({"text": "Good!"} | dict(tokenizer("Good!")), tokenizer) == Example("Good!")


def test_batch_contains_the_variant_and_label_of_its_epoch(tokenizer):
    policy, example = ReplacementPolicy([(RULES["negation"], 1.0)], SCHEME), Example("The food is good.")
    collator = Collator(tokenizer, SCHEME.names, 64, policy=policy)
    replacements = [replace_row(example, 1, policy, epoch) for epoch in range(20)]
    assert 0 in [label_id for _, label_id in replacements]
    for epoch, (variant, label_id) in enumerate(replacements):
        batch = replace(collator, epoch=epoch)([{"text": example.text, "label": 1}])
        assert batch["labels"].tolist() == [label_id]
        assert batch["input_ids"].tolist() == [tokenizer(variant.text)["input_ids"]]
