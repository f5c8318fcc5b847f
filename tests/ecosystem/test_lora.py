import json
import shutil

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import Trainer, TrainingArguments, set_seed

from hf_hybrid import BertForHybridRobustClassification, InputError, RobustnessCallback, add_lora

NAMES = ["negative", "positive", "neutral"]
TEXTS = ["It was not good at all.", "Oh great, it broke. Absolutely wonderfull 😡"]
WRAPPERS = {
    "add_lora": ("distilbert", add_lora),
    "get_peft_model": (
        "bert",
        lambda model: get_peft_model(model, LoraConfig(task_type="SEQ_CLS", target_modules=["query"])),
    ),
    "all-linear": ("modernbert", lambda model: add_lora(model, target_modules="all-linear")),
}


def compute_scores(model):
    batch = model.tokenizer(TEXTS, padding=True, return_tensors="pt")
    return model.eval()(**batch).logits.softmax(-1)[:, 0].tolist()


@pytest.fixture(scope="module")
def adapters(build_tiny_checkpoint, reviews, tmp_path_factory):
    """By wrapper: the trained model, the names of the weights that changed, and the adapter's directory."""
    results = {}
    for name, (model_type, wrap) in WRAPPERS.items():
        set_seed(0)
        base = BertForHybridRobustClassification.from_pretrained(
            build_tiny_checkpoint(model_type), id2label=dict(enumerate(NAMES)), alpha=0.3
        )
        model, directory = wrap(base), str(tmp_path_factory.mktemp(name))
        before = {key: weight.clone() for key, weight in model.named_parameters()}
        rows = [{**model.tokenizer(row["text"]), **row} for row in reviews[:32]]
        schedule = {"eval_strategy": "steps", "eval_steps": 2, "save_steps": 2, "load_best_model_at_end": True}
        arguments = TrainingArguments(
            directory,
            max_steps=4,
            learning_rate=1e-2,
            use_cpu=True,
            activation_checkpointing=name == "add_lora",
            **schedule,
        )
        callbacks = [RobustnessCallback(rules=["typo"])]
        trainer = Trainer(model, arguments, None, rows, rows[:8], model.tokenizer, callbacks=callbacks)
        trainer.train()
        trainer.save_model()
        changed = [key for key, weight in model.named_parameters() if not torch.equal(weight, before[key])]
        results[name] = model, changed, directory
    return results


@pytest.mark.parametrize("name", WRAPPERS)
def test_the_adapter_the_head_r_and_gamma_train_and_nothing_else(adapters, name):
    model, changed, _ = adapters[name]
    for ending in (".up", ".down", ".gamma", "out_proj.weight", "dense.weight", "lora_B.default.weight"):
        assert any(key.endswith(ending) for key in changed), ending
    assert all("lora_" in key or "classifier." in key for key in changed)
    assert "| typo" in model.config.robustness_table


def test_adapters_reload_in_a_new_process_and_merge(adapters, run_python, scripts_directory, tmp_path):
    directories = [directory for *_, directory in adapters.values()]
    results = json.loads(
        run_python(scripts_directory / "load_adapters.py", json.dumps(TEXTS), *directories, cwd=tmp_path).splitlines()[
            -1
        ]
    )
    for model, _, directory in adapters.values():
        assert results[directory].pop("labels") == NAMES
        loaders = ["PeftModel", "from_pretrained", "load_classifier", "merged"]
        assert results[directory] == dict.fromkeys(loaders, pytest.approx(compute_scores(model), abs=1e-5))


def test_an_adapter_that_would_lose_the_head_is_rejected(build_tiny_checkpoint):
    model = get_peft_model(
        BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint()), LoraConfig(target_modules=["query"])
    )
    with pytest.raises(ValueError, match="add_lora"):
        model.train()(**model.tokenizer(["good"], return_tensors="pt"), labels=torch.tensor([1]))


def test_an_adapter_saves_changes_to_the_config_without_a_local_path(build_tiny_checkpoint, tmp_path):
    base = build_tiny_checkpoint()
    model = add_lora(BertForHybridRobustClassification.from_pretrained(base))
    changes = {"needs_aspect": True, "label_smoothing": 0.1, "robustness_table": "| typo |"}
    model.config.update(changes)
    model.save_pretrained(tmp_path)
    config = BertForHybridRobustClassification.from_pretrained(tmp_path).config
    assert {name: getattr(config, name) for name in changes} == changes
    assert [path.name for path in tmp_path.iterdir() if base.encode() in path.read_bytes()] == ["adapter_config.json"]
    with pytest.raises(InputError, match="merge_and_unload"):
        model.push_to_hub("local/adapter")


def test_an_adapter_loads_with_a_moved_base_and_other_labels(build_tiny_checkpoint, tmp_path):
    base = shutil.copytree(build_tiny_checkpoint(), tmp_path / "base")
    model = add_lora(BertForHybridRobustClassification.from_pretrained(str(base), id2label=dict(enumerate(NAMES))))
    model.save_pretrained(tmp_path / "adapter")
    moved = base.rename(tmp_path / "moved")
    with pytest.raises(ValueError, match="base_model_name_or_path"):
        BertForHybridRobustClassification.from_pretrained(tmp_path / "adapter")
    loaded = BertForHybridRobustClassification.from_pretrained(
        tmp_path / "adapter", base_model_name_or_path=moved, id2label={0: "neutral", 1: "negative"}
    )
    assert torch.equal(loaded.classifier.out_proj.weight, model.classifier.out_proj.weight[[2, 0]])


def build_random_adapter(source):
    model = add_lora(BertForHybridRobustClassification.from_pretrained(source))
    for parameter in model.parameters():
        if parameter.requires_grad:
            torch.nn.init.normal_(parameter, std=0.3)
    return model


def test_a_merged_model_replaces_the_adapter_in_its_directory(build_tiny_checkpoint, tmp_path):
    BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint()).save_pretrained(tmp_path)
    model = build_random_adapter(build_tiny_checkpoint())
    model.save_pretrained(tmp_path)
    expected = compute_scores(model)
    model.merge_and_unload().save_pretrained(tmp_path)
    actual = compute_scores(BertForHybridRobustClassification.from_pretrained(tmp_path))
    assert actual == pytest.approx(expected, abs=1e-5)


def test_an_adapter_of_a_loaded_adapter_keeps_both(build_tiny_checkpoint, tmp_path):
    build_random_adapter(build_tiny_checkpoint()).save_pretrained(tmp_path / "first")
    model = build_random_adapter(tmp_path / "first")
    model.save_pretrained(tmp_path / "second")
    actual = compute_scores(BertForHybridRobustClassification.from_pretrained(tmp_path / "second"))
    assert actual == pytest.approx(compute_scores(model), abs=1e-5)
