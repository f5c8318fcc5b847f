"""A Trainer that applies the rules on the fly and follows the default recipe."""

import json
from collections.abc import Sequence, Sized
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from torch.utils.data import DataLoader
from transformers import DataCollatorWithPadding, TrainerCallback, default_data_collator
from transformers.trainer_utils import get_last_checkpoint

from ..augmentation.replacement import ReplacementPolicy
from ..data.sampling import sample_rows
from ..errors import InputError
from ..inference.transformer import get_token_limit, trust_tokenizer
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import detect_task
from ..model.head_span_tagger import set_span_tagger
from .callback import RobustnessCallback
from .collator import Collator, Row, parse_example, parse_label_id
from .defaults import Recipe
from .optimization import compute_logit_offsets, set_head_learning_rates
from .recipe_selection import RELEASED_RECIPES, override_recipe, select_recipe, was_trained_with_method
from .rule_probabilities import RuleProbabilities, RuleSelection, resolve_rule_probabilities
from .safe_trainer import SafeTrainer
from .span_batches import SpanSampler, collect_text_spans, is_original_row
from .trainer_compat import check_label_polarities, get_hybrid_model, get_tokenizer, resolve_label_names
from .weight_averaging import WeightAveragingCallback, copy_starting_weights

ROW_SAMPLE_SIZE = 5000
RECIPE_FILE = "recipe.json"
STARTING_WEIGHTS_FILE = "starting_weights.safetensors"


