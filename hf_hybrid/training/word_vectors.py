"""Build the heads that use a user's frozen word vectors."""

from typing import Any

import numpy as np
import torch
from transformers import BertConfig, BertTokenizer

from ..model.head_bilstm import GatedSubwords
from ..model.input_tables import hash_word
from ..model.registration import BertForHybridRobustClassification, HybridNoiseConfig

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


def build_aen_from_vectors(words: list[str], vectors: np.ndarray, **settings: Any) -> BertForHybridRobustClassification:
    """Build an AEN model whose backbone has no layers, and has `vectors` as its frozen input embedding matrix."""
    vocabulary = {token: index for index, token in enumerate([*SPECIAL_TOKENS, *words])}
    backbone = BertConfig(
        vocab_size=len(vocabulary), hidden_size=vectors.shape[1], num_hidden_layers=0, num_attention_heads=1
    )
    model = BertForHybridRobustClassification(HybridNoiseConfig(text_config=backbone, **{**settings, "gamma": 0.0}))
    model.base_model.requires_grad_(False)
    model.input_embeddings[len(SPECIAL_TOKENS) :] = torch.from_numpy(vectors)
    model.set_tokenizer(BertTokenizer(vocabulary, model_max_length=backbone.max_position_embeddings))
    return model


def add_word_vectors(model: BertForHybridRobustClassification, words: list[str], vectors: np.ndarray) -> None:
    """Make the bilstm-cnn head gate its subword embeddings with `vectors`, instead of the backbone's embeddings."""
    model.config.vector_shape = list(vectors.shape)
    model.classifier.subwords = subwords = GatedSubwords(model.config)
    subwords.keys, order = torch.tensor([hash_word(word) for word in words]).sort()
    subwords.vectors = torch.from_numpy(vectors)[order]
