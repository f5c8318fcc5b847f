"""Convert between torch tensors and the NumPy side of preprocessing."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .input_packing import PackedBatch


class Tokens(NamedTuple):
    """A `PackedBatch` as tensors. That class documents the fields."""

    id: Tensor
    type: Tensor
    word: Tensor
    clause: Tensor
    cue: Tensor
    negator: Tensor
    target: Tensor
    position: Tensor
    text: Tensor
    real: Tensor
    spelling: Tensor
    slots: Tensor
    filled: Tensor

    @classmethod
    def from_batch(cls, batch: PackedBatch, device: torch.device | str = "cpu") -> "Tokens":
        """Copy `batch` to `device`, without waiting for the device."""
        return cls(*map(torch.from_numpy, batch)).to(device)

    def to(self, device: torch.device | str) -> "Tokens":
        """Copy all fields to `device`."""
        is_cuda = torch.device(device).type == "cuda"
        return Tokens(*(field.to(device, non_blocking=is_cuda) for field in self))

    def build_attention_mask(self) -> Tensor:
        """Return a `(rows, queries, keys)` mask in which a token attends to the non-padding tokens of its text."""
        return (self.text[:, :, None] == self.text[:, None]) & self.real[:, None]

    def gather_first(self, values: Tensor) -> Tensor:
        """Select each text's first token from `(rows, sequence_length, ...)` values."""
        return values.flatten(0, 1)[self.slots[:, 0]]

    def unpack(self, values: Tensor) -> Tensor:
        """Rearrange `(rows, sequence_length, size)` values to `(texts, longest text, size)`, padded with zeros."""
        # On CUDA, the backward pass of plain indexing serializes the duplicate indices of the padding.
        gathered = values.flatten(0, 1).index_select(0, self.slots.flatten())
        return gathered.unflatten(0, self.slots.shape) * self.filled[..., None]


def compute_masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """Average `(texts, positions, size)` values over the positions that `mask` selects."""
    return (values * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def strip_padding(
    input_ids: Tensor, attention_mask: Tensor | None, token_type_ids: Tensor | None
) -> tuple[list[list[int]], list[list[int]]]:
    """Return each row's unpadded token ids and token type ids, with one transfer from the device."""
    mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask > 0
    types = torch.zeros_like(input_ids) if token_type_ids is None else token_type_ids
    id_grid, type_grid, mask_grid = torch.stack([input_ids, types, mask]).cpu().numpy()
    row_indices = [np.flatnonzero(row) for row in mask_grid]
    id_rows, type_rows = (
        [row[indices].tolist() for row, indices in zip(grid, row_indices, strict=True)] for grid in (id_grid, type_grid)
    )
    return id_rows, type_rows