class HybridTrainer(SafeTrainer):
    """A `Trainer` whose data sets need only a text and a label column. It takes all of the Trainer's arguments.

    Each epoch replaces some rows by new variants. A `RobustnessCallback` is added unless `callbacks` has one. Rows with
    aspect terms also train a span tagger, unless they are a stream.

    Args:
        rules (`RuleSelection`, *optional*): The rules and generators to train with, or a mapping from each to the
            fraction of rows that it replaces. Defaults to the recipe's.
        labels (`Sequence[str]`, *optional*): The label names by id, if neither the model nor the data set has them.
        text_column (`str`, *optional*): The text column, if it has no standard name.
        max_length (`int`, *optional*): Texts are truncated to this many tokens. Defaults to the model's limit.
        freeze_words (`bool`): Whether to freeze the input embedding matrix, which saves time and memory.
        balance (`float`, *optional*): How far to discount label frequencies, from 0 to 1. Defaults to the recipe's.
        weight_averaging (`float`, *optional*): The fraction of the starting weights in the final weights. Defaults
            to the recipe's, which is above 0 for a model that was already trained with the method.
        recipe (`Recipe`, *optional*): The source of those defaults. By default it is selected from
            `training/defaults.py`, by the rows and the model.
        unlabelled_rows (`Sequence[dict]`, *optional*): For the span tagger, rows with a `text` that has no aspect,
            or with one more `aspect` of a training text.

    Raises:
        InputError: If an argument is out of range, or the rows' labels do not match the model's.

    Example:

    ```python
    labels = {0: "negative", 1: "positive"}
    model = BertForHybridRobustClassification.from_pretrained(get_pretrained_path("sentiment-small"), id2label=labels)
    trainer = HybridTrainer(model, TrainingArguments("my-model"), train_dataset=rows)
    trainer.train()
    trainer.save_model()
    ```
    """

    data_collator: Any
    label_smoother: Any
    train_dataset: Any

    def __init__(
        self,
        *args: Any,
        rules: RuleSelection | None = None,
        labels: Sequence[str] | None = None,
        text_column: str | None = None,
        max_length: int | None = None,
        freeze_words: bool = True,
        balance: float | None = None,
        weight_averaging: float | None = None,
        recipe: Recipe | None = None,
        unlabelled_rows: Sequence[Row] = (),
        **kwargs: Any,
    ) -> None:
        self.is_in_train = False  # `Trainer.__init__` calls `call_model_init`, which reads it
        super().__init__(*args, **kwargs)
        if not (self.data_collator is default_data_collator or type(self.data_collator) is DataCollatorWithPadding):
            raise InputError("HybridTrainer collates rows itself: for your own data_collator, use Trainer and augment")
        model = get_hybrid_model(self.model)
        if balance and not model:
            raise InputError(f"balance={balance} requires a BertForHybridRobustClassification")
        self.args.remove_unused_columns = False
        self.processing_class = self.callback_handler.processing_class = tokenizer = get_tokenizer(self)
        self.rules, self.freeze_words, self.unlabelled_rows = rules, freeze_words, unlabelled_rows

        label_names = list(labels or resolve_label_names(self.model.config, self.train_dataset))
        rows = [] if self.train_dataset is None else sample_rows(self.train_dataset, ROW_SAMPLE_SIZE)
        self._examples = [parse_example(row, tokenizer, text_column) for row in rows]
        self._label_ids = [parse_label_id(row, label_names) for row in rows]
        self.scheme = self._infer_scheme(label_names, is_explicit=bool(labels))
        self.task = detect_task(self._examples)
        is_pretrained = bool(model and model.has_trained_head and was_trained_with_method(model.config))
        self._is_recipe_explicit = recipe is not None
        self._recipe_overrides = {"balance": balance, "weight_averaging": weight_averaging}
        self.recipe = override_recipe(recipe or select_recipe(self.task, is_pretrained), **self._recipe_overrides)
        if self.is_deepspeed_enabled or (self.is_fsdp_enabled and not self.accelerator.is_fsdp2):
            if weight_averaging:
                raise InputError(
                    f"weight_averaging={weight_averaging} works with DDP and FSDP2, not FSDP1 or DeepSpeed"
                )
            self.recipe = replace(self.recipe, weight_averaging=0.0)

        self._config_updates = self._get_aspect_settings(text_column) if rows else {}
        if model and self.label_smoother:  # it would withhold the labels from the model's own loss
            self._config_updates["label_smoothing"], self.label_smoother = self.label_smoother.epsilon, None
        if model and max_length:
            self._config_updates["token_limit"] = max_length
        self._configure_model(self.model)
        token_limit = get_token_limit(self.model.config, tokenizer, max_length)
        keep_ending = bool(model and model.config.preprocessing_version > 1)
        self.data_collator = Collator(tokenizer, label_names, token_limit, text_column, keep_ending)
        self.train_collator = replace(self.data_collator)
        if self.get_rule_probabilities() and self.args.dataloader_persistent_workers:
            raise InputError("dataloader_persistent_workers=True would repeat the variants of the first epoch")
        if model and self.args.train_sampling_strategy == "group_by_length":
            self.args.train_sampling_strategy = "random"  # the model packs its rows, which already removes padding
        self._add_callbacks(label_names, text_column)

    def _infer_scheme(self, label_names: list[str], is_explicit: bool) -> LabelScheme:
        texts = [example.text for example in self._examples]
        if not is_explicit and len(label_names) > 2 and set(self._label_ids) == {0, 1}:
            # Binary ids under a three-class model would train its neutral output on positive rows.
            check_label_polarities(label_names, LabelScheme.infer(["0", "1"], texts, self._label_ids))
        return LabelScheme.infer(label_names, texts, self._label_ids)

    def _get_aspect_settings(self, text_column: str | None) -> dict[str, Any]:
        has_aspect = {bool(example.aspect) for example in self._examples}
        if has_aspect == {True} and hasattr(self.train_dataset, "__len__"):
            rows = self.train_dataset
            has_aspect = {bool(parse_example(row, self.processing_class, text_column).aspect) for row in rows}
        if has_aspect == {False} and not get_hybrid_model(self.model):
            return {}
        return {"needs_aspect": all(has_aspect), "accepts_aspect": any(has_aspect)}

    def _add_callbacks(self, label_names: list[str], text_column: str | None) -> None:
        self._averaging = WeightAveragingCallback()
        self.add_callback(self._averaging)
        self.add_callback(_EpochCounter(self.train_collator))
        existing = [
            callback for callback in self.callback_handler.callbacks if isinstance(callback, RobustnessCallback)
        ]
        self.robustness = existing[0] if existing else RobustnessCallback(labels=label_names, text_column=text_column)
        if list(self.robustness.labels or label_names) == label_names and any(self.scheme.polarities):
            self.robustness.scheme = self.scheme
        if not existing:
            self.add_callback(self.robustness)

    def _configure_model(self, model: Any) -> None:
        model.config.update(self._config_updates)
        trust_tokenizer(model, self.processing_class)

    def get_epoch_count(self) -> float | None:
        """Return the number of passes over the training rows, or `None` for a stream under `max_steps`."""
        if self.args.max_steps <= 0:
            return self.args.num_train_epochs
        if not hasattr(self.train_dataset, "__len__"):
            return None
        return self.args.max_steps * self.get_total_train_batch_size(self.args) / max(1, len(self.train_dataset))

    def get_rule_probabilities(self) -> RuleProbabilities:
        """Return each rule and generator in use, with the fraction of an epoch's rows that it may replace."""
        defaults, full_epochs = self.recipe.rule_probabilities, self.recipe.full_augmentation_epochs
        if self.rules is not None:
            return resolve_rule_probabilities(self.rules, defaults)
        scale = min(1.0, (self.get_epoch_count() or full_epochs) / full_epochs)
        return resolve_rule_probabilities({name: scale * value for name, value in defaults.items()}, defaults)

    def get_train_dataloader(self) -> DataLoader:
        """Return a data loader whose collator replaces rows by variants. Evaluation rows are never replaced."""
        if probabilities := self.get_rule_probabilities():
            self.train_collator.policy = ReplacementPolicy.fit(
                probabilities, self.scheme, self._examples, self._label_ids, seed=self.args.seed
            )
        evaluation_collator, self.data_collator = self.data_collator, self.train_collator
        try:
            return super().get_train_dataloader()
        finally:
            self.data_collator = evaluation_collator

    def create_optimizer(self, *args: Any, **kwargs: Any) -> Any:
        """Create the optimizer, with separate learning rates for an AEN or BiLSTM head."""
        is_new = self.optimizer is None
        optimizer = super().create_optimizer(*args, **kwargs)
        if is_new and (model := get_hybrid_model(self.model)) and model.config.head != "pooled":
            set_head_learning_rates(optimizer, model.classifier, self.get_epoch_count() or self.args.num_train_epochs)
        return optimizer

    def call_model_init(self, trial: Any = None) -> Any:
        """Call `model_init`. During `train`, also apply the config updates and the recipe to the new model."""
        model = super().call_model_init(trial)
        if self.is_in_train:
            self._configure_model(model)
            self._begin_training(model)
        return model

    def train(self, resume_from_checkpoint: str | bool | None = None, *args: Any, **kwargs: Any) -> Any:
        """Run `Trainer.train`. A resumed run restores the recipe and the starting weights of its checkpoint."""
        self._averaging.starting_weights = {}
        checkpoint = (
            get_last_checkpoint(self.args.output_dir) if resume_from_checkpoint is True else resume_from_checkpoint
        )
        if checkpoint:
            self._load_recipe(Path(checkpoint))
        self._froze_embeddings = False
        if self.model_init is None:
            self._begin_training(self.model)
        try:
            return super().train(resume_from_checkpoint, *args, **kwargs)
        finally:
            if self._froze_embeddings:
                self.model.get_input_embeddings().requires_grad_(True)
            if model := get_hybrid_model(self.model):
                model.logit_offsets = None

    def _begin_training(self, model: Any) -> None:
        embeddings = model.get_input_embeddings().weight
        if self.freeze_words and embeddings.requires_grad and not getattr(model, "has_untrained_embeddings", False):
            self._froze_embeddings = True
            embeddings.requires_grad_(False)
        if hybrid_model := get_hybrid_model(model):
            label_count = len(self.scheme.names)
            hybrid_model.logit_offsets = compute_logit_offsets(self._label_ids, label_count, self.recipe.balance)
            self._configure_span_tagger(hybrid_model)
        self._averaging.fraction = self.recipe.weight_averaging
        if not self._averaging.fraction:
            self._averaging.starting_weights = {}
        elif not self._averaging.starting_weights:
            self._averaging.starting_weights = copy_starting_weights(model)

    def _configure_span_tagger(self, model: Any) -> None:
        """Add a tagger if the rows can train one. Otherwise remove it, because its encoder is about to change."""
        config, collator = model.config, self.train_collator
        is_supported = config.uses_method and config.head == "pooled" and isinstance(self.train_dataset, Sized)
        # A new tagger would be missing from an optimizer that the user passed.
        is_optimized = config.has_span_tagger or self.optimizer is None or self.model_init is not None
        collator.span_sampler, model.span_loss_weight = None, self.recipe.span_loss_weight
        if model.span_loss_weight and is_supported and is_optimized:
            rows = list(self.train_dataset)
            examples = [parse_example(row, collator.tokenizer, collator.text_column) for row in rows]
            originals = [example for example, row in zip(examples, rows, strict=True) if is_original_row(row)]
            if spans_by_text := collect_text_spans(originals, map(parse_example, self.unlabelled_rows)):
                model.preprocessor.update_settings(config.preprocessing_settings)
                collator.span_sampler = SpanSampler(model.preprocessor, spans_by_text, examples, self.args.seed)
        set_span_tagger(model, collator.span_sampler is not None)

    def _load_recipe(self, checkpoint: Path) -> None:
        """Continue as the checkpoint's run began, even if the model was loaded from that checkpoint."""
        if not self._is_recipe_explicit:
            path = checkpoint / RECIPE_FILE
            saved_recipe = Recipe(**json.loads(path.read_bytes())) if path.exists() else RELEASED_RECIPES[self.task]
            self.recipe = override_recipe(saved_recipe, **self._recipe_overrides)
        if (checkpoint / STARTING_WEIGHTS_FILE).exists():
            self._averaging.starting_weights = load_file(checkpoint / STARTING_WEIGHTS_FILE)

    def _save_optimizer_and_scheduler(self, output_dir: str) -> None:
        super()._save_optimizer_and_scheduler(output_dir)
        if self.args.should_save:
            Path(output_dir, RECIPE_FILE).write_text(json.dumps(asdict(self.recipe), indent=1), encoding="utf-8")
            if self._averaging.starting_weights:
                save_file(dict(self._averaging.starting_weights), Path(output_dir, STARTING_WEIGHTS_FILE))


class _EpochCounter(TrainerCallback):
    """Tells the collator the current epoch, which selects each row's variant."""

    def __init__(self, collator: Collator) -> None:
        self.collator = collator

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.collator.epoch = int((state.epoch or 0) + 1e-9)  # above 0 in a resumed run

    def on_epoch_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.collator.epoch += 1
