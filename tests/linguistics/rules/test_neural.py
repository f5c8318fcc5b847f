import copy
from random import Random

import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from hf_hybrid.errors import InputError
from hf_hybrid.linguistics.rules.base import Example
from hf_hybrid.linguistics.rules.neural import Neural

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "great", "excellent", "awful", "never", "table", "##ness"]


@pytest.fixture(scope="module")
def rule(tmp_path_factory):
    directory = tmp_path_factory.mktemp("masked")
    torch.manual_seed(0)
    size = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertForMaskedLM(BertConfig(vocab_size=len(WORDS), **size)).save_pretrained(directory)
    BertTokenizer(vocab={word: index for index, word in enumerate(WORDS)}).save_pretrained(directory)
    return Neural(str(directory))


@pytest.mark.parametrize("suffix", ["", " [MASK]", " at 12.50 https://example.com/great" * 1000], ids=len)
def test_only_a_word_of_similar_valence_is_substituted(rule, suffix):
    variant = rule.rewrite(Example("It was never  a great one." + suffix, -1), Random(0))
    assert variant == Example("It was never  an excellent one." + suffix, -1)


@pytest.mark.parametrize(
    "example", [Example("It is not, never."), Example("La comida es muy great."), Example("It is great.", 1, "It")]
)
def test_negators_other_languages_and_aspects_are_skipped(rule, example):
    assert rule.rewrite(example, Random(0)) is None


def test_a_copy_loads_its_own_model(rule):
    example = Example("It is great.")
    expected = rule.rewrite(example, Random(0))
    duplicate = copy.copy(rule)
    assert vars(duplicate) == {"model": rule.model}
    assert duplicate.rewrite(example, Random(0)) == expected


def test_a_missing_model_is_reported_on_first_use(tmp_path):
    rule = Neural(str(tmp_path))
    with pytest.raises(InputError, match="cannot load the masked language model"):
        rule.rewrite(Example("It is great."), Random(0))
