"""The method's settings, around the config of any supported backbone."""

from transformers.utils.versions import require_version

# Checked before the other imports, which fail with an obscure error on earlier versions.
TRANSFORMERS_REQUIREMENT = "transformers>=5.27.1"
require_version(TRANSFORMERS_REQUIREMENT, "This model's code needs it: run `pip install --upgrade transformers`")

# ruff: noqa: E402
import math
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from .backbones import ARCHITECTURES, get_config_values
from .input_settings import (
    FIRST_VERSIONED_FORMAT,
    FORMAT_VERSION,
    PreprocessingSettings,
    check_format_version,
    is_method_enabled,
)
from .spelling import LATEST_VERSION

HEADS = ("pooled", "aen", "bilstm", "bilstm-cnn")
LABEL_FIELDS = ("id2label", "label2id", "problem_type")
NON_NEGATIVE_FIELDS = ("sigma", "aim", "gamma", "valence_weight", "arousal_weight", "dominance_weight", "gram_buckets")
BOOLEAN_FIELDS = ("repair_spelling", "needs_aspect", "accepts_aspect", "has_span_tagger")
MIN_TOKEN_LIMIT = 8
AEN_LABEL_SMOOTHING = 0.2
# Keywords that `PreTrainedConfig` or a loader handles, although they are not fields.
LIBRARY_KEYWORDS = frozenset(
    {"attn_implementation", "experts_implementation", "name_or_path", "quantization_config", "torch_dtype"}
    | {"auto_map", "model_type", "num_labels", "output_attentions"}
)


