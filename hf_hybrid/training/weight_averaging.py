"""Average the fine-tuned weights with the starting weights (WiSE-FT, Wortsman et al. 2022)."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributed.tensor import DTensor, distribute_tensor
from transformers import TrainerCallback

from .trainer_compat import get_hybrid_model

# The two factors of each low-rank product, by name. The second factor starts at zero.
LOW_RANK_FACTORS = (("lora_A", "lora_B"), (".down", ".up"))


def copy_starting_weights(model: nn.Module) -> dict[str, Tensor]:
    """Copy to the CPU the parameters that averaging interpolates.

    An untrained head is excluded. So is the random factor of a product that starts at zero, because scaling the other
    factor alone interpolates the product exactly.
    """
    parameters = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
    excluded_names = {
        name.replace(second, first)
        for first, second in LOW_RANK_FACTORS
        for name, parameter in parameters.items()
        if second in name and not parameter.any()
    }
    if (hybrid_model := get_hybrid_model(model)) and not hybrid_model.has_trained_head:
        excluded_names |= {name for name in parameters if "classifier" in name.split(".")}
    return {name: parameters[name].detach().to("cpu", copy=True) for name in parameters if name not in excluded_names}


@torch.no_grad()
def interpolate_weights(model: nn.Module, starting_weights: Mapping[str, Tensor], fraction: float) -> None:
    """Move each parameter that is named in `starting_weights` toward its value there, by `fraction`."""
    parameters = {
        name.replace("_checkpoint_wrapped_module.", "").replace("_orig_mod.", ""): parameter
        for name, parameter in model.named_parameters()
    }
    for name, starting_weight in starting_weights.items():
        parameter = parameters[name]
        target = starting_weight.to(parameter.device, parameter.dtype)
        if isinstance(parameter, DTensor) and not isinstance(target, DTensor):
            target = distribute_tensor(target, parameter.device_mesh, parameter.placements)
        parameter.lerp_(target, fraction)


class WeightAveragingCallback(TrainerCallback):
    """Averages after the last optimizer step, before that step's evaluation and checkpoint.

    `HybridTrainer` sets `fraction` and `starting_weights` when training begins.
    """

    def __init__(self) -> None:
        self.fraction = 0.0
        self.starting_weights: Mapping[str, Tensor] = {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if state.global_step >= state.max_steps:  # resumed from the last checkpoint, which is already averaged
            self.starting_weights = {}

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if state.global_step >= state.max_steps:
            self._average_weights(kwargs["model"])

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if not args.load_best_model_at_end:  # another callback may have stopped training before the last step
            self._average_weights(kwargs["model"])
        self.starting_weights = {}

    def _average_weights(self, model: nn.Module) -> None:
        if self.starting_weights:
            interpolate_weights(model, self.starting_weights, self.fraction)
            self.starting_weights = {}
            if hybrid_model := get_hybrid_model(model):
                hybrid_model.config.robustness_table = None
