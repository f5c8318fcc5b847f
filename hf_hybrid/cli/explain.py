"""Show why a model gave a prediction, or what its layers do on a data set.

For a text: each word's affect, the repairs and rules that apply, H, and how much each changed the prediction.
For a file: by layer, how far attention agrees with H, and how far each rule's variants move the hidden states.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..model.atomic_write import check_output_directory
from .options import add_read_arguments, get_read_options
from .terminal import print_message, print_notes

FILE_OPTIONS = ("rules", "max_rows", "seed")


def add_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `hf-hybrid explain`."""
    parser.add_argument(
        "model", metavar="MODEL", help="a directory, Hub id or bundled model: a hybrid or standard classifier"
    )
    input_group = parser.add_mutually_exclusive_group(required=True)
    input_group.add_argument("text", nargs="?", metavar="TEXT", help="the text to explain")
    input_group.add_argument("--file", metavar="FILE", help="a data file or Hub data set, with or without labels")
    parser.add_argument("--aspect", metavar="WORDS", help="the target of the sentiment, for an aspect model")
    parser.add_argument("--output", metavar="DIR", help="also write explanation.html and explanation.json there")
    add = parser.add_argument_group("with --file").add_argument
    add("--rules", metavar="NAMES", help="comma-separated rules (default: those that suit the rows)")
    add("--max-rows", type=int, metavar="N", help="rows to sample (default: 200; 0 for all)")
    add("--seed", type=int, metavar="N", help="seed of the sample and the rules (default: 0)")
    add_read_arguments(parser)


def run(args: Namespace) -> None:
    """Explain the text or the file, print the result and optionally write it."""
    options = {name: getattr(args, name) for name in FILE_OPTIONS} | get_read_options(args)
    explicit_options = {name: value for name, value in options.items() if value is not None}
    if args.file is None and explicit_options:
        raise InputError(f"--{min(explicit_options).replace('_', '-')} requires --file")
    if args.file is not None and args.aspect is not None:
        raise InputError("--aspect applies to one text: for a file, name the column with --aspect-column")
    if args.output:
        check_output_directory(args.output, "explanation")

    from ..explanation.layers import explain_file
    from ..explanation.prediction import explain
    from ..explanation.views import format_explanation, format_layer_analysis, write_explanation

    if args.file is None:
        explanation = explain(args.model, args.text, args.aspect)
        print_message(format_explanation(explanation))
    else:
        explanation = explain_file(args.model, args.file, **explicit_options)
        print_message(format_layer_analysis(explanation))
    print_notes(explanation["notes"])
    if args.output:
        write_explanation(explanation, args.output)
        print_notes([f"Wrote {Path(args.output, 'explanation.html')} and explanation.json."])
