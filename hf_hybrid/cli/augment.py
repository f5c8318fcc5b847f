"""Write each row of a file with its variants: typos, negation, sarcasm and more.

A variant is an edit of its row, and keeps every other column. `phenomenon` and `source_index` are added. Rules that
change the label run only if the label names or the texts show which labels are positive.
"""

from argparse import ArgumentParser, Namespace

from .options import add_read_arguments, get_read_options
from .terminal import print_notes, track_progress


def add_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `hf-hybrid augment`."""
    parser.add_argument("file", metavar="FILE", help="a data file or Hub data set")
    parser.add_argument("--output", required=True, metavar="OUT", help="a .jsonl, .json, .csv, .tsv, .parquet or .xlsx")
    parser.add_argument(
        "--rules",
        metavar="A,B",
        help="rules to apply, such as typo,negation (default: those that suit the rows). Also accepts generators, "
        "such as exemplar or negation_template, which write new sentences without a source row",
    )
    parser.add_argument(
        "--variants", type=int, default=1, metavar="N", help="maximum variants of a row from each rule (default: 1)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the random seed (default: 0)")
    parser.add_argument(
        "--labels",
        metavar="A,B",
        help="the meaning of each label, in sorted order, such as negative,positive (default: inferred)",
    )
    add_read_arguments(parser)


def run(args: Namespace) -> None:
    """Run `hf-hybrid augment`."""
    from ..augmentation.file_augmenter import FileAugmenter
    from ..data.rows import stream_rows
    from ..data.writing import check_output_file, write_rows

    check_output_file(args.output, args.file, *filter(None, [args.label_file]))
    augmenter = FileAugmenter(
        args.file,
        labels=args.labels.split(",") if args.labels else None,
        rules=args.rules,
        seed=args.seed,
        variants=args.variants,
        **get_read_options(args),
    )
    source, row_counts = augmenter.source, augmenter.row_counts
    print_notes([augmenter.scheme.format_summary()])
    with track_progress(stream_rows(source), "Augmenting") as rows:
        write_rows(args.output, augmenter.expand_rows(rows), source=source)
    summary = ", ".join(f"{name} {count:,}" for name, count in row_counts.items() if count or args.rules)
    print_notes([*source.notes, f"Wrote {sum(row_counts.values()):,} rows to {args.output}: {summary}."])
