"""The generator of sarcastic sentences and their sincere counterparts."""

from functools import cache
from random import Random

from ..rules.bank import Slots, read_bank, read_word_set, select_polarity
from ..rules.phrases import PolarSlots
from .base import EnglishGenerator

SUBJECT_WEIGHTS = {"people": 4, "things": 4, "self": 2}
GENERAL_TEMPLATE_PROBABILITY = 0.45


class SarcasmTemplate(EnglishGenerator):
    """Write a sentence whose label depends on the situation that it describes, not on its praise or complaint."""

    name = "sarcasm_template"

    def compose_sentence(self, polarity: int, rng: Random) -> str:
        weight_by_composer = {
            _compose_situation: 70,
            _compose_praise: 17,
            _compose_event: 7,
            _compose_statement: 3,
            _compose_retraction: 3,
        }
        (compose,) = rng.choices(list(weight_by_composer), list(weight_by_composer.values()))
        return compose(Slots(read_bank("situations", "sarcasm"), rng), polarity)


@cache
def inflect_verb(verb: str) -> tuple[str, str, str]:
    """Return the past, third-person and -ing forms of a verb of `banks/situations.txt`."""
    irregular_past = dict(entry.split(":") for entry in read_word_set("verbs", "irregular"))
    stem = verb + verb[-1] if verb in read_word_set("verbs", "doubling") else verb
    if verb[-1] == "y" and verb[-2] not in "aeiou":
        past, third_person = verb[:-1] + "ied", verb[:-1] + "ies"
    else:
        past = stem.removesuffix("e") + "ed"
        third_person = "has" if verb == "have" else verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
    if verb.endswith("ie"):
        gerund = verb[:-2] + "ying"
    else:
        gerund = (stem if verb.endswith(("ee", "ye")) else stem.removesuffix("e")) + "ing"
    return irregular_past.get(verb, past), third_person, gerund


@cache
def load_situations(subject_type: str) -> list[tuple[str, str]]:
    """Load the `(subject, "positive / negative" actions)` pairs of `subject_type`, a key of `SUBJECT_WEIGHTS`."""
    entries = (line.split(": ", 1) for line in read_bank("situations")[subject_type])
    return [(subject, pair) for subject, pairs in entries for pair in pairs.split("; ")]


def _compose_situation(slots: Slots, polarity: int) -> str:
    rng = slots.rng
    (subject_type,) = rng.choices(list(SUBJECT_WEIGHTS), list(SUBJECT_WEIGHTS.values()))
    subject_template, pair = rng.choice(load_situations(subject_type))
    action = slots.fill_template(select_polarity(pair, polarity))
    verb, space, complement = action.partition(" ")
    past, third_person, gerund = (form + space + complement for form in inflect_verb(verb))
    subject = slots.fill_template(subject_template)
    slots.update(who=subject, noun=subject.partition(" ")[2], do=action, did=past, doing=gerund)
    slots["does"] = action if subject == "I" else third_person
    is_uncountable = subject.rpartition(" ")[2] in read_word_set("situations", "uncountable")
    return slots["any" if rng.random() < GENERAL_TEMPLATE_PROBABILITY or is_uncountable else f"{subject_type} frames"]


def _compose_event(slots: Slots, polarity: int) -> str:
    slots["event"] = slots.sample_pair("events", polarity)
    return slots["event frames"]


def _compose_praise(slots: Slots, polarity: int) -> str:
    return slots.sample_pair("praise", polarity) + "."


def _compose_opinion(polarity: int, rng: Random) -> str:
    return PolarSlots({}, rng, polarity).fill_template("<it> {is|was} {{so |really |}<adj>|<adj>|<noun>}")


def _compose_statement(slots: Slots, polarity: int) -> str:
    slots["truth"] = _compose_opinion(polarity, slots.rng)
    return slots["statements"]


def _compose_retraction(slots: Slots, polarity: int) -> str:
    slots.update(truth=_compose_opinion(polarity, slots.rng), claim=_compose_opinion(-polarity, slots.rng))
    return slots["retractions"]
