"""Train a model as low-rank changes to its backbone, and store them in the format of `hf_hybrid.pretrained.delta`."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn


class LowRankChange(nn.Module):
    """Adds `left @ right` to a frozen layer's matrix, without computing that product or its gradient."""

    def __init__(self, weight: Tensor, rank: int) -> None:
        super().__init__()
        row_count, column_count = weight.shape
        self.left = nn.Parameter(torch.zeros(row_count, rank))
        self.right = nn.Parameter(torch.randn(rank, column_count) / column_count**0.5)

    def forward(self, layer: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> Tensor:
        """Run as a forward hook of `layer`."""
        if isinstance(layer, nn.Embedding):
            return output + nn.functional.embedding(inputs[0], self.left) @ self.right
        return output + inputs[0] @ self.right.T @ self.left.T


class LowRankAdapter:
    """Makes the backbone's vectors trainable in full, and its matrices through a `LowRankChange`."""

    def __init__(self, model: Any, rank: int, embedding_rank: int) -> None:
        self.model = model
        backbone, prefix = model.base_model.requires_grad_(False), model.base_model_prefix
        self.vectors = {
            name: (parameter.requires_grad_(), parameter.detach().clone())
            for name, parameter in backbone.named_parameters(prefix)
            if parameter.dim() == 1
        }
        self.changes: dict[str, LowRankChange] = {}
        for name, module in list(backbone.named_modules(prefix=prefix)):
            is_embedding = module is model.get_input_embeddings()
            if module_rank := rank if isinstance(module, nn.Linear) else embedding_rank * is_embedding:
                change = self.changes[f"{name}.weight"] = LowRankChange(module.weight, module_rank)
                module.low_rank_change = change  # so that it moves with the model
                module.register_forward_hook(change)

    def get_parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        """Return optimizer groups. γ has a high rate, so that H can become as strong as the data warrants."""
        method = self.model.pre_classifier
        matrices = [parameter for change in self.changes.values() for parameter in change.parameters()]
        vectors = [parameter for parameter, _ in self.vectors.values()]
        return [
            {"params": matrices, "lr": learning_rate},
            {
                "params": [*vectors, *self.model.classifier.parameters(), method.down, method.up],
                "lr": learning_rate / 3,
            },
            {"params": [method.gamma], "lr": 5e-3},
        ]

    def save_delta(self, path: Path, backbone: str, revision: str, config: dict[str, Any]) -> None:
        tensors = {f"{name}.change": value.cpu() - start for name, (value, start) in self.vectors.items()}
        for name, change in self.changes.items():
            tensors |= change.state_dict(prefix=f"{name}.")
        for name in ("pre_classifier", "classifier"):
            module = self.model.get_submodule(name)
            tensors |= dict([*module.named_parameters(name), *module.named_buffers(name)])
        metadata = {"backbone": backbone, "revision": revision, "config": json.dumps(config)}
        save_file({name: tensor.detach().cpu().half() for name, tensor in tensors.items()}, path, metadata)
