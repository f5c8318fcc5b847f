"""The texts that an export is fitted on, and the held-out texts that it is checked on."""

import os
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from ..data import SAMPLE_DIRECTORY
from ..data.corpus import Corpus, read_corpus
from ..linguistics.generators import GENERATORS
from ..linguistics.rules.base import Example
from ..linguistics.rules.typos import Typos

MAX_HELD_OUT_ROWS = 400
MAX_FITTING_CHARACTERS = 500_000  # about 5,000 sentences
MAX_CHARACTERS_PER_ROW = 2500  # about what a model reads of one text
# Early layers miss negation and contrast, so exit thresholds are safe only if these are common in the texts.
GENERATOR_NAMES = ("exemplar", "exemplar", "exemplar", "informal", "negation_template", "contrast_template")


class ExportData(NamedTuple):
    """Two disjoint sets of texts.

    Attributes:
        fitting_examples: The texts for distillation.
        held_out_examples: The texts for the comparison with the original model.
        held_out_labels: Their label names, or `None` if the file has no labels.
        notes: What the reader reported about the file.
    """

    fitting_examples: list[Example]
    held_out_examples: list[Example]
    held_out_labels: list[str] | None
    notes: list[str]


def read_export_data(file: str | os.PathLike[str] | None = None, **read_options: Any) -> ExportData:
    """Split the rows of `file`, or of the bundled reviews, into fitting and held-out examples.

    Half of the distinct texts are held out, up to `MAX_HELD_OUT_ROWS`. If the others have no aspects and fewer than
    `MAX_FITTING_CHARACTERS`, bundled and generated sentences fill the remainder.

    Raises:
        InputError: If `file` cannot be read.
    """
    corpus = read_corpus(file or SAMPLE_DIRECTORY / "validation.jsonl", require_labels=False, **read_options)
    texts = list(dict.fromkeys(example.text for example in corpus.examples))
    Random(0).shuffle(texts)
    held_out_texts = set(texts[: min(MAX_HELD_OUT_ROWS, -(-len(texts) // 2))] if file else texts)
    indices = [index for index, example in enumerate(corpus.examples) if example.text in held_out_texts]
    return ExportData(
        _select_fitting_examples(corpus, held_out_texts),
        [corpus.examples[index] for index in indices],
        corpus.labels and [corpus.labels[index] for index in indices],
        corpus.notes if file else [],
    )


def misspell_examples(examples: Sequence[Example], seed: int) -> list[Example]:
    """Return a copy of each example with the typos of the `typo` rule."""
    rule, rng = Typos(), Random(seed)
    return [rule.rewrite(example, rng) or example for example in examples]


def _select_fitting_examples(corpus: Corpus, held_out_texts: set[str]) -> list[Example]:
    rng = Random(0)
    candidates = rng.sample(corpus.examples, len(corpus.examples))
    if not any(example.aspect for example in corpus.examples):
        candidates += read_corpus(SAMPLE_DIRECTORY / "train.jsonl").examples + _generate_examples(rng)
    selected, character_count = [], 0
    for example in dict.fromkeys(candidates):
        if example.text not in held_out_texts and character_count < MAX_FITTING_CHARACTERS:
            selected.append(example)
            character_count += min(len(example.text), MAX_CHARACTERS_PER_ROW)
    return selected


def _generate_examples(rng: Random) -> list[Example]:
    references = [Example("This is what it was.", polarity) for polarity in (1, -1, 1, -1, 0)]
    examples = (
        GENERATORS[rng.choice(GENERATOR_NAMES)].generate_example(rng.choice(references), rng) for _ in range(6000)
    )
    return [example for example in examples if example]
