"""Locate an aspect in its text, and delimit the intended mention."""

import re

OPEN_DELIMITER, CLOSE_DELIMITER = "[", "]"
NO_SPAN = (0, 0)


def find_occurrences(text: str, aspect: str | None) -> list[tuple[int, int]]:
    """Return the spans of `aspect` in `text`, ignoring case, including those inside longer words."""
    return [match.span() for match in re.finditer(re.escape(aspect), text, re.IGNORECASE)] if aspect else []


def find_mentions(text: str, aspect: str) -> list[tuple[int, int]]:
    """Return the spans of `aspect` as whole words or, if there is none, inside longer words."""
    words = re.finditer(rf"(?<!\w){re.escape(aspect)}(?!\w)", text, re.IGNORECASE) if aspect else ()
    return [match.span() for match in words] or find_occurrences(text, aspect)


def delimit_aspect(text: str, aspect: str, start: int | None = None) -> tuple[str, tuple[int, int]]:
    """Put brackets around one mention of `aspect`.

    Args:
        text (`str`): The context.
        aspect (`str`): The aspect term.
        start (`int`, *optional*): The mention's character offset. Defaults to a mention that is already in brackets,
            or else the first.

    Returns:
        The new text and the mention's span in it, or `text` and `NO_SPAN` if there is no mention.
    """
    spans = find_mentions(text, aspect) if start is None else [(start, start + len(aspect))]
    for first, last in spans:
        before, after = text[max(0, first - 2) : first].rstrip(), text[last : last + 2].lstrip()
        if before.endswith(OPEN_DELIMITER) and after.startswith(CLOSE_DELIMITER):
            return text, (first, last)
    if not spans:
        return text, NO_SPAN
    first, last = spans[0]
    while first and text[first - 1].isalpha() and text[first - 1].isascii():  # brackets never split a word
        first -= 1
    while last < len(text) and text[last].isalpha() and text[last].isascii():
        last += 1
    return f"{text[:first]}{OPEN_DELIMITER} {text[first:last]} {CLOSE_DELIMITER}{text[last:]}", (first + 2, last + 2)


def get_centered_window(length: int, center: int, size: int) -> slice:
    """Return a slice of `size` of the `length` indices, with `center` as near its middle as the bounds allow."""
    start = max(0, min(center - size // 2, length - size))
    return slice(start, start + size)
