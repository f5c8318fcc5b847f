"""Find where a sentiment classifier breaks, and train one that breaks less."""

import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from ..errors import InputError, describe_missing_library
from .terminal import print_notes

# Each is a module with a docstring, `add_arguments(parser)` and `run(args)`. All are imported on every start, so
# they import third-party libraries only inside `run`.
COMMANDS = ("demo", "train", "predict", "evaluate", "augment", "explain", "tune", "export", "textflint")


def build_parser() -> ArgumentParser:
    """Build the parser of `hf-hybrid`, with one subparser for each command."""
    parser = ArgumentParser(prog="hf-hybrid", description=__doc__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f".{name}", __package__)
        description = module.__doc__ or ""
        command = commands.add_parser(name, help=description.partition("\n")[0], description=description)
        module.add_arguments(command)
        command.set_defaults(run_command=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command.

    Args:
        argv (`Sequence[str]`, *optional*): The arguments after the program name. Defaults to `sys.argv[1:]`.

    Returns:
        `int`: The exit status: the command's own (0 for success), 2 for an error, or 130 for an interrupt.
    """
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that cannot show every character
    args = build_parser().parse_args(argv)
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, to remove partial files
    try:
        return args.run_command(args) or 0
    except (InputError, OSError, ModuleNotFoundError) as error:
        print_notes([f"hf-hybrid: error: {_format_error(error)}"])
        return 2
    except KeyboardInterrupt:
        print_notes(["hf-hybrid: interrupted"])
        return 130
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def _format_error(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return describe_missing_library(error.name.partition(".")[0])
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).splitlines())


if __name__ == "__main__":
    sys.exit(main())
