"""The part of a model's config that determines its preprocessing, and the token limit. Imports no torch."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

METHOD_OFF = {"sigma": 0.0, "aim": 0.0, "alpha": 1.0, "gamma": 0.0, "repair_spelling": False}
FORMAT_VERSION = 3
FIRST_VERSIONED_FORMAT = 3  # earlier formats have no `preprocessing_version` field, and use version 1
OFFSET_POSITION_MODEL_TYPES = ("roberta", "xlm-roberta", "mpnet")


class PreprocessingSettings(NamedTuple):
    """The settings that map token ids to token tables.

    Attributes:
        version: The config's `preprocessing_version`.
        max_tokens: Maximum number of tokens that the model reads of one row, special tokens included.
        pad_token_id: The id that fills unused positions of a packed batch.
        head: The config's `head`.
        repair_spelling: Whether spelling is repaired.
        reads_text: Whether the model needs the words of the text. If not, token ids pass through untagged.
        accepts_aspect: Whether the second text of a pair is an aspect.
        requires_aspect: Whether a row without an aspect is an error.
    """

    version: int
    max_tokens: int
    pad_token_id: int
    head: str
    repair_spelling: bool
    reads_text: bool
    accepts_aspect: bool
    requires_aspect: bool

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        """Extract the settings from the parsed `config.json` of a checkpoint or an export, in any stored format.

        Raises:
            ValueError: If `format_version` is newer than this code.
        """
        check_format_version(config["format_version"])
        version = config["preprocessing_version"] if config["format_version"] >= FIRST_VERSIONED_FORMAT else 1
        backbone, head = config["text_config"], config["head"]
        position_count = count_positions(backbone)
        requires_aspect = config["needs_aspect"] or head == "aen"
        return cls(
            version=version,
            max_tokens=min(position_count, config.get("token_limit") or position_count),
            pad_token_id=backbone.get("pad_token_id") or 0,
            head=head,
            repair_spelling=config["repair_spelling"],
            reads_text=head == "bilstm-cnn" or is_method_enabled(config),
            # Version 1 does not record whether some of the training rows had an aspect.
            accepts_aspect=requires_aspect or version == 1 or config["accepts_aspect"],
            requires_aspect=requires_aspect,
        )


def check_format_version(format_version: int) -> None:
    """Raise `ValueError` if a checkpoint was written by a later release."""
    if format_version > FORMAT_VERSION:
        raise ValueError(f"This checkpoint has format {format_version}: upgrade hf_hybrid to open it")


def is_method_enabled(config: Mapping[str, Any]) -> bool:
    """Return whether any setting in `config` differs from `METHOD_OFF`."""
    return any(config[name] != disabled_value for name, disabled_value in METHOD_OFF.items())


def get_first_position(model_type: str, pad_token_id: int) -> int:
    """Return the position id of the first token. RoBERTa, XLM-R and MPNet start after the padding id."""
    return pad_token_id + 1 if model_type in OFFSET_POSITION_MODEL_TYPES else 0


def count_positions(backbone_config: Mapping[str, Any]) -> int:
    """Return the number of tokens that the backbone has positions for."""
    first_position = get_first_position(backbone_config["model_type"], backbone_config.get("pad_token_id") or 0)
    return backbone_config["max_position_embeddings"] - first_position


def truncate_middle[Items: (list[int], str, np.ndarray)](items: Items, max_length: int) -> Items:
    """Keep the first quarter and the last three quarters of `max_length` items.

    The ending of a review usually contains the verdict. The split is that of Sun et al. 2019 (arXiv 1905.05583).

    Args:
        items (`list[int]`, `str` or `np.ndarray`): Token ids with their special tokens, characters or table rows.
        max_length (`int`): Maximum length of the result.

    Returns:
        `items` itself if it is short enough, otherwise a new sequence of the same type.

    Example:
        >>> truncate_middle(list(range(10)), 4)
        [0, 7, 8, 9]
    """
    if len(items) <= max_length:
        return items
    head_length = -(-max_length // 4)
    head, tail = items[:head_length], items[len(items) - max_length + head_length :]
    return np.concatenate([head, tail]) if isinstance(head, np.ndarray) else head + tail
