import json
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer, pipeline

from hf_hybrid import METHOD_OFF, BertForHybridRobustClassification
from hf_hybrid.model import modeling_hybrid
from hf_hybrid.model.backbones import ARCHITECTURES
from hf_hybrid.model.input_cache import TableCache
from hf_hybrid.model.input_packing import pack_token_tables
from hf_hybrid.model.input_preprocessor import Preprocessor
from hf_hybrid.model.input_settings import truncate_middle
from hf_hybrid.model.input_tables import COLUMNS, ID, TARGET
from hf_hybrid.model.input_tensors import Tokens


def compute_logits(model, texts, tokenizer=None):
    return model(**(tokenizer or model.tokenizer)(texts, padding=True, return_tensors="pt")).logits


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta", "deberta-v2", "mpnet"])
def test_typos_are_repaired_behind_the_standard_tokenizer(build_tiny_checkpoint, model_type):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type))
    texts = ["the food was terrible", "the food was terrilbe", "the food was TERRIBLE", "the food was terrrrrible"]
    clean, *noisy = compute_logits(model, texts, AutoTokenizer.from_pretrained(build_tiny_checkpoint(model_type)))
    for row in noisy:
        torch.testing.assert_close(row, clean)


@pytest.mark.parametrize("model_type", ARCHITECTURES)
def test_clean_text_keeps_its_ids(build_tiny_checkpoint, reviews, model_type):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type), repair_spelling=False)
    for ids in model.tokenizer([row["text"] for row in reviews[:200]] + ["", " ", "a  b\n"])["input_ids"]:
        assert model.preprocessor.preprocess(ids, [0] * len(ids), False).table[:, ID].tolist() == ids


def test_emoji_are_preserved_if_the_saved_tokenizer_is_overwritten(build_tiny_checkpoint, tmp_path):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint())
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(build_tiny_checkpoint()).save_pretrained(tmp_path)
    texts = ["the food 💟", model.preprocessor.speller.repair("the food 💟")]
    assert texts[1].isascii()
    emoji, word = compute_logits(model, texts, AutoTokenizer.from_pretrained(tmp_path))
    torch.testing.assert_close(emoji, word)


def test_without_a_tokenizer_only_the_method_off_runs(build_tiny_checkpoint, tmp_path):
    AutoModel.from_pretrained(build_tiny_checkpoint()).save_pretrained(tmp_path)
    ids = torch.tensor([[2, 50, 3]])
    assert BertForHybridRobustClassification.from_pretrained(tmp_path, **METHOD_OFF)(ids).logits.shape == (1, 2)
    model = BertForHybridRobustClassification.from_pretrained(tmp_path)
    with pytest.raises(ValueError, match="set_tokenizer"):
        model(ids)
    model.set_tokenizer(AutoTokenizer.from_pretrained(build_tiny_checkpoint()))
    assert model(ids).logits.isfinite().all()


def test_added_tokens_need_the_tokenizer_and_then_work(build_tiny_checkpoint):
    model, tokenizer = (
        BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint()),
        AutoTokenizer.from_pretrained(build_tiny_checkpoint()),
    )
    tokenizer.add_tokens(["<product>"])
    with pytest.raises(ValueError, match="set_tokenizer"):
        model.resize_token_embeddings(len(tokenizer))
    model.set_tokenizer(tokenizer)
    model.resize_token_embeddings(len(tokenizer))
    compute_logits(model, ["good <product>"]).sum().backward()
    assert model.get_input_embeddings().weight.grad[tokenizer.convert_tokens_to_ids("<product>")].any()


def test_a_repair_never_exceeds_the_token_limit(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint())
    ids = model.tokenizer("😂😡🤮" * 42)["input_ids"]
    assert len(model.preprocessor.preprocess(ids, [0] * len(ids), True).table) <= 130


