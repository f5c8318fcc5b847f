import copy
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from hf_hybrid.model import spelling_likelihoods
from hf_hybrid.model.spelling import Repair, Speller, english_words
from hf_hybrid.model.spelling_chat import CHAT_SPELLINGS
from hf_hybrid.model.spelling_decision import should_repair
from hf_hybrid.model.spelling_dictionary import Dictionary
from hf_hybrid.model.spelling_emoji import get_emoji_descriptions
from hf_hybrid.model.spelling_errors import KEYBOARD, compute_edit_cost
from hf_hybrid.model.spelling_offensive import is_offensive
from hf_hybrid.model.spelling_segmentation import WordContext


@pytest.fixture(scope="module")
def spellers():
    return {version: Speller(english_words(), known={"👍"}, version=version) for version in (1, 2)}


@pytest.fixture(scope="module")
def speller(spellers):
    return spellers[2]


def decode_uncased(text):
    """Return `text` as an uncased WordPiece tokenizer decodes it."""
    return " ".join(word for word, _ in BertPreTokenizer().pre_tokenize_str(BertNormalizer().normalize_str(text)))


def misspell_word(word, rng):
    """Apply one transposition, deletion or adjacent-key substitution after the first letter of `word`."""
    index = rng.randrange(1, len(word) - 1)
    first, second = word[index : index + 2]
    return word[:index] + rng.choice([second + first, second, rng.choice(KEYBOARD[first]) + second]) + word[index + 2 :]


REPAIRED = [
    ("the food was terrivle", "the food was terrible"),
    ("a wonderfl and beautfiul story", "a wonderful and beautiful story"),
    ("this is a gre@t phone", "this is a great phone"),
    ("the acting was b1eak and 8oring, n0t g00d", "the acting was bleak and boring, not good"),
    ("a very rnoving film", "a very moving film"),
    ("Awsome service, definately recomend it", "Awesome service, definitely recommend it"),
    ("a fenomenal resturant", "a phenomenal restaurant"),
    ("it dosen't work", "it doesn't work"),
    ("sooooo goooood", "so good"),
    ("it was wonde rful", "it was wonderful"),
    ("the plot is $tupid and horribl#", "the plot is stupid and horrible"),
    ("IT'S SO BAD, I DON'T CARE A BIT", "it's so bad, I don't care a bit"),
    ("a gReAt but TERRIBLE day at NASA in the US", "a great but terrible day at NASA in the US"),
    ("a grеаt and ter\u200brible ｆｉｌｍ", "a great and terrible film"),
]
UNCHANGED = [
    "I don't think it's bad, and we won't say so.",
    "My favorite theater, your favourite theatre: we realize and they analyse.",
    "lol tbh this app is kinda meh",
    "We met Janklowicz and Oedekerk at the station.",
    "a plotless, humorless and lugubrious film",
    "thanks @terible_bob and @ amazng for #awsome",
    "see https://exmaple.com/teh/terible?x=wrng or www.exmaple.org/bda",
    "write to jhon.smiht@exmaple.com or bda@wrng.de",
    "my iPhone5 and ps4 with 16gb, an i7 and an x230 from the 1990s, for $100 or 15% off",
    "the U.S. version, i.e. the R&B one",
    "La comida estaba deliciosa pero el servicio fue lento",
    "Der Film war wirklich langweilig und viel zu lang",
    "Produit excellent, livraison rapide",
    "yaar ye movie bahut bakwas thi, total timepass",
    "padam vera level, semma mass trailer",
    "trailer kidilan aanu, katta waiting",
    "Это очень хороший сорт, می\u200cخواهم",
    "One word only.... Semmaaaaa",
    "Thalaaaaaa mass love u so much",
    "",
]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("observed", "expected"), REPAIRED)
def test_repairs_misspellings(spellers, version, observed, expected):
    assert spellers[version].repair(observed) == expected
    assert decode_uncased(spellers[version].repair(decode_uncased(observed))) == decode_uncased(expected)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("text", UNCHANGED)
