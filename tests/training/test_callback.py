import json
import math
from pathlib import Path

import evaluate
import pytest
import torch
from datasets import ClassLabel, Dataset
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    EarlyStoppingCallback,
    Trainer,
    TrainerCallback,
    pipeline,
)

from hf_hybrid import METRIC_PATH, BertForHybridRobustClassification, InputError, RobustnessCallback, augment
from hf_hybrid.augmentation.variants import make_variants
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.rules import RULES, Example

LABELS = ["negative", "positive"]


class Reporter(TrainerCallback):
    """Sits where the `report_to` integrations do: ahead of the user's callbacks."""

    def __init__(self):
        self.logged = {}

    def on_log(self, args, state, control, logs, **kwargs):
        self.logged |= logs


def select_scores(metrics, prefix="eval_"):
    suffixes = ("_error_rate", "_count", "stability", "accuracy", "f1")
    return {k.removeprefix(prefix): v for k, v in metrics.items() if k.startswith(prefix) and k.endswith(suffixes)}


@pytest.fixture
def build_trainer(trained_model_directory, build_arguments, tokenizer):
    """`build_trainer(eval_dataset)`: a standard Trainer around the trained model."""

    def build(dataset, callback=None, model=None, **options):
        model = model or AutoModel.from_pretrained(trained_model_directory)
        callbacks = [callback or RobustnessCallback()]
        return Trainer(
            model, build_arguments(**options), eval_dataset=dataset, processing_class=tokenizer, callbacks=callbacks
        )

    return build


def test_standard_trainer_logs_metric_values_and_saves(
    build_tiny_checkpoint, reviews, tokenizer, build_arguments, tmp_path
):
    model = BertForHybridRobustClassification.from_pretrained(build_tiny_checkpoint(), num_labels=2)
    data = Dataset.from_list(reviews[:64]).train_test_split(24, seed=0)
    data = data.map(augment, batched=True, with_indices=True, fn_kwargs={"labels": LABELS})
    data = data.map(lambda rows: model.tokenizer(rows["text"], truncation=True), batched=True)  # it keeps emoji
    trainer = Trainer(
        model,
        build_arguments(num_train_epochs=1, eval_strategy="epoch", per_device_train_batch_size=32),
        train_dataset=data["train"],
        eval_dataset=data["test"],
        processing_class=tokenizer,
        callbacks=[RobustnessCallback()],
    )
    trainer.train()
    trainer.save_model(tmp_path / "saved")

    logits, test = trainer.predict(data["test"]).predictions, data["test"]
    expected = evaluate.load(METRIC_PATH).compute(
        predictions=logits.argmax(1), references=test["label"][:], phenomena=[[tag] for tag in test["phenomenon"]]
    )
    logged = select_scores({key: value for entry in trainer.state.log_history for key, value in entry.items()})
    assert {"negation_error_rate", "typo_count", "accuracy"} <= select_scores(expected, "").keys() <= logged.keys()
    assert all(logged[key] == pytest.approx(value) for key, value in select_scores(expected, "").items())
    assert {"mean_error_rate", "stability"} <= logged.keys()

    reloaded = AutoModel.from_pretrained(tmp_path / "saved")
    assert type(reloaded) is BertForHybridRobustClassification
    again = reloaded(**reloaded.tokenizer(test["text"][:8], padding=True, return_tensors="pt")).logits
    torch.testing.assert_close(again, torch.from_numpy(logits[:8]))
    assert "| negation" in (tmp_path / "saved" / "README.md").read_text()


def test_rates_equal_a_direct_computation(build_trainer, tokenized_dataset, trained_model_directory):
    metrics = build_trainer(tokenized_dataset).evaluate()
    classify, scheme = (
        pipeline("text-classification", trained_model_directory, device="cpu"),
        LabelScheme.from_names(LABELS),
    )

    def find_errors(rows):
        predictions = classify([text for text, _ in rows], batch_size=32)
        return [prediction["label"] != LABELS[label] for prediction, (_, label) in zip(predictions, rows, strict=True)]

    clean = list(zip(tokenized_dataset["text"], tokenized_dataset["label"], strict=True))
    assert metrics["eval_accuracy"] == pytest.approx(1 - sum(find_errors(clean)) / len(clean))
    for name in ("typo", "negation"):
        variants = [v for text, label in clean for v in make_variants(Example(text), label, [RULES[name]], scheme, 0)]
        is_error = find_errors([(variant.example.text, variant.label) for variant in variants])
        assert 0 < sum(is_error) < len(is_error) == metrics[f"eval_{name}_count"]
        assert metrics[f"eval_{name}_error_rate"] == pytest.approx(sum(is_error) / len(is_error))


