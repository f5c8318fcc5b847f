"""The steps of `from_pretrained`: resolve the config, load the stored weights, then adapt the head."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any, cast

from transformers import PreTrainedConfig
from transformers.utils import is_peft_available, logging

from .backbones import ARCHITECTURES
from .checkpoint import load_tokenizer, load_word_counts, read_adapter
from .configuration_hybrid import LABEL_FIELDS, HybridNoiseConfig
from .head_labels import LABEL_PARAMETER, are_labels_unnamed, match_labels

HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "revision", "subfolder", "token")
# Config attributes that the library's loader must receive as keywords.
LOADER_KEYWORDS = ("dtype", "torch_dtype", "quantization_config")
# The fields that determine the shapes of a head's weights.
HEAD_FIELDS = ("head", "vector_shape", "gram_buckets", "has_span_tagger")
# `truncation=True` drops the ending of a text, so the tokenizer gets a high limit and the model truncates.
TOKENIZER_MAX_LENGTH = 4096
# In format 1, the AEN and BiLSTM heads have modules named `score`, which PEFT wraps wherever it finds that name.
FORMAT_1_KEYS = {
    r"^classifier\.(?=.*\.score\.original_module\.)": "unused.",
    r"\.score\.modules_to_save\.default\.": ".scorer.",
    r"\.score\.(?=\d|weight)": ".scorer.",
}
FORMAT_1_ADAPTER_KEYS = {r"^classifier\.modules_to_save\.default\.(\w+)\.score\.": r"classifier.\1.scorer."}

logger = logging.get_logger(__name__)

type LoadingInfo = dict[str, Any]
type LibraryLoader = Callable[..., Any]


def load_model(load: LibraryLoader, source: Any, options: dict[str, Any]) -> tuple[Any, LoadingInfo]:
    """Implement `BertForHybridRobustClassification.from_pretrained`, with the library's method as `load`."""
    hub_options = {name: options[name] for name in HUB_OPTIONS if name in options}
    base_override = options.pop("base_model_name_or_path", None)
    base, adapter_config = read_adapter(source, hub_options) or (None, None)
    if base and not adapter_config:
        raise ValueError(f"{source} is an adapter for a standard model: merge and save it, then load that")
    if base_override and not adapter_config:
        raise ValueError(f"base_model_name_or_path applies only to an adapter, and {source} is not one")
    if adapter_config:
        stored = HybridNoiseConfig.from_dict(adapter_config)
    else:
        stored = HybridNoiseConfig.from_pretrained(source, **hub_options)
    requested, options = resolve_config(stored, options, hub_options)

    config = deepcopy(requested)
    config.set_label_names(stored.label_names)
    if requested.head != stored.head:
        config.update({name: getattr(stored, name) for name in HEAD_FIELDS})
    if adapter_config:
        model, info = load_adapter(load, source, base_override or base, config, options)
    else:
        model, info = load_weights(load, source, config, options)
    adapt_head(model, info, stored, requested)
    if requested.gamma not in (0, stored.gamma):  # otherwise the learned values would override the keyword
        model.pre_classifier.gamma.data.fill_(requested.gamma)
    return model, info


def resolve_config(
    stored: HybridNoiseConfig, options: dict[str, Any], hub_options: dict[str, Any]
) -> tuple[HybridNoiseConfig, dict[str, Any]]:
    """Apply `config=` and the config keywords in `options` to `stored`. Return the result, and the other options."""
    explicit = options.pop("config", None) or stored
    if not isinstance(explicit, PreTrainedConfig):
        config = HybridNoiseConfig.from_pretrained(explicit, **hub_options)
    elif explicit.model_type == HybridNoiseConfig.model_type:  # remote code defines its own copy of the class
        config = cast(HybridNoiseConfig, deepcopy(explicit))
    else:
        config = deepcopy(stored)
        config.update({"text_config": deepcopy(explicit), **{name: getattr(explicit, name) for name in LABEL_FIELDS}})
        config._attn_implementation = explicit._attn_implementation

    if options.get("label2id") and not options.get("id2label"):
        options["id2label"] = {index: name for name, index in options["label2id"].items()}
    if (names := options.get("id2label")) and (count := options.get("num_labels", len(names))) != len(names):
        raise ValueError(f"num_labels is {count}, but id2label has {len(names)} labels")
    loader_options = {name: options.pop(name) for name in LOADER_KEYWORDS if name in options}
    loader_options |= config.apply_overrides(options)
    config.validate()
    return config, loader_options


