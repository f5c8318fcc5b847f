"""Schedule the noise, and report errors by phenomenon at each evaluation."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from transformers import TrainerCallback, TrainingArguments

from ..data.records import split_tags
from ..data.sampling import sample_rows
from ..errors import InputError
from ..evaluation.probes import build_probes, score_augmented_rows, score_probes
from ..evaluation.tables import error_table
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import resolve_rules
from ..linguistics.rules import Rule
from .collator import Row, parse_example, parse_label_id
from .defaults import AIM_EVERY, NOISE_WARMUP_FRACTION, UNTRAINED_HEAD_WARMUP_STEPS
from .distributed_prediction import predict_label_ids
from .safe_trainer import check_push_settings, patch_trainer
from .trainer_compat import get_hybrid_model, get_tokenizer, get_trainer_locals, has_aspect_column, resolve_label_names

STATE_KEY = "hf_hybrid"  # in `TrainerState.stateful_callbacks`, which each checkpoint saves


class RobustnessCallback(TrainerCallback):
    """Adds `eval_<phenomenon>_error_rate` and the metric's other keys to every evaluation, for any classifier.

    For a hybrid model it also schedules the noise, makes the Trainer's saves all or nothing, and limits its pushes to
    the model's own files.

    Args:
        eval_dataset (`Iterable[Row]`, *optional*): The rows to score, instead of those that the Trainer evaluates.
            Each rule's variants are made from them, unless they come from `augment` and so contain variants already.
        labels (`Sequence[str]`, *optional*): The label names by id, if neither the model nor the data set has them.
        rules (`Sequence[str | Rule]`, *optional*): The rules that make the variants. Defaults to those of the task.
        warmup (`float`): The fraction of training over which the noise rises from 0 to its full scale.
        min_warmup_steps (`int`, *optional*): The minimum length of that warm-up. Defaults to 150 for an untrained
            head if `warmup` is above 0, and otherwise to 0.
        aim_every (`int`): The adversarial perturbation is applied on one step in this many, scaled to the same mean
            square. The other steps need no second pass.
        max_rows (`int`): A larger data set is sampled down to this many rows.
        text_column (`str`, *optional*): The text column, if it has no standard name.
        seed (`int`): Seed of the sample and of the variants.

    Raises:
        InputError: If an argument is out of range, or a rule is unknown.

    Example:

    ```python
    trainer = Trainer(model, args, train_dataset=train, eval_dataset=dev, callbacks=[RobustnessCallback()])
    trainer.evaluate()["eval_negation_error_rate"]
    ```
    """

    def __init__(
        self,
        eval_dataset: Iterable[Row] | None = None,
        *,
        labels: Sequence[str] | None = None,
        rules: Sequence[str | Rule] | None = None,
        warmup: float = NOISE_WARMUP_FRACTION,
        min_warmup_steps: int | None = None,
        aim_every: int = AIM_EVERY,
        max_rows: int = 2000,
        text_column: str | None = None,
        seed: int = 0,
    ) -> None:
        if not 0 <= warmup <= 1:
            raise InputError(f"warmup must be between 0 and 1, not {warmup}")
        if min(aim_every, max_rows) < 1:
            raise InputError(f"aim_every and max_rows must be at least 1, not {aim_every} and {max_rows}")
        self.eval_dataset = eval_dataset
        self.labels = labels
        self.rules: Any = None if rules is None else resolve_rules(rules)
        self.warmup = warmup
        self.min_warmup_steps = min_warmup_steps
        self.aim_every = aim_every
        self.max_rows = max_rows
        self.text_column = text_column
        self.seed = seed
        self.scheme: LabelScheme | None = None  # a trainer may have inferred it from more rows than are evaluated
        self._warmup_steps = 0.0
        self._tables: dict[int, dict[str, str]] = {}  # by step, then by metric prefix

    def on_init_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        patch_trainer(get_trainer_locals()["self"])

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        trainer = get_trainer_locals()["self"]
        patch_trainer(trainer)  # `add_callback` fires no `on_init_end`
        check_push_settings(trainer)
        if has_aspect_column(trainer.train_dataset):  # otherwise the second text of a pair is not read as an aspect
            trainer.model.config.accepts_aspect = True
        # This callback runs first, so that an early stopping callback receives its metrics.
        trainer.callback_handler.callbacks = sorted(
            trainer.callback_handler.callbacks, key=lambda item: item is not self
        )
        if (args.metric_for_best_model or "").endswith("error_rate"):
            args.greater_is_better = False
        self._tables = {step: tables for step, tables in self._tables.items() if step <= state.global_step}
        if not state.global_step:
            state.stateful_callbacks[STATE_KEY] = {
                "has_trained_head": getattr(trainer.model, "has_trained_head", False)
            }
        had_trained_head = state.stateful_callbacks.get(STATE_KEY, {}).get("has_trained_head")
        min_steps = self.min_warmup_steps
        if min_steps is None:
            min_steps = UNTRAINED_HEAD_WARMUP_STEPS if self.warmup and not had_trained_head else 0
        self._warmup_steps = max(self.warmup * state.max_steps, min_steps)

    def on_step_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if model := get_hybrid_model(kwargs["model"]):
            model.noise_scale = min(1.0, state.global_step / self._warmup_steps) if self._warmup_steps else 1.0
            is_adversarial_step = (state.global_step + 1) % self.aim_every == 0
            model.adversarial_scale = is_adversarial_step * self.aim_every**0.5

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        trainer_locals = get_trainer_locals()
        trainer, prefix = trainer_locals["self"], trainer_locals["metric_key_prefix"]
        dataset = trainer_locals["eval_dataset"] if self.eval_dataset is None else self.eval_dataset
        dataset = trainer.eval_dataset[dataset] if isinstance(dataset, str) else dataset
        scores = self.compute_scores(trainer.model, get_tokenizer(trainer), dataset, args)
        self._tables.setdefault(state.global_step, {})[prefix] = error_table({"This model": scores}, markdown=True)
        if model := get_hybrid_model(trainer.model):
            model.config.robustness_table = self._format_tables(state.global_step)
        metrics = kwargs["metrics"]
        prefixed_scores = {f"{prefix}_{key}": value for key, value in scores.items() if math.isfinite(value)}
        new_metrics = {key: value for key, value in prefixed_scores.items() if key not in metrics}
        metrics.update(new_metrics)
        trainer.log(new_metrics)

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if model := get_hybrid_model(kwargs["model"]):
            model.noise_scale = model.adversarial_scale = 1.0
            model.has_trained_head = True
            if args.load_best_model_at_end:
                model.config.robustness_table = self._format_tables(state.best_global_step)

    def compute_scores(self, model: Any, tokenizer: Any, dataset: Any, args: TrainingArguments) -> dict[str, float]:
        """Score a model in a separate pass, whose order does not depend on the Trainer's sampler.

        Args:
            model (`PreTrainedModel`): Any text classifier.
            tokenizer (`PreTrainedTokenizerBase`): Its tokenizer.
            dataset (`Dataset`, `IterableDataset` or `list`): Labelled rows.
            args (`TrainingArguments`): Identifies this process. Every process must make the call.

        Returns:
            `dict[str, float]`: The metric's keys, without a prefix.

        Raises:
            InputError: If the rows have no labels.
        """
        label_names = list(self.labels or resolve_label_names(model.config, dataset))
        # A variant is scored against its source row, so rows from `augment` are not sampled.
        is_augmented = hasattr(dataset, "__len__") and len(dataset) > 0 and "source_index" in dataset[0]
        rows = sample_rows(dataset, len(dataset) if is_augmented else self.max_rows, self.seed)
        examples = [parse_example(row, tokenizer, self.text_column) for row in rows]
        label_ids: Any = [parse_label_id(row, label_names) for row in rows]
        if not rows or None in label_ids:
            raise InputError("RobustnessCallback needs evaluation rows with a `label` column")
        phenomena = [split_tags(row.get("phenomenon")) for row in rows] if "phenomenon" in rows[0] else None
        if phenomena and "source_index" in rows[0]:
            predictions = predict_label_ids(model, tokenizer, examples, args)
            return score_augmented_rows(predictions, label_ids, phenomena, [row["source_index"] for row in rows])
        scheme = self.scheme or LabelScheme.infer(label_names, [example.text for example in examples], label_ids)
        probes = build_probes(examples, label_ids, scheme, rules=self.rules, seed=self.seed, phenomena=phenomena)
        return score_probes(probes, predict_label_ids(model, tokenizer, probes.examples, args))

    def _format_tables(self, step: int) -> str | None:
        """Return the model card's table for each data set that was evaluated at `step`."""
        tables = self._tables.get(step, {})
        if len(tables) > 1:
            return "\n\n".join(f"### {prefix}\n\n{table}" for prefix, table in tables.items())
        return next(iter(tables.values()), None)
