"""Write a classifier for deployment, as ONNX or as a standard Transformers checkpoint.

The export is compared with the original on held-out clean and misspelt texts. An ONNX export keeps spelling repair
and runs without torch. A Transformers export is distilled from the model, and runs without this package.
"""

from argparse import ArgumentParser, Namespace

from ..errors import InputError
from .options import add_read_arguments, get_read_options
from .terminal import print_message, print_notes


def add_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `hf-hybrid export`."""
    parser.add_argument("model", metavar="MODEL", help="a hybrid model or adapter, or a standard classifier")
    parser.add_argument("--output", required=True, metavar="DIR", help="the directory to write")
    parser.add_argument("--format", choices=["onnx", "transformers"], default="onnx", help="default: onnx")
    parser.add_argument("--int8", action="store_true", help="quantize the ONNX graph and add early exits, for speed")
    parser.add_argument(
        "--check", metavar="FILE", help="your own texts, to fit and check the export on (default: bundled texts)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing model in the output directory")
    add_read_arguments(parser)


def run(args: Namespace) -> None:
    """Export `args.model` to `args.output`, and print how the export compares with it."""
    from ..export.export_data import read_export_data
    from ..export.exporting import export_model

    read_options = get_read_options(args)
    if read_options and not args.check:
        raise InputError(f"--{min(read_options).replace('_', '-')} applies to the --check file, but none was passed")
    data = read_export_data(args.check, **read_options)
    print_notes([*data.notes, f"Exporting {args.model}, which can take a few minutes"])
    comparisons = export_model(
        args.model, args.output, data, args.format, int8=args.int8, overwrite=args.overwrite, log=print_message
    )
    for name, comparison in comparisons.items():
        print_message(f"On {name} text: {comparison.format_summary()}.")
    print_message(f"Saved {args.output}")
