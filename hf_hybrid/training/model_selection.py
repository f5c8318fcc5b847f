"""Choose the starting model when the user names none."""

import re
from collections.abc import Sequence

from ..linguistics.labels import LabelScheme
from ..linguistics.registry import Task
from ..model.spelling import english_words
from .defaults import DEFAULT_MODEL, DEFAULT_PRETRAINED_MODEL
from .job import Job
from .label_mapping import build_head_projection

MIN_ENGLISH_WORD_FRACTION = 0.7
MIN_ENGLISH_TEXT_FRACTION = 0.7
TEXT_SAMPLE_SIZE = 500
TEXT_PREFIX_LENGTH = 500
# Shorter words are skipped, because most of them are in the English dictionary whatever their language.
WORD = re.compile(r"(?<![\w@#/.'’])(?!https?:)[^\W\d_]{3,}")


def select_default_model(job: Job, task: Task, scheme: LabelScheme, texts: Sequence[str]) -> str:
    """Return the bundled model for English sentiment with 2, 3 or 5 classes, and otherwise the default encoder."""
    is_supported = job.method == "hybrid" and job.head in (None, "pooled") and task is Task.ENGLISH
    is_english_sentiment = is_supported and build_head_projection(scheme) and is_mostly_english(texts)
    return DEFAULT_PRETRAINED_MODEL if is_english_sentiment else DEFAULT_MODEL


def is_mostly_english(texts: Sequence[str]) -> bool:
    """Return whether most of a sample of `texts` consist of English dictionary words."""
    dictionary = english_words()
    sample = texts[:: len(texts) // TEXT_SAMPLE_SIZE + 1]
    results = [
        sum(word in dictionary for word in words) >= MIN_ENGLISH_WORD_FRACTION * len(words)
        for text in sample
        if (words := WORD.findall(text[:TEXT_PREFIX_LENGTH].lower()))
    ]
    return bool(results) and sum(results) >= MIN_ENGLISH_TEXT_FRACTION * len(results)
