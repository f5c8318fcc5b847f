"""Label bundled reviews with a pretrained model, then compare plain and hybrid fine-tuning on them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from ..data import SAMPLE_DIRECTORY
from ..training.defaults import DEFAULT_PRETRAINED_MODEL
from ..training.job import Job
from .terminal import print_message

EXAMPLE_COUNT = 8
METHODS: tuple[Literal["plain", "hybrid"], ...] = ("plain", "hybrid")


def add_arguments(parser: ArgumentParser) -> None:
    """Add the flags of `hf-hybrid demo` to `parser`."""
    parser.add_argument("--model", help="the model that both methods start from (default: as for `train`)")
    parser.add_argument("--epochs", type=float, metavar="N", help="for both methods (default: as for `train`)")
    parser.add_argument("--output", metavar="DIR", help="keep the models in DIR/plain and DIR/hybrid")
    parser.add_argument("--overwrite", action="store_true", help="replace the models in that directory")


def run(args: Namespace) -> None:
    """Fine-tune with each of `METHODS` on the bundled reviews, and print their error rates."""
    from ..evaluation.tables import error_table
    from ..training.recipe import fine_tune
    from ..training.splits import discard_message

    train_file, validation_file = (str(SAMPLE_DIRECTORY / f"{split}.jsonl") for split in ("train", "validation"))
    if args.model is None:
        print_example_predictions(validation_file)
    arguments: dict[str, Any] = {"logging_strategy": "no"}
    if args.epochs is not None:
        arguments["num_train_epochs"] = args.epochs
    scores: dict[str, dict[str, float]] = {}
    with TemporaryDirectory() as temporary_directory:
        for method in METHODS:
            print_message(f"\nFine-tuning with the {method} method")
            job = Job(args.model, train_file, validation_file, method=method, overwrite=args.overwrite)
            output_directory = Path(args.output or temporary_directory, method)
            scores[method] = fine_tune(job, output_directory, discard_message, **arguments)
    print_message(
        f"\n{error_table(scores)}\n\n"
        "The reviews are model-written and model-labelled. 'Found' rows are among them, and are the fair test.\n"
        "The other rows are edits made by text rules, which the hybrid method also uses in training."
    )


def print_example_predictions(file: str) -> None:
    """Print the bundled model's predictions for evenly spaced rows of `file`."""
    from ..data.corpus import read_corpus
    from ..inference.loading import load_classifier

    texts = [example.text for example in read_corpus(file).examples]
    texts = texts[:: len(texts) // EXAMPLE_COUNT]
    predictions = load_classifier(DEFAULT_PRETRAINED_MODEL, exact=True).predict(texts)
    print_message(f"{DEFAULT_PRETRAINED_MODEL}, with no training:")
    for text, prediction in zip(texts, predictions, strict=True):
        print_message(f"  {prediction['label']:8}  {prediction['score']:.2f}  {text}")
