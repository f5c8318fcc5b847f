"""The user's settings for one training run, shared by the commands and the example scripts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from ..errors import InputError

NGRAM_MODEL = "ngram"
MIN_MAX_LENGTH = 8
NOISE_SETTINGS = ("sigma", "aim", "gamma")  # the only readers of word affect
AFFECT_WEIGHTS = ("valence_weight", "arousal_weight", "dominance_weight")
CONFIG_SETTINGS = (*NOISE_SETTINGS, *AFFECT_WEIGHTS, "alpha", "repair_spelling", "head", "label_smoothing")
READ_SETTINGS = ("text_column", "label_column", "aspect_column", "encoding", "no_header", "map_labels")
FILE_SETTINGS = (
    "train_file",
    "extra_train_files",
    "validation_file",
    "train_split",
    "validation_split",
    "label_file",
    "validation_label_file",
)


class DataSettings(NamedTuple):
    """The fields of a `Job` that locate its rows. `read_options` are keyword arguments of `read_corpus`."""

    train_file: str | None
    extra_train_files: list[str] | None
    validation_file: str | None
    train_split: str | None
    validation_split: str | None
    label_file: str | None
    validation_label_file: str | None
    read_options: Mapping[str, Any]


def _define_option(description: str, default: Any = None) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass(frozen=True)
class Job:
    """What to train, on which rows, and how. Each field is also a command-line flag.

    A field that is left at `None` takes the checkpoint's value, or else the default in `training/defaults.py`.

    Raises:
        InputError: If a value is out of range, or has no effect in combination with the others.

    Example:

    ```python
    job = Job(train_file="reviews.csv", rules="typo=0.1,negation=0.05", weight_averaging=0.5)
    ```
    """

    model_name_or_path: str | None = _define_option(
        "an encoder, a fine-tuned classifier or a bundled model "
        "(default: sentiment-small for English sentiment, otherwise all-MiniLM-L6-v2)"
    )
    train_file: str | None = _define_option("a file or Hub data set of labelled rows")
    validation_file: str | None = _define_option("the rows to report on (default: a held-out tenth of the rows)")
    train_split: str | None = _define_option("the split or sheet to train on")
    validation_split: str | None = _define_option("the split or sheet to report on")
    text_column: str | None = _define_option("the text column (default: detected by name)")
    label_column: str | None = _define_option("the label column (default: detected by name)")
    aspect_column: str | None = _define_option("the aspect column (default: aspect, if present)")
    encoding: str | None = _define_option("the encoding of the files (default: UTF-8)")
    overwrite: bool = _define_option("replace an existing model in the output directory", False)

    method: Literal["hybrid", "plain"] = _define_option("plain disables the whole method, for comparison", "hybrid")
    rules: str | None = _define_option(
        "rules and generators, as NAME,NAME or NAME=PROBABILITY,... or none (default: those that suit the rows)"
    )
    max_length: int | None = _define_option("truncate texts to this many tokens (default: the model's limit)")
    lora: bool = _define_option("train a LoRA adapter, and save it merged into the model", False)
    norms: str | None = _define_option("a Glasgow, Warriner or NRC-VAD file of word affect")
    head: str | None = _define_option("pooled (default), aen for aspects, or bilstm or bilstm-cnn for code-mixed text")
    vectors: str | None = _define_option("a GloVe-style file: aen uses it instead of an encoder, bilstm-cnn with one")
    sigma: float | None = _define_option("scale of the random noise; 0 disables it")
    aim: float | None = _define_option("norm of the adversarial perturbation; 0 disables it")
    alpha: float | None = _define_option(
        "weight of the noisy embedding against the rule-transformed one; 1 disables R. For ngram: the smoothing"
    )
    gamma: float | None = _define_option("initial weight of the attention bias; 0 disables it")
    repair_spelling: bool | None = _define_option("correct typos and normalize letter case and emoji")
    valence_weight: float | None = _define_option("weight of valence in a word's importance")
    arousal_weight: float | None = _define_option("weight of arousal in a word's importance")
    dominance_weight: float | None = _define_option("weight of dominance in a word's importance")
    label_smoothing: float | None = _define_option("fraction of the target that is distributed over all labels")
    balance: float | None = _define_option("strength, from 0 to 1, of the adjustment that favours rare labels")

    weight_averaging: float | None = _define_option("fraction of the starting weights in the final weights, below 1")
    early_stopping_epochs: int | None = _define_option(
        "stop after this many epochs without a better score on held-out training rows; 0 disables it"
    )
    noise_warmup_steps: int | None = _define_option("minimum number of steps until the noise has its full scale")
    aim_every: int | None = _define_option("apply the adversarial perturbation on one step in this many")
    freeze_words: bool | None = _define_option("freeze the input embedding matrix (default: frozen)")
    span_loss_weight: float | None = _define_option("weight of the loss of the aspect term tagger; 0 trains no tagger")

    extra_train_files: list[str] | None = field(
        default=None, metadata={"help": "more training rows, such as an audit's failures.csv"}
    )
    norms_scale: list[float] | None = field(
        default=None, metadata={"help": "the lowest and highest possible rating in norms, such as 1 7"}
    )
    no_header: bool = _define_option("the first row is data; columns are named 0, 1, 2 and so on", False)
    map_labels: dict[str, str] | None = field(
        default=None, metadata={"help": "rename labels, as in 1=negative,5=positive"}
    )
    label_file: str | None = _define_option("the labels of the training file, one per line or as id,label lines")
    validation_label_file: str | None = _define_option("the labels of the validation file, in the same format")

    def __post_init__(self) -> None:
        minimums = {"max_length": MIN_MAX_LENGTH, "early_stopping_epochs": 0, "noise_warmup_steps": 0, "aim_every": 1}
        for name, minimum in minimums.items():
            if (value := getattr(self, name)) is not None and value < minimum:
                raise InputError(f"{name} must be at least {minimum}, not {value}")
        if self.method not in ("hybrid", "plain"):
            raise InputError(f"method must be hybrid or plain, not {self.method!r}")
        if self.vectors and self.head not in ("aen", "bilstm-cnn"):
            raise InputError(f"vectors requires head aen or bilstm-cnn, not {self.head or 'pooled'}")
        if self.norms_scale and not (self.norms and len(self.norms_scale) == 2):
            raise InputError(f"norms_scale requires norms, and two values, not {self.norms_scale}")
        if self.validation_label_file and not (self.validation_file or self.validation_split):
            raise InputError("validation_label_file requires validation_file")
        if self.has_no_encoder and (self.lora or self.gamma):
            raise InputError(f"{'lora' if self.lora else 'gamma'} does not apply: aen over vectors has no encoder")
        if self.freeze_words is False and (self.lora or self.has_no_encoder):
            raise InputError("freeze_words=False does not apply: lora and aen over vectors never train the embeddings")
        self._reject_unused(("norms", *AFFECT_WEIGHTS), NOISE_SETTINGS)
        self._reject_unused(("noise_warmup_steps",), ("sigma", "aim"))
        self._reject_unused(("aim_every",), ("aim",))

    def _reject_unused(self, names: tuple[str, ...], consumer_names: tuple[str, ...]) -> None:
        for name in names:
            if getattr(self, name) is not None and self.disables_settings(*consumer_names):
                cause = "with method plain" if self.method == "plain" else "here"
                raise InputError(f"{format_flag(name)} has no effect {cause}: {' = '.join(consumer_names)} = 0")

    @property
    def has_no_encoder(self) -> bool:
        """Whether word vectors replace the backbone."""
        return bool(self.vectors) and self.head == "aen"

    def disables_settings(self, *names: str) -> bool:
        """Return whether each of these noise settings is 0, explicitly or through `method="plain"`."""
        disabled_values = (0, None) if self.method == "plain" else (0,)
        return all(getattr(self, name) in disabled_values for name in names)

    def get_explicit_settings(self, *names: str) -> dict[str, Any]:
        """Return the fields that differ from their defaults, among `names` or else among all fields."""
        selected = [setting for setting in fields(self) if not names or setting.name in names]
        return {
            setting.name: value for setting in selected if (value := getattr(self, setting.name)) != setting.default
        }

    def get_data_settings(self) -> DataSettings:
        """Return the settings that `read_splits` takes."""
        file_settings = {name: getattr(self, name) for name in FILE_SETTINGS}
        return DataSettings(**file_settings, read_options=self.get_explicit_settings(*READ_SETTINGS))


def format_flag(name: str) -> str:
    """Return the command-line spelling of a field name."""
    return f"--{name.replace('_', '-')}"
