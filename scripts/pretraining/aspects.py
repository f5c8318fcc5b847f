"""Continue sentiment-base's low-rank changes on aspects, together with a span tagger. The result is not bundled."""

import json
import os
from collections.abc import Callable, Sequence
from itertools import batched, chain
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from transformers import set_seed

from hf_hybrid.augmentation.replacement import ReplacementPolicy, replace_row
from hf_hybrid.inference.tokenization import tokenize_examples
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.registry import resolve_rules
from hf_hybrid.model.head_span_tagger import compute_span_loss
from hf_hybrid.model.input_spans import append_span_tags, build_text_windows, stack_windows
from hf_hybrid.pretrained.delta import load_backbone

from .aspect_corpus import Pair, Review, build_aspect_corpus
from .low_rank import LowRankAdapter
from .optimization import DEVICE, Optimizer, autocast
from .rows import LABELS
from .training import TokenTables, apply_temperature, compute_logits, map_in_workers

CONFIG = {"accepts_aspect": True, "has_span_tagger": True}
STEP_COUNT, LEARNING_RATE, SPAN_LOSS_WEIGHT, LABEL_SMOOTHING = 320, 5e-4, 0.3, 0.05
MAX_TOKENS = 128
RULE_PROBABILITIES = {
    "typo": 0.05,
    "distractor": 0.02,
    "other_aspects": 0.08,
    "reversed_target": 0.15,
    "negated_target": 0.06,
    "reversed_others": 0.05,
    "aspect_template": 0.05,
}


def train_aspect_model(data_directory: Path, base_path: Path, output_path: Path, seed: int = 0) -> Any:
    """Train from the delta at `base_path`, calibrate, write the new delta to `output_path`, and return the model."""
    set_seed(seed)
    with safe_open(base_path, "pt") as file:
        metadata = file.metadata()
    config = json.loads(metadata["config"]) | CONFIG
    model = load_backbone(metadata["backbone"], metadata["revision"], config)
    adapter = restore_adapter(model, load_file(base_path))

    corpus = build_aspect_corpus(data_directory, seed)
    policy = fit_policy(corpus.term_pairs, seed)
    model.preprocessor.speller.repairs("warm up")  # so that the workers inherit the dictionary

    def replace_and_preprocess(pairs: Sequence[Pair]) -> list[tuple[np.ndarray, int]]:
        # The index makes the copies of one sentence draw different rules.
        return preprocess_pairs(model, [replace_row(*pair, policy, index) for index, pair in enumerate(pairs)])

    rows = map_chunks(replace_and_preprocess, corpus.term_pairs)
    rows += map_chunks(lambda pairs: preprocess_pairs(model, pairs), corpus.other_pairs)
    windows = map_chunks(lambda reviews: tag_reviews(model, reviews), corpus.reviews)
    held_out_tables, held_out_labels = zip(*preprocess_pairs(model, corpus.held_out_pairs), strict=True)
    print(f"{len(rows):,} pairs, by label {np.bincount([row[1] for row in rows])}; {len(windows):,} tagged texts")

    run_steps(model, adapter, rows, windows, Random(seed))
    tables = TokenTables(np.concatenate(held_out_tables), np.array(list(map(len, held_out_tables))))
    apply_temperature(model, compute_logits(model, tables), torch.tensor(held_out_labels))
    adapter.save_delta(output_path, metadata["backbone"], metadata["revision"], config)
    return model


@torch.no_grad()
def restore_adapter(model: Any, tensors: dict[str, torch.Tensor]) -> LowRankAdapter:
    """Return an adapter of `model` whose state is the delta in `tensors`, which has no span tagger."""
    (rank,) = {tensor.shape[1] for name, tensor in tensors.items() if name.endswith(".left")}
    adapter = LowRankAdapter(model, rank, embedding_rank=0)
    for name, change in adapter.changes.items():
        change.load_state_dict({factor: tensors.pop(f"{name}.{factor}") for factor in ("left", "right")})
    for name, (parameter, _) in adapter.vectors.items():
        parameter += tensors.pop(f"{name}.change")
    state = model.state_dict()
    for name, tensor in tensors.items():
        state[name].copy_(tensor)
    return adapter


def fit_policy(pairs: Sequence[Pair], seed: int) -> ReplacementPolicy:
    probabilities = list(zip(resolve_rules(list(RULE_PROBABILITIES)), RULE_PROBABILITIES.values(), strict=True))
    examples, label_ids = zip(*pairs[:: len(pairs) // 1000], strict=True)
    return ReplacementPolicy.fit(probabilities, LabelScheme.from_names(LABELS), examples, label_ids, seed)


def map_chunks(function: Callable[[Sequence[Any]], list[Any]], items: Sequence[Any]) -> list[Any]:
    chunks = list(batched(items, 512, strict=False))
    return list(chain(*map_in_workers(function, chunks, os.cpu_count() or 1)))


def preprocess_pairs(model: Any, pairs: Sequence[Any]) -> list[tuple[np.ndarray, int]]:
    examples, label_ids = zip(*pairs, strict=True)
    id_rows = [row["input_ids"] for row in tokenize_examples(model.tokenizer, examples, MAX_TOKENS)]
    return list(zip(model.build_token_tables(id_rows), label_ids, strict=True))


def tag_reviews(model: Any, reviews: Sequence[Review]) -> list[np.ndarray]:
    return [
        append_span_tags(window, [(start, end) for start, end, _ in terms])
        for text, terms in reviews
        for window in build_text_windows(model.preprocessor, text)
    ]


def run_steps(
    model: Any, adapter: LowRankAdapter, rows: list[tuple[np.ndarray, int]], windows: list[np.ndarray], rng: Random
) -> None:
    """Make one pass over `rows` and `windows`."""
    rng.shuffle(rows)
    rng.shuffle(windows)
    model.to(DEVICE).train()
    model.config.label_smoothing = LABEL_SMOOTHING
    optimizer = Optimizer(adapter.get_parameter_groups(LEARNING_RATE))
    for step in range(STEP_COUNT):
        model.adversarial_scale = step % 2 * 2**0.5
        tables, label_ids = zip(*rows[step::STEP_COUNT], strict=True)
        labels = torch.tensor(label_ids).to(DEVICE, non_blocking=True)
        with autocast():
            span_loss = compute_span_loss(model, torch.from_numpy(stack_windows(windows[step::STEP_COUNT])), DEVICE)
            loss = model.run(model.pack_token_tables(tables, DEVICE), labels).loss
        optimizer.step(loss + SPAN_LOSS_WEIGHT * span_loss, step / STEP_COUNT)
        if step % 40 == 0:
            print(f"step {step} of {STEP_COUNT}: loss {loss.item():.3f}, span loss {span_loss.item():.3f}", flush=True)
