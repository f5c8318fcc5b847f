"""Turn token ids into repaired and tagged token tables. Imports neither torch nor transformers.

The ids are decoded back to text, so the whole method works behind any caller that passes only a tokenizer's output.
"""

import json
import re
from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from tokenizers import Encoding, Tokenizer, decoders
from tokenizers.models import WordPiece

from .aspects import NO_SPAN, delimit_aspect, find_mentions, find_occurrences
from .input_cache import TableCache
from .input_settings import PreprocessingSettings
from .input_tables import ID, TYPE, append_character_columns, build_tagged_table, build_untagged_table, tag_first_token
from .input_truncation import Row, join_tables, truncate_aspect_texts, truncate_row
from .input_vocabulary import (
    WORD_COUNTS_FILE,
    WholeWordVocabulary,
    find_separator_ids,
    find_unknown_id,
    read_tokenizer,
    read_word_counts,
)
from .spelling import Speller, apply_repairs, english_words
from .spelling_emoji import get_emoji_descriptions

# WordPiece decodes "don't" as "don ' t".
SPLIT_CLITIC = re.compile(r"(?<=\w) (['’]) (?=(?:t|s|m|d|re|ve|ll)\b)", re.IGNORECASE)


class PreprocessedRow(NamedTuple):
    """One row as the model reads it."""

    table: np.ndarray  # (tokens, COLUMNS)
    words: list[str]  # word n of the table is words[n - 1]
    repairs: list[tuple[str, str, str]]  # the observed text, its replacement and the repair kind


class TextSegment(NamedTuple):
    """The repaired text between two runs of separators."""

    text: str
    aspect_span: tuple[int, int]
    repairs: list[tuple[str, str, str]]


