"""The training data of sentiment-aspects: MAMS, CEBaB, and the model-written, model-labelled `aspect_sentences`.

In a .txt file there, `[+term]`, `[0term]` and `[-term]` mark a term and its polarity. Each line of categories.tsv has
the names of a category, a polarity, and sentences that express it without naming the category.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from hf_hybrid import Example
from hf_hybrid.model.aspects import find_mentions

from .corpus import is_held_out
from .rows import LABELS

SENTENCE_DIRECTORY = Path(__file__).with_name("aspect_sentences")
SIGNS, NEUTRAL = "-0+", LABELS.index("neutral")
MARKED_TERM = re.compile(r"\[([-0+])([^\]]+)\]")
OWN_SENTENCE_COPIES, OWN_REVIEW_COUNT = 10, 3000
SUBSTITUTION_PROBABILITY, LOWERCASE_PROBABILITY = 0.6, 0.1
MAMS_NEUTRAL_FRACTION = 0.4  # 45% of its terms are neutral, over twice the rate of ordinary reviews
CEBAB_PAIR_COUNT, COMPOSED_PAIR_COUNT, ABSENT_TOPIC_COUNT, WHOLE_TEXT_COUNT = 8000, 5000, 1200, 3000
CEBAB_NAMES = {
    "food": ["food", "food", "taste", "food quality"],
    "service": ["service", "service", "staff", "customer service"],
    "ambiance": ["ambiance", "atmosphere", "ambience"],
    "noise": ["noise", "noise level"],
}
# A text that does not match a topic's pattern says nothing about it.
TOPIC_PATTERNS = {
    "price": re.compile(
        r"pric|cost|cheap|expens|\$|dollar|money|valu|pa[iy]|fee|worth|free|rate|charg|deal|bill|afford"
    ),
    "delivery": re.compile(r"deliver|ship|arriv|courier|parcel|track|driver|order|came|box|wait|late"),
}

type Pair = tuple[Example, int]  # an example and its label id


class Term(NamedTuple):
    start: int
    end: int
    label: int


class Review(NamedTuple):
    """A text with all of its aspect terms, in order."""

    text: str
    terms: list[Term]

    def list_pairs(self) -> list[Pair]:
        return [(Example(self.text, 0, self.text[start:end], start), label) for start, end, label in self.terms]


class AspectCorpus(NamedTuple):
    reviews: list[Review]  # for the span tagger
    term_pairs: list[Pair]  # the rules apply to these
    other_pairs: list[Pair]  # categories and whole texts
    held_out_pairs: list[Pair]


def build_aspect_corpus(data_directory: Path, seed: int = 0) -> AspectCorpus:
    """Return one pass of training data, in which the sentences of this project recur with other terms."""
    rng = Random(seed)
    mams, cebab, dynasent = (read_records(data_directory, name) for name in ("mams", "cebab", "dynasent_r1"))
    domains = [read_marked_sentences(path) for path in sorted(SENTENCE_DIRECTORY.glob("*.txt"))]
    all_restaurant_reviews = group_by_text(mams)
    held_out = [review for group in (all_restaurant_reviews, *domains) for review in group if is_held_out(review.text)]
    restaurant_reviews, *domains = (
        [review for review in group if not is_held_out(review.text)] for group in (all_restaurant_reviews, *domains)
    )
    sentences = [review for domain in domains for review in domain]
    nouns = sorted({text[s:e] for text, terms in sentences for s, e, _ in terms if text[:s].lower().endswith("the ")})

    # Every MAMS sentence mixes polarities. Joined sentences often agree, and are as long as a short review.
    joined = [join_reviews(rng.sample(rng.choice(domains), rng.randint(2, 4))) for _ in range(OWN_REVIEW_COUNT)]
    copies = [substitute_terms(review, nouns, rng, nouns) for review in sentences * OWN_SENTENCE_COPIES + joined]
    own_reviews = [*sentences * 2, *copies]
    restaurant_reviews += [substitute_terms(review, nouns, rng) for review in restaurant_reviews[::2]]
    term_pairs = [pair for review in own_reviews for pair in review.list_pairs()[:2]]
    term_pairs += [
        (example, label)
        for review in restaurant_reviews
        for example, label in review.list_pairs()
        if label != NEUTRAL or rng.random() < MAMS_NEUTRAL_FRACTION
    ]

    held_out_pairs = [pair for review in held_out for pair in review.list_pairs()]
    held_out_pairs += list_cebab_pairs([record for record in cebab if is_held_out(record["group"])], rng)
    cebab = [record for record in cebab if not is_held_out(record["group"])]
    unrelated_texts = [review.text for review in own_reviews] + [record["text"] for record in cebab[::4]]
    other_pairs = [
        *rng.sample(list_cebab_pairs(cebab, rng), CEBAB_PAIR_COUNT),
        *compose_category_pairs(sentences, rng),
        *rng.sample(list(list_absent_topics(unrelated_texts)), ABSENT_TOPIC_COUNT),
        *((Example(row["text"]), LABELS.index(row["label"])) for row in rng.sample(dynasent, WHOLE_TEXT_COUNT)),
    ]
    return AspectCorpus(own_reviews + restaurant_reviews, term_pairs, other_pairs, held_out_pairs)


def read_records(data_directory: Path, name: str) -> list[dict[str, Any]]:
    with (data_directory / "open_corpora" / f"{name}.jsonl").open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def read_marked_sentences(path: Path) -> list[Review]:
    reviews = []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, *parts = MARKED_TERM.split(line)
        terms = []
        for sign, term, following_text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            terms.append(Term(len(text), len(text) + len(term), SIGNS.index(sign)))
            text += term + following_text
        reviews.append(Review(text, terms))
    return reviews


def group_by_text(records: Sequence[dict[str, Any]]) -> list[Review]:
    """Locate the terms of MAMS, which has no offsets here. A sentence with an ambiguous mention is dropped."""
    records_by_text = defaultdict(list)
    for record in records:
        records_by_text[record["text"]].append(record)
    reviews = []
    for text, group in records_by_text.items():
        terms = sorted(
            Term(*span, LABELS.index(record["label"]))
            for record in group
            for span in find_mentions(text, record["aspect"])
        )
        if len(terms) == len(group) and all(a.end <= b.start for a, b in pairwise(terms)):
            reviews.append(Review(text, terms))
    return reviews


def join_reviews(reviews: Sequence[Review]) -> Review:
    text, terms = "", []
    for review in reviews:
        text += " " if text else ""
        terms += [Term(start + len(text), end + len(text), label) for start, end, label in review.terms]
        text += review.text
    return Review(text, terms)


def substitute_terms(review: Review, nouns: list[str], rng: Random, replaceable: list[str] | None = None) -> Review:
    """Replace some terms by `nouns` of the same number, so that the tagger learns contexts and not a word list."""
    text, terms, position = "", [], 0
    for start, end, label in review.terms:
        term = review.text[start:end]
        if (replaceable is None or term.lower() in replaceable) and rng.random() < SUBSTITUTION_PROBABILITY:
            noun = rng.choice([noun for noun in nouns if noun.endswith("s") == term.endswith("s")])
            term = noun[0].upper() + noun[1:] if start == 0 else noun
        text += review.text[position:start]
        terms.append(Term(len(text), len(text) + len(term), label))
        text, position = text + term, end
    text += review.text[position:]
    return Review(text.lower() if text.isascii() and rng.random() < LOWERCASE_PROBABILITY else text, terms)


def list_cebab_pairs(records: Sequence[dict[str, Any]], rng: Random) -> list[Pair]:
    """Return each labelled category, and as neutral a fifth of those that a review does not mention."""
    return [
        (Example(record["text"], aspect=rng.choice(names)), LABELS.index(record["aspects"].get(category, "neutral")))
        for record in records
        for category, names in CEBAB_NAMES.items()
        if category in record["aspects"] or rng.random() < 0.2
    ]


def compose_category_pairs(sentences: Sequence[Review], rng: Random) -> Iterator[Pair]:
    """Join sentences about up to three categories, and yield one of those or, as neutral, another."""
    opinions: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for line in (SENTENCE_DIRECTORY / "categories.tsv").read_text(encoding="utf-8").splitlines():
        names, sign, texts = line.split("\t")
        opinions[names] += [(text, SIGNS.index(sign)) for text in texts.split("|")]
    for names, category_opinions in opinions.items():
        category_opinions += [
            (text, terms[0].label)
            for text, terms in sentences
            if len(terms) == 1 and text[terms[0].start : terms[0].end].lower() in names.split(",")
        ]
    for _ in range(COMPOSED_PAIR_COUNT):
        (category,) = rng.choices(list(opinions), list(map(len, opinions.values())))
        text, label = rng.choice(opinions[category]) if rng.random() < 0.75 else ("", NEUTRAL)
        other_categories = rng.sample([names for names in opinions if names != category], rng.randint(not text, 2))
        parts = [text, *(rng.choice(opinions[names])[0] for names in other_categories)]
        text = " ".join(filter(None, rng.sample(parts, len(parts))))
        yield Example(text, aspect=rng.choice(category.split(","))), label


def list_absent_topics(texts: Sequence[str]) -> Iterator[Pair]:
    for text in texts:
        for topic, pattern in TOPIC_PATTERNS.items():
            if not pattern.search(text.lower()):
                yield Example(text, aspect=topic), NEUTRAL
