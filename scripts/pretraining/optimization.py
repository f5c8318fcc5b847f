"""The device, precision and optimizer that all stages share."""

from typing import Any

import torch

from hf_hybrid.inference.hardware import get_best_device, has_fast_bf16

DEVICE = get_best_device()
WARMUP_FRACTION = 0.06


def autocast() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=has_fast_bf16(DEVICE))


class Optimizer:
    """AdamW with gradient clipping, linear warm-up and linear decay."""

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        self.peak_rates = [group["lr"] for group in groups]
        self.parameters = [parameter for group in groups for parameter in group["params"]]
        self.adamw = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)

    def step(self, loss: torch.Tensor, progress: float) -> None:
        """Minimize `loss` by one step. `progress` is the completed fraction of training."""
        for group, rate in zip(self.adamw.param_groups, self.peak_rates, strict=True):
            group["lr"] = rate * min(progress / WARMUP_FRACTION, (1 - progress) / (1 - WARMUP_FRACTION))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0)
        self.adamw.step()
        self.adamw.zero_grad()
