"""The flags that control how a data file is read, shared by the commands."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError

READ_ARGUMENTS: dict[str, dict[str, Any]] = {
    "text_column": {
        "metavar": "COLUMN",
        "help": "the text column: a name, a dotted path into JSON, or an index from 0 (default: detected by name)",
    },
    "label_column": {"metavar": "COLUMN", "help": "the label column, or '' for none (default: detected by name)"},
    "aspect_column": {"metavar": "COLUMN", "help": "the aspect column (default: aspect, if present)"},
    "no_header": {"action": "store_true", "help": "the first row is data; columns are named 0, 1, 2 and so on"},
    "split": {"metavar": "NAME", "help": "the split of a data set, the sheet of a workbook or the file in a zip"},
    "encoding": {"metavar": "NAME", "help": "the encoding of a text file (default: UTF-8)"},
    "label_file": {"metavar": "FILE", "help": "a file with one label per line, or id,label lines"},
    "map_labels": {
        "metavar": "OLD=NEW",
        "nargs": "+",
        "action": "extend",
        "help": "rename the file's labels, as in 1=negative,5=positive; OLD= drops the rows with that label",
    },
}
LABEL_OPTIONS = ("label_column", "label_file", "map_labels")


def add_read_arguments(parser: ArgumentParser, *, labels: bool = True, exclude: Iterable[str] = ()) -> None:
    """Add the read flags to a command.

    Args:
        parser (`ArgumentParser`): The command's parser.
        labels (`bool`): Whether the command reads labels. If `False`, the label flags are omitted.
        exclude (`Iterable[str]`): Options that the command defines itself or does not support, such as `"split"`.
    """
    omitted = {*exclude, *(() if labels else LABEL_OPTIONS)}
    group = parser.add_argument_group("reading the data")
    for name, settings in READ_ARGUMENTS.items():
        if name == "map_labels":
            settings = settings | {"type": parse_label_mapping}
        if name not in omitted:
            group.add_argument(f"--{name.replace('_', '-')}", **settings)


def get_read_options(args: Namespace) -> dict[str, Any]:
    """Return the parsed read flags as keyword arguments for `Source` and `read_corpus`."""
    options = {name: value for name in READ_ARGUMENTS if (value := getattr(args, name, None)) not in (None, False)}
    if "map_labels" in options:
        options["map_labels"] = merge_label_mappings(options["map_labels"])
    return options if hasattr(args, "label_column") else options | {"read_labels": False}


def parse_label_mapping(text: str) -> dict[str, str]:
    """Parse one `OLD=NEW` pair, or several separated by commas. Use it as an argparse `type`."""
    from ..data import label_names

    try:
        return label_names.parse_label_mapping([text])
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error


def merge_label_mappings(mappings: Iterable[Mapping[str, str]] | None) -> dict[str, str]:
    """Merge the values of a repeated `OLD=NEW` flag into one mapping."""
    return {old: new for mapping in mappings or () for old, new in mapping.items()}
