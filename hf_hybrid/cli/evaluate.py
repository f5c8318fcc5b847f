"""Find where models break on your own rows.

Prints a table, and writes report.html, report.json and failures.csv. Exits with 1 if a model misses a threshold.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..evaluation import DEFAULT_MAX_ROWS, DEFAULT_VARIANT_ROWS
from .options import add_read_arguments, get_read_options, merge_label_mappings, parse_label_mapping
from .terminal import print_notes


def add_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `hf-hybrid evaluate` to `parser`."""
    add = parser.add_argument
    add(
        "models",
        nargs="+",
        metavar="MODEL",
        help="a directory, Hub id or bundled name; others are compared with the first",
    )
    add("file", metavar="FILE", help="a data file or Hub dataset, with or without labels")
    add("--output", required=True, metavar="DIR", help="the directory for report.html, report.json and failures.csv")
    add(
        "--map-model-labels",
        nargs="+",
        action="extend",
        type=parse_label_mapping,
        metavar="OLD=NEW",
        help="rename the models' labels, as in LABEL_0=negative",
    )
    add_read_arguments(parser)

    add = parser.add_argument_group("what to run").add_argument
    add("--slice-by", action="append", default=[], metavar="COLUMN", help="add a slice for each value; repeatable")
    add("--attack", action="store_true", help="search for up to three word edits that change each correct prediction")
    add("--rules", metavar="NAMES", help="comma-separated rules or generators (default: the rules that suit the rows)")
    add("--no-challenge", action="store_true", help="skip the bundled challenge suite")
    add("--textflint", nargs="*", metavar="NAME", help="also run these TextFlint transformations (default: ten)")
    add("--textflint-files", metavar="DIR", help="also score the files that TextFlint wrote from these rows")
    for flag, default, description in [
        ("--max-rows", DEFAULT_MAX_ROWS, "rows to score"),
        ("--variant-rows", DEFAULT_VARIANT_ROWS, "rows to edit and to attack"),
    ]:
        add(flag, type=int, default=default, metavar="N", help=f"{description} (default: {default}; 0 for all)")
    add("--seed", type=int, default=0, metavar="N", help="seed of the sampling and the edits (default: 0)")

    add = parser.add_argument_group("thresholds, from 0 to 1, that every model must meet").add_argument
    add("--min-accuracy", type=parse_rate, metavar="RATE", help="the minimum accuracy on the clean rows")
    add("--min-stability", type=parse_rate, metavar="RATE", help="the minimum stability")
    add(
        "--max-error",
        action="append",
        type=parse_slice_threshold,
        metavar="[SLICE=]RATE",
        help="the maximum error rate on a slice, under attack, or on each rule's variants; repeatable",
    )


def run(args: Namespace) -> int:
    """Run the audit, and return 1 if a threshold is violated and 0 otherwise."""
    from ..evaluation.auditing import audit
    from ..evaluation.thresholds import breaches
    from ..reporting.tables import format_audit_table, get_audit_notes

    report = audit(
        args.models,
        args.file,
        args.output,
        slice_by=args.slice_by,
        attack=args.attack,
        map_model_labels=merge_label_mappings(args.map_model_labels),
        rules=args.rules,
        challenge=not args.no_challenge,
        textflint=args.textflint or args.textflint is not None,
        textflint_files=args.textflint_files,
        max_rows=args.max_rows,
        variant_rows=args.variant_rows,
        seed=args.seed,
        **get_read_options(args),
    )
    print_notes(get_audit_notes(report))
    print(format_audit_table(report), flush=True)
    minima = {key: rate for key in ("accuracy", "stability") if (rate := getattr(args, f"min_{key}")) is not None}
    violations = breaches(report, minima, dict(args.max_error or ()))
    print_notes([f"Wrote {Path(args.output, 'report.html')}, report.json and failures.csv."])
    print_notes(f"Failed: {violation}" for violation in violations)
    return 1 if violations else 0


def parse_rate(text: str) -> float:
    """Parse a number from 0 to 1."""
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"expected a number from 0 to 1, not {text}")
    return float(text)


def parse_slice_threshold(text: str) -> tuple[str, float]:
    """Parse `SLICE=RATE`, or `RATE` alone, whose slice name is empty."""
    slice_name, _, rate = text.rpartition("=")
    return slice_name, parse_rate(rate)
