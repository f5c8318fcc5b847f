"""Stop training when the score on held-out training rows stops rising, and restore the best weights."""

import math
from typing import Any

import torch
from transformers import TrainerCallback

from ..evaluation.error_rates import robustness_scores
from .collator import parse_example
from .defaults import EARLY_STOPPING_METRIC
from .distributed_prediction import predict_label_ids
from .holdout import Rows
from .splits import LogFunction, discard_message
from .trainer_compat import get_hybrid_model


class InMemoryEarlyStopping(TrainerCallback):
    """Scores `rows` after each epoch, and keeps the best trainable weights in CPU memory.

    Unlike `transformers.EarlyStoppingCallback`, it writes no checkpoint and never reads the reported validation rows.
    A resumed run compares only the checkpoint's weights and later ones.

    Args:
        rows (`Rows`): Held-out rows, with label ids.
        max_stale_epochs (`int`): Training stops after this many consecutive epochs without a better score.
        log (`LogFunction`): Receives each epoch's score.
    """

    def __init__(self, rows: Rows, max_stale_epochs: int, log: LogFunction = discard_message) -> None:
        self.examples = [parse_example(row) for row in rows]
        self.label_ids = [row["label"] for row in rows]
        self.max_stale_epochs = max_stale_epochs
        self.log = log
        self.best_score = -math.inf
        self.best_epoch = 0.0
        self.best_weights: list[torch.Tensor] = []

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.best_score, self.best_epoch, self.best_weights = -math.inf, 0.0, []
        if state.global_step:
            self.on_epoch_end(args, state, control, **kwargs)

    def on_epoch_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        model = kwargs["model"]
        predictions = predict_label_ids(model, kwargs["processing_class"], self.examples, args)
        score = robustness_scores(predictions, self.label_ids, [[]] * len(predictions))[EARLY_STOPPING_METRIC]
        self.log(f"Epoch {state.epoch:.3g}: {EARLY_STOPPING_METRIC} {score:.3f} on held-out training rows")
        if score > self.best_score:
            self.best_score, self.best_epoch = score, state.epoch
            self.best_weights = [weight.detach().to("cpu", copy=True) for weight in _get_trainable_parameters(model)]
        elif round(state.epoch - self.best_epoch) >= self.max_stale_epochs:
            control.should_training_stop = True

    @torch.no_grad()
    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if self.best_epoch != state.epoch:
            for parameter, weight in zip(_get_trainable_parameters(kwargs["model"]), self.best_weights, strict=True):
                parameter.copy_(weight)
            if model := get_hybrid_model(kwargs["model"]):
                model.config.robustness_table = None
        self.log(f"Keeping the weights of epoch {self.best_epoch:.3g}.")
        self.best_weights = []


def _get_trainable_parameters(model: torch.nn.Module) -> list[torch.Tensor]:
    return [parameter for parameter in model.parameters() if parameter.requires_grad]
