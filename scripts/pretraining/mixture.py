"""Select each model's training rows, add outputs of the package's rules, and perturb the texts."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np

from hf_hybrid.augmentation.variants import make_variants
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.lexicon import compute_text_valence
from hf_hybrid.linguistics.registry import resolve_rules
from hf_hybrid.linguistics.rules import Example
from hf_hybrid.linguistics.rules.typos import Typos

from .entities import COUNTRIES, GROUPS, NAMES, NEUTRAL_TEMPLATES
from .rows import LABELS, Row

SCHEME = LabelScheme.from_names(LABELS)
# The expected number of copies of a row, by source. The defaults apply to the small model-written sets.
LABELLED_RATES = {
    "cebab": 0.35,
    "dynasent_r1": 1.1,
    "exemplars": 0.35,
    "goemotions": 0.19,
    "poem": 0.5,
    "vader_tweets": 1,
    "rules": 0.25,
}
DEFAULT_LABELLED_RATE, NOISY_NEUTRAL_FACTOR = 1.8, 0.6  # GoEmotions' neutral means "no emotion was marked"
DISTILLATION_RATES = {
    "cebab": 0.3,
    "exemplars": 0.6,
    "film_sentences": 0.8,
    "goemotions": 0.4,
    "mams": 0.4,
    "words": 0.45,
}
SINGLE_COPY_SOURCES = ("cebab", "goemotions", "poem", "rules")  # distillation sees the other labelled rows twice
MAX_LABELLED_LENGTH, MAX_DISTILLATION_LENGTH = 190, 220  # in characters: short texts teach more for their cost
LABEL_SMOOTHING = 0.03
LABEL_WEIGHT, NOISY_LABEL_WEIGHT = 0.5, 0.2  # of a row's own label, against the teacher's probabilities
# The probability that a row gets a variant from each rule or generator.
RULE_PROBABILITIES = {
    "negation": 0.2,
    "contrast": 0.01,
    "sarcasm": 0.01,
    "polysemy": 0.02,
    "distractor": 0.01,
    "synonym": 0.05,
    "negation_template": 0.04,
    "contrast_template": 0.005,
    "sarcasm_template": 0.005,
    "polysemy_template": 0.005,
    "informal": 0.005,
}
MIN_VALENCE = 0.4  # an unlabelled row has a polarity only where the lexicon finds this much
NEUTRAL_TEMPLATE_PROBABILITY = 0.008
AMBIGUOUS_EMOJI = "😂🤣🙂🙃🔥⭐💀😭😅👏🙏👀✨"
ENTITY_LISTS = {entity: entities for entities in (NAMES, COUNTRIES, GROUPS) for entity in entities}
ENTITY = re.compile(rf"\b(?:{'|'.join(ENTITY_LISTS)})\b")


def build_labelled_mixture(corpus: Sequence[Row]) -> tuple[list[str], np.ndarray]:
    """Return the texts and targets of sentiment-base, which learns from labels."""
    rng = Random(0)
    labelled_rows = [row for row in corpus if row.label is not None and len(row.text) < MAX_LABELLED_LENGTH]
    texts, labels = [], []
    for row in add_rule_outputs(labelled_rows, seed=0):
        rate = LABELLED_RATES.get(row.source, DEFAULT_LABELLED_RATE) * (row.label is not None)
        rate *= NOISY_NEUTRAL_FACTOR if (row.source, row.label) == ("goemotions", LABELS.index("neutral")) else 1
        for _ in range(int(rate + rng.random())):
            texts.append(perturb_text(row.text, rng))
            labels.append(row.label)
    return texts, np.eye(len(LABELS))[labels] * (1 - LABEL_SMOOTHING) + LABEL_SMOOTHING / len(LABELS)


def select_distillation_rows(corpus: Sequence[Row]) -> list[Row]:
    """Return the labelled and unlabelled rows that the teacher predicts."""
    rng = Random(0)
    short_rows = [row for row in corpus if len(row.text) < MAX_DISTILLATION_LENGTH]
    return add_rule_outputs([row for row in short_rows if rng.random() < DISTILLATION_RATES.get(row.source, 1)], seed=0)


def build_distillation_mixture(rows: Sequence[Row], probabilities: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the texts and targets of sentiment-small. A perturbed text keeps the target of its clean form."""
    rng = Random(0)
    texts, targets = [], []
    for row, target in zip(rows, probabilities, strict=True):
        if row.label is not None:
            weight = NOISY_LABEL_WEIGHT if row.source == "goemotions" else LABEL_WEIGHT
            target = (1 - weight) * target + weight * np.eye(len(LABELS))[row.label]
        for _ in range(1 if row.label is None or row.source in SINGLE_COPY_SOURCES else 2):
            texts.append(perturb_text(row.text, rng))
            targets.append(target)
    return texts, np.array(targets)


