import json
from dataclasses import FrozenInstanceError

import pytest
import torch
from transformers import AutoModel

from hf_hybrid import InputError, load_classifier
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.registry import Task
from hf_hybrid.training.defaults import DEFAULT_MODEL, MILD_CLASS_BIAS, RECIPES
from hf_hybrid.training.job import Job
from hf_hybrid.training.model_selection import select_default_model
from hf_hybrid.training.model_setup import load_model
from hf_hybrid.training.plan import resolve_training_plan, validate_settings
from hf_hybrid.training.recipe import build_trainer, fine_tune
from hf_hybrid.training.rule_probabilities import resolve_rule_probabilities
from hf_hybrid.training.splits import Splits

SENTIMENTS = ["negative", "neutral", "positive"]
STARS = [f"{count} stars" for count in range(1, 6)]
ENGLISH = ["The staff were friendly and the room was clean.", "@bob omg this phone sux lol http://t.co/xyzzy"]


@pytest.fixture
def pretrained_directory(build_model, tmp_path, monkeypatch):
    """A small three-class checkpoint, which the bundled names resolve to."""
    model = build_model(id2label=dict(enumerate(SENTIMENTS)))
    model.classifier.out_proj.bias.data = torch.tensor([0.1, 0.2, 0.4])
    model.save_pretrained(tmp_path / "pretrained")
    monkeypatch.setattr("hf_hybrid.pretrained.registry.get_pretrained_path", lambda name: str(tmp_path / "pretrained"))
    return tmp_path / "pretrained"


def build_splits(label_names, texts=ENGLISH[:1], row_count=3000):
    rows = [
        {"text": f"{texts[index % len(texts)]} {index}", "aspect": None, "label": index % len(label_names)}
        for index in range(row_count)
    ]
    return Splits(rows, [], label_names)


@pytest.mark.parametrize(
    ("settings", "label_names", "texts", "expected"),
    [
        ({}, ["bad", "good"], ENGLISH, "sentiment-small"),
        ({}, SENTIMENTS, ENGLISH, "sentiment-small"),
        ({}, STARS, ENGLISH, "sentiment-small"),
        ({}, STARS[:4], ENGLISH, DEFAULT_MODEL),
        ({}, ["billing", "shipping"], ENGLISH, DEFAULT_MODEL),
        ({"method": "plain"}, SENTIMENTS, ENGLISH, DEFAULT_MODEL),
        ({"head": "bilstm"}, SENTIMENTS, ENGLISH, DEFAULT_MODEL),
        ({}, SENTIMENTS, ["Le service était très lent et la chambre pas propre."], DEFAULT_MODEL),
        ({}, SENTIMENTS, ["Das Zimmer war sauber und das Personal freundlich."], DEFAULT_MODEL),
        ({}, SENTIMENTS, ["部屋はとてもきれいでした。"], DEFAULT_MODEL),
    ],
)
def test_default_model(settings, label_names, texts, expected):
    assert select_default_model(Job(**settings), Task.ENGLISH, LabelScheme.from_names(label_names), texts) == expected


@pytest.mark.parametrize(
    ("label_names", "source_rows"),
    [
        (["good", "bad"], [[2], [0]]),
        (["POS", "mixed", "NEG"], [[2], [1], [0]]),
        (STARS, [[0], [0, 1], [1], [2, 1], [2]]),
        (["negative", "neutral", "positive", "very negative", "very positive"], [[0, 1], [1], [2, 1], [0], [2]]),
    ],
)
def test_head_starts_from_the_pretrained_rows(pretrained_directory, label_names, source_rows):
    splits = build_splits(label_names, row_count=20)
    model, loaded_splits = load_model(resolve_training_plan(Job(), {}, splits), splits)
    assert loaded_splits == splits and model.config.id2label == dict(enumerate(label_names)) and model.has_trained_head
    source, actual = AutoModel.from_pretrained(pretrained_directory).classifier, model.classifier
    torch.testing.assert_close(actual.dense.weight, source.dense.weight)
    for label_id, rows in enumerate(source_rows):
        torch.testing.assert_close(actual.out_proj.weight[label_id], source.out_proj.weight[rows].mean(0))
        expected_bias = source.out_proj.bias[rows].mean() + MILD_CLASS_BIAS * (len(rows) - 1)
        torch.testing.assert_close(actual.out_proj.bias[label_id], expected_bias)


def test_numeric_labels_start_from_the_bundled_model_and_keep_their_names(pretrained_directory, tmp_path):
    rows = [{"text": f"Room {index} was {('great', 'awful')[index % 2]}.", "label": index % 2} for index in range(60)]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    messages = []
    fine_tune(Job(train_file=str(tmp_path / "rows.json")), tmp_path / "out", messages.append, max_steps=1)
    assert any(message.startswith("Starting from sentiment-small") for message in messages)
    assert any(message.startswith("before: accuracy") for message in messages)
    assert load_classifier(tmp_path / "out").labels == ["0", "1"]
    source, actual = (AutoModel.from_pretrained(path) for path in (pretrained_directory, tmp_path / "out"))
    torch.testing.assert_close(
        actual.classifier.out_proj.bias, source.classifier.out_proj.bias[[2, 0]], atol=1e-3, rtol=0
    )