class Preprocessor:
    """Decodes token ids, repairs spelling, tags words and encodes the result. It can be shared between threads.

    Args:
        tokenizer (`tokenizers.Tokenizer`): The tokenizer that produced the ids. It is copied.
        settings (`PreprocessingSettings`): The model's settings.
        word_counts (`Mapping[str, int]`, *optional*): The spelling dictionary. Defaults to `english_words()`.

    Example:
        >>> preprocessor = Preprocessor.from_directory("my-model")
        >>> tables = preprocessor.build_token_tables([preprocessor.backend.encode("not bda at all").ids])
        >>> batch = pack_token_tables(tables, preprocessor.settings.pad_token_id)
    """

    def __init__(
        self, tokenizer: Tokenizer, settings: PreprocessingSettings, word_counts: Mapping[str, int] | None = None
    ) -> None:
        self.backend = Tokenizer.from_str(tokenizer.to_str())
        self.backend.no_truncation()
        self.backend.no_padding()
        self.is_word_piece = isinstance(self.backend.model, WordPiece)
        if self.is_word_piece:  # the speller expects a space on each side of a punctuation character
            self.backend.decoder = decoders.WordPiece(self.backend.model.continuing_subword_prefix, cleanup=False)
        self.settings = settings
        self.stored_word_counts = word_counts
        self.vocabulary_size = self.backend.get_vocab_size()
        self.unknown_id = find_unknown_id(self.backend)
        self.separator_ids = find_separator_ids(self.backend, settings.pad_token_id)
        emoji = get_emoji_descriptions(settings.version)
        added_tokens = self.backend.get_added_tokens_decoder()
        self.emoji_ids = frozenset(index for index, token in added_tokens.items() if token.content in emoji)
        # A caller that tokenizes with the model's own tokenizer sets this to False.
        self.may_miss_emoji = bool(self.emoji_ids)
        self.cache = TableCache()

    @classmethod
    def from_directory(cls, directory: str | PathLike[str]) -> Self:
        """Load the preprocessor of a local checkpoint or export."""
        directory = Path(directory)
        settings = PreprocessingSettings.from_config(json.loads((directory / "config.json").read_bytes()))
        return cls(read_tokenizer(directory), settings, read_word_counts(directory / WORD_COUNTS_FILE))

    def __copy__(self) -> Self:
        """Share the tokenizer and the speller, but not the cache: the copy may be given another speller."""
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self), cache=TableCache())
        return duplicate

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "speller"}

    def update_settings(self, settings: PreprocessingSettings) -> None:
        """Follow a change to the model's config. Equal settings change nothing, so concurrent callers are safe."""
        if settings != self.settings:
            if settings.version != self.settings.version:
                vars(self).pop("speller", None)
            self.settings, self.cache = settings, TableCache()

    @property
    def word_counts(self) -> Mapping[str, int]:
        """The spelling dictionary."""
        return self.stored_word_counts or english_words()

    @cached_property
    def speller(self) -> Speller:
        """The speller, which is built on first use."""
        version = self.settings.version
        return Speller(self.word_counts, WholeWordVocabulary(self.backend, version), version)

    def build_token_tables(
        self, id_rows: Sequence[Sequence[int]], type_rows: Sequence[Sequence[int]] | None = None
    ) -> list[np.ndarray]:
        """Preprocess tokenized rows as `settings` prescribes. Results are cached, and must not be modified.

        Args:
            id_rows (`Sequence[Sequence[int]]`): Unpadded token ids with special tokens, of any length.
            type_rows (`Sequence[Sequence[int]]`, *optional*): The token type ids. Defaults to zeros.

        Returns:
            One table of at most `settings.max_tokens` tokens for each row, for `pack_token_tables`. The AEN head
            gets two for each row: the context, then the aspect.

        Raises:
            ValueError: If a row is empty, lacks a required aspect, or has an id that is not in the vocabulary.
        """
        type_rows = type_rows or [[0] * len(ids) for ids in id_rows]
        rows = [self._prepare_row(ids, types) for ids, types in zip(id_rows, type_rows, strict=True)]
        keys = [array("i", ids + types).tobytes() for ids, types in rows]
        tables: dict[bytes, Any] = {key: self.cache.get(key) for key in keys}
        uncached_rows = {key: row for key, row in zip(keys, rows, strict=True) if tables[key] is None}
        for key, table in zip(uncached_rows, self._compute_tables(list(uncached_rows.values())), strict=True):
            tables[key] = table
            if len(key) <= table.nbytes:  # the key of an over-long pair would escape the cache's size limit
                self.cache.put(key, table)
        if self.settings.head == "aen":
            return [half for key in keys for half in self.split_pair(tables[key])]
        return [tables[key] for key in keys]

    def preprocess(self, ids: Sequence[int], types: Sequence[int], repair: bool) -> PreprocessedRow:
        """Return one row's tagged table, words and repairs, bypassing the cache. The aspect is never repaired."""
        return self._preprocess_rows([self._prepare_row(ids, types, check_aspect=False)], repair, delimit=True)[0]

    def encode_words(self, words: list[str]) -> list[list[int]]:
        """Return the token ids that each word has in mid-sentence."""
        encodings = self.backend.encode_batch_fast([f" {word}" for word in words], add_special_tokens=False)
        return [[index for index in encoding.ids if index not in self.emoji_ids] for encoding in encodings]

    def is_pair(self, ids: Sequence[int]) -> bool:
        """Return whether separators divide `ids` into several non-empty texts."""
        return sum(not is_separator for is_separator, _ in groupby(ids, self.separator_ids.__contains__)) > 1

    def split_pair(self, table: np.ndarray) -> list[np.ndarray]:
        """Split `[CLS] context [SEP] aspect [SEP]` into `[CLS] context [SEP]` and `[CLS] aspect [SEP]`."""
        *contexts, aspect = (table[run] for run in self._split_at_separators(table[:, ID].tolist())[1::2])
        halves = [np.concatenate([table[:1], *parts, table[-1:]]) for parts in (contexts, [aspect])]
        for half in halves:
            half[:, TYPE] = 0
        return halves

    def mask_emoji(self, table: np.ndarray) -> np.ndarray:
        """Replace, in place, the added emoji ids with the unknown id, because they have no embedding."""
        if not self.emoji_ids.isdisjoint(ids := table[:, ID].tolist()):
            table[:, ID] = [self.unknown_id if index in self.emoji_ids else index for index in ids]
        return table

    def _prepare_row(self, ids: Sequence[int], types: Sequence[int], check_aspect: bool = True) -> Row:
        """Truncate and validate a row. One with an aspect is truncated later, around the aspect's mention."""
        settings, row = self.settings, (list(ids), list(types))
        if len(ids) > settings.max_tokens and not (settings.accepts_aspect and self.is_pair(ids)):
            row = truncate_row(row, settings)
        if not row[0]:
            raise ValueError("Each row of `input_ids` needs at least one token that `attention_mask` does not exclude")
        if max(row[0]) >= self.vocabulary_size:
            raise ValueError(f"Token id {max(row[0])} is not in the model's tokenizer: pass yours to `set_tokenizer`")
        if check_aspect and settings.requires_aspect and not self.is_pair(ids):
            raise ValueError("This model requires an aspect: pass each text and its aspect as a pair, neither empty")
        return row

    def _compute_tables(self, rows: list[Row]) -> list[np.ndarray]:
        settings = self.settings
        if not settings.reads_text:
            return [
                self._preprocess_rows([row], repair=False, delimit=False)[0].table
                if len(row[0]) > settings.max_tokens
                else self.mask_emoji(build_untagged_table(*row))
                for row in rows
            ]
        preprocessed_rows = self._preprocess_rows(rows, settings.repair_spelling, delimit=True)
        if settings.head == "bilstm-cnn":
            return [append_character_columns(row.table, row.words) for row in preprocessed_rows]
        return [row.table for row in preprocessed_rows]

    def _preprocess_rows(self, rows: list[Row], repair: bool, delimit: bool) -> list[PreprocessedRow]:
        """Decode and encode all rows in one tokenizer call each. `delimit` puts brackets around the aspect."""
        runs_by_row = [self._split_at_separators(ids) for ids, _ in rows]
        ids_by_row = [
            [ids[run] for run in runs if ids[run.start] not in self.separator_ids]
            for (ids, _), runs in zip(rows, runs_by_row, strict=True)
        ]
        texts = iter(self._decode_texts([ids for row in ids_by_row for ids in row]))
        segments_by_row = [self._repair_texts([next(texts) for _ in row], repair, delimit) for row in ids_by_row]
        repaired_texts = [segment.text for row in segments_by_row for segment in row]
        encodings = iter(self.backend.encode_batch(repaired_texts, add_special_tokens=False))
        return [
            self._assemble_row(row, runs, [(segment, next(encodings)) for segment in segments])
            for row, runs, segments in zip(rows, runs_by_row, segments_by_row, strict=True)
        ]

    def _split_at_separators(self, ids: Sequence[int]) -> list[slice]:
        """Return the alternating runs of separators and of text."""
        lengths = [len(list(run)) for _, run in groupby(ids, self.separator_ids.__contains__)]
        return [slice(*bounds) for bounds in pairwise(accumulate(lengths, initial=0))]

    def _decode_texts(self, id_rows: list[list[int]]) -> list[str]:
        texts = self.backend.decode_batch(id_rows, skip_special_tokens=False)
        return [SPLIT_CLITIC.sub(r"\1", text) for text in texts] if self.is_word_piece else texts

    def _repair_texts(self, texts: list[str], repair: bool, delimit: bool) -> list[TextSegment]:
        """Repair the texts of one row, and locate its aspect, which is the last of several texts."""
        settings = self.settings
        segments: list[TextSegment] = []
        has_aspect = settings.accepts_aspect and len(texts) > 1
        if has_aspect and settings.version > 1:
            texts = truncate_aspect_texts(texts, settings.max_tokens)
        aspect = texts[-1].strip() if has_aspect else ""
        for index, text in enumerate(texts):
            repairs = self.speller.repairs(text) if repair else []
            for start, end in find_occurrences(text, aspect):
                repairs = [change for change in repairs if change.end <= start or change.start >= end]
            descriptions = [(text[start:end], replacement, kind) for start, end, replacement, kind in repairs]
            text = apply_repairs(text, repairs)
            # Version 1 takes every text after the first word for the aspect.
            follows_word = any(segment.text.strip() for segment in segments)
            if aspect and (index == len(texts) - 1 if settings.version > 1 else follows_word):
                span = 0, len(text)
            elif delimit:
                text, span = delimit_aspect(text, aspect)
            else:
                span = next(iter(find_mentions(text, aspect)), NO_SPAN)
            segments.append(TextSegment(text, span, descriptions))
        return segments

    def _assemble_row(
        self, row: Row, runs: list[slice], segments: list[tuple[TextSegment, Encoding]]
    ) -> PreprocessedRow:
        (ids, types), remaining_segments = row, iter(segments)
        parts: list[np.ndarray] = []
        words: list[str] = []
        for run in runs:
            if ids[run.start] in self.separator_ids:
                parts.append(build_untagged_table(ids[run], types[run]))
            else:
                (text, span, _), encoding = next(remaining_segments)
                part, part_words = build_tagged_table(text, encoding, types[run.start], span, len(words) + 1)
                parts.append(part)
                words += part_words
        table = self.mask_emoji(join_tables(parts, self.settings))
        if len(segments) > 1:
            tag_first_token(table)
        return PreprocessedRow(table, words, [change for segment, _ in segments for change in segment.repairs])
