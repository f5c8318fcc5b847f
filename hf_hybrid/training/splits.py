"""Read and check the training and validation rows, before any model is loaded."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from ..data.corpus import Corpus, find_source_groups, read_corpus
from ..data.reading import is_failures_file, read_rows
from ..data.records import TEXT_COLUMNS, find_column, format_cell_text, split_tags
from ..data.semeval_sentences import is_semeval_file, read_unlabelled_rows
from ..errors import InputError
from ..linguistics.labels import LabelScheme
from ..linguistics.lexicon import compute_text_valence
from .holdout import Rows, SourceGroups, TextKey, hold_out_rows, normalize_text
from .job import DataSettings

LogFunction = Callable[[str], None]

MAX_LABEL_COUNT = 1000
MIN_CLASS_FRACTION = 0.05
VALENCE_SAMPLE_SIZE = 1000


class Splits(NamedTuple):
    """Training and validation rows, each with `text`, `aspect`, `aspect_start` and `label`.

    Args:
        train (`Rows`): The training rows. `label` is an index into `label_names`.
        validation (`Rows`): The rows to report on. It may be empty.
        label_names (`list[str]`): The label names by id.
        source_groups (`SourceGroups`): The original texts and their variants, in an augmented or failures file.
        has_only_failures (`bool`): Whether all rows are an audit's failures, which may lack some of a model's labels.
        unlabelled (`Sequence[dict]`): For the span tagger, the sentences of SemEval XML that have no aspect, and
            its terms labelled `conflict`.
    """

    train: Rows
    validation: Rows
    label_names: list[str]
    source_groups: SourceGroups = ()
    has_only_failures: bool = False
    unlabelled: Sequence[dict[str, Any]] = ()

    def infer_label_scheme(self) -> LabelScheme:
        """Return the polarity of each label, from its name or else from the training texts."""
        texts, label_ids = [row["text"] for row in self.train], [row["label"] for row in self.train]
        return LabelScheme.infer(self.label_names, texts, label_ids)

    def remap_labels(self, label_ids: Sequence[int], label_names: list[str]) -> Splits:
        """Return the same rows under `label_names`, where `label_ids` has the new id of each current id."""
        train, validation = _remap_rows(self.train, label_ids), _remap_rows(self.validation, label_ids)
        return self._replace(train=train, validation=validation, label_names=label_names)


class _LabelledFile(NamedTuple):
    name: str
    rows: Rows
    label_names: list[str]
    source_groups: list[list[str]]
    text_column: str | None
    is_failures: bool = False


def discard_message(message: str) -> None:
    """A `LogFunction` that prints nothing."""


def read_splits(
    settings: DataSettings, seed: int, log: LogFunction = discard_message, text_key: TextKey = normalize_text
) -> Splits:
    """Read the training files and the validation rows.

    Without a validation file, rows are held out from the first file that is not an audit's failures. The other files
    only add training rows, except those that repeat a validation text or are variants of one.

    Args:
        settings (`DataSettings`): The files and how to read them.
        seed (`int`): Seed of the held-out split.
        log (`LogFunction`): Receives the notes for the user.
        text_key (`TextKey`): Texts with equal keys stay on the same side of the held-out split.

    Returns:
        `Splits`: The rows, under the label names of the main training file.

    Raises:
        InputError: If a file cannot be read, or its labels are unsuitable for training.
    """
    if not settings.train_file:
        raise InputError("train_file is required")
    files = _read_training_files([settings.train_file, *(settings.extra_train_files or ())], settings, log)
    main_file, *extra_files = files
    splits = Splits(main_file.rows, [], main_file.label_names, main_file.source_groups, main_file.is_failures)
    if splits.has_only_failures:
        label_names = list(dict.fromkeys(name for file in files for name in file.label_names))
        splits, extra_files = Splits([], [], label_names, has_only_failures=True), files
    else:
        _check_labels(main_file)

    if validation_name := settings.validation_file or (settings.validation_split and settings.train_file):
        validation_file = _read_validation_file(validation_name, settings, log)
        if splits.has_only_failures and None in _match_label_ids(validation_file.label_names, splits):
            splits = splits._replace(label_names=validation_file.label_names)
        splits = splits._replace(validation=_convert_labels(validation_file, splits))
    elif splits.has_only_failures:
        log("No validation file: an audit's failures are never held out, so the model is not scored.")
    else:
        train, validation = hold_out_rows(splits.train, seed, splits.source_groups, text_key)
        splits = splits._replace(train=train, validation=validation)
        outcome = f"holding out {len(validation):,} of the training rows" if validation else "too few rows to hold out"
        log(f"No validation file: {outcome}.")
    for file in extra_files:
        splits = _add_training_rows(splits, file, log)
    if not splits.train:
        raise InputError(f"every row of {main_file.name} derives from a validation row: pass another validation file")
    xml_names = [file.name for file in files if is_semeval_file(file.name)]
    return splits._replace(unlabelled=[row for name in xml_names for row in read_unlabelled_rows(name)])


def _read_training_files(names: list[str], settings: DataSettings, log: LogFunction) -> list[_LabelledFile]:
    """Read the main file first. The split and the label file apply only to it."""
    files: list[_LabelledFile] = []
    for name in sorted(names, key=is_failures_file):
        if is_failures_file(name) and files and next(iter(read_rows(name)), None) is None:
            log(f"{name} has no rows.")
        elif is_failures_file(name):
            text_column = files[0].text_column if files else settings.read_options.get("text_column")
            files.append(_read_failures_file(name, text_column, settings, log))
        elif files:
            files.append(_read_file(name, log, **settings.read_options, allow_unused_mappings=True))
        else:
            options = {"split": settings.train_split, "split_flag": "--train-split", "label_file": settings.label_file}
            files.append(_read_file(name, log, **settings.read_options, **options))
    return files


def _read_file(name: str, log: LogFunction, **options: Any) -> _LabelledFile:
    corpus = read_corpus(name, **options)
    source_groups = [[corpus.examples[index].text for index in indices] for indices in find_source_groups(corpus)]
    return _LabelledFile(name, _build_rows(corpus, log), corpus.label_names, source_groups, corpus.rows[0].columns.text)


def _read_failures_file(name: str, text_column: str | None, settings: DataSettings, log: LogFunction) -> _LabelledFile:
    """Each row is a variant of the audited text, which is in the audited file's `text_column`."""
    corpus = read_corpus(name, aspect_column=settings.read_options.get("aspect_column"))
    column = find_column(corpus.rows[0].cells, [*filter(None, [text_column]), *TEXT_COLUMNS])
    originals = [format_cell_text(row.get_cell(column)).strip() for row in corpus.rows]
    source_groups = [[text, variant.text] for text, variant in zip(originals, corpus.examples, strict=True) if text]
    return _LabelledFile(name, _build_rows(corpus, log), corpus.label_names, source_groups, column, is_failures=True)


