"""What preprocessing needs to know about a tokenizer's vocabulary, and the files that store it."""

import gzip
import json
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, decoders
from tokenizers.models import WordPiece

from .spelling_emoji import get_emoji_descriptions

WORD_COUNTS_FILE = "word_counts.json.gz"
ADDED_TOKENS_FILE = "added_tokens.json"


class WholeWordVocabulary:
    """The words that a tokenizer encodes as one token. From version 2, also the characters that it encodes as bytes."""

    def __init__(self, tokenizer: Tokenizer, version: int) -> None:
        self.model = tokenizer.model
        self.has_all_characters = version > 1 and isinstance(tokenizer.decoder, decoders.ByteLevel)

    def __contains__(self, word: object) -> bool:
        text = str(word)
        if self.has_all_characters and len(text) == 1 and not text.isascii():
            return True
        prefixes = ("",) if isinstance(self.model, WordPiece) else ("▁", "Ġ") if text.isascii() else ("▁", "")
        return any(self.model.token_to_id(prefix + text) is not None for prefix in prefixes)


def add_emoji_tokens(tokenizer: Any, version: int) -> None:
    """Add to a Transformers tokenizer the emoji that it maps to the unknown token.

    They need no embedding, because spelling repair replaces them with words.
    """
    emoji = list(get_emoji_descriptions(version))
    rows = tokenizer(emoji, add_special_tokens=False)["input_ids"]
    tokenizer.add_tokens([token for token, ids in zip(emoji, rows, strict=True) if tokenizer.unk_token_id in ids])


def find_unknown_id(tokenizer: Tokenizer) -> int | None:
    """Return the id of the unknown token. Unigram and byte-level models do not expose its name."""
    names = getattr(tokenizer.model, "unk_token", None) or "[UNK]", "<unk>"
    return next((index for index in map(tokenizer.token_to_id, names) if index is not None), None)


def find_separator_ids(tokenizer: Tokenizer, pad_token_id: int) -> frozenset[int]:
    """Return the ids that delimit the texts of a row: those of the pair template, and padding."""
    pair = tokenizer.encode("", "a")
    template_ids = {index for index, is_special in zip(pair.ids, pair.special_tokens_mask, strict=True) if is_special}
    special_ids = {index for index, token in tokenizer.get_added_tokens_decoder().items() if token.special}
    return frozenset(template_ids | (({pad_token_id} & special_ids) - {find_unknown_id(tokenizer)}))


def read_tokenizer(directory: Path) -> Tokenizer:
    """Read `tokenizer.json`, and restore the emoji tokens if a standard tokenizer was saved over that file."""
    tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
    added_ids = json.loads((directory / ADDED_TOKENS_FILE).read_text(encoding="utf-8"))
    missing_tokens = [token for token in added_ids if tokenizer.token_to_id(token) is None]
    tokenizer.add_tokens(sorted(missing_tokens, key=added_ids.get))
    return tokenizer


def read_word_counts(path: str | Path) -> dict[str, int]:
    """Read a `word_counts.json.gz` file."""
    return json.loads(gzip.decompress(Path(path).read_bytes()))
