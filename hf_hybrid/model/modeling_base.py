"""The base class of the classifier: construction, loading, saving and changes to its vocabulary or labels."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import PreTrainedModel

from .atomic_write import list_owned_files, replace_directory
from .backbones import build_backbone
from .card import NOTICE, NOTICE_FILE, write_model_card
from .checkpoint import save_preprocessor
from .checkpoint_loading import load_model
from .configuration_hybrid import HybridNoiseConfig
from .head_labels import copy_head_weights, match_labels
from .heads import HEAD_CLASSES
from .input_preprocessor import Preprocessor
from .input_vocabulary import add_emoji_tokens
from .method_affect import fit_affect
from .method_noise import HybridNoise
from .output_ownership import TOKENIZER_FILES, get_manifest_name, get_replaceable_names

AUTO_CLASSES = ("AutoModel", "AutoModelForSequenceClassification")
PUSH_OPTIONS = ("commit_message", "create_pr", "private", "token", "max_shard_size")
PRETRAINING_HEAD_KEYS = (r"^(cls|lm_head|decoder|unused|\w+_predictions|generator_lm_head)\.", "^vocab_", r"pooler\.")


class HybridPreTrainedModel(PreTrainedModel):
    """Contains the backbone, the method's parameters, the head and the tokenizer.

    Attributes:
        tokenizer (`PreTrainedTokenizerBase`, *optional*): The backbone's tokenizer, with emoji added.
        preprocessor (`Preprocessor`, *optional*): Set together with `tokenizer`.
        has_trained_head (`bool`): Whether all weights of the head were loaded from a checkpoint.
        has_untrained_embeddings (`bool`): Whether `resize_token_embeddings` has added rows.
    """

    config_class = HybridNoiseConfig
    config: HybridNoiseConfig
    _supports_sdpa = True
    supports_gradient_checkpointing = True
    _keys_to_ignore_on_save: Any = ("pre_classifier._extra_state",)
    _keys_to_ignore_on_load_missing: Any = ("_extra_state",)
    _keys_to_ignore_on_load_unexpected: Any = (*PRETRAINING_HEAD_KEYS, "position_ids")

    def __init__(self, config: HybridNoiseConfig) -> None:
        config.validate()  # fields may have been assigned after the config's own check
        if config._attn_implementation is None and not torch.accelerator.is_available():
            config._attn_implementation = "eager"  # on a CPU, sdpa has the slower backward pass
        super().__init__(config)
        backbone = build_backbone(config.text_config)
        # Under its own prefix, the backbone loads from any standard checkpoint.
        self.base_model_prefix = backbone.base_model_prefix
        self.add_module(self.base_model_prefix, backbone)
        # PEFT trains and saves the modules with these two names.
        self.pre_classifier = HybridNoise(config)
        self.classifier: Any = HEAD_CLASSES[config.head](config)
        self.tokenizer: Any = None
        self.preprocessor: Preprocessor | None = None
        self.has_trained_head = False
        self.has_untrained_embeddings = False
        self.post_init()

    def __getstate__(self) -> dict[str, Any]:
        """Put the config first, so that in a deep copy each `ConfigSharingModule` gets the copied config."""
        return {"config": self.config, **super().__getstate__()}

    @property
    def input_embeddings(self) -> Tensor:
        """The input embedding matrix."""
        return self.get_input_embeddings().get_parameter("weight")

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, HybridNoise):
            module.reset_parameters()
        elif self.config.head != "pooled" and (reset_parameters := getattr(module, "reset_parameters", None)):
            reset_parameters()  # at the backbone's scale, the signal vanishes in a head with several layers
        else:
            super()._init_weights(module)

    def reset_head(self) -> None:
        """Replace the head with an untrained one of the type and size that the config names."""
        head = HEAD_CLASSES[self.config.head](self.config).to(self.device, self.dtype)
        self.classifier = head.apply(self._init_weights).train(self.training)
        self.has_trained_head = False

    def set_labels(self, names: Sequence[str], source_indices: Sequence[int | None] | None = None) -> None:
        """Change the labels, and keep the trained output weights of those that correspond to a current label.

        Args:
            names (`Sequence[str]`): The new label names, in the order of their ids.
            source_indices (`Sequence[int | None]`, *optional*): For each new label, the id of the current label whose
                weights it takes, or `None` to reinitialize them. By default labels are matched by name.

        Raises:
            ValueError: If there are fewer than two names, or `source_indices` has another length.

        Example:
            >>> model.set_labels(["negative", "positive"])  # drops "neutral", and keeps the other two
        """
        if source_indices is None:
            source_indices = match_labels(self.config.label_names, names)
        if len(names) < 2 or len(source_indices) != len(names):
            raise ValueError(f"Expected 2 or more names with one source index each, not {names} and {source_indices}")
        previous_head, is_trained = self.classifier, self.has_trained_head and None not in source_indices
        self.config.set_label_names(list(names))
        self.reset_head()
        copy_head_weights(previous_head, self.classifier, source_indices)
        self.has_trained_head = is_trained

    def set_tokenizer(self, tokenizer: Any, word_counts: Mapping[str, int] | None = None) -> None:
        """Set the tokenizer that `input_ids` come from. `from_pretrained` does this if the checkpoint has one.

        Args:
            tokenizer (`PreTrainedTokenizerBase`): A fast tokenizer. The emoji that it lacks are added to it.
            word_counts (`Mapping[str, int]`, *optional*): The spelling dictionary. Defaults to the current one.
        """
        settings = self.config.preprocessing_settings
        if settings.repair_spelling:
            add_emoji_tokens(tokenizer, settings.version)
        word_counts = word_counts or (self.preprocessor.stored_word_counts if self.preprocessor else None)
        self.tokenizer = tokenizer
        self.preprocessor = Preprocessor(tokenizer.backend_tokenizer, settings, word_counts)
        if settings.reads_text and not self.pre_classifier.affect.any():
            self.set_norms()

    def set_norms(self, norms: Mapping[str, tuple[float, float, float]] | None = None) -> None:
        """Fit the valence, arousal and dominance of the whole vocabulary to rated words.

        Args:
            norms (`Mapping`, *optional*): Each word's three ratings from -1 to 1, as `read_norms` returns them.
                Defaults to the bundled anchor words and VADER's lexicon.

        Raises:
            ValueError: If the model has no tokenizer, or the tokenizer can encode none of the words.
        """
        if self.preprocessor is None:
            raise ValueError("Norms are matched to tokens: call `set_tokenizer` first")
        embeddings = self.input_embeddings.detach().float().cpu()
        affect = fit_affect(embeddings.numpy(), self.preprocessor.encode_words, norms)
        self.pre_classifier.affect.copy_(torch.from_numpy(affect))
        self.pre_classifier.spread.copy_(embeddings.std())

    def resize_token_embeddings(self, new_num_tokens: int | None = None, *args: Any, **kwargs: Any) -> nn.Embedding:
        """As in Transformers. Pass a tokenizer with added tokens to `set_tokenizer` first."""
        if self.tokenizer and new_num_tokens not in (None, len(self.tokenizer), self.config.text_config.vocab_size):
            raise ValueError("Pass your tokenizer to `set_tokenizer` first, then resize to len(tokenizer)")
        embedding = super().resize_token_embeddings(new_num_tokens, *args, **kwargs)
        added_count = embedding.num_embeddings - len(self.pre_classifier.affect)
        self.has_untrained_embeddings |= added_count > 0
        self.pre_classifier.affect = nn.functional.pad(self.pre_classifier.affect, (0, 0, 0, added_count))
        if self.tokenizer:
            self.set_tokenizer(self.tokenizer)
        return embedding

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """Load a standard encoder or fine-tuned classifier, a hybrid checkpoint, or an adapter, which is merged.

        Args:
            pretrained_model_name_or_path (`str` or `os.PathLike`): A directory or a Hub id.
            kwargs: Those of Transformers; `config` as a hybrid or a standard config; any field of either config; and
                `base_model_name_or_path` for an adapter whose base has moved. With other `id2label` or `num_labels`,
                a trained head keeps the weights of the labels that match: see `set_labels`.

        Returns:
            The model in evaluation mode, with the checkpoint's tokenizer as `model.tokenizer`.

        Raises:
            TypeError: If a keyword is unknown.
            ValueError: If a setting is out of range, or the checkpoint lacks weights of the backbone.

        Example:
            >>> model = BertForHybridRobustClassification.from_pretrained("google-bert/bert-base-uncased", num_labels=2)
        """
        if pretrained_model_name_or_path is None:  # `config` and `state_dict` are given
            return super().from_pretrained(None, **kwargs)
        output_loading_info = kwargs.pop("output_loading_info", False)
        model, info = load_model(super().from_pretrained, pretrained_model_name_or_path, kwargs)
        return (model, info) if output_loading_info else model

    def save_pretrained(self, save_directory: Any, is_main_process: bool = True, **kwargs: Any) -> None:  # type: ignore[override]
        """Save the weights, config, tokenizer, spelling dictionary, code and model card, all or nothing.

        Args:
            save_directory (`str` or `os.PathLike`): An earlier hybrid model in it is replaced. Other files are kept.
            is_main_process (`bool`): Whether this process writes the files.
            kwargs: As in Transformers. `push_to_hub=True` uploads the model's files only.

        Raises:
            FileExistsError: If a file that hf_hybrid did not write would be replaced, other than a tokenizer's or
                those of a model that a Trainer saved.
            OSError: If writing fails.
        """
        self.config.auto_map = dict.fromkeys(
            AUTO_CLASSES, f"modeling_hybrid.{type(self).__name__.removeprefix('FSDP')}"
        )
        should_push = kwargs.pop("push_to_hub", False)
        kwargs["save_original_format"] = False
        is_writer = self.should_save_on_this_rank(is_main_process)
        if is_writer and not kwargs.get("distributed_checkpoint"):
            replaceable = get_replaceable_names(save_directory)
            with replace_directory(save_directory, "model", replaceable=replaceable) as staging_directory:
                self._copy_retained_files(Path(save_directory), staging_directory, bool(kwargs.get("variant")))
                self._write_files(staging_directory, is_writer, **kwargs)
        else:  # the other processes take part in gathering or writing sharded weights
            self._write_files(Path(save_directory), is_writer, **kwargs)
        if should_push and is_writer:
            repo_id = kwargs.get("repo_id") or Path(save_directory).resolve().name
            self.push_to_hub(repo_id, **{name: kwargs[name] for name in PUSH_OPTIONS if name in kwargs})

    def _copy_retained_files(self, directory: Path, staging_directory: Path, is_variant: bool) -> None:
        """Keep the existing weights beside a variant, and the existing tokenizer if the model has none to save."""
        if is_variant or not self.preprocessor:
            for name in list_owned_files(directory):
                if (is_variant and ".safetensors" in name) or (name in TOKENIZER_FILES and not self.preprocessor):
                    shutil.copy(directory / name, staging_directory / name)

    def _write_files(self, directory: Path, is_writer: bool, **kwargs: Any) -> None:
        try:
            super().save_pretrained(directory, is_writer, **kwargs)
        except SafetensorError as error:
            raise OSError(f"Cannot write the model's weights: {error}") from error
        if is_writer:
            write_model_card(directory, self.config.robustness_table)
            (directory / NOTICE_FILE).write_text(NOTICE, encoding="utf-8")
            if self.preprocessor:
                save_preprocessor(directory, self.tokenizer, self.preprocessor)

    def _upload_modified_files(self, working_dir: Any, *args: Any, **kwargs: Any) -> Any:
        """`push_to_hub` has saved to a temporary directory, and replaced the card with the repository's."""
        write_model_card(working_dir, self.config.robustness_table)
        Path(working_dir, get_manifest_name("model")).unlink(missing_ok=True)
        return super()._upload_modified_files(working_dir, *args, **kwargs)
