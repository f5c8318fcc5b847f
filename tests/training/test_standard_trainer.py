"""The model under the standard Trainer's options, and in a plain accelerate loop."""

import pytest
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from torch.utils.data import DataLoader
from transformers import DataCollatorWithPadding, Trainer

from hf_hybrid import Example, RobustnessCallback, load_classifier


def disable_dropout(model):
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    return model


def compute_gradients(model, reviews, dtype=None):
    rows = reviews[:8]
    batch = model.tokenizer([row["text"] for row in rows], padding=True, return_tensors="pt")
    torch.manual_seed(0)
    with torch.autocast("cpu", dtype, enabled=dtype is not None):
        loss = model.train()(**batch, labels=torch.tensor([row["label"] for row in rows])).loss
    loss.backward()
    return {name: parameter.grad for name, parameter in model.named_parameters()}


@pytest.fixture
def train_model(build_arguments, tokenized_dataset, tokenizer):
    def run(model, checkpoint=None, **options):
        callbacks = [RobustnessCallback(warmup=options.pop("noise_warmup", 0), aim_every=1)]
        trainer = Trainer(
            model, build_arguments(**options), None, tokenized_dataset, processing_class=tokenizer, callbacks=callbacks
        )
        return trainer.train(checkpoint).training_loss, dict(model.named_parameters())

    return run


def test_accumulation_equals_one_large_batch(build_model, train_model):
    options = {"max_steps": 2, "optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0}
    whole, parts = (
        train_model(
            disable_dropout(build_model(sigma=0)),
            per_device_train_batch_size=16 // n,
            gradient_accumulation_steps=n,
            **options,
        )
        for n in (1, 4)
    )
    torch.testing.assert_close(parts, whole, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("model_type", ["bert", "distilbert", "modernbert"])
def test_activation_checkpointing_gives_the_same_gradients(build_model, reviews, model_type):
    model, calls = build_model(model_type), []
    attention = next(module for module in model.modules() if type(module).__name__.endswith("Attention"))
    attention.register_forward_pre_hook(lambda *_: calls.append(1))
    expected, plain_calls = compute_gradients(model, reviews), len(calls)
    model.zero_grad()
    model.activation_checkpointing_enable()
    torch.testing.assert_close(compute_gradients(model, reviews), expected)
    assert len(calls) == 3 * plain_calls  # every pass ran again


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("model_type", ["bert", "modernbert"])
def test_autocast_gives_finite_gradients_near_the_exact_ones(build_model, reviews, model_type, dtype):
    exact, mixed = (
        torch.cat(
            [
                grad.flatten()
                for grad in compute_gradients(disable_dropout(build_model(model_type)), reviews, precision).values()
            ]
        )
        for precision in (None, dtype)
    )
    assert mixed.isfinite().all()
    assert torch.cosine_similarity(exact, mixed, 0) > 0.98


def test_neftune_adds_its_noise_in_training_only(build_model, train_model):
    plain, noisy = (disable_dropout(build_model(sigma=0)) for _ in range(2))
    assert train_model(plain, max_steps=1)[0] != train_model(noisy, max_steps=1, neftune_noise_alpha=5)[0]
    batch = noisy.tokenizer(["not bad at all"], return_tensors="pt")
    assert torch.equal(noisy.eval()(**batch).logits, noisy(**batch).logits)


def test_the_trainers_label_smoothing_equals_the_models(build_model, train_model):
    trainer_loss = train_model(build_model(aim=0), max_steps=1, label_smoothing_factor=0.2)[0]
    assert trainer_loss == pytest.approx(train_model(build_model(aim=0, label_smoothing=0.2), max_steps=1)[0], abs=1e-5)
    adversarial_loss = train_model(build_model(), max_steps=1, label_smoothing_factor=0.2)[
        0
    ]  # the model gets no labels
    assert 0 < adversarial_loss != trainer_loss


def test_resumed_run_equals_uninterrupted_run(build_model, train_model, tmp_path):
    options = {"max_steps": 8, "per_device_train_batch_size": 32, "noise_warmup": 0.9}
    _, uninterrupted = train_model(build_model(), save_strategy="steps", save_steps=4, **options)
    _, resumed = train_model(build_model(), str(tmp_path / "run" / "checkpoint-4"), directory="resumed", **options)
    torch.testing.assert_close(resumed, uninterrupted, atol=0, rtol=0)


def test_a_plain_accelerate_loop_learns(build_model, tokenized_dataset, tokenizer):
    AcceleratorState._reset_state(reset_partial_state=True)
    accelerator, model = Accelerator(cpu=True), build_model(aim=0.02).train()
    rows = tokenized_dataset.select(range(16)).remove_columns("text")
    loader = DataLoader(rows, 16, collate_fn=DataCollatorWithPadding(tokenizer))
    model, optimizer, loader = accelerator.prepare(model, torch.optim.AdamW(model.parameters(), 5e-3), loader)
    losses = []
    for batch in (batch for _ in range(20) for batch in loader):
        loss = model(**batch).loss
        accelerator.backward(loss)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    assert losses[-1] < losses[0] / 2


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_a_model_trained_on_pairs_reads_the_aspect_after_reloading(build_model, build_arguments, tmp_path, model_type):
    model, text = build_model(model_type), "The food was great but the room was bad."
    rows = [{"label": label, **model.tokenizer(text, aspect)} for label, aspect in enumerate(["room", "food"])]
    trainer = Trainer(model, build_arguments(max_steps=1), train_dataset=rows, processing_class=model.tokenizer)
    trainer.train()
    trainer.save_model()
    expected = torch.tensor(trainer.predict(rows).predictions).softmax(-1).numpy()
    examples = [Example(text, aspect=aspect) for aspect in ("room", "food")]
    assert load_classifier(tmp_path / "run", exact=True).probabilities(examples) == pytest.approx(expected, abs=1e-5)


def test_training_on_a_text_with_a_separator_does_not_enable_aspects(build_model):
    model = build_model().train()
    model(**model.tokenizer(["A title [SEP] and a review."], return_tensors="pt"))
    assert not model.config.accepts_aspect
