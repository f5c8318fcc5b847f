"""List the edits that reverse the opinion of one clause by adding or removing a negator."""

import re

from ...model.cues import CLAUSE_ENDS, is_negator, parse_word_set, split_words
from ..lexicon import get_word_valence
from .antonyms import load_opinion_words
from .predicates import DEGREE_WORDS, NONFACTUAL_MARKERS, get_adjective_polarity, list_antonyms
from .splicing import Edit
from .style import Style, match_case
from .templates import get_indefinite_article

type Reversal = list[Edit]
"""The edits that together reverse a clause."""

# In words, by the polarity of the opinion word. The object of a complaint is often unpleasant in itself.
MAX_COMPLEMENT_LENGTHS = {1: 6, -1: 3}
_MIN_VALENCE = 0.2

# The base form, third person, past tense and polarity. A verb without polarity needs an adverb: "works well".
_VERBS = [
    *((verb, f"{verb}s", f"{verb}d", 1) for verb in ("like", "love")),
    *((verb, f"{verb}s", f"{verb}d", -1) for verb in ("hate", "dislike")),
    *((verb, f"{verb}s", f"{verb}ed", 1) for verb in ("enjoy", "recommend")),
    *((verb, f"{verb}s", f"{verb}ed", 0) for verb in ("work", "look", "sound", "perform")),
    ("impress", "impresses", "impressed", 1),
    ("disappoint", "disappoints", "disappointed", -1),
    ("taste", "tastes", "tasted", 0),
    ("fit", "fits", "fitted", 0),
]
_VERB_BY_FORM = {form: verb for verb in _VERBS for form in verb[:3]}
_SUPERLATIVES = parse_word_set("best finest greatest nicest worst poorest")
# "Not" alone turns these into a complaint. "Not amazing" and "not perfect" are not complaints.
_MILD_ADJECTIVES = parse_word_set(
    "good great nice pleasant tasty friendly helpful polite attentive professional comfortable reliable useful "
    "interesting happy pleased satisfied impressed fun enjoyable intuitive sturdy accurate reasonable easy clean "
    "fresh funny"
)
# These signal a second clause, a comparison, or a word whose meaning depends on the polarity of the verb.
_UNSAFE_WORDS = (
    CLAUSE_ENDS
    | NONFACTUAL_MARKERS
    | parse_word_set(
        "and or if because since so as than that which who what when where how why there only even ever any anything "
        "anyone either enough too all much more most less some something also still just always again finally "
        "is was are were be been am has have had will would could should might may can must lol haha luck"
    )
)
# After an adjective these make a greeting or an exclamation: "good morning", "poor thing".
_FORMULA_NOUNS = parse_word_set("morning afternoon evening night bye thing guy girl baby kid me you new lord question")

_DEGREES = rf"(?:(?:{DEGREE_WORDS}|always|also|all|way|too|that|a bit|a little) )*+"
_SUBJECT = r"[\w-]++(?: ?['’]s)??(?: ++[\w-]++(?: ?['’]s)??){0,6}?"
_ADJECTIVE_PHRASE = (
    rf"(?P<determiner>(?:such )?an? |(?:one of )?the )?{_DEGREES}(?P<word>[a-z]++)(?![-'’])"
    rf"(?: (?P<conjunction>and) {_DEGREES}(?P<second>[a-z]++)$)?"
    r"(?P<complement>.*?)(?P<experience> ever| (?:i|we)(?: ?['’]ve| have) (?:ever )?(?:had|seen|used|owned|tried))?"
)
_COPULA_CLAUSE = re.compile(
    rf"(?P<subject>{_SUBJECT})"
    r"(?P<verb> (?:is|was|are|were|am|has|have)|(?:(?<=\bit)|(?<=\bthat)) ?['’]s| ?['’](?:re|m))"
    rf"(?P<negator> ?n['’]t| not)? (?P<been>been )?(?P<degrees>{_DEGREES}){_ADJECTIVE_PHRASE}",
    re.IGNORECASE,
)
_FRAGMENT = re.compile(rf"(?P<negator>not )?(?P<degrees>{_DEGREES}){_ADJECTIVE_PHRASE}", re.IGNORECASE)
_VERB_CLAUSE = re.compile(
    rf"(?:(?P<subject>{_SUBJECT}) )??(?P<verb>{_DEGREES}"
    r"(?:(?P<auxiliary>do|does|did|would)(?P<negator> ?n['’]t| not)? )?"
    rf"{_DEGREES}(?P<word>{'|'.join(_VERB_BY_FORM)}))\b(?![-'’])"
    rf"(?P<manner> {_DEGREES}(?P<adverb>well|good|great|fine|perfectly|flawlessly|beautifully|amazing)\b)?"
    r"(?P<complement>.*)",
    re.IGNORECASE,
)
_RETURN_CLAUSE = re.compile(
    rf"(?:(?:i|we) )?(?P<verb>{_DEGREES}(?:(?P<auxiliary>will|would)|wo(?= ?n['’]t))"
    rf"(?P<negator> ?n['’]t| not| never)? {_DEGREES})"
    r"(?:be back|(?:go|come|be going|be coming) back|return|be returning)(?: here| there)?(?: again)?",
    re.IGNORECASE,
)
_NOUN_PAIR = re.compile(r" \w+ and \w+", re.IGNORECASE)


