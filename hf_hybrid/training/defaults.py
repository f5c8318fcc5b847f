"""Every default of training, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_PRETRAINED_MODEL = "sentiment-small"
DEFAULT_SEED = 42

BATCH_SIZE = 32
TRAINING_ARGUMENTS = {
    "seed": DEFAULT_SEED,
    "per_device_train_batch_size": BATCH_SIZE,
    "per_device_eval_batch_size": BATCH_SIZE,
    "warmup_steps": 0.1,
    "weight_decay": 0.01,
    "ddp_find_unused_parameters": False,
    "save_strategy": "no",
    "hub_strategy": "end",
    "logging_strategy": "epoch",
}

HIDDEN_SIZE_LIMITS = (512, 768)  # the largest hidden size of a small backbone, and of a base one
LARGE_DATASET_ROW_COUNT = 30_000
LORA_LEARNING_RATE_FACTOR = 8
LORA_OPTIONS = {"r": 16, "lora_alpha": 32}
NEW_HEAD_LEARNING_RATE_FACTOR = 10
NGRAM_LEARNING_RATE = 0.04  # divided by the epoch count: long training makes this linear branch overconfident
UNLISTED_RULE_PROBABILITY = 0.1  # for a requested rule that the recipe does not list

NOISE_WARMUP_FRACTION = 0.1
UNTRAINED_HEAD_WARMUP_STEPS = 150  # adversarial noise keeps an untrained head at chance accuracy
AIM_EVERY = 2

HELD_OUT_FRACTION = 0.1
MAX_HELD_OUT_ROWS = 2000
MIN_EARLY_STOPPING_ROWS = 50  # with fewer held-out rows, the score is too noisy to stop on
EARLY_STOPPING_METRIC = "weighted_f1"

# On a five-point scale, the logit of a mild class starts at the mean of the polar and neutral logits plus this bias.
MILD_CLASS_BIAS = 1.0

# `tune` searches each setting from 0 to this value.
SEARCH_RANGES = {
    "sigma": 1.0,
    "aim": 0.4,
    "alpha": 1.0,
    "gamma": 1.0,
    "valence_weight": 2.0,
    "arousal_weight": 2.0,
    "dominance_weight": 2.0,
}


@dataclass(frozen=True)
class Recipe:
    """The defaults for one type of data and starting model.

    Args:
        learning_rates (`Sequence[float]`): For a small, a base and a large backbone.
        rule_probabilities (`Mapping[str, float]`): For each rule or generator, the fraction of an epoch's rows that
            it may replace.
        epochs (`Sequence[int]`): For a small, a base and a large backbone.
        large_dataset_epochs (`int`): Replaces `epochs` above `LARGE_DATASET_ROW_COUNT` rows.
        min_steps (`int`): A small data set gets more epochs, until it has this many batches of `BATCH_SIZE`.
        max_epochs (`int`): The upper limit of that increase.
        full_augmentation_epochs (`float`): A shorter run scales `rule_probabilities` down in proportion.
        weight_averaging (`float`): The fraction of the starting weights in the final weights.
        balance (`float`): The strength of the logit adjustment that favours rare labels.
        early_stopping_epochs (`int`): Stop after this many epochs without a better held-out score. 0 disables it.
        early_stopping_max_epochs (`int`): The length of the learning rate schedule under early stopping.
        span_loss_weight (`float`): The weight of the span tagger's loss, which is summed over a text's words. 0 trains
            no tagger.
    """

    learning_rates: Sequence[float]
    rule_probabilities: Mapping[str, float]
    epochs: Sequence[int] = (4, 4, 4)
    large_dataset_epochs: int = 2
    min_steps: int = 200
    max_epochs: int = 20
    full_augmentation_epochs: float = 4
    weight_averaging: float = 0.0
    balance: float = 0.0
    early_stopping_epochs: int = 0
    early_stopping_max_epochs: int = 12
    span_loss_weight: float = 0.0


RECIPES = {
    # English rows, from a bare backbone or from a classifier that was trained without the method.
    "english": Recipe(
        learning_rates=(1e-4, 3e-5, 1e-5),
        rule_probabilities={
            "typo": 0.04,
            "negation": 0.04,
            "contrast": 0.01,
            "distractor": 0.01,
            "synonym": 0.04,
            "exemplar": 0.04,
            "informal": 0.01,
            "negation_template": 0.01,
        },
    ),
    # English rows, from a classifier that was trained with the method, such as a bundled model.
    "pretrained": Recipe(
        learning_rates=(5e-5, 2e-5, 1e-5),
        rule_probabilities={"typo": 0.03, "negation": 0.02, "synonym": 0.02},
        epochs=(2, 2, 2),
        large_dataset_epochs=1,
        min_steps=60,
        max_epochs=10,
        full_augmentation_epochs=1,
        weight_averaging=0.3,
    ),
    "aspects": Recipe(
        learning_rates=(1e-4, 6e-5, 2e-5),
        rule_probabilities={
            "typo": 0.04,
            "distractor": 0.02,
            "synonym": 0.02,
            "other_aspects": 0.22,
            "reversed_target": 0.36,
            "negated_target": 0.10,
            "reversed_others": 0.08,
            "aspect_template": 0.15,
        },
        epochs=(7, 4, 4),
        span_loss_weight=0.3,
    ),
    "code_mixed": Recipe(
        learning_rates=(1e-4, 6e-5, 2e-5),
        rule_probabilities={"typo": 0.05, "romanisation": 0.25, "mixed_negation": 0.01, "code_mixed_template": 0.03},
        balance=0.4,
        early_stopping_epochs=2,
    ),
}
