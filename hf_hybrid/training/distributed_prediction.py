"""Predict during training, with the same result for any number of processes."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate.utils import gather_object
from torch.distributed.fsdp import FSDPModule, FullyShardedDataParallel
from transformers import TrainingArguments

from ..inference.tokenization import pad_batch
from ..inference.transformer import TransformerClassifier
from ..linguistics.rules import Example

CHUNK_SIZE = 512  # fixed, so that the batches do not depend on the number of processes


def predict_label_ids(model: Any, tokenizer: Any, examples: Sequence[Example], args: TrainingArguments) -> list[int]:
    """Return the predicted label id of each example, in order. Every process must call this."""
    model.eval()
    classifier = TransformerClassifier(model, tokenizer)
    if isinstance(model, FSDPModule | FullyShardedDataParallel):
        return _predict_with_sharded_model(model, tokenizer, classifier.tokenize(examples), args)
    starts = range(0, len(examples), CHUNK_SIZE)[args.process_index :: args.world_size]
    chunks = [(start, classifier.probabilities(examples[start : start + CHUNK_SIZE]).argmax(1)) for start in starts]
    return [int(label_id) for _, chunk in sorted(gather_object(chunks)) for label_id in chunk]


@torch.no_grad()
def _predict_with_sharded_model(model: Any, tokenizer: Any, rows: Sequence[Any], args: TrainingArguments) -> list[int]:
    """Each forward pass gathers the parameters, so all processes run the same batches in the same order."""
    label_ids = []
    for start in range(0, len(rows), args.eval_batch_size):
        batch = pad_batch(tokenizer, rows[start : start + args.eval_batch_size])
        inputs = {name: tensor.to(args.device) for name, tensor in batch.items()}
        label_ids += model(**inputs, return_dict=True).logits.argmax(1).tolist()
    if isinstance(model, FSDPModule):
        model.reshard()  # the root module keeps its gathered parameters after a forward pass
    return label_ids