@pytest.mark.parametrize("layout", [{}, {"share_rows": False}, {"fixed_shapes": True}])
def test_packing_loses_nothing_and_keeps_texts_apart(layout):
    rng = random.Random(0)
    for _ in range(50):
        tables = [np.full((rng.randint(1, 40), COLUMNS), text + 1) for text in range(rng.randint(1, 30))]
        tokens = Tokens.from_batch(pack_token_tables(tables, 0, **layout))
        assert tokens.unpack(tokens.id[..., None]).sum((1, 2)).tolist() == [table[:, ID].sum() for table in tables]
        same = (tokens.id[:, :, None] == tokens.id[:, None]) & tokens.real[:, None]
        assert torch.equal(tokens.build_attention_mask()[tokens.real], same[tokens.real])
        assert not tokens.gather_first(tokens.position).any()


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("address", ["https://t.co/awfl", "www.horible.com", "greate.deals@shop.com", "@terrilbe"])
def test_addresses_are_not_repaired_behind_any_tokenizer(build_tiny_checkpoint, model_type, address):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type))
    ids = model.tokenizer(f"see {address} for the wonderfl food")["input_ids"]
    assert model.preprocessor.preprocess(ids, [0] * len(ids), True).repairs == [("wonderfl", "wonderful", "typo")]


def decode_first_table(model, *texts):
    (table,) = model.build_token_tables([model.tokenizer(*texts)["input_ids"]])
    return table, model.tokenizer.decode(table[:, ID], skip_special_tokens=True).strip()


@pytest.mark.parametrize("max_length", [1, 4, 7, 100])
def test_truncate_middle_keeps_both_ends_of_any_sequence(max_length):
    actual = truncate_middle(list(range(100)), max_length)
    head_length = {1: 1, 4: 1, 7: 2, 100: 25}[max_length]
    assert actual == [*range(head_length), *range(100 - max_length + head_length, 100)]
    assert truncate_middle(np.arange(100), max_length).tolist() == actual
    assert truncate_middle("".join(map(chr, range(100))), max_length) == "".join(map(chr, actual))


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
@pytest.mark.parametrize("settings", [{}, {"token_limit": 32}, METHOD_OFF])
def test_a_long_text_keeps_its_beginning_and_ending(build_tiny_checkpoint, model_type, settings):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(model_type), **settings)
    table, text = decode_first_table(model, "we came " + "and the food " * 5000 + "it was bad")
    assert len(table) == model.config.preprocessing_settings.max_tokens <= settings.get("token_limit", 130)
    assert text.startswith("we came") and text.endswith("it was bad")


def test_only_the_kept_tokens_of_a_long_row_are_repaired(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), accepts_aspect=True)
    for texts in [("the wonderfl food " * 5000,), ("the wonderfl food " * 5000, "food")]:
        ids = model.tokenizer(*texts)["input_ids"]
        assert 10 < len(model.preprocessor.preprocess(ids, [0] * len(ids), True).repairs) < 130


@pytest.mark.parametrize("options", [{}, {"truncation": True}])
def test_a_pipeline_reads_the_ending_of_a_long_text(build_tiny_checkpoint, tmp_path, options):
    AutoModel.from_pretrained(build_tiny_checkpoint()).save_pretrained(tmp_path / "base")
    AutoTokenizer.from_pretrained(build_tiny_checkpoint(), model_max_length=130).save_pretrained(tmp_path / "base")
    BertForHybridRobustClassification.from_pretrained(tmp_path / "base").save_pretrained(tmp_path / "model")
    texts = ["the food " * count + ending for count, ending in [(300, "good"), (200, "good"), (300, "bad")]]
    good, shorter_good, bad = pipeline("text-classification", str(tmp_path / "model"), device="cpu")(texts, **options)
    assert good == shorter_good != bad


def test_a_format_2_checkpoint_keeps_its_preprocessing_when_saved_again(build_tiny_checkpoint, tmp_path):
    BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), preprocessing_version=1).save_pretrained(
        tmp_path
    )
    config = json.loads((tmp_path / "config.json").read_text()) | {"format_version": 2}
    del config["preprocessing_version"], config["accepts_aspect"], config["token_limit"]
    (tmp_path / "config.json").write_text(json.dumps(config))
    for _ in range(2):
        model = BertForHybridRobustClassification.from_pretrained(tmp_path)
        assert model.preprocessor.settings == Preprocessor.from_directory(tmp_path).settings
        assert model.preprocessor.settings.version == 1
        assert decode_first_table(model, "good " * 200 + "bad")[1] == " ".join(["good"] * 128)
        assert decode_first_table(model, "good food", "food")[1] == "good [ food ] food"
        model.save_pretrained(tmp_path)