def test_preserves_correct_text(spellers, version, text):
    assert spellers[version].repairs(text) == []
    assert spellers[version].repairs(decode_uncased(text)) == []


def test_repairs_have_span_and_kind(speller):
    assert speller.repairs("[UNK] it was sooo BAD and terible, thanx, it isn t ok 😡") == [
        Repair(13, 17, "so", "stretch"),
        Repair(18, 21, "bad", "case"),
        Repair(26, 33, "terrible", "typo"),
        Repair(35, 40, "thanks", "chat"),
        Repair(45, 50, "isn't", "apostrophe"),
        Repair(54, 55, "(very angry)", "emoji"),
    ]


def test_bigrams_select_the_candidate(speller):
    assert speller.repair("a waste of tme and mony") == "a waste of time and money"
    assert speller.repair("tme best film of the year") == "the best film of the year"


@pytest.mark.parametrize(
    ("observed", "expected"),
    [
        ("ok😍😍👎🏽then ❤️ 👍", "ok love bad then love 👍"),
        ("late again ⭐ 🔥", "late again wonderful amazing"),
        ("thanx team", "than team"),
        ("sh*t product", "shot product"),
        ("a drama by groening", "a drama by greening"),
        ("i saw it on tumblr", "i saw it on tumbler"),
        ("i don&#39;t like it", "i don&#39;t like it"),
    ],
)
def test_version_1_keeps_its_released_output(spellers, observed, expected):
    assert spellers[1].repair(observed) == expected


def test_rejects_an_unknown_version():
    with pytest.raises(ValueError, match=r"version must be one of \[1, 2\], got 3"):
        Speller({"a": 1}, known=(), version=3)


@pytest.mark.parametrize(
    "text",
    [
        "Venmo charged me twice",
        "we took a Lyft and posted it on Tumblr",
        "the Groupon deal was on Pinterest",
        "Ronaldo scored in the second half",
        "I follow Gwen Stefani and Roald Dahl",
        "the chicken masala had no MSG",
    ],
)
def test_preserves_names(speller, text):
    assert speller.repair(text) == text
    assert speller.repair(decode_uncased(text)) == decode_uncased(text)


@pytest.mark.parametrize(
    "text",
    [
        "it is from bizarro world",
        "a drama by groening",
        "i liked snoke's scenes",
        "the sound of piccoli",
        "we watched it on istream",
        "we met Anna, Cornwell and others",
    ],
)
def test_preserves_unlisted_names_that_version_1_changes(spellers, text):
    assert spellers[1].repair(text) != text
    assert spellers[2].repair(text) == text


@pytest.mark.parametrize(
    ("observed", "expected"),
    [
        ("it came with terible instructions", "it came with terrible instructions"),
        ("i was let down by awfull service", "i was let down by awful service"),
        ("the room was vey clean", "the room was very clean"),
    ],
)
def test_restores_frequent_and_polar_words_despite_evidence_for_a_name(speller, observed, expected):
    assert speller.repair(observed) == expected


@pytest.mark.parametrize(
    ("form", "candidate", "expected"),
    [
        ("hapy", "happy", True),
        ("hsppy", "happy", True),
        ("upvote", "update", False),
        ("fkn", "fun", False),
        ("fixe", "fixed", False),
    ],
)
def test_only_a_typical_error_is_repaired_below_even_odds(form, candidate, expected):
    dictionary = Dictionary({candidate: 1, "the": 999})
    assert should_repair(form, candidate, 0.4, WordContext(None, None, False), dictionary) == expected


def test_preserves_censored_words(speller):
    assert speller.repair("sh*t product, terr*ble") == "sh*t product, terrible"
    assert speller.repair(decode_uncased("sh*t product")) == "sh * t product"


