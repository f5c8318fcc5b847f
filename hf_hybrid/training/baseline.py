"""Train the n-gram baseline from the same `Job` as a transformer."""

import os

from ..errors import InputError
from ..evaluation.probes import build_probes, score_probes
from ..evaluation.tables import error_table
from ..linguistics.rules import Example
from ..model.atomic_write import check_output_directory
from ..ngram.classifier import NgramClassifier
from .job import FILE_SETTINGS, READ_SETTINGS, Job, format_flag
from .splits import LogFunction, read_splits

SUPPORTED_SETTINGS = {*FILE_SETTINGS, *READ_SETTINGS, "model_name_or_path", "overwrite", "alpha"} - {"aspect_column"}


def train_ngram(job: Job, output_directory: str | os.PathLike[str], log: LogFunction, seed: int, order: int) -> None:
    """Fit, save and score an n-gram model.

    Args:
        job (`Job`): The files. `job.alpha` is the additive smoothing, which is cross-validated by default.
        output_directory (`str` or `os.PathLike`): The directory to save the model in.
        log (`LogFunction`): Receives each message for the user.
        seed (`int`): Seed of the held-out split and of the cross-validation.
        order (`int`): The n-gram length.

    Raises:
        InputError: If `job` has a setting that applies only to transformers.
    """
    if unsupported := job.get_explicit_settings().keys() - SUPPORTED_SETTINGS:
        raise InputError(f"{format_flag(min(unsupported))} does not apply to the n-gram model")
    check_output_directory(output_directory, "model", overwrite=job.overwrite)
    splits = read_splits(job.get_data_settings(), seed, log)
    texts, labels = [row["text"] for row in splits.train], [splits.label_names[row["label"]] for row in splits.train]
    model = NgramClassifier.fit(texts, labels, order=order, alpha=job.alpha, seed=seed, label_names=splits.label_names)
    model.save(output_directory)
    if rows := splits.validation:
        examples, label_ids = [Example(row["text"]) for row in rows], [row["label"] for row in rows]
        phenomena = [row["phenomenon"] for row in rows] if "phenomenon" in rows[0] else None
        probes = build_probes(examples, label_ids, splits.infer_label_scheme(), phenomena=phenomena)
        log(error_table({"n-gram": score_probes(probes, model.probabilities(probes.examples).argmax(1))}))
    log(f"Saved the model (alpha = {model.alpha:g}) in {output_directory}")
