import json
import math

import pytest
import torch
from datasets import ClassLabel, Dataset
from transformers import AutoModelForSequenceClassification, TrainerCallback

from hf_hybrid import METHOD_OFF, BertForHybridRobustClassification, HybridTrainer, InputError, add_lora
from hf_hybrid.training.defaults import RECIPES
from hf_hybrid.training.optimization import compute_logit_offsets

ASPECT_ROWS = [
    {"text": f"The room was {word}.", "aspect": "room", "label": i} for i, word in enumerate(["bad", "good"])
]


def record_training_inputs(trainer):
    """Train, and return the token ids of every row that the model was given."""
    seen = []

    def record(module, args, batch):
        seen.extend(
            tuple(ids[mask.bool()].tolist())
            for ids, mask in zip(batch["input_ids"], batch["attention_mask"], strict=True)
        )

    trainer.model.register_forward_pre_hook(record, with_kwargs=True)
    trainer.train()
    return seen


@pytest.mark.parametrize("workers", [0, 1])
def test_each_epoch_resamples_variants_without_adding_rows(build_model, build_arguments, reviews, workers):
    settings = build_arguments(num_train_epochs=2, per_device_train_batch_size=20, dataloader_num_workers=workers)
    seen = record_training_inputs(
        HybridTrainer(build_model(aim=0), settings, train_dataset=reviews[:40], rules={"typo": 1.0})
    )
    assert len(seen) == 80
    assert len(set(seen[:40]) & set(seen[40:])) < 8


def test_streaming_dataset_resamples_variants(build_model, build_arguments, reviews):
    stream = Dataset.from_list(reviews[:20]).to_iterable_dataset()
    settings = build_arguments(max_steps=4, per_device_train_batch_size=10)
    seen = record_training_inputs(
        HybridTrainer(build_model(aim=0), settings, train_dataset=stream, rules={"typo": 1.0})
    )
    assert len(seen) == 40
    assert len(set(seen[:20]) & set(seen[20:])) < 5


@pytest.mark.parametrize("step", [3, 4])  # at the end of an epoch, and inside one
def test_resumed_run_equals_uninterrupted_run(build_model, build_arguments, reviews, tmp_path, step):
    def train(checkpoint=None, **options):
        settings = build_arguments(num_train_epochs=3, per_device_train_batch_size=8, **options)
        trainer = HybridTrainer(build_model(), settings, train_dataset=reviews[:24])
        trainer.train(resume_from_checkpoint=checkpoint)
        return dict(trainer.model.named_parameters())

    uninterrupted = train(save_strategy="steps", save_steps=step)
    resumed = train(str(tmp_path / "run" / f"checkpoint-{step}"), directory="resumed")
    torch.testing.assert_close(resumed, uninterrupted, atol=0, rtol=0)


def test_evaluation_and_prediction_apply_no_rules(build_model, build_arguments, reviews):
    rows, model = reviews[:12], build_model()
    trainer = HybridTrainer(
        model, build_arguments(max_steps=1), train_dataset=rows, eval_dataset=rows, rules={"typo": 1.0}
    )
    words = model.get_input_embeddings().weight.clone()
    trainer.train()
    logits = trainer.predict([{"text": row["text"]} for row in rows]).predictions
    expected = model(**model.tokenizer([row["text"] for row in rows], padding=True, return_tensors="pt")).logits
    torch.testing.assert_close(torch.from_numpy(logits), expected)
    assert trainer.evaluate()["eval_clean_count"] == 12
    assert torch.equal(model.get_input_embeddings().weight, words)
    assert model.get_input_embeddings().weight.requires_grad


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": {"typo": 0.7, "negation": 0.7}}, "at most 1"),
        ({"balance": 1.5}, "between 0 and 1"),
        ({"data_collator": list}, "collates rows itself"),
        ({"weight_averaging": 1}, "weight_averaging"),
        ({"train_dataset": [{"text": "fine", "label": -1}]}, "-1"),
        ({"train_dataset": [{"review": "fine", "label": 1}]}, "text_column"),
    ],
)
def test_invalid_input_raises_before_training(build_model, build_arguments, reviews, options, message):
    with pytest.raises(InputError, match=message):
        HybridTrainer(build_model(), build_arguments(), **{"train_dataset": reviews[:8], **options})