def test_rates_do_not_depend_on_dataset_type_or_order(build_trainer, tokenized_dataset):
    rows = tokenized_dataset.select(range(40))
    expected = select_scores(build_trainer(rows).evaluate())
    assert select_scores(build_trainer(rows, train_sampling_strategy="group_by_length").evaluate()) == expected
    assert select_scores(build_trainer(rows.to_iterable_dataset()).evaluate()) == expected
    assert (
        select_scores(build_trainer(rows.rename_columns({"text": "sentence", "label": "labels"})).evaluate())
        == expected
    )
    assert select_scores(build_trainer(tokenized_dataset).evaluate(rows)) == expected
    assert select_scores(build_trainer(tokenized_dataset, RobustnessCallback(rows)).evaluate()) == expected


def test_rows_without_text_are_decoded(build_trainer, tokenized_dataset, tokenizer):
    rows = tokenized_dataset.select(range(40))
    padded = rows.map(lambda batch: tokenizer(batch["text"], padding=True), batched=True, remove_columns="text")
    metrics = build_trainer(padded.with_format("torch")).evaluate()
    assert metrics["eval_accuracy"] == build_trainer(rows).evaluate()["eval_accuracy"]
    assert metrics["eval_typo_count"] > 30


def test_each_of_several_sets_is_scored(build_trainer, tokenized_dataset):
    sets = {"few": tokenized_dataset.select(range(8)), "more": tokenized_dataset.select(range(8, 28))}
    trainer = build_trainer(sets)
    for metrics in (trainer.evaluate(), build_trainer(None).evaluate(sets)):
        assert (metrics["eval_few_clean_count"], metrics["eval_more_clean_count"]) == (8, 20)
    assert trainer.model.config.robustness_table.count("| clean") == 2


def test_large_sets_are_sampled(build_trainer, tokenized_dataset):
    assert build_trainer(tokenized_dataset, RobustnessCallback(max_rows=10)).evaluate()["eval_clean_count"] == 10


def test_explicit_tags_are_split_at_commas(build_trainer, tokenized_dataset):
    rows = tokenized_dataset.select(range(4)).add_column("phenomenon", ["irony, slang", "slang", "", None])
    metrics = build_trainer(rows).evaluate()
    assert (metrics["eval_found_irony_count"], metrics["eval_found_slang_count"]) == (1, 2)


def test_a_standard_model_is_scored_with_the_data_sets_label_names(
    build_trainer, build_tiny_checkpoint, tokenized_dataset
):
    model = AutoModelForSequenceClassification.from_pretrained(build_tiny_checkpoint(), num_labels=2)
    rows = tokenized_dataset.select(range(12)).cast_column("label", ClassLabel(names=LABELS))
    trainer = build_trainer(rows, model=model)
    metrics, output = trainer.evaluate(), trainer.predict(rows)
    assert metrics["eval_accuracy"] == pytest.approx((output.predictions.argmax(1) == output.label_ids).mean())
    assert metrics["eval_negation_count"] > 0


def test_compute_metrics_keeps_its_own_keys(build_trainer, tokenized_dataset):
    trainer = build_trainer(tokenized_dataset.select(range(8)))
    trainer.compute_metrics = lambda output: {"accuracy": -1}
    assert trainer.evaluate()["eval_accuracy"] == -1


def test_rates_reach_the_log_reporters_and_the_best_model(
    trained_model_directory, build_arguments, tokenized_dataset, tokenizer
):
    each = {"eval_strategy": "steps", "eval_steps": 2, "save_strategy": "steps", "save_steps": 2, "eval_on_start": True}
    best = {"metric_for_best_model": "typo_error_rate", "load_best_model_at_end": True}
    reporter = Reporter()
    trainer = Trainer(
        AutoModel.from_pretrained(trained_model_directory),
        build_arguments(max_steps=8, learning_rate=2e-2, **each, **best),
        train_dataset=tokenized_dataset,
        eval_dataset=tokenized_dataset.select(range(48)),
        processing_class=tokenizer,
        callbacks=[RobustnessCallback(rules=["typo"])],
    )
    trainer.callback_handler.callbacks.insert(0, reporter)
    trainer.train()

    key = "eval_typo_error_rate"
    rates = {entry["step"]: entry[key] for entry in trainer.state.log_history if key in entry}
    assert list(rates) == [0, 2, 4, 6, 8]
    assert reporter.logged[key] == rates[8]
    assert all(map(math.isfinite, reporter.logged.values()))
    del rates[0]
    assert trainer.state.best_metric == min(rates.values())
    assert trainer.args.greater_is_better is False
    saved = json.loads(Path(trainer.state.best_model_checkpoint, "config.json").read_text())
    assert trainer.model.config.robustness_table == saved["robustness_table"] is not None
    assert trainer.evaluate()[key] == trainer.state.best_metric

    trainer.create_model_card()
    card = Path(trainer.args.output_dir, "README.md").read_text()
    assert "Training hyperparameters" in card and "| typo" in card


