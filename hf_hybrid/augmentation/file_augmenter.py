"""Augment the rows of a file. Unlike the map function, this sees every row, so it can infer the task and polarities."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..data.corpus import Corpus, read_corpus
from ..data.label_names import normalize_label
from ..data.records import CLEAN, Cells, Source
from ..data.rows import Row
from ..errors import InputError
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import Task, detect_task, get_evaluation_rules, resolve_rules
from .label_values import RowLabel
from .rows import expand_row, validate_generators, validate_request


class FileAugmenter:
    """Read a file to determine its rules and label scheme, then expand its rows.

    Args:
        file (`str`): A data file or Hub data set.
        labels (`Sequence[str]`, *optional*): The meaning of each label, in sorted order. Inferred by default.
        rules (`str`, *optional*): Comma-separated rule and generator names. Defaults to the rules that suit the rows.
        seed (`int`, *optional*, defaults to 0): The random seed.
        variants (`int`, *optional*, defaults to 1): Maximum number of variants of a row from each rule.
        **read_options: Passed to `Source` and `read_corpus`.

    Attributes:
        source (`Source`): The source to stream the rows from.
        scheme (`LabelScheme`): The meaning of the labels.
        row_counts (`dict[str, int]`): Number of rows yielded so far, by phenomenon.

    Raises:
        InputError: If the file cannot be read, or a requested rule needs polarities that the labels do not show.
    """

    def __init__(
        self,
        file: str,
        *,
        labels: Sequence[str] | None = None,
        rules: str | None = None,
        seed: int = 0,
        variants: int = 1,
        **read_options: Any,
    ) -> None:
        self.transforms, self.seed, self.variants = resolve_rules(rules), seed, variants
        self.source = Source(file, **read_options)
        corpus = read_corpus(file, require_labels=False, **read_options)
        validate_request(corpus.rows[0].cells, variants)
        # Some short code-mixed rows look English, so the task of the whole file decides.
        if rules is None and detect_task(corpus.examples) is Task.CODE_MIXED:
            self.transforms = [*get_evaluation_rules(corpus.examples)]
        self.row_counts = dict.fromkeys([CLEAN, *(transform.name for transform in self.transforms)], 0)

        id_by_name = {name: label_id for label_id, name in enumerate(corpus.label_names)}
        label_ids = [id_by_name[name] for name in corpus.labels or []]
        self.scheme = _build_scheme(corpus, label_ids, labels)
        self._id_by_value: dict[str, int] = {}
        self._raw_values: list[Any] = list(range(len(id_by_name)))  # A ClassLabel may have names that no row uses.
        for row, label_id in zip(corpus.rows, label_ids, strict=False):
            self._raw_values[label_id] = value = row.get_cell(row.columns.label)
            self._id_by_value[normalize_label(value)] = label_id

        validate_generators(self.transforms, self.scheme)
        names = [transform.name for transform in self.transforms if transform.changes_label]
        if rules is not None and names and not any(self.scheme.polarities):
            raise InputError(
                f"{', '.join(names)} cannot run without knowing which of the labels {corpus.label_names[:10]} are "
                "positive: pass the meaning of each, such as --labels negative,positive"
            )

    def expand_rows(self, rows: Iterable[Row]) -> Iterator[Cells]:
        """Yield each row, followed by its variants and generated rows."""
        for index, row in enumerate(rows):
            label_id = self._id_by_value.get(normalize_label(row.get_cell(row.columns.label)))
            label = RowLabel(label_id, self.scheme, self._raw_values)
            for name, cells in expand_row(row, index, label, self.transforms, self.seed, self.variants):
                self.row_counts[name] += 1
                yield cells


def _build_scheme(corpus: Corpus, label_ids: list[int], meanings: Sequence[str] | None) -> LabelScheme:
    names = corpus.label_names
    if meanings is None:
        return LabelScheme.infer(names, (example.text for example in corpus.examples), label_ids)
    if len(meanings) != len(names):
        raise InputError(f"--labels must give one meaning for each of {names[:20]}, in that order, got {meanings}")
    return LabelScheme(names, LabelScheme.from_names(meanings).polarities)
