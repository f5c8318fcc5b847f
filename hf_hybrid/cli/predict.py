"""Label every row of a file.

The output has the same rows and columns in the same order, plus `prediction` (the label's name) and `score`
(its probability). Both are empty for a row with no text.

With --extract-aspects or --aspects, a row is repeated for each aspect, with `aspect` and `aspect_start`. A summary is
printed, and saved as a chart under the output's name with the suffix .html.
"""

from argparse import ArgumentParser, Namespace
from itertools import chain, islice
from pathlib import Path

from .options import add_read_arguments, get_read_options
from .terminal import print_message, print_notes, track_progress

PREFETCHED_ROWS = 500


def add_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `hf-hybrid predict`."""
    parser.add_argument("model", metavar="MODEL", help="a model directory, a Hub id or a bundled model's name")
    parser.add_argument("file", metavar="FILE", help="a data file or Hub id")
    parser.add_argument("--output", required=True, help="a .jsonl, .json, .csv, .tsv, .parquet or .xlsx file")
    parser.add_argument("--probabilities", action="store_true", help="add a probability_<label> column for each label")
    parser.add_argument("--exact", action="store_true", help="disable the approximations that speed up prediction")
    aspect_options = parser.add_mutually_exclusive_group()
    aspect_options.add_argument("--extract-aspects", action="store_true", help="find and classify each text's aspects")
    aspect_options.add_argument("--aspects", metavar="A,B", help="classify each of these aspects in every text")
    add_read_arguments(parser, labels=False)


def run(args: Namespace) -> None:
    """Write the rows of `args.file` with their predictions to `args.output`."""
    from ..data.records import Source
    from ..data.rows import stream_rows
    from ..data.semeval_sentences import is_semeval_file, stream_sentence_rows
    from ..data.writing import check_output_file, write_rows
    from ..errors import InputError
    from ..inference.aspect_extraction import parse_aspect_list
    from ..inference.loading import load_classifier
    from ..inference.row_prediction import predict_aspect_rows, predict_rows

    check_output_file(args.output, args.file)
    aspects = None if args.aspects is None else parse_aspect_list(args.aspects)
    page_path = Path(args.output).with_suffix(".html") if aspects or args.extract_aspects else None
    if page_path:
        from ..reporting.aspect_summary import AspectSummary, check_page_path

        if args.aspect_column:
            raise InputError("--aspect-column cannot be combined with --extract-aspects or --aspects")
        check_page_path(page_path)
    source = Source(args.file, **get_read_options(args))
    rows = stream_sentence_rows(source) if page_path and is_semeval_file(args.file) else stream_rows(source)
    first_rows = list(islice(rows, PREFETCHED_ROWS))  # reports an unreadable file before the model loads
    classifier = load_classifier(args.model, args.exact, use_aspect=True if args.aspect_column else None)
    rows = chain(first_rows, rows)
    if page_path:
        summary = AspectSummary(classifier.labels, is_fixed_list=bool(aspects))
        output_rows = predict_aspect_rows(
            classifier, rows, source.counts, summary.add_text, aspects, args.probabilities
        )
    else:
        output_rows = predict_rows(classifier, rows, source.counts, args.probabilities)
    with track_progress(output_rows, "Predicting") as tracked_rows:
        write_rows(args.output, tracked_rows, source=source)
    row_count = source.counts.pop("rows", 0)
    print_notes([*source.notes, f"Wrote {row_count:,} rows to {args.output}"])
    if getattr(classifier, "has_approximate_scores", False):
        print_notes(["Scores are approximate, for speed: pass --exact if you rank or threshold by them"])
    if page_path:
        summary.write_page(page_path)
        print_message(summary.format_table())
        print_notes([f"Wrote the chart to {page_path}"])
