"""Load the models and the rows of an audit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

from ..data.corpus import Corpus, find_source_groups, read_corpus
from ..data.label_names import normalize_label, rename_labels
from ..data.records import CLEAN, find_column
from ..errors import InputError
from ..inference.loading import load_classifier
from ..inference.model_formats import ModelFormat, detect_model_format
from ..reporting.local_paths import to_public_path
from .classifier import Classifier
from .error_rates import NO_SOURCE

Model = str | PathLike[str] | Classifier
Models = Model | Sequence[Model] | Mapping[str, Model]


def assign_display_names(models: Models) -> dict[str, Model]:
    """Give each model a distinct display name that contains no local path. The keys of a mapping are kept."""
    if not isinstance(models, Mapping):
        listed = models if isinstance(models, Sequence) and not isinstance(models, str) else [models]
        names = [
            to_public_path(model) if isinstance(model, str | PathLike) else type(model).__name__ for model in listed
        ]
        distinct = [name if names.count(name) == 1 else f"{name} ({number})" for number, name in enumerate(names, 1)]
        models = dict(zip(distinct, listed, strict=True))
    if not models:
        raise InputError("models is empty: pass at least one model")
    return dict(models)


def load_model(model: Model, use_aspect: bool | None = None) -> Classifier:
    """Load a name or path at full precision, so that results do not depend on the hardware."""
    if isinstance(model, str | PathLike):
        return load_classifier(fspath(model), exact=True, use_aspect=use_aspect)
    if not hasattr(model, "probabilities"):
        raise InputError(f"models must contain names, paths or Classifier objects, not a {type(model).__name__}")
    return model


def is_trainable(model: Model) -> bool:
    """Return whether `model` can be passed to `hf-hybrid train --model`."""
    return isinstance(model, str | PathLike) and detect_model_format(fspath(model)) is ModelFormat.TRANSFORMERS


def rename_model_labels(classifiers: Mapping[str, Classifier], mapping: Mapping[str, str]) -> dict[str, list[str]]:
    """Return each model's labels after applying `mapping`, the value of `--map-model-labels`."""
    labels = [label for classifier in classifiers.values() for label in classifier.labels]
    new_names = dict(zip(labels, rename_labels(labels, mapping, "--map-model-labels"), strict=True))
    if unnamed := [label for label, new_name in new_names.items() if not new_name]:
        raise InputError(f"--map-model-labels needs a name after {unnamed[0]}=")
    return {name: [new_names[label] for label in classifier.labels] for name, classifier in classifiers.items()}


def load_original_rows(
    data: str | PathLike[str] | Corpus, map_labels: Mapping[str, str] | None, **read_options: Any
) -> Corpus:
    """Read `data` if necessary, apply `map_labels`, and drop the rows that `augment` added."""
    if not isinstance(data, Corpus):
        return _drop_augmented_rows(read_corpus(data, require_labels=False, map_labels=map_labels, **read_options))
    if read_options:
        raise InputError(f"{min(read_options)} applies to a file, but data is a Corpus")
    corpus = _drop_augmented_rows(data)
    if not map_labels:
        return corpus
    if corpus.labels is None:
        raise InputError("map_labels was passed, but data has no labels")
    labels = rename_labels(corpus.labels, map_labels, "map_labels")
    if not any(labels):
        raise InputError(f"map_labels={dict(map_labels)} leaves no rows")
    unlabelled = {index for index, label in enumerate(labels) if not label}
    return _drop_rows(replace(corpus, labels=labels), unlabelled, "Rows left out by map_labels")


def select_rows(corpus: Corpus, indices: Sequence[int]) -> Corpus:
    """Return a corpus of the rows at `indices`."""
    columns: dict[str, Any] = {
        name: [values[index] for index in indices]
        for name in ("examples", "labels", "groups", "phenomena", "rows")
        if (values := getattr(corpus, name))
    }
    return replace(corpus, **columns)


def _drop_augmented_rows(corpus: Corpus) -> Corpus:
    column = find_column(corpus.rows[0].cells, ["source_index"]) if corpus.rows else None
    if not corpus.phenomena or column is None:
        return corpus
    generated = {
        index
        for index, (row, tag) in enumerate(zip(corpus.rows, corpus.phenomena, strict=True))
        if tag not in (CLEAN, "") and normalize_label(row.cells.get(column)) in ("", str(NO_SOURCE))
    }
    added = generated | {index for group in find_source_groups(corpus) for index in group[1:]}
    if len(added) == len(corpus.examples):
        raise InputError("data contains only generated sentences: pass the original rows")
    return _drop_rows(corpus, added, "Variants and generated rows left out, as source_index marks them")


def _drop_rows(corpus: Corpus, dropped: set[int], reason: str) -> Corpus:
    if not dropped:
        return corpus
    kept = select_rows(corpus, [index for index in range(len(corpus.examples)) if index not in dropped])
    return replace(kept, notes=[*corpus.notes, f"{reason}: {len(dropped):,}."])