def add_rule_outputs(rows: Sequence[Row], seed: int) -> list[Row]:
    """Return the rows that are not held out, and the outputs of rules and generators."""
    rng = Random(seed)
    return [output for row in rows if not row.is_held_out for output in (row, *apply_rules(row, rng))]


def apply_rules(row: Row, rng: Random) -> Iterator[Row]:
    names = [name for name, probability in RULE_PROBABILITIES.items() if rng.random() < probability]
    if names and row.source != "words":
        label = row.label
        if label is None and abs(valence := compute_text_valence(row.text)) >= MIN_VALENCE:
            label = LABELS.index("positive" if valence > 0 else "negative")
        for variant in make_variants(Example(row.text), label, resolve_rules(names), SCHEME, rng.getrandbits(32)):
            is_label_known = variant.is_generated or (row.label is not None and row.source != "goemotions")
            yield Row(variant.example.text, "rules", variant.label if is_label_known else None)
    if rng.random() < NEUTRAL_TEMPLATE_PROBABILITY:
        entities = {"name": rng.choice(NAMES), "country": rng.choice(COUNTRIES), "group": rng.choice(GROUPS)}
        yield Row(rng.choice(NEUTRAL_TEMPLATES).format(**entities), "rules", LABELS.index("neutral"))


def perturb_text(text: str, rng: Random) -> str:
    """Apply a random subset of the perturbations, none of which changes the sentiment."""
    for perturb, probability in PERTURBATIONS:
        if rng.random() < probability:
            text = perturb(text, rng)
    return text


def misspell(text: str, rng: Random) -> str:
    variant = Typos(rate=rng.choice([0.1, 0.2, 0.35])).rewrite(Example(text), rng)
    return variant.text if variant else text


def swap_entities(text: str, rng: Random) -> str:
    return ENTITY.sub(lambda match: rng.choice(ENTITY_LISTS[match[0]]), text)


def tokenize_like_treebank(text: str, rng: Random) -> str:
    """Lower-case the text and split off punctuation and clitics, as many research corpora do."""
    return " ".join(re.sub(r"n't\b|'(?:s|re|ve|ll|d|m)\b|[.,!?;:()]+", r" \g<0>", text.lower()).split())


def change_formatting(text: str, rng: Random) -> str:
    handle = f"@{rng.choice(NAMES).lower()}{rng.randrange(100)}"
    choices = [text.lower(), text.upper(), text.rstrip(".!"), f"{handle} {text}", f"{text} https://example.com/a1"]
    return rng.choice(choices)


def append_emoji(text: str, rng: Random) -> str:
    """Append an emoji that takes its sentiment from the text."""
    return f"{text} {rng.choice(AMBIGUOUS_EMOJI)}" if len(text) > 40 else text


PERTURBATIONS: list[tuple[Callable[[str, Random], str], float]] = [
    (misspell, 0.12),
    (swap_entities, 0.85),
    (tokenize_like_treebank, 0.04),
    (change_formatting, 0.03),
    (append_emoji, 0.008),
]