def test_reversed_dataset_labels_raise(build_model, build_arguments, reviews):
    rows = Dataset.from_list(reviews[:8]).cast_column("label", ClassLabel(names=["pos", "neg"]))
    with pytest.raises(InputError, match="id2label"):
        HybridTrainer(build_model(), build_arguments(), train_dataset=rows)


def test_polarity_from_training_rows_applies_to_small_evaluation_set(build_model, build_arguments, reviews):
    rows = [{"text": f"The room was {word}.", "label": label} for label, word in enumerate(["awful", "great"])]
    model = build_model(id2label={0: "0", 1: "1"})
    trainer = HybridTrainer(model, build_arguments(), train_dataset=rows * 100, eval_dataset=rows)
    assert trainer.evaluate()["eval_negation_count"] == 2


def test_aspect_rows_set_needs_aspect(build_model, build_arguments):
    rows = [{"text": "The room was great.", "aspect": "room", "label": 1}]
    assert HybridTrainer(build_model(), build_arguments(), train_dataset=rows).model.config.needs_aspect


def test_one_row_without_aspect_clears_needs_aspect(build_model, build_arguments):
    rows = [{"text": "The room was great.", "aspect": "room", "label": 1}] * 6000
    rows[1] = {"text": "It was great.", "aspect": None, "label": 1}
    assert not HybridTrainer(build_model(), build_arguments(), train_dataset=rows).model.config.needs_aspect


@pytest.mark.parametrize(
    ("text", "balance", "power"),
    [("The room was there.", None, 1), ("yeh kya hai yaar", None, 0.6), ("yeh kya hai yaar", 0, 1), ("Hm.", 1, 0)],
)
def test_balance_discounts_label_frequency(build_model, build_arguments, text, balance, power):
    rows = [{"text": text, "label": int(number % 10 > 0)} for number in range(40)]
    settings = build_arguments(max_steps=40, learning_rate=1e-2, per_device_train_batch_size=40)
    trainer = HybridTrainer(build_model(**METHOD_OFF), settings, train_dataset=rows, rules=(), balance=balance)
    trainer.train()
    ((negative, positive),) = trainer.predict(rows[:1]).predictions
    assert positive - negative == pytest.approx(power * math.log(9), abs=0.3)


def test_standard_model_learns_from_variants(build_tiny_checkpoint, build_arguments, reviews, tokenizer):
    model, rows = AutoModelForSequenceClassification.from_pretrained(build_tiny_checkpoint("bert", True)), reviews[:16]
    arguments = build_arguments(max_steps=50, learning_rate=5e-3, per_device_train_batch_size=16)
    trainer = HybridTrainer(model, arguments, train_dataset=rows, processing_class=tokenizer, rules={"typo": 0.5})
    initial_loss = trainer.predict(rows).metrics["test_loss"]
    originals = {tuple(tokenizer(row["text"])["input_ids"]) for row in rows}
    inputs = record_training_inputs(trainer)
    assert sum(ids not in originals for ids in inputs) / len(inputs) == pytest.approx(0.5, abs=0.12)
    assert trainer.predict(rows).metrics["test_loss"] < initial_loss / 3


def test_label_smoothing_factor_reaches_the_model_loss(build_model, build_arguments, reviews):
    trainer = HybridTrainer(build_model(), build_arguments(label_smoothing_factor=0.3), train_dataset=reviews[:8])
    trainer.model.classifier.out_proj.bias.data[0] = 3  # smoothing does not change the loss of equal logits
    output = trainer.predict(reviews[:8])
    logits, labels = torch.from_numpy(output.predictions), torch.from_numpy(output.label_ids)
    smoothed, unsmoothed = (torch.nn.functional.cross_entropy(logits, labels, label_smoothing=s) for s in (0.3, 0))
    assert output.metrics["test_loss"] == pytest.approx(smoothed.item(), abs=1e-5)
    assert abs(smoothed - unsmoothed) > 1e-3
    assert trainer.label_smoother is None


