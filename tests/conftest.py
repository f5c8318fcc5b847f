import json
from functools import cache
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[1] / "hf_hybrid" / "data" / "sample"
LABELS = ["negative", "positive"]


@pytest.fixture(scope="session")
def public_data_directory():
    """The public data sets beside the checkout. They are not distributed, so tests skip without them."""
    directory = Path(__file__).parents[2] / "shared" / "data"
    if not directory.is_dir():
        pytest.skip("the public data sets are absent")
    return directory


@pytest.fixture(scope="session")
def reviews():
    """The bundled training sample, with class ids for labels."""
    rows = map(json.loads, (SAMPLE / "train.jsonl").read_text(encoding="utf-8").splitlines())
    return [{"text": row["text"], "label": LABELS.index(row["label"])} for row in rows]


TOKENIZER_CLASS_NAMES = {
    "bert": "BertTokenizer",
    "distilbert": "DistilBertTokenizer",
    "xlm-roberta": "XLMRobertaTokenizer",
    "deberta-v2": "DebertaV2Tokenizer",
    "electra": "BertTokenizer",
    "mpnet": "MPNetTokenizer",
}
DEBERTA_V3_FIELDS = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
DEBERTA_V3_FIELDS |= {"share_att_key": True, "norm_rel_ebd": "layer_norm", "position_biased_input": False}
CONFIG_FIELDS = {
    "distilbert": {"hidden_dim": 64},
    "modernbert": {"intermediate_size": 64, "local_attention": 8},
    "deberta-v2": {"intermediate_size": 64, "pooler_hidden_size": 32, **DEBERTA_V3_FIELDS},
    "electra": {"intermediate_size": 64, "embedding_size": 16},
}


@pytest.fixture(scope="session")
def build_tiny_checkpoint(tmp_path_factory, reviews):
    """Return a function that saves a small random standard checkpoint, and returns its directory.

    Its arguments are the model type, whether to add a negative/positive head, and any config fields.
    """

    @cache
    def train_tokenizer(class_name):
        import transformers

        if class_name == "MPNetTokenizer":  # the architecture requires the padding id to be 1
            tokens = ["<s>", "<pad>", "</s>", "<mask>", *sorted(train_tokenizer("BertTokenizer").get_vocab())]
            return transformers.MPNetTokenizer({token: index for index, token in enumerate(tokens)})
        texts = [row["text"] for row in reviews] + [" ".join(f"{c} a{c}" for c in map(chr, range(33, 127)))]
        return getattr(transformers, class_name)().train_new_from_iterator([texts], 2000, show_progress=False)

    @cache
    def build(model_type="bert", head=False, **overrides):
        import torch
        from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

        tokenizer = train_tokenizer(TOKENIZER_CLASS_NAMES.get(model_type, "RobertaTokenizer"))
        fields = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 130}
        fields |= {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id, "initializer_range": 0.1}
        fields |= CONFIG_FIELDS.get(model_type, {"intermediate_size": 64})
        if model_type == "modernbert":
            fields |= dict.fromkeys(["cls_token_id", "bos_token_id"], tokenizer.cls_token_id)
            fields |= dict.fromkeys(["sep_token_id", "eos_token_id"], tokenizer.sep_token_id)
        if head:
            fields["id2label"] = dict(enumerate(LABELS))
        config = AutoConfig.for_model(model_type, **fields | overrides)
        directory = tmp_path_factory.mktemp(model_type)
        with torch.random.fork_rng():
            torch.manual_seed(0)
            (AutoModelForSequenceClassification if head else AutoModel).from_config(config).save_pretrained(directory)
        tokenizer.save_pretrained(directory)
        return str(directory)

    return build


@pytest.fixture(scope="session")
def trained_model_directory(tmp_path_factory, build_tiny_checkpoint, reviews):
    """The directory of a small hybrid model, briefly trained on the sample. Do not change it."""
    from transformers import TrainingArguments, set_seed

    from hf_hybrid import BertForHybridRobustClassification, HybridTrainer

    directory = str(tmp_path_factory.mktemp("trained"))
    set_seed(0)
    model = BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint(), id2label=dict(enumerate(LABELS)), aim=0.02
    )
    arguments = TrainingArguments(
        directory,
        learning_rate=5e-3,
        num_train_epochs=4,
        per_device_train_batch_size=32,
        use_cpu=True,
        save_strategy="no",
    )
    HybridTrainer(model, arguments, train_dataset=reviews, rules=["typo"], freeze_words=False).train()
    model.save_pretrained(directory)
    return directory