@pytest.mark.parametrize(
    ("observed", "expected"),
    [
        ("Thanx team", "Thanks team"),
        ("gr8 app, luv it", "great app, love it"),
        ("plzzz fix it, it sux", "please fix it, it sucks"),
        ("i dont care and i cant go", "i don't care and i can't go"),
        ("it doesn work and i cannt return it", "it doesn't work and i can't return it"),
        ("lmk if it is nsfw", "lmk if it is nsfw"),
        ("le film dont tout le monde parle est tres mauvais", "le film dont tout le monde parle est tres mauvais"),
    ],
)
def test_expands_chat_spellings_in_english(speller, observed, expected):
    assert speller.repair(observed) == expected


def test_chat_spellings_never_become_another_word(speller):
    for spelling, word in CHAT_SPELLINGS.items():
        assert speller.repair(f"well, {spelling}, you see") in {
            f"well, {form}, you see" for form in (spelling, word or spelling)
        }


@pytest.mark.parametrize(
    "apostrophe",
    [
        *["", " ", "´", "`", "?", ";", '"', "ʼ", "‘", "′", "\\'", "\\u2019", "%27", "&#39;", "&amp;#39;", "&rsquo;"],
        *["\ufffd", "\x92", "â€™", "â\x80\x99", "Ã¢â‚¬â„¢", "‚Äô", "ï¿½", "\\xe2\\x80\\x99"],
    ],
)
@pytest.mark.parametrize("stem", ["don", "isn", "can", "wouldn"])
def test_restores_damaged_apostrophes(speller, stem, apostrophe):
    observed, expected = f"we {stem}{apostrophe}t like it", f"we {stem}'t like it"
    assert speller.repair(observed) == expected
    assert speller.repair(decode_uncased(observed)) == expected


@pytest.mark.parametrize(
    ("observed", "expected"),
    [
        ("i don [UNK] t care", "i don't care"),
        ("I do n't and ca n't", "I don't and can't"),
        ("it did'nt work", "it didn't work"),
        ("Don t buy it", "Don't buy it"),
        ("itâ€™s what we&#39;ve got", "it's what we've got"),
    ],
)
def test_restores_other_contractions(speller, observed, expected):
    assert speller.repair(observed) == expected


@pytest.mark.parametrize("text", ["we won t-shirts", "ask Don T. Smith", "it is not good", "I can. T-Mobile cannot."])
def test_does_not_invent_a_negation(speller, text):
    assert speller.repair(text) == text


@pytest.mark.parametrize(
    ("observed", "expected"),
    [
        ("ok😍😍👎🏽then ❤️ 👍", "ok (love eyes) (bad thumbs down) then (love heart) 👍"),
        ("broke in a day ⭐️", "broke in a day (star)"),
        ("⭐️⭐️⭐️⭐️⭐️", "(5 stars)"),
        ("⭐ ⭐ ⭐", "(3 stars)"),
        ("🤦🏽\u200d♀️", "(frustrated facepalm)"),
        ("🇮🇹 or 🇸 🇾", "(flag) or (flag)"),
        ("🦈", "(shark)"),
    ],
)
def test_describes_unknown_emoji(speller, observed, expected):
    assert speller.repair(observed) == expected


@pytest.mark.parametrize(("emoji_group", "sign"), [("⭐😂🤣🙂🙃🔥😭💀🙏👏💯", 0), ("😡👎💔🤮😞", -1), ("❤😍👍😊😁", 1)])
def test_only_unambiguous_emoji_have_polar_descriptions(emoji_group, sign):
    lexicon = SentimentIntensityAnalyzer().lexicon
    descriptions = [get_emoji_descriptions(2)[emoji] for emoji in emoji_group]
    valences = [sum(lexicon.get(word, 0) for word in description.split()) for description in descriptions]
    assert {(valence > 0) - (valence < 0) for valence in valences} == {sign}
    assert len(set(descriptions)) == len(descriptions)