def test_failures_with_one_label_keep_all_labels_of_the_audited_model(pretrained_directory):
    splits = build_splits(["positive"], row_count=4)._replace(has_only_failures=True)
    _, splits = load_model(resolve_training_plan(Job(str(pretrained_directory)), {}, splits), splits)
    assert splits.label_names == SENTIMENTS and {row["label"] for row in splits.train} == {2}
    with pytest.raises(InputError, match="only the label 'billing'"):
        resolve_training_plan(Job("sentiment-small"), {}, build_splits(["billing"], row_count=4))


def test_recipe_depends_on_the_starting_model_and_the_labels(pretrained_directory, build_tiny_checkpoint):
    def resolve_recipe(model, label_names):
        return resolve_training_plan(Job(model), {}, build_splits(label_names, row_count=20)).recipe

    assert resolve_recipe("sentiment-base", SENTIMENTS) == RECIPES["pretrained"]
    assert resolve_recipe("sentiment-base", ["billing", "shipping"]) == RECIPES["english"]
    assert resolve_recipe(build_tiny_checkpoint(), SENTIMENTS) == RECIPES["english"]
    assert resolve_recipe(build_tiny_checkpoint("bert", True), ["negative", "positive"]) == RECIPES["english"]


def test_small_dataset_gets_the_minimum_step_count(pretrained_directory):
    arguments = resolve_training_plan(Job(), {}, build_splits(SENTIMENTS, row_count=320)).training_arguments
    assert 0 <= 10 * arguments["num_train_epochs"] - RECIPES["pretrained"].min_steps < 10


def test_explicit_settings_reach_the_trainer(pretrained_directory, tmp_path):
    options = {"weight_averaging": 0.5, "balance": 0.2, "aim_every": 3, "noise_warmup_steps": 7, "freeze_words": False}
    job, splits = Job(rules="typo=0.2,exemplar=0.1", sigma=0.05, **options), build_splits(SENTIMENTS, row_count=20)
    plan = resolve_training_plan(job, {"learning_rate": 0.5}, splits)
    trainer = build_trainer(plan, *load_model(plan, splits), tmp_path)
    assert {rule.name: value for rule, value in trainer.get_rule_probabilities()} == {"typo": 0.2, "exemplar": 0.1}
    assert (trainer.recipe.weight_averaging, trainer.recipe.balance, trainer.freeze_words) == (0.5, 0.2, False)
    assert (trainer.robustness.aim_every, trainer.robustness.min_warmup_steps) == (3, 7)
    assert (trainer.args.learning_rate, trainer.model.config.sigma) == (0.5, 0.05)
    with pytest.raises(FrozenInstanceError):
        plan.lora = True


def test_plain_method_has_no_rules_balance_or_averaging(pretrained_directory):
    plan = resolve_training_plan(Job("sentiment-small", method="plain"), {}, build_splits(SENTIMENTS, row_count=20))
    assert (plan.recipe.rule_probabilities, plan.recipe.balance, plan.recipe.weight_averaging) == ({}, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "row_count", "expected"), [({}, 600, True), ({"num_train_epochs": 3}, 600, False), ({}, 100, False)]
)
def test_code_mixed_rows_stop_early_by_default(build_tiny_checkpoint, arguments, row_count, expected):
    splits = build_splits(SENTIMENTS, ["yeh kya hai yaar"], row_count)
    plan = resolve_training_plan(Job(build_tiny_checkpoint()), arguments, splits)
    assert bool(plan.recipe.early_stopping_epochs) == expected


@pytest.mark.parametrize("name", RECIPES)
def test_recipes_name_existing_rules(name):
    probabilities = RECIPES[name].rule_probabilities
    assert [rule.name for rule, _ in resolve_rule_probabilities(probabilities, {})] == list(probabilities)


@pytest.mark.parametrize(
    ("job", "arguments", "message"),
    [
        (Job("ngram"), {"push_to_hub": True}, "never pushed"),
        (Job(), {"epochs": 2}, "epochs is not a field"),
        (Job(), {"do_predict": True}, "do_predict"),
        (Job(label_smoothing=0.1), {"label_smoothing_factor": 0.2}, "not both"),
    ],
)
def test_unusable_settings_raise(job, arguments, message):
    with pytest.raises(InputError, match=message):
        validate_settings(job, arguments)


def test_flags_without_effect_on_these_rows_or_weights_raise(build_tiny_checkpoint):
    with pytest.raises(InputError, match="freeze_words=False does not apply"):
        Job(lora=True, freeze_words=False)
    with pytest.raises(InputError, match=r"span_loss_weight=0\.5 requires aspects"):
        resolve_training_plan(Job(build_tiny_checkpoint(), span_loss_weight=0.5), {}, build_splits(SENTIMENTS, ENGLISH))