def _build_rows(corpus: Corpus, log: LogFunction) -> Rows:
    for note in corpus.notes:
        log(note)
    label_ids = {label: index for index, label in enumerate(corpus.label_names)}
    rows: Rows = [
        {"text": item.text, "aspect": item.aspect, "aspect_start": item.aspect_start, "label": label_ids[label]}
        for item, label in zip(corpus.examples, corpus.labels or (), strict=True)
    ]
    if corpus.phenomena:
        rows = [{**row, "phenomenon": split_tags(tags)} for row, tags in zip(rows, corpus.phenomena, strict=True)]
    return rows


def _read_validation_file(name: str, settings: DataSettings, log: LogFunction) -> _LabelledFile:
    is_shared_dataset = name == settings.train_file and not Path(name).is_file()
    return _read_file(
        name,
        log,
        **settings.read_options,
        split=settings.validation_split or ("validation" if is_shared_dataset else None),
        split_flag="--validation-split",
        label_file=settings.validation_label_file,
        allow_unused_mappings=True,
    )


def _check_labels(file: _LabelledFile) -> None:
    if not 2 <= (label_count := len({row["label"] for row in file.rows})) <= MAX_LABEL_COUNT:
        raise InputError(f"{file.name}: training needs 2 to {MAX_LABEL_COUNT} labels, but it has {label_count:,}")
    if file.label_names == ["-1", "0", "1"] and not _is_minus_one_negative(file.rows):
        raise InputError(
            f"{file.name}: the rows labelled -1 appear to be unlabelled, not negative. Remove them, or if -1 is a "
            "class, write the labels as names"
        )


def _is_minus_one_negative(rows: Rows) -> bool:
    """Among -1, 0 and 1, a real class -1 is not rare, and its mean valence does not exceed that of class 0."""
    texts_by_label = [[row["text"] for row in rows if row["label"] == label] for label in (0, 1)]
    minus_one_valence, zero_valence = (
        fmean(map(compute_text_valence, texts[:: len(texts) // VALENCE_SAMPLE_SIZE + 1] or [""]))
        for texts in texts_by_label
    )
    return len(texts_by_label[0]) >= MIN_CLASS_FRACTION * len(rows) and minus_one_valence <= zero_valence


def _match_label_ids(label_names: list[str], splits: Splits) -> list[int | None]:
    id_by_name = {name.casefold(): index for index, name in enumerate(splits.label_names)}
    return [id_by_name.get(name.casefold()) for name in label_names]


def _convert_labels(file: _LabelledFile, splits: Splits) -> Rows:
    """Return the file's rows under the label ids of `splits`."""
    label_ids = _match_label_ids(file.label_names, splits)
    if file.is_failures and None in label_ids:  # an audit replaces numeric labels by the model's label names
        scheme = splits.infer_label_scheme() if splits.train else _infer_validation_scheme(splits)
        for index, polarity in enumerate(LabelScheme.from_names(file.label_names).polarities):
            if label_ids[index] is None and any(scheme.polarities) and scheme.polarities.count(polarity) == 1:
                label_ids[index] = scheme.polarities.index(polarity)
    if None in label_ids:
        raise InputError(
            f"{file.name} has the label {file.label_names[label_ids.index(None)]!r}, which is not among the training "
            f"labels ({', '.join(splits.label_names[:10])}): rename it with --map-labels"
        )
    return _remap_rows(file.rows, label_ids)


def _infer_validation_scheme(splits: Splits) -> LabelScheme:
    return splits._replace(train=splits.validation).infer_label_scheme()


def _add_training_rows(splits: Splits, file: _LabelledFile, log: LogFunction) -> Splits:
    excluded_keys = {normalize_text(row["text"]) for row in splits.validation}
    related_groups = [keys for texts in file.source_groups if excluded_keys & (keys := set(map(normalize_text, texts)))]
    excluded_keys = excluded_keys.union(*related_groups)
    rows = [row for row in _convert_labels(file, splits) if normalize_text(row["text"]) not in excluded_keys]
    log(f"{file.name}: training on {len(rows):,} rows.")
    if excluded_count := len(file.rows) - len(rows):
        log(f"{file.name}: skipped {excluded_count:,} rows that are copies or variants of validation rows.")
    return splits._replace(train=splits.train + rows, source_groups=[*splits.source_groups, *file.source_groups])


def _remap_rows(rows: Rows, label_ids: Sequence[int | None]) -> Rows:
    return [{**row, "label": label_ids[row["label"]]} for row in rows]
