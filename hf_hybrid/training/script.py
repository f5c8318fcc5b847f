"""The command line of an example script: the fields of `Job` and of `TrainingArguments`."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import psutil
import torch
from accelerate import PartialState
from transformers import HfArgumentParser, TrainingArguments

from ..data.corpus import Corpus
from ..data.label_names import parse_label_mapping
from ..errors import InputError
from ..evaluation.auditing import audit
from ..evaluation.textflint.bridge import check_transformations
from ..inference.hardware import get_best_device
from ..reporting.tables import format_audit_table, get_audit_notes
from .collator import parse_example
from .defaults import DEFAULT_SEED
from .job import Job
from .recipe import fine_tune
from .splits import read_splits

REPORT_DIRECTORY = "_report"
THREAD_VARIABLES = {"OMP_NUM_THREADS", "MKL_NUM_THREADS"}


def run_script(**job_defaults: Any) -> None:
    """Parse `sys.argv`, then train, score and save a model. Invalid input exits with status 2.

    Args:
        **job_defaults: The script's defaults for fields of `Job`. `--train_file` also discards the default
            `validation_file`.

    Example:

    ```python
    if __name__ == "__main__":
        run_script(train_file="stanfordnlp/sst2", validation_file="stanfordnlp/sst2")
    ```
    """
    dataclass_types: Any = Job, TrainingArguments
    parser = HfArgumentParser(dataclass_types, conflict_handler="resolve")
    parser.add_argument("--map_labels", "--map-labels", nargs="+", metavar="OLD=NEW", help="rename labels")
    parser.add_argument(
        "--textflint", nargs="*", metavar="NAME", help="then audit with these TextFlint transformations (default: ten)"
    )
    unset = object()  # distinguishes an omitted flag, which takes the recipe's default and not the library's
    parser.set_defaults(**{field.name: unset for cls in dataclass_types for field in fields(cls)})
    arguments = {name: value for name, value in vars(parser.parse_args()).items() if value is not unset}
    settings = {field.name: arguments.pop(field.name) for field in fields(Job) if field.name in arguments}
    output_directory, transformations = arguments.pop("output_dir", "trainer_output"), arguments.pop("textflint")
    seed = arguments.get("seed", DEFAULT_SEED)
    if "train_file" in settings:
        job_defaults.pop("validation_file", None)
    if arguments.get("use_cpu") or get_best_device().type == "cpu":
        restore_thread_count()
    try:
        if "map_labels" in settings:
            settings["map_labels"] = parse_label_mapping(settings["map_labels"])
        job = Job(**{**job_defaults, **settings})
        if transformations is not None:
            transformations, corpus = check_transformations(transformations), _read_validation_corpus(job, seed)
        fine_tune(job, output_directory, **arguments)
        if transformations is not None and PartialState().is_main_process:
            _audit_with_textflint(output_directory, transformations, corpus, seed)
    except (InputError, OSError) as error:
        parser.exit(2, f"{parser.prog}: error: {' '.join(str(error).splitlines())}\n")


def restore_thread_count() -> None:
    """Undo the limit of one thread that `accelerate launch` gives a single process, unless the user set a limit.

    The launcher always sets `OMP_NUM_THREADS`, so only its own environment and arguments show the user's choice.
    """
    if "ACCELERATE_DYNAMO_BACKEND" not in os.environ or int(os.environ.get("WORLD_SIZE", 1)) > 1:
        return
    launcher = psutil.Process(os.getppid())
    has_thread_flag = any(word.replace("-", "_").startswith("__num_cpu") for word in launcher.cmdline())
    if not has_thread_flag and not THREAD_VARIABLES & launcher.environ().keys():
        torch.set_num_threads(min(psutil.cpu_count(logical=False) or 1, os.process_cpu_count() or 1))


def _read_validation_corpus(job: Job, seed: int) -> Corpus:
    splits = read_splits(job.get_data_settings(), seed)
    if not (rows := splits.validation):
        raise InputError("--textflint needs validation rows: pass --validation_file")
    phenomena = [",".join(row["phenomenon"]) for row in rows] if "phenomenon" in rows[0] else None
    labels = [splits.label_names[row["label"]] for row in rows]
    return Corpus([parse_example(row) for row in rows], labels, splits.label_names, phenomena=phenomena)


def _audit_with_textflint(model_directory: str, transformations: list[str], corpus: Corpus, seed: int) -> None:
    report_directory = Path(model_directory, REPORT_DIRECTORY)
    report = audit(model_directory, corpus, report_directory, textflint=transformations, seed=seed)
    print(*get_audit_notes(report), format_audit_table(report), sep="\n")
    print(f"Wrote {report_directory / 'report.html'} and report.json")
