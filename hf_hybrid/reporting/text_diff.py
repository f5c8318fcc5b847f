"""Word-level differences between a text and its variant."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

CONTEXT_CHARACTERS = 160  # kept at each end of a long run
MAX_WORDS = 2000  # compared in each text


def diff_words(original: str | None, text: str) -> list[tuple[str, str]]:
    """Split two texts into runs of words.

    Args:
        original (`str` or `None`): The text before the edit, or `None` if there was no edit.
        text (`str`): The text after it.

    Returns:
        `list[tuple[str, str]]`: Pairs of `"same"`, `"del"` or `"ins"` and the words. The middle of a long run is
        replaced by an ellipsis.
    """
    before, after = ((words or text).split()[:MAX_WORDS] for words in (original, text))
    runs = []
    for edit in Indel.opcodes(before, after):
        if edit.tag == "insert":
            runs.append(("ins", _join_truncated(after[edit.dest_start : edit.dest_end])))
        else:
            operation = "same" if edit.tag == "equal" else "del"
            runs.append((operation, _join_truncated(before[edit.src_start : edit.src_end])))
    for index in range(len(runs) - 1):  # show a deletion before the insertion that replaces it
        if (runs[index][0], runs[index + 1][0]) == ("ins", "del"):
            runs[index], runs[index + 1] = runs[index + 1], runs[index]
    return runs + [("same", "…")] * (len(after) == MAX_WORDS)


def _join_truncated(words: Sequence[str]) -> str:
    text = " ".join(words)
    return text if len(text) < 3 * CONTEXT_CHARACTERS else f"{text[:CONTEXT_CHARACTERS]} … {text[-CONTEXT_CHARACTERS:]}"
