"""The n-gram branch of the bilstm-cnn head. Variant spellings of a word share most of their character n-grams."""

import torch
from torch import Tensor, nn
from transformers import initialization as init

from .input_tables import CHARACTER_ID_COUNT
from .input_tensors import Tokens

WORD_BOUNDARY_ID = CHARACTER_ID_COUNT
HASH_BASE = 1031
MAX_NGRAM_LENGTH = 5
GAIN = 64  # Adam moves a weight by about its learning rate, and a backbone's rate is far too low for a linear model


class CharacterNgramClassifier(nn.Module):
    """A linear classifier over hashed n-grams of 2 to 5 characters, in which word boundaries count as characters."""

    def __init__(self, bucket_count: int, label_count: int) -> None:
        super().__init__()
        self.votes = nn.Parameter(torch.zeros(bucket_count, label_count))
        self.bias = nn.Parameter(torch.zeros(label_count))

    def reset_parameters(self) -> None:
        init.zeros_(self.votes)
        init.zeros_(self.bias)

    def forward(self, tokens: Tokens) -> Tensor:
        """Return the sum of each text's n-gram weights, divided by the square root of their number."""
        word = tokens.unpack(tokens.word[..., None])[..., 0]
        word_texts, word_starts = ((word > 0) & (word != word.roll(1, 1))).nonzero(as_tuple=True)
        hashes, is_valid = hash_character_ngrams(tokens.unpack(tokens.spelling)[word_texts, word_starts, 1:])
        text_indices = word_texts[:, None].expand_as(hashes)[is_valid]
        weights = nn.functional.embedding(hashes[is_valid] % len(self.votes), self.votes)
        sums = weights.new_zeros(len(word), weights.shape[1]).index_add(0, text_indices, weights)
        logits = sums / text_indices.bincount(minlength=len(word)).clamp_min(1).sqrt()[:, None] + self.bias
        return logits + (GAIN - 1) * logits.detach()  # a scaled gradient would dominate gradient clipping


def hash_character_ngrams(character_ids: Tensor) -> tuple[Tensor, Tensor]:
    """For `(words, characters)` ids, return each n-gram's hash and whether the n-gram ends within its word."""
    ids = nn.functional.pad(character_ids, (1, 1))
    ids[:, 0] = WORD_BOUNDARY_ID
    ids.scatter_(1, (ids > 0).sum(1, keepdim=True), WORD_BOUNDARY_ID)
    hashes, offsets = [ids], range(1, MAX_NGRAM_LENGTH)
    for offset in offsets:
        hashes.append(hashes[-1][:, :-1] * HASH_BASE + ids[:, offset:])
    return torch.cat(hashes[1:], 1), torch.cat([ids[:, offset:] > 0 for offset in offsets], 1)