@pytest.mark.parametrize("texts", [("the food was great", "the food"), ("the food was great [SEP] the food",)])
def test_a_second_text_is_an_aspect_only_for_an_aspect_model(build_tiny_checkpoint, texts):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint())
    table, text = decode_first_table(model, *texts)
    assert not table[:, TARGET].any() and text == "the food was great the food"
    model.config.accepts_aspect = True
    table, text = decode_first_table(model, *texts)
    assert table[:, TARGET].any() and text == "[ the food ] was great the food"
    assert not decode_first_table(model, "the food was great")[0][:, TARGET].any()


def test_a_long_text_that_does_not_mention_its_aspect_keeps_its_ending(build_tiny_checkpoint):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), needs_aspect=True)
    _, text = decode_first_table(model, "we came " + "and the food " * 500 + "it was bad", "price")
    assert text.startswith("we came") and text.endswith("it was bad price")


@pytest.mark.parametrize("head", ["pooled", "aen"])
def test_a_long_text_with_a_long_aspect_fits_the_limit(build_tiny_checkpoint, head):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head=head, needs_aspect=True)
    for aspect in ["food " * 300, "!" * 300]:
        inputs = model.tokenizer("good food " * 300, aspect, return_tensors="pt")
        assert all(len(table) <= 130 for table in model.build_token_tables(inputs["input_ids"].tolist()))
        assert model(**inputs).logits.isfinite().all()


def test_lost_emoji_and_unexpected_pairs_are_reported(build_tiny_checkpoint, monkeypatch):
    model, messages = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint()), []
    monkeypatch.setattr(modeling_hybrid.logger, "warning_once", messages.append)
    compute_logits(model, ["the food 😡"])
    assert not messages
    compute_logits(model, ["the food 😡"], AutoTokenizer.from_pretrained(build_tiny_checkpoint()))
    compute_logits(model, [("good", "bad")])
    assert "model.tokenizer" in messages[0] and "needs_aspect" in messages[1]


def test_the_preprocessor_runs_without_torch_and_transformers(build_tiny_checkpoint, tmp_path):
    model, text = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint()), "not wonderfl 😡"
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(build_tiny_checkpoint()).save_pretrained(tmp_path)
    script = f"""
import sys
sys.modules.update(torch=None, transformers=None)
from hf_hybrid.model.input_packing import pack_token_tables
from hf_hybrid.model.input_preprocessor import Preprocessor
preprocessor = Preprocessor.from_directory(sys.argv[1])
tables = preprocessor.build_token_tables([preprocessor.backend.encode({text!a}).ids])
print([field.tolist() for field in pack_token_tables(tables, 0)])
"""
    expected = pack_token_tables([decode_first_table(model, text)[0]], 0)
    actual = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert actual.strip() == str([field.tolist() for field in expected])


def test_threads_and_worker_processes_get_the_same_results(build_tiny_checkpoint, reviews):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), head="bilstm-cnn")
    texts = [row["text"] for row in reviews[:40]]
    batches = [model.tokenizer(texts[start : start + 5], padding=True, return_tensors="pt") for start in range(36)]
    expected = [model(**batch).logits for batch in batches]
    model.preprocessor = pickle.loads(pickle.dumps(model.preprocessor))
    model.preprocessor.cache = cache = TableCache(max_bytes=20_000)
    with ThreadPoolExecutor(4) as executor:
        torch.testing.assert_close(list(executor.map(lambda batch: model(**batch).logits, batches)), expected)
    assert 0 < cache.byte_count <= 20_000


def test_the_cache_evicts_the_least_recently_used_table():
    cache = TableCache(max_bytes=20_000)
    cache.put("first", np.zeros(1000))
    cache.put("second", np.ones(1000))
    assert not cache.get("first").any()
    cache.put("third", np.ones(1000))
    assert [cache.get(key) is None for key in ("first", "second", "third")] == [False, True, False]
