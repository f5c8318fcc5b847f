"""Select the recipe for a data set and a starting model, or restore the recipe of a saved run."""

import math
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..linguistics.registry import Task
from .defaults import RECIPES, Recipe

_RELEASED_ENGLISH_PROBABILITIES = {
    **{"typo": 0.04, "negation": 0.05, "contrast": 0.01, "sarcasm": 0.01, "polysemy": 0.01, "distractor": 0.02},
    **{"synonym": 0.06, "informal": 0.07, "exemplar": 0.30, "negation_template": 0.05, "contrast_template": 0.01},
    **{"sarcasm_template": 0.02, "polysemy_template": 0.03},
}
_RELEASED_ASPECT_PROBABILITIES = {
    **{"typo": 0.04, "distractor": 0.02, "synonym": 0.02, "other_aspects": 0.22, "reversed_target": 0.40},
    **{"aspect_template": 0.18, "reversed_others": 0.12},
}
_RELEASED_CODE_MIXED_PROBABILITIES = {"typo": 0.05, "romanisation": 0.25, "code_mixed_template": 0.04}
# The recipes of release 0.2, which did not save them with a search or a Trainer checkpoint. Do not tune these.
_RELEASED_RECIPE = Recipe(
    learning_rates=(1e-4, 6e-5, 2e-5),
    rule_probabilities={},
    epochs=(7, 4, 4),
    large_dataset_epochs=2,
    min_steps=200,
    max_epochs=20,
    full_augmentation_epochs=4,
    weight_averaging=0.0,
    balance=0.0,
    early_stopping_epochs=0,
)
RELEASED_RECIPES = {
    Task.ENGLISH: replace(
        _RELEASED_RECIPE, learning_rates=(1e-4, 3e-5, 1e-5), rule_probabilities=_RELEASED_ENGLISH_PROBABILITIES
    ),
    Task.ASPECTS: replace(_RELEASED_RECIPE, rule_probabilities=_RELEASED_ASPECT_PROBABILITIES),
    Task.CODE_MIXED: replace(
        _RELEASED_RECIPE, rule_probabilities=_RELEASED_CODE_MIXED_PROBABILITIES, epochs=(4, 4, 4), balance=0.4
    ),
}


def was_trained_with_method(config: Any) -> bool:
    """Return whether `config` comes from a saved hybrid checkpoint in which the method is enabled."""
    return bool(config.architectures) and config.uses_method


def select_recipe(task: Task, is_pretrained: bool) -> Recipe:
    """Return the recipe for `task`. `is_pretrained` means that the model has a head trained with the method."""
    return RECIPES["pretrained" if is_pretrained and task is Task.ENGLISH else task.name.lower()]


def override_recipe(recipe: Recipe, **overrides: Any) -> Recipe:
    """Return `recipe` with the overrides that are not `None`, and raise `InputError` if one is out of range."""
    recipe = replace(recipe, **{name: value for name, value in overrides.items() if value is not None})
    if not 0 <= recipe.balance <= 1:
        raise InputError(f"balance must be between 0 and 1, not {recipe.balance}")
    if not 0 <= recipe.weight_averaging < 1:
        raise InputError(f"weight_averaging must be at least 0 and below 1, not {recipe.weight_averaging}")
    if not 0 <= recipe.span_loss_weight < math.inf:
        raise InputError(f"span_loss_weight must be 0 or more, not {recipe.span_loss_weight}")
    return recipe