def test_early_stopping_receives_rates_when_listed_first(build_model, build_arguments, tokenized_dataset, tokenizer):
    options = {"eval_strategy": "steps", "eval_steps": 1, "metric_for_best_model": "mean_error_rate"}
    trainer = Trainer(
        build_model(),
        build_arguments(max_steps=20, learning_rate=0, **options),
        train_dataset=tokenized_dataset,
        eval_dataset=tokenized_dataset.select(range(8)),
        processing_class=tokenizer,
        callbacks=[EarlyStoppingCallback(2), RobustnessCallback()],
    )
    assert trainer.train().global_step == 3


@pytest.mark.parametrize(
    ("warmup", "expected"), [(0.5, [0, 1 / 3, 2 / 3, 1, 1, 1]), (0.1, [0, 0.5, 1, 1, 1, 1]), (0, [1] * 6)]
)
def test_the_noise_rises_over_the_warmup(
    build_model, build_arguments, tokenized_dataset, tokenizer, monkeypatch, warmup, expected
):
    monkeypatch.setattr("hf_hybrid.training.callback.UNTRAINED_HEAD_WARMUP_STEPS", 2)
    model, scales = build_model(), []
    model.pre_classifier.register_forward_pre_hook(lambda module, inputs: scales.append(inputs[-1]))
    callbacks = [RobustnessCallback(warmup=warmup)]
    Trainer(
        model, build_arguments(max_steps=6), None, tokenized_dataset, processing_class=tokenizer, callbacks=callbacks
    ).train()
    assert scales == pytest.approx(expected)


@pytest.mark.parametrize(("aim_every", "passes"), [(1, 12), (2, 9), (3, 8)])
def test_only_adversarial_steps_take_a_second_pass(
    build_model, build_arguments, tokenized_dataset, tokenizer, aim_every, passes
):
    model, scales = build_model(), []
    model.classifier.register_forward_hook(lambda *_: scales.append(model.adversarial_scale))
    callbacks = [RobustnessCallback(warmup=0, aim_every=aim_every)]
    Trainer(
        model, build_arguments(max_steps=6), None, tokenized_dataset, processing_class=tokenizer, callbacks=callbacks
    ).train()
    assert len(scales) == passes
    assert sum(scale**2 for scale in scales) / 2 == pytest.approx(6)  # an aimed step is counted twice
    assert model.adversarial_scale == 1


def test_further_training_clears_the_cards_table(build_trainer, tokenized_dataset):
    trainer = build_trainer(tokenized_dataset.select(range(8)), max_steps=1)
    trainer.evaluate()
    assert trainer.model.config.robustness_table
    trainer.train_dataset = tokenized_dataset
    trainer.train()
    assert trainer.model.config.robustness_table is None


def test_invalid_input_raises(build_trainer, tokenized_dataset):
    with pytest.raises(InputError, match="warmup"):
        RobustnessCallback(warmup=2)
    with pytest.raises(InputError, match="sarcazm"):
        RobustnessCallback(rules=["sarcazm"])
    with pytest.raises(InputError, match="`label` column"):
        build_trainer(tokenized_dataset.select(range(4)).remove_columns("label")).evaluate()


@pytest.mark.parametrize(("is_trained", "expected"), [(True, [0, 0.5, 1, 1]), (False, [0, 1 / 150, 2 / 150, 3 / 150])])
def test_minimum_warmup_applies_only_to_untrained_head(
    build_model, trained_model_directory, build_arguments, tokenized_dataset, tokenizer, is_trained, expected
):
    model, scales = AutoModel.from_pretrained(trained_model_directory) if is_trained else build_model(), []
    model.register_forward_pre_hook(lambda module, inputs: scales.append(module.noise_scale))
    options = {"processing_class": tokenizer, "callbacks": [RobustnessCallback(warmup=0.5)]}
    Trainer(model, build_arguments(max_steps=4), None, tokenized_dataset, **options).train()
    assert scales == pytest.approx(expected)


def test_aspect_column_makes_the_model_accept_aspects(build_model, build_arguments, tokenizer):
    rows = [{"aspect": "room", "label": 1, **tokenizer("The room was great.", "room")}]
    model = build_model()
    Trainer(model, build_arguments(max_steps=1), None, rows, None, tokenizer, callbacks=[RobustnessCallback()]).train()
    assert model.config.accepts_aspect
