from itertools import islice

import pytest
from transformers import AutoTokenizer, TrainingArguments, set_seed

from hf_hybrid import BertForHybridRobustClassification
from hf_hybrid.model.spelling import english_words


@pytest.fixture
def build_arguments(tmp_path):
    """`build_arguments(**options)`: TrainingArguments for a short, quiet run."""

    def build(directory="run", **options):
        quiet = {"use_cpu": True, "save_strategy": "no", "disable_tqdm": True, "dataloader_pin_memory": False}
        return TrainingArguments(str(tmp_path / directory), **{**quiet, "learning_rate": 1e-3, **options})

    return build


@pytest.fixture
def build_model(build_tiny_checkpoint):
    """`build_model(model_type, **settings)`: the same untrained hybrid model each time."""

    def build(model_type="bert", **settings):
        set_seed(0)
        settings = {"id2label": {0: "negative", 1: "positive"}, **settings}
        model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type), **settings)
        model.set_tokenizer(model.tokenizer, dict(islice(english_words().items(), 3000)))  # quick to index and save
        return model

    return build


@pytest.fixture(scope="session")
def tokenizer(build_tiny_checkpoint):
    """The backbone's standard tokenizer."""
    return AutoTokenizer.from_pretrained(build_tiny_checkpoint())


@pytest.fixture(scope="session")
def tokenized_dataset(reviews, tokenizer):
    from datasets import Dataset

    return Dataset.from_list(reviews[:96]).map(lambda rows: tokenizer(rows["text"]), batched=True)