class HybridNoiseConfig(PreTrainedConfig):
    """Settings of `BertForHybridRobustClassification`. Pass `**METHOD_OFF` to get the standard classifier.

    A keyword that names a field of the backbone's config, such as `hidden_dropout_prob`, is set on `text_config`.

    Args:
        text_config (`PreTrainedConfig` or `dict`): The backbone's config. Defaults to BERT-base.
        sigma (`float`): Scale of the random noise, relative to the standard deviation of the input embeddings.
            0 disables it.
        aim (`float`): Norm of a text's adversarial perturbation, relative to the norm of one embedding. 0 disables it.
        alpha (`float`): Weight of the noisy embedding against the rule-transformed one. 1 disables R.
        gamma (`float`): Initial weight of the bias H in each attention head. 0 disables it.
        repair_spelling (`bool`): Whether the model repairs typos, letter case and emoji.
        valence_weight, arousal_weight, dominance_weight (`float`): The weights inside the importance S.
        rule_rank (`int`): Rank of each R's offset from the identity.
        head (`str`): `"pooled"`, `"aen"`, `"bilstm"` or `"bilstm-cnn"`.
        pooling (`str`, *optional*): Input of the pooled head: the `"first"` token, or the `"mean"` of the tokens (of
            the aspect, if there is one). A trained head keeps its own; a new one uses the mean if the method is on.
        label_smoothing (`float`, *optional*): Defaults to 0, or 0.2 for the AEN head.
        needs_aspect (`bool`): Whether each text must be paired with an aspect.
        accepts_aspect (`bool`): Whether a text may be paired with an aspect. Without this, `needs_aspect` or the AEN
            head, the second text of a pair is plain text. Training on a batch of pairs sets it.
        has_span_tagger (`bool`): Whether the pooled head also finds aspect terms. `HybridTrainer` sets it.
        token_limit (`int`, *optional*): Maximum tokens that the model reads of a row. Defaults to the backbone's.
        vector_shape (`list[int]`, *optional*): Number and size of the word vectors of the bilstm-cnn head.
        gram_buckets (`int`): Hash buckets of that head's character n-gram branch. 0 removes the branch.
        robustness_table (`str`, *optional*): The last evaluation's table, for the model card. Training clears it.
        preprocessing_version (`int`): The preprocessing that the weights were trained with.
        format_version (`int`): The checkpoint format. Earlier formats are upgraded when they are loaded.

    Raises:
        TypeError: If a keyword is unknown.
        ValueError: If a value is out of range, or the backbone is not supported.

    Example:
        >>> config = HybridNoiseConfig.from_pretrained("google-bert/bert-base-uncased", sigma=0.1, num_labels=3)
    """

    model_type = "hybrid_noise"
    _auto_class = "AutoConfig"
    sub_configs_defaults: ClassVar = {"text_config": SubConfigSpec(AutoConfig, "bert")}

    text_config: Any = None
    sigma: float = 0.2
    aim: float = 0.08
    alpha: float = 0.5
    gamma: float = 0.1
    repair_spelling: bool = True
    valence_weight: float = 1.0
    arousal_weight: float = 0.5
    dominance_weight: float = 0.25
    rule_rank: int = 8
    head: str = "pooled"
    pooling: str | None = None
    label_smoothing: float | None = None
    needs_aspect: bool = False
    accepts_aspect: bool = False
    has_span_tagger: bool = False
    token_limit: int | None = None
    vector_shape: list[int] | None = None
    gram_buckets: int = 131071  # a prime, so that every character of an n-gram affects its bucket
    robustness_table: str | None = None
    preprocessing_version: int = LATEST_VERSION
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        is_stored = self.transformers_version is not None  # a stored config keeps any attribute that was set on it
        overrides = {} if is_stored else {name: kwargs.pop(name) for name in kwargs.keys() - LIBRARY_KEYWORDS}
        super().__post_init__(**kwargs)
        if unknown := self.apply_overrides(overrides):
            raise TypeError(f"{type(self).__name__} got unexpected keywords: {', '.join(sorted(unknown))}")
        if self.format_version == 1 and self.head == "bilstm-cnn":  # format 1 has no n-gram branch
            self.gram_buckets = 0
        if self.format_version < FIRST_VERSIONED_FORMAT:
            self.format_version, self.preprocessing_version = FORMAT_VERSION, 1
        self.validate()

    def apply_overrides(self, overrides: Mapping[str, Any]) -> dict[str, Any]:
        """Set each value on this config, or else on `text_config`, and return those that belong to neither.

        Raises:
            TypeError: If a name is a misspelling of a field.
        """
        unused = {}
        for name, value in overrides.items():
            if name == "text_config" and isinstance(value, dict):
                self.text_config = type(self.text_config)(**self.text_config.to_dict() | value)
            elif hasattr(self, name):
                setattr(self, name, value)
            elif hasattr(self.text_config, name):
                self.text_config = deepcopy(self.text_config)  # the caller may own the original
                setattr(self.text_config, name, value)
            elif matches := get_close_matches(name, [field.name for field in fields(self)], 1, cutoff=0.8):
                raise TypeError(f"Unexpected keyword {name!r}: did you mean {matches[0]!r}?")
            else:
                unused[name] = value
        return unused

    def validate(self) -> None:
        """Raise `ValueError` if a field is out of range."""
        check_format_version(self.format_version)
        if self.text_config.model_type not in ARCHITECTURES:
            raise ValueError(
                f"Backbones of type {self.text_config.model_type!r} are not supported; use {', '.join(ARCHITECTURES)}"
            )
        for name in NON_NEGATIVE_FIELDS:
            self._check_field(name, 0 <= getattr(self, name) < math.inf, "0 or more")
        for name in ("alpha", "label_smoothing"):
            self._check_field(name, 0 <= (getattr(self, name) or 0) <= 1, "between 0 and 1")
        for name in BOOLEAN_FIELDS:
            self._check_field(name, getattr(self, name) in (True, False), "True or False")
        self._check_field("rule_rank", self.rule_rank >= 1, "1 or more")
        self._check_field("head", self.head in HEADS, f"one of {', '.join(HEADS)}")
        self._check_field("pooling", self.pooling in (None, "first", "mean"), "first or mean")
        is_limit_valid = self.token_limit is None or self.token_limit >= MIN_TOKEN_LIMIT
        self._check_field("token_limit", is_limit_valid, f"{MIN_TOKEN_LIMIT} or more")
        is_version_known = self.preprocessing_version in range(1, LATEST_VERSION + 1)
        self._check_field("preprocessing_version", is_version_known, f"1 to {LATEST_VERSION} in this release")
        if len(self.label_names) < 2 or self.problem_type not in (None, "single_label_classification"):
            raise ValueError("The model picks one of two or more labels: regression and multi-label are not supported")

    def _check_field(self, name: str, is_valid: bool, expected: str) -> None:
        if not is_valid:
            raise ValueError(f"{name} must be {expected}, not {getattr(self, name)!r}")

    @property
    def label_names(self) -> list[str]:
        """The label names, in the order of their ids."""
        names = {int(index): str(name) for index, name in (self.id2label or {}).items()}
        if sorted(names) != list(range(len(names))):
            raise ValueError(f"id2label must have the keys 0 to {len(names) - 1}, not {sorted(names)}")
        return [names[index] for index in range(len(names))]

    def set_label_names(self, names: list[str]) -> None:
        """Set `id2label` and `label2id`. To change a model's labels, call its `set_labels`."""
        self.id2label = dict(enumerate(names))
        self.label2id = {name: index for index, name in enumerate(names)}

    @property
    def uses_method(self) -> bool:
        """Whether any setting differs from `METHOD_OFF`."""
        return is_method_enabled(vars(self))

    @property
    def preprocessing_settings(self) -> PreprocessingSettings:
        """The current values of the fields that determine preprocessing."""
        return PreprocessingSettings.from_config({**vars(self), "text_config": get_config_values(self.text_config)})

    @property
    def smoothing(self) -> float:
        """`label_smoothing`, or its default for this head."""
        default = AEN_LABEL_SMOOTHING if self.head == "aen" else 0.0
        return default if self.label_smoothing is None else self.label_smoothing

    def to_dict(self) -> dict[str, Any]:
        """Serialize the config, without the local path that it or its backbone was loaded from."""
        values = super().to_dict()
        values["text_config"].pop("_name_or_path", None)
        if Path(values.get("_name_or_path") or "").exists():
            values.pop("_name_or_path", None)
        return values

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """As in Transformers, and also apply the keywords that belong to the backbone's config."""
        return_unused_kwargs = kwargs.pop("return_unused_kwargs", False)
        loaded: Any = super().from_dict(config_dict, return_unused_kwargs=True, **kwargs)
        config, unused = loaded
        unused = config.apply_overrides(unused)
        config.validate()
        return (config, unused) if return_unused_kwargs else config

    @classmethod
    def get_config_dict(cls, *args: Any, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Nest a standard checkpoint's config under `text_config`, and copy its labels to the top level."""
        values, unused = super().get_config_dict(*args, **kwargs)
        if values and values.get("model_type") != cls.model_type:
            labels = {name: values[name] for name in LABEL_FIELDS if name in values}
            values = {"model_type": cls.model_type, "text_config": values, **labels}
        return values, unused