@pytest.mark.parametrize(
    ("options", "rules", "scale"),
    [
        ({"num_train_epochs": 7}, None, 1),
        ({"num_train_epochs": 2}, None, 0.5),
        ({"num_train_epochs": 2}, "typo", 1),
        ({"max_steps": 1}, None, 1 / 24),
        ({"max_steps": 600}, None, 1),
    ],
)
def test_short_run_scales_default_probabilities(build_model, build_arguments, reviews, options, rules, scale):
    trainer = HybridTrainer(build_model(), build_arguments(**options), train_dataset=reviews[:48], rules=rules)
    trainer.get_train_dataloader()
    actual = {rule.name: probability for rule, probability in trainer.train_collator.policy.probabilities}
    assert actual["typo"] == pytest.approx(scale * RECIPES["english"].rule_probabilities["typo"])


def test_logit_offsets_are_scaled_log_counts():
    actual = compute_logit_offsets([0, 0, 0, 1, None], 3, 0.5)
    assert actual.tolist() == pytest.approx([0.5 * math.log(4), 0.5 * math.log(2), 0])


def test_model_init_receives_every_setting(build_model, build_arguments):
    observed = {}

    class Observer(TrainerCallback):
        def on_step_begin(self, args, state, control, model, **kwargs):
            observed.update(
                smoothing=model.config.label_smoothing,
                needs_aspect=model.config.needs_aspect,
                offsets=model.logit_offsets.tolist(),
                trains_embeddings=model.get_input_embeddings().weight.requires_grad,
            )

    arguments = build_arguments(max_steps=1, label_smoothing_factor=0.1)
    options = {"train_dataset": ASPECT_ROWS, "balance": 1.0, "callbacks": [Observer()]}
    trainer = HybridTrainer(args=arguments, model_init=lambda: build_model(), **options)
    trainer.train()
    offsets = pytest.approx([math.log(2)] * 2)
    assert observed == {"smoothing": 0.1, "needs_aspect": True, "offsets": offsets, "trains_embeddings": False}
    assert trainer.model.get_input_embeddings().weight.requires_grad


def test_adapter_saves_the_settings_that_training_changed(build_model, build_arguments):
    arguments = build_arguments(max_steps=1, label_smoothing_factor=0.1)
    trainer = HybridTrainer(add_lora(build_model()), arguments, train_dataset=ASPECT_ROWS, eval_dataset=ASPECT_ROWS)
    trainer.train()
    trainer.evaluate()
    trainer.save_model()
    config = BertForHybridRobustClassification.from_pretrained(arguments.output_dir).config
    assert (config.needs_aspect, config.label_smoothing) == (True, 0.1)
    assert "| clean" in config.robustness_table


@pytest.mark.parametrize("has_class_label", [True, False])
def test_binary_rows_under_three_class_model_raise(build_model, build_arguments, has_class_label):
    rows = Dataset.from_list([{"text": row["text"], "label": row["label"]} for row in ASPECT_ROWS] * 50)
    rows = rows.cast_column("label", ClassLabel(names=["negative", "positive"])) if has_class_label else rows
    model = build_model(id2label=dict(enumerate(["negative", "neutral", "positive"])))
    with pytest.raises(InputError, match="label 1 is 'neutral' in the model, but positive"):
        HybridTrainer(model, build_arguments(), train_dataset=rows)


def test_max_length_is_saved_with_the_model(build_model, build_arguments, reviews, tmp_path):
    HybridTrainer(build_model(), build_arguments(), train_dataset=reviews[:8], max_length=16).save_model()
    assert json.loads((tmp_path / "run" / "config.json").read_text())["token_limit"] == 16
