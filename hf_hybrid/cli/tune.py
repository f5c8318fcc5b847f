"""Search for the best sigma, aim, alpha, gamma and importance weights, by cross-validation.

It takes the flags of `train`, and does not search a setting that you pass. Repeat the command to resume the search.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..errors import require_libraries
from .job_options import add_job_arguments, format_train_command, parse_job, parse_training_arguments
from .terminal import print_message


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's flags to `parser`."""
    parser.add_argument("--output", required=True, metavar="DIR", help="the directory for trials.json and best.json")
    parser.add_argument("--trials", type=int, default=20, metavar="N", help="total trials (default: %(default)s)")
    parser.add_argument("--folds", type=int, default=3, metavar="N", help="folds per trial (default: %(default)s)")
    add_job_arguments(
        parser,
        validation_file="the rows that `train` will report on (default: a tenth of the rows, excluded from the search)",
        overwrite="discard an existing search in the output directory",
    )


def run(args: Namespace) -> None:
    """Run the search, and print the `train` command that uses its best settings."""
    require_libraries("optuna")
    from ..training.tuning import tune

    job, arguments = parse_job(args), parse_training_arguments(args)
    best_settings = tune(job, args.output, print_message, trials=args.trials, folds=args.folds, **arguments)
    best_job = replace(job, overwrite=False, **best_settings)
    print_message(f"Train with them:\n{format_train_command(best_job, arguments, str(Path(args.output, 'model')))}")