def list_reversals(text: str, start: int, end: int, polarity: int) -> list[Reversal]:
    """List the ways to reverse a clause.

    Args:
        text (`str`): The row's text.
        start (`int`): The offset of the clause.
        end (`int`): The offset after the clause.
        polarity (`int`): The row's polarity, 1 or -1.

    Returns:
        `list[Reversal]`, which is empty unless the clause states one opinion with `polarity` and nothing else.
    """
    for pattern, reverse_clause in (
        (_COPULA_CLAUSE, _reverse_copula),
        (_FRAGMENT, _reverse_fragment),
        (_VERB_CLAUSE, _reverse_verb),
        (_RETURN_CLAUSE, _reverse_return),
    ):
        if (clause := pattern.fullmatch(text, start, end)) and (
            reversals := reverse_clause(clause, -polarity if clause["negator"] else polarity)
        ):
            return reversals
    return []


def _reverse_copula(clause: re.Match[str], word_polarity: int) -> list[Reversal]:
    verb = clause["verb"].lower()
    if not _is_adjective_opinion(clause, word_polarity) or not _is_neutral_subject(clause["subject"]):
        return []
    if bool(clause["been"]) != (verb in (" has", " have")):
        return []
    start, end, been = clause.end("verb"), clause.end("degrees"), clause["been"] or ""
    if clause["negator"]:
        return [[(start, end, f" {been}")]]
    if word_polarity < 0:
        return [[(start, end, f" not {been}"), *edits] for edits in _list_corrections(clause)]
    if clause["word"].lower() not in _MILD_ADJECTIVES:
        negators = [f" {been}far from ", f" {been}anything but "]
    else:
        negators = [f" not {been}"]
        if verb[1:] in ("is", "was", "are", "were", "has", "have"):
            negators.append(f" n't {been}" if Style.from_text(clause.string).is_tokenized else f"n't {been}")
    return [[(start, end, negator), *_replace_conjunction(clause)] for negator in negators]


def _reverse_fragment(clause: re.Match[str], word_polarity: int) -> list[Reversal]:
    """Reverse a clause without a verb: "Great service", "not very good"."""
    word, complement = clause["word"].lower(), clause["complement"].lower().split()
    is_formula = not _FORMULA_NOUNS.isdisjoint(complement[:1]) or (word == "happy" and complement[:1] != ["with"])
    if word not in load_opinion_words() or is_formula or not _is_adjective_opinion(clause, word_polarity):
        return []
    # The first word that stays is part of the edit, because its capital letter moves.
    start, end = clause.start(), clause.end("determiner") if clause["determiner"] else clause.end("word")
    kept, first_word = clause.string[clause.end("degrees") : end], clause[0].split()[0]
    if clause["negator"]:
        return [[(start, end, match_case(first_word, kept))]]
    if start == clause.end("degrees") and first_word.istitle():
        kept = kept.lower()
    if word in _SUPERLATIVES and not clause["determiner"]:
        kept = f"the {kept}"
    if word_polarity < 0:
        edit = (start, end, f"{match_case(first_word, 'not')} {kept}")
        return [[edit, *edits] for edits in _list_corrections(clause)]
    if word not in _MILD_ADJECTIVES:
        negator = "far from"
    else:
        negator = "not so" if complement and not clause["determiner"] else "not"
    return [[(start, end, f"{match_case(first_word, negator)} {kept}"), *_replace_conjunction(clause)]]


