from random import Random

import pytest
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from hf_hybrid import Example
from hf_hybrid.inference.tokenization import (
    MAX_CHARACTERS_PER_TOKEN,
    batch_by_length,
    count_truncated_examples,
    tokenize_examples,
)


@pytest.fixture
def tokenizer(build_tiny_checkpoint):
    return AutoTokenizer.from_pretrained(build_tiny_checkpoint())


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_truncation_equals_that_of_transformers(build_tiny_checkpoint, reviews, model_type, side):
    tokenizer, rng = AutoTokenizer.from_pretrained(build_tiny_checkpoint(model_type), truncation_side=side), Random(0)
    for _ in range(100):
        text, second_text = (" ".join(row["text"] for row in rng.sample(reviews, rng.randint(1, 3))) for _ in range(2))
        aspect, max_length = rng.choice([None, "qq", f"{second_text} qq"]), rng.randint(8, 60)
        (actual,) = tokenize_examples(tokenizer, [Example(text, aspect=aspect)], max_length)
        assert actual == dict(tokenizer(text, aspect, truncation=True, max_length=max_length))


def test_backend_tokenizer_gives_the_same_rows(tokenizer):
    examples = [Example("good"), Example("very dull " * 40), Example("very dull " * 40 + "food", aspect="food")]
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    for actual, expected in zip(*(tokenize_examples(t, examples, 16) for t in (backend, tokenizer)), strict=True):
        assert actual == {name: expected[name] for name in ("input_ids", "token_type_ids")}


@pytest.mark.parametrize(
    ("aspect", "keep_ending", "expected"),
    [
        (None, False, "[CLS] good the the the the the [SEP]"),
        (None, True, "[CLS] good the the the the bad [SEP]"),
        ("food", False, "[CLS] the food [SEP] food [SEP]"),
    ],
)
def test_huge_text_is_tokenized_only_in_part(tokenizer, aspect, keep_ending, expected):
    character_counts = []

    def record_call(texts, **options):
        character_counts.append(len(str(texts)))
        return tokenizer(texts, **options)

    example = Example(f"good {'the ' * 100_000}food {'the ' * 100_000}bad", aspect=aspect)
    (row,) = tokenize_examples(record_call, [example], 8, keep_ending)
    assert tokenizer.decode(row["input_ids"]) == expected
    assert count_truncated_examples(record_call, [example, Example("the " * 7), Example("the " * 6)], 8) == 2
    assert max(character_counts) < 8 * MAX_CHARACTERS_PER_TOKEN + 20


def test_lone_surrogate_is_replaced(tokenizer):
    assert tokenize_examples(tokenizer, [Example("good \ud83d")], 8) == [dict(tokenizer("good ?"))]


def test_batches_contain_each_row_once_within_the_token_budget():
    assert list(batch_by_length([3, 12, 5, 2, 5, 1], 10)) == [[1], [2, 4], [0, 3, 5]]
