"""Restoration of apostrophes that an encoding error, an escape, a tokenizer or a wrong key has damaged.

A WordPiece tokenizer puts spaces around punctuation and an uncased one strips accents, so the patterns accept both.
"""

import re

# Sequences that stand for an apostrophe before any clitic.
_ENCODED_APOSTROPHE = r"""
    \ ?&\ ?(?:amp\ ?;\ ?){0,3} (?:\#\ ?(?:0?39|x27|146|821[67]|x201[89])|apos|[lr]squo) (?:\ ?;)?\ ?  # HTML entity
    | (?:\ ?\\){1,4}\ ?(?:['’]\ ?|u201[89]|x92|xe2\ ?\\\ ?x80\ ?\\\ ?x9[89])  # string escape
    | [aâ]€(?:[™˜]|\ ™\ ) | â\x80[\x98\x99] | [´ʼ\x92\ufffd]  # wrong encoding or similar character
"""
_CLITIC = re.compile(rf"(?<=[a-z])(?:{_ENCODED_APOSTROPHE})(s|m|d|re|ve|ll)\b", re.VERBOSE | re.IGNORECASE)
_NEGATION = re.compile(
    rf"""
    (?<![\w@\#/]) (do|does|did|is|was|are|were|ca|could|wo|would|should|has|have|had|ai|must|need)
    (?:
        \ ?n (?:
            {_ENCODED_APOSTROPHE}
            | \ ?(?:\[UNK\]|<unk>|%\ ?27|&\ ?quot\ ?;)\ ?
            | [aio\ ]{{0,2}} [^\x00-\x7f] (?:[^\x00-\x7f]|[aio\ ]){{0,14}}  # any other mojibake
            | (?:\ ?[`'";?*,^/:]){{1,3}}\ ?
            | \ | (?<!\ n)[ao]  # a space, or mojibake without its accent
        ) t
        | (?:\ ?['’`´]\ ?|\ ) nt  # "did'nt", "do nt"
    )
    \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_INTACT_NEGATION = re.compile(r"\w+n(?:['’]| ['’] )t", re.IGNORECASE)
# "won t-shirts", "Don T. Smith": the stem is a word, and the "t" starts another.
_SEPARATE_WORDS = re.compile(
    r"(?i:can|won|don|haven)\W* (?i:t(?: ?[-&] ?\w| (?:shirt|mobile|rex|bone|cell)))|[A-Za-z][a-z]+\W* T"
)


def find_damaged_apostrophes(text: str) -> list[tuple[int, int, str]]:
    """Find the contractions whose apostrophe is damaged, such as "don t" and "it&#39;s".

    Args:
        text (`str`): Text as written, or as decoded by a tokenizer.

    Returns:
        `list[tuple[int, int, str]]`: The start, end and replacement of each, in order. A replacement is never
        longer than its span.
    """
    spans = [(*match.span(), f"'{match[1]}") for match in _CLITIC.finditer(text)]
    for match in _NEGATION.finditer(text):
        if not (_INTACT_NEGATION.fullmatch(match[0]) or _SEPARATE_WORDS.match(text, match.start())):
            stem = match[1].lower() if match[1].isupper() else match[1]
            spans.append((*match.span(), f"{stem}n't"))
    return sorted(spans)
