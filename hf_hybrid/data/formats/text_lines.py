"""Plain text with one text per line, and possibly a label before or after it."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ...model.cues import parse_word_set
from ..label_names import NUMBER, are_label_values, is_row_counter, is_sentiment_name
from ..records import Record, Source
from ..text_files import read_first_lines, read_lines
from .delimited import unquote_cell

SAMPLE_LINES = 1000
WHOLE_LINE_COLUMN = "line"  # as `text_column`, turns off the search for labels
MIN_DIGIT_LABEL_FRACTION = 0.95

SEPARATED_LABEL_PATTERNS = [
    re.compile(r"(?P<text>.*)\t(?P<label>[^\t]{1,40})\s{0,20}"),  # UCI's labelled sentences
    re.compile(r"(?P<label>[^\t]{1,40})\t(?P<text>.*)"),
    re.compile(r"(?P<label>[^|]{1,40})\|\|\|(?P<text>.*)"),
    re.compile(r"(?P<text>.*)\|\|\|(?P<label>[^|]{1,40})"),
    re.compile(r"(?P<text>.*)@ ?(?P<label>[\w-]{1,40}(?: [\w-]{1,20})?)\s{0,20}"),  # Financial PhraseBank
    re.compile(r"\s*(?P<label>[\w-]{1,40}) ?@(?P<text>.*)"),
    re.compile(r"(?P<text>.*)[;,](?P<label>[\w-]{1,40})\s{0,20}"),
    re.compile(r"(?P<label>[\w-]{1,40})[;,](?!\s|\d{3})(?P<text>.*)"),
]
DIGIT_LABEL = re.compile(r"\s*(?P<label>-?\d)(?:\s+(?P<text>.*))?")  # SST's `stsa` files
UNITS = parse_word_set("star hour minute min second day night week month year time dollar word out of people / am pm")
FUNCTION_WORDS = parse_word_set("a an the this that it its he she i was has does as yes always sometimes perhaps")
PLURAL = re.compile(r"[a-z]+[^siu]s")


def read_text_lines(source: Source) -> Iterator[Record]:
    """Yield one record per line that is not blank, with a `label` if the lines have one.

    Raises:
        InputError: If the lines may or may not contain labels, and no option settles it.
    """
    is_whole_line = source.text_column == WHOLE_LINE_COLUMN
    pattern = None if is_whole_line or source.label_file else _detect_label_pattern(source)
    for number, terminated_line in enumerate(read_lines(source), 1):
        if terminated_line.isspace():
            source.counts["empty rows skipped"] += 1
            continue
        line = terminated_line.rstrip("\n")
        cells: dict[str, str | None]
        if pattern is None:
            cells = {WHOLE_LINE_COLUMN if is_whole_line else "text": line.strip()}
        elif match := pattern.fullmatch(line):
            text = (match["text"] or "").strip()
            cells = {
                "text": text if pattern is DIGIT_LABEL else unquote_cell(text),
                "label": unquote_cell(match["label"]),
            }
        elif line.count('"') % 2 and '"' in (line[0], line[-1]) and pattern is not DIGIT_LABEL:
            raise InputError(
                f"{source.name}, line {number} has no label and an unmatched quote. If quoted texts span several "
                f"lines, pass --no-header. To read whole lines, pass --text-column {WHOLE_LINE_COLUMN}"
            )
        else:
            cells = {"text": line.strip(), "label": None}
        yield f"line {number}", cells


def _detect_label_pattern(source: Source) -> re.Pattern[str] | None:
    lines = read_first_lines(source, SAMPLE_LINES)
    is_label_requested = source.label_column is not None
    if 2 * sum(line.strip().count("\t") > 1 for line in lines) <= len(lines):
        for pattern in SEPARATED_LABEL_PATTERNS:
            if _has_labels(pattern, lines):
                return pattern
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        raise InputError(
            f"{source.name} has columns separated by tabs, but no header. Pass --no-header and select columns by "
            f"index with --text-column and --label-column, or read whole lines with --text-column {WHOLE_LINE_COLUMN}"
        )
    matches = [match for line in lines if (match := DIGIT_LABEL.fullmatch(line))]
    if 2 * len(matches) <= len(lines) or not any(match["text"] for match in matches):
        return None
    return DIGIT_LABEL if is_label_requested or _are_digits_labels(source, matches, len(lines)) else None


def _has_labels(pattern: re.Pattern[str], lines: list[str]) -> bool:
    matches = [match for line in lines if (match := pattern.fullmatch(line))]
    labels = [unquote_cell(match["label"]) for match in matches]
    if 2 * len(matches) <= len(lines) or not are_label_values(labels):
        return False
    if all(NUMBER.fullmatch(match["text"].strip()) for match in matches):
        return False
    # "Thanks @support" ends with a mention, and "RT @name" starts with one, however often they are repeated.
    is_mention = "@" in pattern.pattern and all(" @" in match[0] for match in matches)
    is_constant = len(set(labels)) == 1 and "\\t" not in pattern.pattern
    return not (is_mention or is_constant) or all(
        label.isdecimal() or is_sentiment_name(label) for label in set(labels)
    )


def _are_digits_labels(source: Source, matches: list[re.Match[str]], line_count: int) -> bool:
    """Distinguish "1 a stirring film", whose digit is a label, from "2 hours of waiting", whose digit is a quantity."""
    labels = [match["label"] for match in matches]
    leading_words = [re.findall(r"[\w/]+", (match["text"] or "")[:80])[:2] or [""] for match in matches]
    is_unit = [words[0].lower().removesuffix("s") in UNITS for words in leading_words]
    noun_window = 1 if "0" in labels else 2  # without a 0, also look past an adjective: "2 cold pizzas"
    quantity_count = sum(
        has_unit or (int(label) > 1 and words[0] not in FUNCTION_WORDS and _has_plural(words[:noun_window]))
        for label, words, has_unit in zip(labels, leading_words, is_unit, strict=True)
    )
    if 2 * sum(is_unit) > len(matches):
        return False
    is_doubtful = len(matches) < MIN_DIGIT_LABEL_FRACTION * line_count or (
        not set(labels) <= {"-1", "0", "1"}
        and (3 * quantity_count >= len(matches) or is_row_counter(list(map(int, labels))))
    )
    if not is_doubtful or source.text_column == "text":
        return True
    raise InputError(
        f"{source.name}: most lines start with a digit, which may be a label or part of the text, as in "
        f"{matches[0][0][:60]!r}. Pass --text-column {WHOLE_LINE_COLUMN} to read whole lines, or --text-column text "
        "to read the digit as the label"
    )


def _has_plural(words: list[str]) -> bool:
    return words[0].islower() and any(PLURAL.fullmatch(word) and word not in FUNCTION_WORDS for word in words)
