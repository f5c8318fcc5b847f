"""The audit: where one or several models break on a user's rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from ..data.corpus import Corpus
from ..data.sampling import sample_grouped_indices, sample_indices
from ..errors import InputError
from ..linguistics.registry import Transform, get_evaluation_rules, resolve_rules
from ..linguistics.rules.typos import Typos
from ..model.atomic_write import check_output_directory, replace_directory
from ..reporting.audit_report import write_report_files
from ..reporting.local_paths import replace_paths, strip_absolute_directories, to_public_path
from . import DEFAULT_MAX_ROWS, DEFAULT_VARIANT_ROWS
from .audit_inputs import (
    Model,
    Models,
    assign_display_names,
    is_trainable,
    load_model,
    load_original_rows,
    rename_model_labels,
    select_rows,
)
from .audit_notes import describe_coverage, describe_model_scoring, describe_polarity_mapping
from .audited_model import AuditedModel
from .column_slices import resolve_slice_columns
from .commands import CommandBuilder, compose_label_mappings, format_path_argument
from .diagnostics import run_paired_tests
from .evaluation_set import EvaluationSet, build_evaluation_set, get_group_keys
from .failures import build_failure_rows
from .findings import FindingContext, select_findings
from .label_scales import infer_polarity_mapping
from .matching import LabelMatching, match_labels
from .model_evaluation import ModelResult, evaluate_model
from .textflint.bridge import Transformations, check_transformations, read_output, run_textflint
from .weaknesses import detect_weaknesses

FORMAT_VERSION = 1
DEFAULT_TYPO_RATES = (0.1, 0.2, 0.3, 0.5)


def audit(
    models: Models,
    data: str | PathLike[str] | Corpus,
    output: str | PathLike[str] | None = None,
    *,
    slice_by: str | Sequence[str] = (),
    attack: bool = False,
    map_labels: Mapping[str, str] | None = None,
    map_model_labels: Mapping[str, str] | None = None,
    rules: str | Sequence[str | Transform] | None = None,
    typo_rates: Sequence[float] = DEFAULT_TYPO_RATES,
    challenge: bool = True,
    textflint: bool | str | Sequence[str] = False,
    textflint_files: str | PathLike[str] | None = None,
    max_rows: int = DEFAULT_MAX_ROWS,
    variant_rows: int = DEFAULT_VARIANT_ROWS,
    seed: int = 0,
    **read_options: Any,
) -> dict[str, Any]:
    """Find where models fail on a file, on edits of its rows and under attack.

    Args:
        models (`str`, `os.PathLike` or `Classifier`, or a list or dictionary of them): Directories, Hub ids, bundled
            model names or objects. A dictionary's keys are display names. Each model is compared with the first.
        data (`str`, `os.PathLike` or `Corpus`): A file or Hub dataset, with or without labels.
        output (`str` or `os.PathLike`, *optional*): The directory for report.json, report.html and failures.csv.
        slice_by (`str` or `Sequence[str]`): Columns whose values become slices, named `COLUMN=value`.
        attack (`bool`): Whether to search for the fewest word edits that change each correct prediction.
        map_labels (`Mapping[str, str]`, *optional*): New names for the file's labels. `""` drops a label's rows.
        map_model_labels (`Mapping[str, str]`, *optional*): New names for the models' labels.
        rules (`str` or `Sequence`, *optional*): Rules or generators to run. By default, the rules that suit the rows.
        typo_rates (`Sequence[float]`): The fractions of misspelt words at which the noise curve is measured.
        challenge (`bool`): Whether to run the bundled challenge suite.
        textflint (`bool`, `str` or `Sequence[str]`): TextFlint transformations to run; `True` for the default ten.
        textflint_files (`str` or `os.PathLike`, *optional*): A directory of files that TextFlint wrote from the rows.
        max_rows (`int`): The number of rows to score, sampled at random; 0 for all.
        variant_rows (`int`): The number of scored rows to edit and to attack; 0 for all.
        seed (`int`): Seed of the sampling, the rules and the attack.
        **read_options: Passed to `read_corpus`, for example `text_column` or `encoding`.

    Returns:
        `dict[str, Any]`: The content of report.json. `evaluation.thresholds.breaches` checks it against thresholds.

    Raises:
        InputError: If an option is invalid, a model or the file cannot be read, or the labels cannot be matched.
        FileExistsError: If `output` contains a file with one of the three names that this package did not write.

    Example:

    ```python
    report = audit("sentiment-small", "reviews.csv", "audit", slice_by=["channel"], attack=True)
    print(report["accuracy"], report["models"][0]["attack"]["success_rate"])
    ```
    """
    for flag, value in [("--max-rows", max_rows), ("--variant-rows", variant_rows)]:
        if value < 0:
            raise InputError(f"{flag} must be 0, for no limit, or more, not {value}")
    named_models = assign_display_names(models)
    transforms = None if rules is None else resolve_rules(rules)
    typo_rules = [Typos(rate=rate) for rate in sorted(set(typo_rates))]
    textflint_names = check_transformations(() if textflint is True else textflint) if textflint else []
    replayed = read_output(textflint_files) if textflint_files else Transformations()
    if output is not None:
        check_output_directory(output, "report")
    corpus = load_original_rows(data, map_labels, **read_options)
    slice_columns = resolve_slice_columns(corpus.rows, [slice_by] if isinstance(slice_by, str) else slice_by)

    use_aspect = True if read_options.get("aspect_column") else None
    texts = [example.text for example in corpus.examples]
    audited, matching, polarity_mapping = _load_matched_models(named_models, corpus, map_model_labels or {}, use_aspect)

    groups = get_group_keys(corpus)
    scored = sample_grouped_indices(groups, max_rows, seed) if groups else sample_indices(len(texts), max_rows, seed)
    sources = sample_indices(len(scored), variant_rows, seed)
    if textflint_names:
        fresh = run_textflint((texts[scored[index]] for index in sources), textflint_names, seed=seed)
        replayed = replace(replayed, rules=replayed.rules + fresh.rules, not_run=replayed.not_run | fresh.not_run)
    evaluation_set = build_evaluation_set(
        select_rows(corpus, scored),
        matching.label_ids and [matching.label_ids[index] for index in scored],
        matching.scheme,
        sources=sources,
        rules=[*(get_evaluation_rules(corpus.examples) if transforms is None else transforms), *replayed.rules],
        typo_rules=typo_rules,
        slice_columns=slice_columns,
        seed=seed,
    )

    results, not_run = _evaluate_models(audited, evaluation_set, challenge, attack, seed)
    not_run |= {name: strip_absolute_directories(reason) for name, reason in replayed.not_run.items()}
    comparisons = [
        {"model": result.report["name"], "slices": run_paired_tests(results[0].is_failure, result.is_failure)}
        for result in results[1:]
    ]

    data_path = None if isinstance(data, Corpus) else data
    commands = CommandBuilder(
        format_path_argument(data_path or "FILE"),
        format_path_argument("audit" if output is None else output),
        read_options,
        compose_label_mappings(map_labels or {}, polarity_mapping),
        map_model_labels or {},
    )
    arguments = [
        format_path_argument(model) if isinstance(model, str | PathLike) else "MODEL" for model in named_models.values()
    ]
    can_train = is_trainable(next(iter(named_models.values())))
    context = FindingContext(evaluation_set, results, comparisons, matching.file_labels, commands, arguments, can_train)
    local_paths = [path for path in (data_path, read_options.get("label_file")) if path]
    scoring_notes = [*describe_polarity_mapping(polarity_mapping), *matching.notes]
    for model, result in zip(audited, results, strict=True):
        scoring_notes += describe_model_scoring(model, result.report, evaluation_set)
    report = _replace_nan(
        {
            "format_version": FORMAT_VERSION,
            "accuracy": results[0].report["accuracy"],
            "data": {
                "name": to_public_path(data_path or ""),
                "rows": len(texts),
                "scored_rows": len(scored),
                "variant_rows": len(sources),
                "labelled": evaluation_set.is_labelled,
                "classes": matching.scheme.names,
            },
            "seed": seed,
            "findings": select_findings(detect_weaknesses(context), context),
            "scoring": scoring_notes,
            "notes": [
                *(replace_paths(note, local_paths) for note in corpus.notes),
                *scoring_notes,
                *describe_coverage(evaluation_set, len(texts), [result.report for result in results]),
            ],
            "not_run": not_run,
            "models": [result.report for result in results],
            "comparisons": comparisons,
        }
    )
    if output is not None:
        failures = ((result.report["name"], failure) for result in results for failure in result.failures)
        table = build_failure_rows(failures, evaluation_set.rows, matching.file_labels, evaluation_set.has_aspects)
        with replace_directory(output, "report") as staging_directory:
            write_report_files(staging_directory, report, *table)
    return report


def _load_matched_models(
    named_models: Mapping[str, Model], corpus: Corpus, map_model_labels: Mapping[str, str], use_aspect: bool | None
) -> tuple[list[AuditedModel], LabelMatching, dict[str, str]]:
    """Return the loaded models, their shared classes, and the mapping from graded labels to polarities, if any."""
    classifiers = {name: load_model(model, use_aspect) for name, model in named_models.items()}
    model_labels = rename_model_labels(classifiers, map_model_labels)
    texts = [example.text for example in corpus.examples]
    polarity_mapping = infer_polarity_mapping(texts, corpus.labels, model_labels.values()) if corpus.labels else {}
    labels = corpus.labels and [polarity_mapping.get(label, label) for label in corpus.labels]
    matching = match_labels(texts, labels, model_labels, ignore_absent_neutral=True)
    class_count = len(matching.scheme.names)
    audited = [AuditedModel(name, classifiers[name], matching.class_ids[name], class_count) for name in classifiers]
    return audited, matching, polarity_mapping


def _evaluate_models(
    models: Sequence[AuditedModel], evaluation_set: EvaluationSet, challenge: bool, attack: bool, seed: int
) -> tuple[list[ModelResult], dict[str, str]]:
    """Return each model's result, and the reason for each rule or suite that did not run."""
    not_run = evaluation_set.get_empty_slice_reasons()
    results = []
    for model in models:
        skip_reason = evaluation_set.get_challenge_skip_reason(model.class_ids) if challenge else None
        if skip_reason:
            not_run["challenge suite" + (f" for {model.name}" if len(models) > 1 else "")] = skip_reason
        runs_challenge = challenge and not skip_reason
        results.append(evaluate_model(model, evaluation_set, challenge=runs_challenge, attack=attack, seed=seed))
    return results, not_run


def _replace_nan(value: Any) -> Any:
    """Replace NaN, which JSON cannot represent, by `None`."""
    if isinstance(value, dict):
        return {key: _replace_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace_nan(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value
