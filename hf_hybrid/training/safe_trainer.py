"""Corrections to the Trainer: all-or-nothing saves, pushes of the model's files only, and DDP after evaluation."""

import json
from collections.abc import Mapping
from copy import copy
from inspect import signature
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi
from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME
from transformers.trainer_utils import HubStrategy

from ..errors import InputError
from ..model.atomic_write import list_owned_files, replace_directory
from ..model.card import write_model_card
from ..model.output_ownership import CARD_FILE, get_replaceable_names
from .trainer_compat import check_adapter_base, get_hybrid_model, list_local_adapter_bases

METRICS_FILE = "eval_results.json"


class SafeTrainer(Trainer):
    """A Trainer with its own saving and pushing for a hybrid model. Any other model gets the standard ones.

    The Trainer writes in place, pickles its arguments with the Hub token, and uploads its whole output directory.
    """

    model: Any
    final_metrics: Mapping[str, float] | None = None  # saved with the model, as `METRICS_FILE`
    _card_options: Mapping[str, Any] | None = None  # set once the user has requested the Trainer's card

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        """Evaluate without marking the model as prepared, which would make a later `train` skip DDP."""
        output = super().evaluation_loop(*args, **kwargs)
        if self.accelerator.distributed_type.startswith("MULTI_") and self.model_wrapped is self.model:
            vars(self.model).pop("_is_accelerate_prepared", None)
        return output

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        if not (self.args.should_save and get_hybrid_model(self.model)):
            return super()._save(output_dir, state_dict)
        directory = output_dir or str(self.args.output_dir)
        if any(base.resolve() == Path(directory).resolve() for base in list_local_adapter_bases(self.model)):
            raise InputError(
                f"the adapter would replace its own base model in {directory}: save it in another directory, or save "
                "`model.merge_and_unload()`"
            )
        with replace_directory(directory, "model", replaceable=get_replaceable_names(directory)) as staging_directory:
            super()._save(str(staging_directory), state_dict)
            (staging_directory / TRAINING_ARGS_NAME).unlink()
            if self.final_metrics is not None:
                (staging_directory / METRICS_FILE).write_text(json.dumps(self.final_metrics, indent=4, sort_keys=True))
            self._write_card(staging_directory)

    def _write_card(self, directory: Path) -> None:
        (directory / CARD_FILE).unlink(missing_ok=True)  # PEFT's card has the local path of the base model
        if self._card_options is not None:
            args, self.args = self.args, copy(self.args)
            self.args.output_dir = str(directory)
            try:
                super().create_model_card(**self._card_options)
            finally:
                self.args = args
        write_model_card(directory, self.model.config.robustness_table)

    def create_model_card(self, *args: Any, **options: Any) -> None:
        """Save the model with the Trainer's card, followed by the section on robustness."""
        if not get_hybrid_model(self.model):
            return super().create_model_card(*args, **options)
        self._set_card_options(signature(Trainer.create_model_card).bind(self, *args, **options).arguments)
        self.save_model(_internal_call=True)

    def _set_card_options(self, options: Mapping[str, Any]) -> None:
        model_name = Path(self.args.hub_model_id or str(self.args.output_dir)).absolute().name
        defaults = {"model_name": model_name}
        source = Path(self.model.config.name_or_path)
        if source.is_absolute() and not source.is_dir():  # the Trainer omits only a directory that still exists
            defaults["finetuned_from"] = ""
        self._card_options = {**defaults, **{key: options[key] for key in options if key != "self"}}

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **card_options: Any,
    ) -> Any:
        """Save the model and upload its files. Takes the arguments of `Trainer.push_to_hub`."""
        if not get_hybrid_model(self.model):
            return super().push_to_hub(commit_message, blocking, token, revision, private, **card_options)
        check_adapter_base(self.model)
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        if self.hub_model_id is None:
            self.init_hf_repo(token=token, private=private)
        self._set_card_options({**(self._card_options or {}), **card_options})
        self.save_model(_internal_call=True)
        if not self.is_world_process_zero():
            return None
        return self._upload_model(str(self.args.output_dir), commit_message, blocking, token, revision)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        if not get_hybrid_model(self.model):
            return super()._push_from_checkpoint(checkpoint_folder)
        if self.is_world_process_zero() and self.args.hub_strategy != HubStrategy.END:
            self.callback_handler.on_push_begin(self.args, self.state, self.control)
            # Blocking, because checkpoint rotation may delete the directory next.
            self._upload_model(checkpoint_folder, f"Training in progress, step {self.state.global_step}")

    def _upload_model(
        self,
        directory: str,
        commit_message: str | None,
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
    ) -> Any:
        api: Any = HfApi(token=token or self.args.hub_token)
        return api.upload_folder(
            repo_id=self.hub_model_id,
            folder_path=directory,
            allow_patterns=list_owned_files(directory),
            commit_message=commit_message,
            revision=revision or self.args.hub_revision,
            run_as_future=not blocking,
        )


def patch_trainer(trainer: Trainer) -> None:
    """Give an existing Trainer the methods of `SafeTrainer`, beneath any overrides of its own subclass."""
    if not isinstance(trainer, SafeTrainer):
        trainer_class = type(trainer)
        bases = (SafeTrainer,) if trainer_class is Trainer else (trainer_class, SafeTrainer)
        trainer.__class__ = type(trainer_class.__name__, bases, {})


def check_push_settings(trainer: Any) -> None:
    """Raise `InputError` if a push during training would publish a pickle or a local path."""
    args = trainer.args
    if not (args.push_to_hub and get_hybrid_model(trainer.model)) or args.hub_strategy == HubStrategy.END:
        return
    if args.hub_strategy != HubStrategy.EVERY_SAVE:
        raise InputError(
            f"hub_strategy={args.hub_strategy.value!r} uploads pickled optimizer state: use 'every_save' or 'end'"
        )
    if args.save_strategy != "no":
        check_adapter_base(trainer.model)
