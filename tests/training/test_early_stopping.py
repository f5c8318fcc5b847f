import torch
from transformers import TrainerCallback

from hf_hybrid import METHOD_OFF, HybridTrainer
from hf_hybrid.training.early_stopping import InMemoryEarlyStopping
from hf_hybrid.training.job import Job
from hf_hybrid.training.model_setup import load_model
from hf_hybrid.training.plan import resolve_training_plan
from hf_hybrid.training.recipe import build_trainer
from hf_hybrid.training.splits import Splits


class WeightRecorder(TrainerCallback):
    def __init__(self):
        self.weights = []

    def on_epoch_end(self, args, state, control, model, **kwargs):
        self.weights.append({name: weight.detach().clone() for name, weight in model.named_parameters()})


def test_training_stops_and_restores_the_best_epoch(build_model, build_arguments, reviews, tmp_path):
    messages, recorder = [], WeightRecorder()
    callbacks = [InMemoryEarlyStopping(reviews[100:160], 2, messages.append), recorder]
    arguments = build_arguments(num_train_epochs=30, learning_rate=5e-3)
    trainer = HybridTrainer(build_model(**METHOD_OFF), arguments, None, reviews[:32], callbacks=callbacks, rules=())
    trainer.train()
    scores = [float(message.split()[3]) for message in messages[:-1]]
    best_index = scores.index(max(scores))
    assert len(scores) == best_index + 3 < 30
    torch.testing.assert_close(dict(trainer.model.named_parameters()), recorder.weights[best_index], atol=0, rtol=0)
    assert not list(tmp_path.glob("run/*"))


def test_stopping_rows_come_from_the_training_rows(build_tiny_checkpoint, reviews, tmp_path):
    rows = [{**row, "aspect": None} for row in reviews[:120]]
    splits = Splits(rows[:100], rows[100:], ["negative", "positive"])
    plan = resolve_training_plan(Job(build_tiny_checkpoint(), early_stopping_epochs=1), {}, splits)
    trainer = build_trainer(plan, *load_model(plan, splits), tmp_path)
    stopping_texts = [example.text for example in trainer.pop_callback(InMemoryEarlyStopping).examples]
    assert len(stopping_texts) in (9, 10)
    assert sorted(stopping_texts + [row["text"] for row in trainer.train_dataset]) == sorted(
        row["text"] for row in splits.train
    )
