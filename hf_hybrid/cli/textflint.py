"""Set up TextFlint for `evaluate --textflint`, or write an input file for it."""

from argparse import ArgumentParser, Namespace

from .options import add_read_arguments, get_read_options
from .terminal import print_notes


def add_arguments(parser: ArgumentParser) -> None:
    """Add the `setup` and `export` actions."""
    actions = parser.add_subparsers(title="actions", dest="action", required=True)
    actions.add_parser("setup", help="install TextFlint in a separate virtual environment")
    export_parser = actions.add_parser("export", help="write rows as input for a TextFlint that you run yourself")
    export_parser.add_argument("file", metavar="FILE", help="a data file or Hub data set")
    export_parser.add_argument("--output", required=True, metavar="OUT.json", help="the file to write, as JSON lines")
    add_read_arguments(export_parser)


def run(args: Namespace) -> None:
    """Run the selected action."""
    if args.action == "setup":
        _set_up_environment()
    else:
        _export_rows(args)


def _set_up_environment() -> None:
    from ..evaluation.textflint.environment import VERSION, get_environment_directory, install_textflint

    print_notes(
        [f"Installing TextFlint {VERSION} (GPL-3) in {get_environment_directory()}. This takes a minute or two."]
    )
    install_textflint()
    print_notes(["Done: add --textflint to `hf-hybrid evaluate`."])


def _export_rows(args: Namespace) -> None:
    from ..data.corpus import read_corpus
    from ..data.writing import check_output_file
    from ..errors import InputError
    from ..evaluation.textflint.bridge import write_input

    if not args.output.endswith((".json", ".jsonl")):
        raise InputError(f"--output must end in .json or .jsonl for TextFlint to read it, not {args.output!r}")
    check_output_file(args.output, *filter(None, [args.file, args.label_file]))
    corpus = read_corpus(args.file, require_labels=False, **get_read_options(args))
    texts = [example.text for example in corpus.examples]
    write_input(args.output, zip(texts, corpus.labels or [""] * len(texts), strict=True))
    print_notes([*corpus.notes, f"Wrote {len(texts):,} rows to {args.output}."])
