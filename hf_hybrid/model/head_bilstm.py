"""The heads for code-mixed text: a BiLSTM with attention, and its ensemble with a CNN and character n-grams."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from .backbones import get_embedding_size
from .configuration_hybrid import HybridNoiseConfig
from .head_character_ngrams import CharacterNgramClassifier
from .input_tables import CHARACTER_ID_COUNT
from .input_tensors import Tokens

HIDDEN_SIZE = 128
CHARACTER_EMBEDDING_SIZE = 32
KERNEL_SIZES = (1, 2, 3, 5)
DROPOUT = 0.2


class AttentionBranch(nn.Module):
    """A BiLSTM, pooled by self-attention and concatenated with the backbone's sentence vector."""

    def __init__(self, input_size: int, config: HybridNoiseConfig) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_size, HIDDEN_SIZE, batch_first=True, bidirectional=True)
        self.scorer = nn.Sequential(
            nn.Linear(2 * HIDDEN_SIZE, HIDDEN_SIZE), nn.Tanh(), nn.Linear(HIDDEN_SIZE, 1, bias=False)
        )
        self.dropout = nn.Dropout(DROPOUT)
        self.to_labels = nn.Linear(2 * HIDDEN_SIZE + config.text_config.hidden_size, len(config.label_names))

    def forward(self, inputs: Tensor, sentence_vectors: Tensor, mask: Tensor) -> Tensor:
        """Return `(texts, labels)` logits. `mask` is true at the non-padding positions of `inputs`."""
        packed = pack_padded_sequence(inputs, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True, total_length=mask.shape[1])
        weights = self.scorer(states).masked_fill(~mask[..., None], -torch.inf).softmax(1)
        return self.to_labels(self.dropout(torch.cat([(weights * states).sum(1), sentence_vectors], -1)))


class MaxPooledConvolutions(nn.Module):
    """Convolutions with several kernel sizes, each max-pooled over the non-padding positions."""

    def __init__(self, input_size: int, filter_count: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(input_size, filter_count, size) for size in KERNEL_SIZES)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Map `(batch, length, input_size)` inputs to `filter_count` features for each kernel size."""
        channels = (inputs * mask[..., None]).mT
        feature_maps = [
            convolution(nn.functional.pad(channels, (0, size - 1)))
            for convolution, size in zip(self.filters, KERNEL_SIZES, strict=True)
        ]
        return (torch.cat(feature_maps, 1).relu() * mask[:, None]).amax(-1)


class GatedSubwords(nn.Module):
    """g·(a convolution over the word's characters) + (1 - g)·(its embedding), with a learned gate g per dimension."""

    keys: Tensor  # the sorted `hash_word` values of the user's word vectors
    vectors: Tensor

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__()
        vector_count, vector_size = config.vector_shape or (0, get_embedding_size(config.text_config))
        self.register_buffer("keys", torch.zeros(vector_count, dtype=torch.int64))
        self.register_buffer("vectors", torch.zeros(vector_count, vector_size))
        self.word = nn.Sequential(nn.LayerNorm(vector_size), nn.Linear(vector_size, HIDDEN_SIZE))
        self.letters = nn.Embedding(CHARACTER_ID_COUNT, CHARACTER_EMBEDDING_SIZE)
        self.subword = MaxPooledConvolutions(CHARACTER_EMBEDDING_SIZE, HIDDEN_SIZE // len(KERNEL_SIZES))
        self.gate = nn.Linear(2 * HIDDEN_SIZE, HIDDEN_SIZE)

    def forward(self, embeddings: Tensor, character_columns: Tensor) -> Tensor:
        """Return `HIDDEN_SIZE` features for each token. `character_columns` has its word's hash, then character ids."""
        if len(self.keys):
            word_keys = character_columns[..., 0].contiguous()
            indices = torch.searchsorted(self.keys, word_keys).clamp_max(len(self.keys) - 1)
            embeddings = self.vectors[indices] * (self.keys[indices] == word_keys)[..., None]
        word, character_ids = self.word(embeddings), character_columns[..., 1:].flatten(0, 1)
        subword = self.subword(self.letters(character_ids), character_ids > 0).view_as(word)
        gate = torch.sigmoid(self.gate(torch.cat([word, subword], -1)))
        return gate * subword + (1 - gate) * word


class BilstmHead(nn.Module):
    """A BiLSTM with attention over the backbone's hidden states."""

    reads_first_token_only = False

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__()
        self.attention = AttentionBranch(config.text_config.hidden_size, config)

    def forward(self, hidden: Tensor, embeddings: Tensor, tokens: Tokens) -> Tensor:
        """Return `(texts, labels)` logits."""
        return self.attention(hidden, hidden[:, 0], tokens.filled)


class BilstmCnnHead(nn.Module):
    """An ensemble. It returns `(texts, labels, branches)` logits, in the order of the names in `branches`."""

    reads_first_token_only = False

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__()
        input_size, label_count = config.text_config.hidden_size + HIDDEN_SIZE, len(config.label_names)
        self.subwords = GatedSubwords(config)
        self.attention = AttentionBranch(input_size, config)
        self.cnn = MaxPooledConvolutions(input_size, HIDDEN_SIZE // 2)
        self.dropout = nn.Dropout(DROPOUT)
        self.to_labels = nn.Linear(len(KERNEL_SIZES) * HIDDEN_SIZE // 2, label_count)
        self.grams = CharacterNgramClassifier(config.gram_buckets, label_count) if config.gram_buckets else None
        self.branches = ("attention", "cnn", "n-grams") if self.grams else ("attention", "cnn")

    def forward(self, hidden: Tensor, embeddings: Tensor, tokens: Tokens) -> Tensor:
        """Return the logits of each branch, for `combine_branch_logits`."""
        inputs = torch.cat([hidden, tokens.unpack(self.subwords(embeddings, tokens.spelling))], -1)
        logits = [
            self.attention(inputs, hidden[:, 0], tokens.filled),
            self.to_labels(self.dropout(self.cnn(inputs, tokens.filled))),
            *([self.grams(tokens)] if self.grams else []),
        ]
        return torch.stack(logits, -1)


def combine_branch_logits(branch_logits: Tensor) -> Tensor:
    """Average the branches. The first two share an encoder and its errors, so together they get half the weight."""
    encoder_logits = branch_logits[..., :2].mean(-1)
    return encoder_logits if branch_logits.shape[-1] == 2 else (encoder_logits + branch_logits[..., 2]) / 2