def test_version_2_describes_every_emoji_of_version_1():
    assert get_emoji_descriptions(1).keys() <= get_emoji_descriptions(2).keys()


def test_offensive_words_match_whole_inflected_forms():
    assert all(map(is_offensive, ["shit", "Shitty", "BASTARDS", "molested"]))
    assert not any(map(is_offensive, ["class", "Dickens", "spicy", "grape", "cocktail", ""]))


@pytest.mark.parametrize("version", [1, 2])
def test_never_introduces_an_offensive_word(spellers, version):
    rng = Random(0)
    words = [word for word in english_words() if len(word) > 3 and word.isalpha() and is_offensive(word)]
    assert len(words) > 200
    for word in words:
        repairs = spellers[version].repairs(f"a terible {misspell_word(word, rng)} in the stoyr")
        assert not any(is_offensive(repair.replacement) for repair in repairs)


def test_likely_edits_cost_less():
    costs = [compute_edit_cost(observed, "good") for observed in ("good", "giod", "gxod")]
    assert 0 == costs[0] < costs[1] < costs[2]
    assert compute_edit_cost("fone", "phone") < compute_edit_cost("xone", "phone")


def test_copies_and_threads_give_the_same_result_while_the_cache_is_cleared(monkeypatch):
    monkeypatch.setattr(spelling_likelihoods, "CACHE_SIZE", 2)
    speller = Speller({"terrible": 50, "film": 50, "a": 100}, known=())
    assert copy.deepcopy(speller).repair("a terible flim") == "a terrible film"
    with ThreadPoolExecutor(8) as executor:
        assert set(executor.map(speller.repair, ["a terible flim", "a terrbile fiml"] * 500)) == {"a terrible film"}


@pytest.mark.parametrize("unit", ["ab", "x.", "x_", "@ ", "don ", "n\\", "a€"])
def test_long_repetitive_text_takes_linear_time(speller, unit):
    start_time = time.process_time()
    assert speller.repairs(unit * 20_000 + "@") == []
    assert time.process_time() - start_time < 5  # quadratic time would take minutes


FRAGMENTS = [
    *["teh", "gre", "t", "n't", "don", "do", "s", "terible", "GOOD", "sooo", "luv", "http", "www", "com", "&#39;"],
    *"éо1😍⭐🇮🏽™´\u200b\u200d\ufe0fİß \n@#$%<'._/:,",
]
FRAGMENT_LISTS = st.lists(st.sampled_from(FRAGMENTS))


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.text() | FRAGMENT_LISTS.map("".join) | FRAGMENT_LISTS.map(" ".join), st.sampled_from([1, 2]))
def test_repairs_are_ordered_and_disjoint(spellers, text, version):
    repairs = spellers[version].repairs(text)
    assert all(0 <= start < end <= len(text) and text[start:end] != new for start, end, new, _ in repairs)
    assert all(first.end <= second.start for first, second in pairwise(repairs))


def test_recovers_most_typos_and_changes_few_correct_words(speller, public_data_directory):
    lines = (public_data_directory / "sst2" / "stsa.binary.train").read_text(encoding="utf-8").splitlines()
    sentences, rng = [line[2:].replace(" n't", "n't").split() for line in lines[-200:]], Random(0)
    corrupted_count = missing_count = 0
    for words in sentences:
        is_eligible = [len(word) > 3 and word.isalpha() and word.isascii() and rng.random() < 0.25 for word in words]
        noisy = [misspell_word(word, rng) if flag else word for word, flag in zip(words, is_eligible, strict=True)]
        corrupted_count += len(set(words) - set(noisy))
        missing_count += len(set(words) - set(speller.repair(" ".join(noisy)).split()))
    assert missing_count < 0.3 * corrupted_count
    assert sum(len(speller.repairs(" ".join(words))) for words in sentences) < 0.003 * sum(map(len, sentences))
