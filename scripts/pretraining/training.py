"""Train a hybrid model on target probabilities, and calibrate it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched, chain
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader
from transformers import set_seed

from hf_hybrid.model.input_packing import pack_token_tables
from hf_hybrid.model.input_tensors import Tokens
from hf_hybrid.pretrained.delta import load_backbone

from .low_rank import LowRankAdapter
from .optimization import DEVICE, Optimizer, autocast
from .rows import LABELS, Row

PREDICTION_BATCH_TOKENS = 2048
PACKED_LENGTHS = (40, 64, 512)  # a batch has texts of one range, since attention is quadratic in the longest
CALIBRATION_SOURCES = ("cebab", "dynasent_r1", "poem", "vader_tweets")  # those with reliable human labels


@dataclass(frozen=True)
class Recipe:
    """What differs between the bundled models. The ranks keep each stored model below 12 MB."""

    backbone: str
    revision: str
    rank: int
    embedding_rank: int
    learning_rate: float
    batch_tokens: int
    config: dict[str, Any] = field(default_factory=dict)
    seed: int = 0

    def load_model(self) -> Any:
        set_seed(self.seed)
        return load_backbone(self.backbone, self.revision, self.get_config())

    def get_config(self) -> dict[str, Any]:
        return {"labels": LABELS, "pooling": "mean", **self.config}


RECIPES = {
    "sentiment-base": Recipe("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", 29, 0, 5e-4, 640),
    "sentiment-small": Recipe(
        "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 64, 32, 1e-3, 1024
    ),
}


class TokenTables:
    """The preprocessed form of many texts, in one array."""

    def __init__(self, rows: np.ndarray, lengths: np.ndarray) -> None:
        self.rows, self.lengths, self.ends = rows, lengths, lengths.cumsum()

    @classmethod
    def from_texts(cls, model: Any, texts: Sequence[str]) -> TokenTables:
        def preprocess(chunk: tuple[str, ...]) -> tuple[np.ndarray, list[int]]:
            tables = model.build_token_tables(model.tokenizer(list(chunk), verbose=False)["input_ids"])
            return np.concatenate(tables).astype(np.int32), list(map(len, tables))

        rows, lengths = zip(
            *map_in_workers(preprocess, list(batched(texts, 2048, strict=False)), torch.get_num_threads()), strict=True
        )
        return cls(np.concatenate(rows), np.array(list(chain(*lengths))))

    def iterate_batches(self, batches: list[np.ndarray], pad_token_id: int) -> Iterator[Tokens]:
        def pack(indices: np.ndarray) -> Any:
            tables = [self.rows[self.ends[index] - self.lengths[index] : self.ends[index]] for index in indices]
            return pack_token_tables(tables, pad_token_id, length_multiple=8)

        return (Tokens.from_batch(batch, DEVICE) for batch in map_in_workers(pack, batches, 1))

    def draw_batches(self, batch_tokens: int, seed: int) -> list[np.ndarray]:
        """Return one epoch of shuffled batches of row indices."""
        order, batches = np.random.default_rng(seed).permutation(len(self.lengths)), []
        ranges = np.searchsorted(PACKED_LENGTHS, self.lengths[order])
        for indices in (order[ranges == index] for index in np.unique(ranges)):
            batches += np.array_split(indices, self.lengths[indices].sum() // batch_tokens + 1)
        Random(seed).shuffle(batches)
        return batches


def map_in_workers(function: Any, items: list[Any], worker_count: int) -> Iterator[Any]:
    """Apply `function` to `items` in forked processes, in order."""
    options: dict[str, Any] = {"num_workers": min(worker_count, len(items)), "multiprocessing_context": "fork"}
    return iter(DataLoader(items, batch_size=None, collate_fn=function, **options))  # type: ignore[arg-type]


def train_model(
    recipe: Recipe, texts: list[str], targets: np.ndarray, held_out: Sequence[Row], output_path: Path
) -> Any:
    """Train on `targets`, calibrate on `held_out`, write the delta to `output_path`, and return the model."""
    model = recipe.load_model()
    tables = TokenTables.from_texts(model, texts)
    calibration_rows = [row for row in held_out if row.source in CALIBRATION_SOURCES]
    calibration_tables = TokenTables.from_texts(model, [row.text for row in calibration_rows])
    adapter = LowRankAdapter(model, recipe.rank, recipe.embedding_rank)
    model.to(DEVICE).train()
    # One pass over the data does not overfit, so the time of dropout and the adversarial pass buys more rows instead.
    model.adversarial_scale = 0
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    optimizer = Optimizer(adapter.get_parameter_groups(recipe.learning_rate))
    batches = tables.draw_batches(recipe.batch_tokens, recipe.seed)
    for step, tokens in enumerate(tables.iterate_batches(batches, model.tokenizer.pad_token_id)):
        progress = step / len(batches)
        model.noise_scale = min(1.0, max(0.0, 10 * progress - 0.5))
        target = torch.tensor(targets[batches[step]], dtype=torch.float32, device=DEVICE)
        with autocast():
            loss = cross_entropy(model.run(tokens, target.argmax(1)).logits.float(), target)
        optimizer.step(loss * len(target) * len(batches) / len(targets), progress)  # each row weighs the same
        if step % 100 == 0:
            print(f"{output_path.stem}: step {step} of {len(batches)}, loss {loss.item():.3f}", flush=True)
    labels = torch.tensor([row.label for row in calibration_rows])
    apply_temperature(model, compute_logits(model, calibration_tables), labels)
    adapter.save_delta(output_path, recipe.backbone, recipe.revision, recipe.get_config())
    return model


@torch.no_grad()
def compute_logits(model: Any, tables: TokenTables) -> Tensor:
    model.to(DEVICE).eval()
    batches = tables.draw_batches(PREDICTION_BATCH_TOKENS, seed=0)
    with autocast():
        outputs = [model.run(tokens).logits for tokens in tables.iterate_batches(batches, model.tokenizer.pad_token_id)]
    return torch.cat(outputs).float().cpu()[np.concatenate(batches).argsort()]


@torch.no_grad()
def apply_temperature(model: Any, logits: Tensor, labels: Tensor) -> None:
    """Divide the output layer by the temperature that minimizes the negative log-likelihood of `labels`."""
    temperature = min(np.geomspace(0.25, 4, 81), key=lambda value: cross_entropy(logits / value, labels).item())
    for parameter in model.classifier.out_proj.parameters():
        parameter /= temperature
    accuracy, loss = (logits.argmax(1) == labels).float().mean(), cross_entropy(logits / temperature, labels)
    print(f"held-out accuracy {accuracy:.4f}, loss {loss:.4f}, temperature {temperature:.2f}", flush=True)
