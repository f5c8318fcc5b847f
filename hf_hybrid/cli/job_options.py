"""The flags of a training job, shared by `train` and `tune`."""

import shlex
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal, get_args, get_origin

from ..training.defaults import BATCH_SIZE, DEFAULT_SEED
from ..training.job import READ_SETTINGS, Job, format_flag
from .options import add_read_arguments, get_read_options

SHORT_FLAGS = {"model_name_or_path": "--model", "train_file": "--train", "validation_file": "--eval"}
# Flag -> field of TrainingArguments, type and help text.
TRAINING_FLAGS = {
    "--seed": ("seed", int, f"default: {DEFAULT_SEED}"),
    "--epochs": ("num_train_epochs", float, "default: depends on the starting model, the task and the row count"),
    "--learning-rate": ("learning_rate", float, "default: depends on the starting model and the task"),
    "--batch-size": ("per_device_train_batch_size", int, f"default: {BATCH_SIZE}"),
}
# `--train` and `add_read_arguments` define the flags of the other fields.
_GENERATED_FIELDS = [
    field
    for field in fields(Job)
    if field.name not in {"train_file", "extra_train_files", "label_file", *READ_SETTINGS}
]


def add_job_arguments(parser: ArgumentParser, **help_texts: str) -> None:
    """Add a flag for each field of `Job`, and `TRAINING_FLAGS`. `help_texts` replace the fields' descriptions."""
    parser.add_argument(
        "--train",
        required=True,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="a file or Hub data set of labelled rows. Further files, such as an audit's failures.csv, add training "
        "rows that are never held out",
    )
    for flag, (name, value_type, description) in TRAINING_FLAGS.items():
        parser.add_argument(flag, dest=name, type=value_type, metavar="N", help=description)
    for field in _GENERATED_FIELDS:
        flag = SHORT_FLAGS.get(field.name, format_flag(field.name))
        type_arguments = get_args(field.type) or (field.type,)
        options: dict[str, Any] = {"type": type_arguments[0], "metavar": flag.rpartition("-")[2].upper()}
        if get_origin(field.type) is Literal:
            options = {"choices": type_arguments}
        elif field.name == "norms_scale":
            options = {"type": float, "nargs": 2, "metavar": ("LOW", "HIGH")}
        elif type_arguments[0] is bool:
            options = {"action": BooleanOptionalAction if field.default is None else "store_true"}
        flags = [flag, "--split"] if field.name == "train_split" else [flag]
        description = help_texts.get(field.name, field.metadata["help"])
        parser.add_argument(*flags, dest=field.name, default=field.default, help=description, **options)
    add_read_arguments(parser, exclude=["split"])


def parse_job(args: Namespace) -> Job:
    """Return the job that the parsed flags describe."""
    settings = {field.name: getattr(args, field.name) for field in _GENERATED_FIELDS}
    return Job(train_file=args.train[0], extra_train_files=args.train[1:] or None, **settings, **get_read_options(args))


def parse_training_arguments(args: Namespace) -> dict[str, Any]:
    """Return the explicit `TrainingArguments` values among the parsed flags."""
    return {name: value for name, *_ in TRAINING_FLAGS.values() if (value := getattr(args, name)) is not None}


def format_train_command(job: Job, arguments: Mapping[str, Any], output_directory: str) -> str:
    """Return the `hf-hybrid train` command line that parses to `job` and `arguments`."""
    settings = job.get_explicit_settings()
    train_files = [settings.pop("train_file"), *settings.pop("extra_train_files", ())]
    words = ["hf-hybrid", "train", "--train", *train_files, "--output", output_directory]
    words += [f"--map-labels={old}={new}" for old, new in settings.pop("map_labels", {}).items()]
    for name, value in settings.items():
        if isinstance(value, bool):
            words.append(format_flag(name if value else f"no_{name}"))
        elif isinstance(value, list):
            words += format_flag(name), *map(str, value)
        else:
            words += SHORT_FLAGS.get(name, format_flag(name)), str(value)
    for flag, (name, *_) in TRAINING_FLAGS.items():
        if name in arguments:
            words += flag, str(arguments[name])
    return shlex.join(words)