def load_weights(
    load: LibraryLoader, source: Any, config: HybridNoiseConfig, options: dict[str, Any]
) -> tuple[Any, LoadingInfo]:
    """Load a checkpoint's weights and tokenizer into a model with `config`."""
    keys = ARCHITECTURES[config.text_config.model_type].head_keys if config.head == "pooled" else FORMAT_1_KEYS
    options = {**options, "key_mapping": keys | (options.get("key_mapping") or {})}
    model, info = load(source, config=config, output_loading_info=True, **options)
    unloaded = {*info["missing_keys"], *(key for key, *_ in info["mismatched_keys"])}
    # The library only logs the weights that it leaves random.
    if missing := sorted(key for key in unloaded if key.startswith(f"{model.base_model_prefix}.")):
        raise ValueError(f"{source} lacks {len(missing)} of the backbone's weights, such as {missing[0]}")
    model.has_trained_head = not any(key.startswith("classifier.") for key in unloaded)

    hub_options = {name: options[name] for name in HUB_OPTIONS if name in options}
    if tokenizer := load_tokenizer(source, config.text_config, **hub_options):
        settings = config.preprocessing_settings
        if settings.version > 1 and config.uses_method and tokenizer.model_max_length >= settings.max_tokens:
            tokenizer.model_max_length = max(tokenizer.model_max_length, TOKENIZER_MAX_LENGTH)
        model.set_tokenizer(tokenizer, load_word_counts(source, hub_options))
    return model, info


def load_adapter(
    load: LibraryLoader, source: Any, base: Any, config: HybridNoiseConfig, options: dict[str, Any]
) -> tuple[Any, LoadingInfo]:
    """Load the base model, and merge the adapter in `source` into it."""
    if is_peft_available():  # inside this condition, Transformers does not require peft of every checkpoint
        from peft import PeftModel
    else:
        raise ImportError(f"{source} is an adapter: run `pip install peft` to load it")
    if Path(base).is_absolute() and not Path(base).is_dir():
        raise ValueError(f"The base model of {source} is not at {base}: pass its location as base_model_name_or_path")
    base_options = {name: value for name, value in options.items() if name not in ("revision", "subfolder")}
    base_options["ignore_mismatched_sizes"] = True
    if read_adapter(base, {name: base_options[name] for name in HUB_OPTIONS if name in base_options}):
        model, info = load_model(load, base, base_options | {"config": config})
    else:
        model, info = load_weights(load, base, config, base_options)
    hub_options = {name: options[name] for name in HUB_OPTIONS if name in options}
    adapted = PeftModel.from_pretrained(model, source, key_mapping=FORMAT_1_ADAPTER_KEYS, **hub_options)
    model = adapted.merge_and_unload().requires_grad_()
    model.has_trained_head = True
    model.name_or_path = str(source)  # the base of a further adapter, which needs the merged weights
    return model, {name: type(keys)() for name, keys in info.items()}


def adapt_head(model: Any, info: LoadingInfo, stored: HybridNoiseConfig, requested: HybridNoiseConfig) -> None:
    """Change the loaded head to the requested type and labels, and add its new weights to `info["missing_keys"]`."""
    config, names = model.config, requested.label_names
    if requested.head != stored.head:
        for name in HEAD_FIELDS:  # the other head's sizes do not carry over
            is_explicit = getattr(requested, name) != getattr(stored, name)
            setattr(config, name, getattr(requested if is_explicit else HybridNoiseConfig, name))
        config.set_label_names(names)
        model.reset_head()
        info["missing_keys"] = {key for key in info["missing_keys"] if not key.startswith("classifier.")}
        info["missing_keys"] |= set(model.classifier.state_dict(prefix="classifier."))
    # Under noise, a new head learns faster from the mean than from the first token.
    is_new_head = config.head == "pooled" and "classifier.out_proj.weight" in info["missing_keys"]
    if is_new_head and config.uses_method:
        config.pooling = config.pooling or "mean"
    if names == config.label_names:
        return
    source_indices = match_labels(stored.label_names, names)
    if len(names) == len(stored.label_names) and (are_labels_unnamed(names) or set(source_indices) == {None}):
        source_indices = list(range(len(names)))  # a renaming, as in Transformers
    if model.has_trained_head and (None in source_indices or are_labels_unnamed(names)):
        origins = ["a new row" if index is None else repr(stored.label_names[index]) for index in source_indices]
        logger.warning(f"The labels {names} start from {', '.join(origins)}. Name them with `id2label` to choose.")
    model.set_labels(names, source_indices)
    if None in source_indices:
        info["missing_keys"] |= set(filter(LABEL_PARAMETER.search, model.classifier.state_dict(prefix="classifier.")))
