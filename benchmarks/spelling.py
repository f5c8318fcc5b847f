"""Measure, for each version of spelling repair, the names it preserves and the misspellings it corrects.

Usage: python benchmarks/spelling.py DATA_DIRECTORY [--tokenizer NAME]

The version 2 weights were tuned on the even rows of names.jsonl and misspellings_lexnorm.tsv, so the odd rows are also
reported separately.
"""

import json
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer
from transformers import AutoTokenizer

from hf_hybrid.model.languages import find_language
from hf_hybrid.model.method_affect import load_vader_valences
from hf_hybrid.model.spelling import LATEST_VERSION, Speller, english_words

CARRIER_SENTENCE = "i think that {} is what they said"
TEXTFLINT_TRANSFORMATIONS = ("Keyboard", "Ocr", "Typos", "Typos-swap", "SpellingError")


def decode_uncased(text: str) -> str:
    """Return `text` as an uncased WordPiece tokenizer decodes it: lower case, with spaces around punctuation."""
    return " ".join(token for token, _ in BertPreTokenizer().pre_tokenize_str(BertNormalizer().normalize_str(text)))


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")


def measure_preserved_names(speller: Speller, rows: Sequence[dict[str, Any]], transform: Callable[[str], str]) -> float:
    """Return the fraction of entities that no repair overlaps, other than a change of case."""
    is_preserved = []
    for row in rows:
        text = transform(row["text"])
        repairs = [repair for repair in speller.repairs(text) if repair.kind != "case"]
        for name in (transform(entity["text"]) for entity in row["entities"]):
            start = text.index(name)
            is_preserved.append(all(repair.end <= start or repair.start >= start + len(name) for repair in repairs))
    return sum(is_preserved) / len(is_preserved)


def measure_corrected_misspellings(speller: Speller, lines: Sequence[str]) -> float:
    """Return the fraction of misspellings that are corrected as the only error of `CARRIER_SENTENCE`."""
    pairs = [map(CARRIER_SENTENCE.format, line.lower().split("\t")[:2]) for line in lines]
    return sum(speller.repair(observed) == intended for observed, intended in pairs) / len(pairs)


def count_missing_words(speller: Speller, rows: Sequence[dict[str, Any]]) -> tuple[Counter[str], Counter[str]]:
    """Count the original words that the corrupted texts lack, before and after repair."""
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for row in rows:
        # TextFlint joins the "n't" that SST-2 splits off.
        original, noisy = (decode_uncased(row[key].replace(" n't", "n't")) for key in ("original", "x"))
        original_words = Counter(original.split())
        before.update(original_words - Counter(noisy.split()))
        after.update(original_words - Counter(decode_uncased(speller.repair(noisy)).split()))
    return before, after


def measure_speller(speller: Speller, data_directory: Path) -> Iterator[tuple[str, float]]:
    """Yield the name and value of each measurement."""
    names = list(map(json.loads, read_lines(data_directory / "human_dev/names.jsonl")))
    for case, transform in (("as written", str), ("uncased", decode_uncased)):
        yield f"Names preserved, {case}", measure_preserved_names(speller, names, transform)
        yield f"Names preserved, {case}, even rows", measure_preserved_names(speller, names[::2], transform)
        yield f"Names preserved, {case}, odd rows", measure_preserved_names(speller, names[1::2], transform)
    wikipedia = read_lines(data_directory / "human_dev/misspellings_wikipedia.tsv")
    lexnorm = read_lines(data_directory / "human_dev/misspellings_lexnorm.tsv")
    valences = load_vader_valences()
    for name, lines in {
        "Wikipedia": wikipedia,
        "Wikipedia, VADER words": [line for line in wikipedia if line.split("\t")[1] in valences],
        "LexNorm": lexnorm,
        "LexNorm, odd rows": lexnorm[1::2],
    }.items():
        yield f"Misspellings corrected, {name}", measure_corrected_misspellings(speller, lines)
    polar_before = polar_after = 0
    for name in TEXTFLINT_TRANSFORMATIONS:
        rows = list(map(json.loads, read_lines(data_directory / f"textflint_sst2_dev/{name}.jsonl")))
        before, after = count_missing_words(speller, rows)
        yield f"Words recovered, TextFlint {name}", 1 - after.total() / before.total()
        polar_before += sum(before[word] for word in valences)
        polar_after += sum(after[word] for word in valences)
    yield "Words recovered, TextFlint, VADER words", 1 - polar_after / polar_before


def print_language_confusion(data_directory: Path) -> None:
    """Print the results of `find_language` on the Dravidian development sets."""
    for language in ("tamil", "malayalam"):
        lines = read_lines(data_directory / f"dravidian_fire2020/{language}_dev.tsv")[1:]
        texts = [text for text, label in (line.rsplit("\t", 1) for line in lines) if not label.startswith("not-")]
        for min_margin in (0, 2):
            counts = Counter(find_language(text, min_margin) for text in texts)
            fractions = ", ".join(f"{name} {count / len(texts):.1%}" for name, count in counts.most_common())
            print(f"{language}, min_margin={min_margin}: {fractions}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--tokenizer", default="sentence-transformers/all-MiniLM-L6-v2")
    arguments = parser.parse_args()
    vocabulary = AutoTokenizer.from_pretrained(arguments.tokenizer).get_vocab()
    for version in range(1, LATEST_VERSION + 1):
        speller = Speller(english_words(), vocabulary, version)
        start_time = time.process_time()
        for name, value in measure_speller(speller, arguments.data_directory):
            print(f"Version {version}. {name}: {value:.2%}")
        print(f"Version {version}. CPU time: {time.process_time() - start_time:.1f} s")
    print_language_confusion(arguments.data_directory)


if __name__ == "__main__":
    main()
