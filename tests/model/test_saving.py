"""What `save_pretrained` writes, keeps and uploads."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from huggingface_hub import HfApi, ModelCard
from safetensors import SafetensorError
from transformers import AutoConfig

from hf_hybrid import BertForHybridRobustClassification
from hf_hybrid.model import configuration_hybrid
from hf_hybrid.model.card import NOTICE_FILE, write_model_card

load_model = BertForHybridRobustClassification.from_pretrained


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.fixture
def model(build_tiny_checkpoint):
    return load_model(build_tiny_checkpoint())


@pytest.mark.parametrize(("error", "expected"), [(KeyboardInterrupt, KeyboardInterrupt), (SafetensorError, OSError)])
def test_a_failed_save_leaves_the_previous_model(model, tmp_path, monkeypatch, error, expected):
    def fail_to_write(*args, **kwargs):
        raise error("No space left on device")

    model.save_pretrained(tmp_path)
    before = read_files(tmp_path)
    model.set_labels(["billing", "shipping"])
    monkeypatch.setattr("transformers.modeling_utils.safe_save_file", fail_to_write)
    with pytest.raises(expected):
        model.save_pretrained(tmp_path)
    assert read_files(tmp_path) == before


@pytest.mark.parametrize("name", ["heads.py", "config.json", "adapter_config.json"])
def test_a_foreign_file_is_never_replaced_or_loaded_with_the_model(model, tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(FileExistsError, match=name):
        model.save_pretrained(tmp_path)
    assert read_files(tmp_path) == {name: b"{}"}


def test_saving_after_the_tokenizer_as_a_variant_or_from_another_process(model, tmp_path):
    model.tokenizer.save_pretrained(tmp_path)
    before = read_files(tmp_path)
    model.save_pretrained(tmp_path, is_main_process=False)
    assert read_files(tmp_path) == before
    model.save_pretrained(tmp_path)
    model.half().save_pretrained(tmp_path, variant="fp16")
    assert {path.name for path in tmp_path.glob("*.safetensors")} == {"model.safetensors", "model.fp16.safetensors"}
    assert torch.equal(load_model(tmp_path, variant="fp16").input_embeddings, model.input_embeddings)


def test_a_model_without_a_tokenizer_keeps_the_saved_one(model, tmp_path):
    model.config.save_pretrained(tmp_path)
    model.tokenizer.save_pretrained(tmp_path)
    BertForHybridRobustClassification(model.config).save_pretrained(tmp_path)
    assert load_model(tmp_path).tokenizer.get_vocab() == model.tokenizer.get_vocab()


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta"])
def test_no_saved_file_contains_a_local_path(build_tiny_checkpoint, tmp_path, model_type):
    source = build_tiny_checkpoint(model_type)
    load_model(source, config=AutoConfig.from_pretrained(source)).save_pretrained(tmp_path / "first")
    load_model(tmp_path / "first").save_pretrained(tmp_path / "second")
    for directory in tmp_path.iterdir():
        files = read_files(directory)
        assert [name for name in files if Path(source).parent.as_posix().encode() in files[name]] == []


def test_a_push_uploads_only_the_models_files(model, tmp_path, monkeypatch):
    uploads = {}

    def record_commit(self, repo_id, operations, **options):
        uploads.update({upload.path_in_repo: Path(upload.path_or_fileobj).read_bytes() for upload in operations})

    monkeypatch.setattr(HfApi, "create_repo", lambda self, repo_id, **options: SimpleNamespace(repo_id=repo_id))
    monkeypatch.setattr(HfApi, "create_commit", record_commit)
    monkeypatch.setattr(ModelCard, "load", lambda *args, **options: ModelCard("---\nlicense: mit\n---\nMy words"))
    (tmp_path / ".env").write_text("private")
    model.save_pretrained(tmp_path, push_to_hub=True, repo_id="local/model")
    assert uploads.keys() == {name for name in read_files(tmp_path) if not name.startswith(".")}
    card = ModelCard(uploads["README.md"].decode())
    assert (card.data.license, card.data.pipeline_tag) == ("mit", "text-classification")
    assert "My words" in card.text and "## Robustness" in card.text


def test_a_checkpoint_states_its_licences_and_requirements(model, tmp_path):
    model.save_pretrained(tmp_path)
    write_model_card(tmp_path, "| typo |")
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.to_dict() == {
        "library_name": "transformers",
        "pipeline_tag": "text-classification",
        "tags": ["hf_hybrid"],
    }
    assert [card.text.count(part) for part in ("| typo |", "transformers>=5", "Apache-2.0")] == [1, 1, 1]
    assert all(name in (tmp_path / NOTICE_FILE).read_text() for name in ("Apache", "symspellpy", "VADER", "MIT"))


def test_an_earlier_transformers_version_is_named_in_the_error(monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", lambda name: "4.57.0")
    with pytest.raises(ImportError, match=r"transformers>=5.* is required .* found transformers==4\.57\.0"):
        runpy.run_path(configuration_hybrid.__file__)