def _reverse_verb(clause: re.Match[str], word_polarity: int) -> list[Reversal]:
    word, auxiliary = clause["word"].lower(), (clause["auxiliary"] or "").lower()
    base, third_person, past, verb_polarity = _VERB_BY_FORM[word]
    subject = (clause["subject"] or "").lower()
    if bool(verb_polarity) == bool(clause["manner"]) or (verb_polarity or 1) != word_polarity:
        return []
    if not _is_neutral_subject(subject) or not _is_neutral_complement(clause["complement"], word_polarity):
        return []
    forms = {"do": base, "does": third_person, "did": past, "would": f"would {base}"}
    if auxiliary:
        if word != base or (auxiliary == "would" and word != "recommend"):  # "I would love a refund" is a request.
            return []
    elif verb_polarity and not _has_personal_subject(clause):
        return []
    auxiliary = auxiliary or next(name for name, form in forms.items() if form == word)
    if clause["negator"]:
        phrases = [forms[auxiliary]]
    elif word_polarity > 0:
        phrases = [f"{auxiliary}{negator} {base}" for negator in (" not", "n't")]
    elif base != "disappoint":  # "I don't hate it" alone is not praise.
        phrases = [f"{auxiliary} not {base} but {'loved' if auxiliary == 'did' else 'love'}"]
    else:
        return []
    edits: Reversal = []
    if clause["manner"] and not clause["negator"]:  # "Doesn't work perfectly" is no complaint.
        edits.append((*clause.span("manner"), " well" if base in ("work", "perform", "fit") else " good"))
    first_word = clause["verb"].split()[0]
    return [[(*clause.span("verb"), match_case(first_word, phrase)), *edits] for phrase in phrases]


def _reverse_return(clause: re.Match[str], word_polarity: int) -> list[Reversal]:
    """Reverse "we will be back" or "would not return"."""
    phrase = (clause["auxiliary"] or "will").lower() + (" " if clause["negator"] else " not ")
    return [[(*clause.span("verb"), match_case(clause["verb"].split()[0], phrase))]] if word_polarity > 0 else []


def _list_corrections(clause: re.Match[str]) -> list[Reversal]:
    """List the edits that complete "not terrible", which alone is not praise, to "not terrible but great"."""
    word, end = clause["word"].lower(), clause.start("complement")
    if word == "bad" and clause.end("word") == clause.end():
        return [[(end, end, " at all")]]
    corrections = []
    for antonym in ["the best"] if word in _SUPERLATIVES else list_antonyms(word):
        article = f"{get_indefinite_article(antonym)} " if clause["determiner"] and word not in _SUPERLATIVES else ""
        corrections.append([*_replace_conjunction(clause), (end, end, f" but {article}{antonym}")])
    return corrections


def _replace_conjunction(clause: re.Match[str]) -> Reversal:
    return [(*clause.span("conjunction"), "or")] if clause["conjunction"] else []


def _get_polarity(word: str) -> int:
    # The row's label confirms the polarity of a context-dependent adjective such as "slow".
    entry = load_opinion_words().get(word)
    return entry.polarity if entry and not entry.is_verb else get_adjective_polarity(word)


def _is_adjective_opinion(clause: re.Match[str], word_polarity: int) -> bool:
    word, complement = clause["word"].lower(), clause["complement"]
    if any(_get_polarity(adjective.lower()) != word_polarity for adjective in (word, clause["second"] or word)):
        return False
    is_definite = "the" in (clause["determiner"] or "").lower()
    if word not in _SUPERLATIVES and (is_definite or clause["experience"]):
        return False
    if _NOUN_PAIR.fullmatch(complement):  # "great food and service"
        complement = complement.lower().replace(" and ", " ")
    return word != "well" and _is_neutral_complement(complement, word_polarity)


def _has_personal_subject(clause: re.Match[str]) -> bool:
    """Check for "I love", "we loved" or "Love this", and not for "films like this" or "Enjoy the show"."""
    word = clause["word"].lower()
    if clause["subject"]:
        return clause["subject"].lower() in ("i", "we") and not word.endswith("s")
    following = clause["complement"].lower().split()[:1]
    if word == "recommend":
        return True
    return word in ("love", "loved", "enjoyed") and following in (["this"], ["the"], ["it"], ["these"], ["my"])


def _is_neutral_subject(subject: str) -> bool:
    words = [word for word in split_words(subject) if word != "and"]
    return all(map(_is_neutral_word, words[1:] if words[:1] == ["that"] else words))


def _is_neutral_complement(complement: str, word_polarity: int) -> bool:
    words = split_words(complement)
    is_short = len(words) <= MAX_COMPLEMENT_LENGTHS[word_polarity]
    return is_short and " -" not in complement and all(map(_is_neutral_word, words))


def _is_neutral_word(word: str) -> bool:
    is_opinion = abs(get_word_valence(word)) >= _MIN_VALENCE or _get_polarity(word)
    return (word[0].isalnum() or word == "-") and not (is_opinion or word in _UNSAFE_WORDS or is_negator(word))
