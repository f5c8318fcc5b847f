"""Summarize the most mentioned aspects, as a text table and as an HTML page."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from pathlib import Path
from typing import Any, NamedTuple

from ..linguistics.labels import LabelScheme
from ..model.atomic_write import atomic_path
from .pages import render_page
from .tables import format_text_table

MAX_TRACKED_ASPECTS = 50_000  # beyond this, the rarer half is forgotten, so that memory is bounded
TERMINAL_ASPECT_COUNT, PAGE_ASPECT_COUNT = 10, 25
MAX_NAME_LENGTH, EXCERPT_CONTEXT_LENGTH, TERMINAL_CONTEXT_LENGTH = 30, 70, 28
PAGE_MARKER = "<!-- hf_hybrid aspect summary -->\n"  # ends each page, to distinguish it from another program's file
POLARITY_CLASSES = {-1: "negative", 0: "neutral", 1: "positive"}


class Excerpt(NamedTuple):
    """The text around a mention. If the text does not contain the aspect, `after` has its beginning."""

    before: str
    mention: str
    after: str

    def shorten(self, length: int) -> Excerpt:
        """Keep about `length` characters on each side, in whole words. One side may use what the other leaves."""
        before_length, after_length = (max(length, 2 * length - len(side)) for side in (self.after, self.before))
        before, after = self.before, self.after
        if len(before) > before_length:
            before = "..." + before[-before_length:].split(" ", 1)[-1]
        if len(after) > after_length:
            after = after[:after_length].rsplit(" ", 1)[0] + "..."
        return Excerpt(before, self.mention, after)


@dataclass(slots=True)
class AspectCounts:
    """The mentions of one aspect, and for each label the excerpt with the highest rank.

    The rank is whether the text contains the aspect, and then the score.
    """

    name: str
    label_counts: Counter[str] = field(default_factory=Counter)
    ranked_excerpts: dict[str, tuple[tuple[bool, float], Excerpt]] = field(default_factory=dict)

    @property
    def mention_count(self) -> int:
        return self.label_counts.total()

    def get_fraction(self, label: str) -> float:
        """Return the fraction of the mentions that have `label`."""
        return self.label_counts[label] / self.mention_count


class AspectSummary:
    """Counts mentions by aspect and label. Aspects that differ only in letter case or spacing are counted together.

    Args:
        labels (`Sequence[str]`): The model's label names.
        is_fixed_list (`bool`): Whether every text was asked about the same aspects, whether or not it mentions them.

    Example:

    ```python
    summary = AspectSummary(classifier.labels)
    for text, mentions in zip(texts, classifier.extract_aspects(texts)):
        summary.add_text(text, mentions)
    print(summary.format_table())
    ```
    """

    def __init__(self, labels: Sequence[str], is_fixed_list: bool = False) -> None:
        self.polarities = dict(zip(labels, LabelScheme.from_names(labels).polarities, strict=True))
        self.labels = sorted(labels, key=self.polarities.__getitem__)
        self.is_fixed_list = is_fixed_list
        self.aspects: dict[str, AspectCounts] = {}
        self.text_count = self.mention_count = 0

    def add_text(self, text: str, mentions: Sequence[Mapping[str, Any]]) -> None:
        """Count one text, with its mentions from `extract_aspects`."""
        self.text_count += 1
        self.mention_count += len(mentions)
        for mention in mentions:
            name, label = " ".join(mention["aspect"].split()), mention["label"]
            rank = mention["aspect_start"] is not None, mention["score"]
            counts = self.aspects.setdefault(name.casefold(), AspectCounts(name))
            counts.name = name if name.islower() else counts.name  # "Wi-Fi" stays, but "Price" yields to "price"
            counts.label_counts[label] += 1
            if label not in counts.ranked_excerpts or rank > counts.ranked_excerpts[label][0]:
                counts.ranked_excerpts[label] = rank, _build_excerpt(text, mention["aspect"], mention["aspect_start"])
        if len(self.aspects) > MAX_TRACKED_ASPECTS:
            self.aspects = {item.name.casefold(): item for item in self.list_top_aspects(MAX_TRACKED_ASPECTS // 2)}

    def list_top_aspects(self, count: int) -> list[AspectCounts]:
        """Return the `count` most mentioned aspects, or all aspects of a fixed list."""
        count = len(self.aspects) if self.is_fixed_list else count
        return nlargest(count, self.aspects.values(), key=lambda item: item.mention_count)

    def list_examples(self, counts: AspectCounts) -> list[tuple[str, Excerpt]]:
        """Return an excerpt for each label of an aspect: polar labels first, and then the most frequent."""
        labels = sorted(counts.label_counts, key=lambda name: (not self.polarities[name], -counts.label_counts[name]))
        return [(label, counts.ranked_excerpts[label][1]) for label in labels]

    def format_table(self) -> str:
        """Format the most mentioned aspects, each with its labels' shares and an example."""
        if not self.aspects:
            return f"No aspect was found in {self.text_count:,} texts."
        rows, examples = [], ["Example", "-------"]
        for counts in self.list_top_aspects(TERMINAL_ASPECT_COUNT):
            shares = (f"{counts.get_fraction(label):.0%}" for label in self.labels)
            rows.append([counts.name[:MAX_NAME_LENGTH], f"{counts.mention_count:,}", *shares])
            _, excerpt = self.list_examples(counts)[0]
            examples.append(" ".join("".join(excerpt.shorten(TERMINAL_CONTEXT_LENGTH)).split()))
        table = format_text_table(["Aspect", "Texts" if self.is_fixed_list else "Mentions", *self.labels], rows)
        return "\n".join(f"{line}  {example}" for line, example in zip(table.split("\n"), examples, strict=True))

    def write_page(self, path: str | os.PathLike[str]) -> None:
        """Write the summary as a self-contained HTML page with a chart.

        Raises:
            FileExistsError: If `path` exists and is not an earlier summary.
        """
        check_page_path(path)
        classes = [POLARITY_CLASSES[self.polarities[label]] for label in self.labels]
        if len(set(classes)) < len(classes):
            classes = [f"m{index % 6}" for index in range(len(classes))]
        context = {
            "summary": self,
            "aspects": self.list_top_aspects(PAGE_ASPECT_COUNT),
            "color_classes": dict(zip(self.labels, classes, strict=True)),
        }
        html = f"{render_page('aspects.html', context)}\n{PAGE_MARKER}"
        with atomic_path(path) as temporary_path:
            temporary_path.write_bytes(html.encode(errors="backslashreplace"))


def check_page_path(path: str | os.PathLike[str]) -> None:
    """Raise `FileExistsError` if `path` exists and `AspectSummary.write_page` did not write it."""
    path = Path(path)
    if os.path.lexists(path) and not (path.is_file() and path.read_bytes().endswith(PAGE_MARKER.encode())):
        raise FileExistsError(f"the aspect summary would replace {path}: move it, or choose another output name")


def _build_excerpt(text: str, aspect: str, start: int | None) -> Excerpt:
    start, end = (0, 0) if start is None else (start, start + len(aspect))
    margin = 2 * EXCERPT_CONTEXT_LENGTH + 1
    excerpt = Excerpt(text[max(0, start - margin) : start], text[start:end], text[end : end + margin])
    return excerpt.shorten(EXCERPT_CONTEXT_LENGTH)
