"""The spelling error model: confusion tables and edit costs, shared by spelling repair and the typo rule."""

import math
from collections.abc import Iterator

from rapidfuzz.distance import OSA

VOWELS = "aeiouy"


def _build_keyboard_neighbours() -> dict[str, str]:
    rows = ("1234567890-", "qwertyuiop[", "asdfghjkl;", "zxcvbnm,./")
    shifted = str.maketrans("1234567890[;,./", "!@#$%^&*(){:<>?")
    neighbours = {}
    for y, row in enumerate(rows):
        for x, key in enumerate(row):
            if key.isalpha():
                around = "".join(other[max(x - 1, 0) : x + 2] for other in rows[max(y - 1, 0) : y + 2])
                neighbours[key] = "".join(dict.fromkeys(around + around.translate(shifted))).replace(key, "")
    return neighbours


def _parse_table(entries: str) -> dict[str, tuple[str, ...]]:
    return {
        intended: tuple(observed.split(",")) for intended, observed in (entry.split(":") for entry in entries.split())
    }


# Each table maps intended characters to the characters that can be observed instead.
KEYBOARD = _build_keyboard_neighbours()
OCR = _parse_table(
    "a:o,e,4,@ b:6,8,h c:e,o d:cl,0,o e:c,o,3 f:t g:9,q,6 h:b,li i:1,l,! j:i k:r l:1,i,7 m:rn,nn n:ri,u o:0,c,a,u "
    "q:g,9 r:k,n s:5,8,$ t:7,f u:v,o,0,ii v:u,y w:vv y:v z:2 rn:m cl:d"
)
SOUNDS = _parse_table(
    "a:e,u,o,ai,ei ai:ei,e ay:ey au:o,ou aw:o augh:af b:p c:k,s,ss,sh,t ch:sh,k ck:k d:t e:a,i,y ea:ee,i,ie ee:ea,i,ie "
    "ei:a eau:u,ue f:ph,v g:j,k gh:f i:e,y,a,ee,ea ie:y,ee,ea igh:y ight:yte j:g k:c,ck le:al,el m:n n:m o:a,u,e "
    "oo:u,ou,ew ou:u,oo,ow,au ough:uff,ow ow:ou ph:f qu:kw s:z,c ss:c,sh,t sh:ch t:d,s,c th:d,f ti:sh,ch ci:sh "
    "u:o,a,e,oo,ew ue:oo v:f,b w:u x:ks,cs,s y:i,ie,ey,e z:s"
)
LOOKALIKES = _parse_table(
    "a:а,α,ɑ c:с,ϲ d:ԁ e:е,ε g:ɡ h:һ i:і,ι j:ј k:к,κ l:ӏ n:ո o:о,ο,օ p:р,ρ q:ԛ s:ѕ t:τ u:υ,ս v:ν,ѵ w:ԝ x:х,χ y:у "
    "A:А,Α B:В,Β C:С E:Е,Ε H:Н,Η I:І,Ι K:К,Κ M:М,Μ N:Ν O:О,Ο P:Р,Ρ S:Ѕ T:Т,Τ X:Х,Χ Y:Υ Z:Ζ"
)
INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad"

# Costs are negative log-probabilities of one edit at one position, given that the word is misspelt.
UNDOUBLING_COST, VOWEL_DELETION_COST, DELETION_COST = 2.5, 3.2, 3.5
DOUBLING_COST, VOWEL_INSERTION_COST, INSERTION_COST = 4.0, 5.8, 7.0
TRANSPOSITION_COST, PHONETIC_COST, SUBSTITUTION_COST = 4.0, 4.6, 7.5
OCR_SYMBOL_COST, OCR_COST, KEYBOARD_COST = 3.2, 4.8, 5.4
SYMBOL_COST = 11.0
ADDITIONAL_EDIT_COST = 2.5  # extra, for each edit after the first
FIRST_LETTER_COST = 0.7  # extra, since errors in the first letter are rare


def _build_substitution_costs() -> dict[str, dict[str, float]]:
    costs: dict[str, dict[str, float]] = {}
    # Later tables overwrite earlier ones.
    for table, cost in ((KEYBOARD, KEYBOARD_COST), (OCR, OCR_COST), (SOUNDS, PHONETIC_COST)):
        for intended, options in table.items():
            for observed in options:
                is_symbol = table is OCR and not observed.isalpha()
                costs.setdefault(intended, {})[observed] = OCR_SYMBOL_COST if is_symbol else cost
    return costs


_SUBSTITUTIONS = _build_substitution_costs()


def compute_edit_cost(observed: str, intended: str, previous: str = "") -> float:
    """Return the cost of the likeliest edits from `intended` to `observed`, both after the letter `previous`."""
    distance = OSA.distance(observed, intended)
    if not distance:
        return 0.0
    while observed[:1] == intended[:1]:
        previous, observed, intended = observed[0], observed[1:], intended[1:]
    min_cost = math.inf
    for cost, observed_length, intended_length in _list_first_edits(observed, intended, previous):
        observed_rest, intended_rest = observed[observed_length:], intended[intended_length:]
        if cost < min_cost and OSA.distance(observed_rest, intended_rest) < distance:
            if observed_rest != intended_rest:
                last_letter = intended[:intended_length][-1:] or previous or " "
                cost += ADDITIONAL_EDIT_COST + compute_edit_cost(observed_rest, intended_rest, last_letter)
            min_cost = min(min_cost, cost)
    return min_cost if previous else min_cost + FIRST_LETTER_COST


def is_adjacent_key_error(observed: str, intended: str) -> bool:
    """Check whether `observed` is `intended` with one letter replaced by the consonant on an adjacent key."""
    if len(observed) != len(intended):
        return False
    differences = [
        (actual, expected) for actual, expected in zip(observed, intended, strict=True) if actual != expected
    ]
    if len(differences) != 1:
        return False
    actual, expected = differences[0]
    return actual not in VOWELS and actual in KEYBOARD.get(expected, "")


def _list_first_edits(observed: str, intended: str, previous: str) -> Iterator[tuple[float, int, int]]:
    """Yield the cost and the two consumed lengths of each edit that explains the different first characters."""
    if intended:
        deletion_cost = VOWEL_DELETION_COST if intended[0] in VOWELS else DELETION_COST
        yield UNDOUBLING_COST if intended[0] == previous else deletion_cost, 0, 1
    if observed:
        letter_cost = VOWEL_INSERTION_COST if observed[0] in VOWELS else INSERTION_COST
        insertion_cost = letter_cost if observed[0].isalpha() else SYMBOL_COST
        yield DOUBLING_COST if observed[0] == previous else insertion_cost, 1, 0
    if observed and intended:
        if len(intended) > 1 and observed[:2] == intended[1::-1]:
            yield TRANSPOSITION_COST, 2, 2
        for intended_length in range(1, min(len(intended), 4) + 1):
            if options := _SUBSTITUTIONS.get(intended[:intended_length]):
                for observed_length in range(1, min(len(observed), 3) + 1):
                    if cost := options.get(observed[:observed_length]):
                        yield cost, observed_length, intended_length
        yield SUBSTITUTION_COST if observed[0].isalpha() else SYMBOL_COST, 1, 1
