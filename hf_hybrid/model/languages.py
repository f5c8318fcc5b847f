"""Detection of the language that is mixed with English in a text: romanised Hindi, Tamil or Malayalam, or Spanish."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[^\W\d_]+")
_ELONGATION = re.compile(r"(.)\1{2,}")
# Tokenised tweets have spaces inside their handles and links: "@ a _ b", "https // t . co / x".
ADDRESS = re.compile(r"[@#] ?\w+(?: _+ \w+)*|https?:? ?// ?\w+(?: ?[./] ?\w+| co\b)*", re.ASCII)
_MAX_CHARACTERS = 400
_WORDS_PER_POINT = 12  # the minimum score grows with the word count


class _Markers(NamedTuple):
    """The score of each marker word of a language, and the suffixes that score 2."""

    word_scores: dict[str, int]
    suffixes: tuple[str, ...]

    def score_word(self, word: str) -> int:
        return self.word_scores.get(word) or 2 * word.endswith(self.suffixes)


def _parse_markers(distinctive: str, shared: str, suffixes: str = "") -> _Markers:
    """A `distinctive` word scores 2. A `shared` word, which other languages have too, scores 1."""
    return _Markers(dict.fromkeys(shared.split(), 1) | dict.fromkeys(distinctive.split(), 2), tuple(suffixes.split()))


_MARKERS = {
    "hindi": _parse_markers(
        "hai hain nahi nahin nhi bhi aur aap koi kya kar desh tum bhai bahut bohot bhut kuch liye diya apne khud "
        "gaya rahe raha rahi rha toh jaise aaj kiya kisi teri tere tera mera meri hoga baat wale wala apni dil "
        "hua kabhi sirf hota hoti kaam aapko apko aapki aapke kyu kyun naam hamare apna lekin karne karo karna "
        "karte karta phir chahiye sahi aise aisa badhai abhi itna itni mujhe sabse dekh pehle yahi kharab "
        "sakta lagta kaha accha acha achha bilkul yaar hoon kaise unko unki bakwas bekar "
        "hamesha jaldi wahi kitna kitne kaun kyon isko usko uski unke iske tumhe tumhare humko hume hogi hote "
        "karega karke karein diye gayi dekho bolo chalo sabko waale wali thoda zyada jyada agar sarkar janta "
        "shukriya dhanyawad zindagi pyar pyaar matlab lagi laga nhin bhaiya kab kahan yahan sakte",
        "ki ko ka ke se ye yeh mein ji ne ho tha thi pe ek ab jo na sab hum tu par ya wo woh bas hu mai kr hi jai",
    ),
    "tamil": _parse_markers(
        "thala thalaivar thalaiva thalapathy semma sema iruku irukku irukum iruka enna intha indha antha andha "
        "podunga pannunga mattum thaan dhan neenga namma romba idhu neraya mathiri maari konjam enga inga unga "
        "innum ennada gethu mokka panni panna paaka verithanam tharamana epdi ipdi yaru yaaru summa kooda kuda "
        "varum padatha illai thalaivaa talaivar talaiva sariyana vanthu vandhu oruthar enaku enakku ennaku yenna "
        "eppadi ippo innaiku kandipa nanba mudiyala pathu paathu paatha kaga veriyan tharam pannu panra "
        "panuga podu ponga venum illama evlo avlo ivlo edhu adhu maathiri therika kekka rasigan makkal",
        "oru padam vera illa nalla ithu ellam marana da ku nu la ah oda tha pola mela ila dai anna naa pakka",
        "unga anga uthu udhu utha udu irukku iruku athu adhu urom ichu uchu uku ukku anum ingala uren ukum",
    ),
    "malayalam": _parse_markers(
        "ikka lalettan ettan laletta mammookka mammukka mammooka ennu enn njan njn ente ith kandu kidu aanu "
        "kanan kaanan alla onnum thanne makkale polichu pwoli adipoli kidilan ivide evide mathram polikkum ulla "
        "vannu okke onnu aayi ethra veendum pakshe vendi parayan aano alle koodi ningal shesham kollam ullu "
        "ishtam athu mathi pinne kure nammude enik enikku aakum polum nte "
        "enikk ikkayude lalettante entha ippol kandittu kanditt kand rakshayum kidukki pwolichu mone "
        "aarum aarenkilum ivde evde ningalude njangal ithinu ithokke ithil annu aayirunnu koode aavum",
        "oru padam vere illa nalla ithu ellam marana ee katta adi pole undo ini poli anu ano und enna",
        "ikkum unnu ttante inte yude avar aanu unna ichu ittu undu yilla nnilla kkan ngil nkil okke ngal ikku",
    ),
    "spanish": _parse_markers(
        "muy pero hoy cuando gracias quiero kiero estoy tengo voy mejor siempre algo hacer ahora nuevo feliz hasta "
        "esto eso mucho cosas hace tiene eres puedo puede alguien fue pues mismo aquí creo tienes quien tener "
        "otra otro gusta gustó bueno buena buenos buenas noche decir dios tiempo ayer donde tienen trabajo "
        "necesito verdad nadie también tambien jaja jajaja jajajaja después así día días qué más "
        "porque estamos vamos somos quieres quiere mañana semana buen mucha muchos muchas todavía nunca "
        "estaba cómo sí mí aqui asi dice digo sabes sabe siento pinche nomas ganas tampoco nueva años amiga",
        "que ke el la los las es y de en un una con por para del mi te se si lo le ya yo tu su al esta está este "
        "como bien todo todos nada mis pa les pos vida nos ni mas ser estar casa gente amor",
    ),
}
_ALL_WORDS = frozenset(word for markers in _MARKERS.values() for word in markers.word_scores)
_ALL_SUFFIXES = tuple(suffix for markers in _MARKERS.values() for suffix in markers.suffixes)
# Too frequent in other languages to be markers, but they separate the two Dravidian languages.
_DRAVIDIAN_SUFFIXES = {
    "tamil": re.compile(r"(?:ga|gala|dhu|hutu|yoda|[lr]ai|pongal)$"),
    "malayalam": re.compile(r"(?:ude|nte|nde|ano|nnu|nne|ttan|ll[eo]|nju|hanu|inu|athe|ilum|eyum|akki|oli(?:chu?)?)$"),
}


@lru_cache(maxsize=16)  # each rule asks about the same row
def find_language(text: str, min_margin: int = 0) -> str | None:
    """Detect the language that is mixed with English, from the marker words in the first 400 characters.

    Args:
        text (`str`): Text in Latin letters.
        min_margin (`int`, *optional*, defaults to 0): The score by which the language must lead every other. A
            distinctive word scores 2. Use 2 where confusing Tamil with Malayalam is worse than `None`.

    Returns:
        `str | None`: `"hindi"`, `"tamil"`, `"malayalam"` or `"spanish"`. `None` if there are too few marker words,
        as in English, or if the lead is less than `min_margin`.

    Example:

    ```python
    >>> find_language("yaar ye movie bahut bakwas thi")
    'hindi'
    ```
    """
    words = _WORD.findall(_ELONGATION.sub(r"\1", ADDRESS.sub(" ", text[:_MAX_CHARACTERS]).lower()))
    matched = {word for word in words if word in _ALL_WORDS or word.endswith(_ALL_SUFFIXES)}
    word_scores = {name: list(map(markers.score_word, matched)) for name, markers in _MARKERS.items()}
    detected = [name for name, scores in word_scores.items() if _has_enough_markers(scores, len(words))]
    if not detected:
        return None
    totals = {name: sum(scores) for name, scores in word_scores.items()}
    language = max(detected, key=totals.__getitem__)
    if language in _DRAVIDIAN_SUFFIXES:
        for name, pattern in _DRAVIDIAN_SUFFIXES.items():
            totals[name] += 2 * sum(bool(pattern.search(word)) for word in set(words))
        language = max(_DRAVIDIAN_SUFFIXES, key=totals.__getitem__)
    margin = totals.pop(language) - max(totals.values())
    return None if min_margin and margin < min_margin else language


def has_indic_markers(words: Iterable[str]) -> bool:
    """Check whether the lower-case `words` score at least 2 for Hindi, Tamil or Malayalam."""
    distinct_words = set(words)
    return any(sum(map(_MARKERS[name].score_word, distinct_words)) >= 2 for name in ("hindi", "tamil", "malayalam"))


def _has_enough_markers(word_scores: list[int], word_count: int) -> bool:
    total = sum(word_scores)
    return total > max(1, word_count // _WORDS_PER_POINT) and (2 in word_scores or total >= max(3, word_count / 4))
