"""Fine-tune a robust classifier, from a bundled model, an encoder or a classifier that you already have.

It ends by showing the errors on the validation rows, by phenomenon. `--model ngram` trains the n-gram baseline.
"""

from argparse import ArgumentParser, Namespace

from ..errors import InputError
from ..training.defaults import DEFAULT_SEED
from ..training.job import NGRAM_MODEL
from .job_options import TRAINING_FLAGS, add_job_arguments, parse_job, parse_training_arguments
from .terminal import print_message

DEFAULT_ORDER = 2


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's flags to `parser`."""
    parser.add_argument("--output", required=True, metavar="DIR", help="the directory to save the model in")
    add_job_arguments(parser)
    parser.add_argument("--order", type=int, metavar="N", help=f"for --model ngram: 1 to 3 (default: {DEFAULT_ORDER})")


def run(args: Namespace) -> None:
    """Train the model that the parsed flags describe."""
    job, arguments = parse_job(args), parse_training_arguments(args)
    if job.model_name_or_path == NGRAM_MODEL:
        from ..training.baseline import train_ngram

        seed = arguments.pop("seed", DEFAULT_SEED)
        if flags := [flag for flag, (name, *_) in TRAINING_FLAGS.items() if name in arguments]:
            raise InputError(f"{flags[0]} does not apply to the n-gram model")
        train_ngram(job, args.output, print_message, seed, DEFAULT_ORDER if args.order is None else args.order)
    elif args.order is not None:
        raise InputError(f"--order {args.order} applies only to --model ngram")
    else:
        from ..training.recipe import fine_tune

        fine_tune(job, args.output, print_message, **arguments)
