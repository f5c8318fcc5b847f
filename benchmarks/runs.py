"""What the accuracy benchmarks share: run names, training through the package, and a resumable results file."""

import argparse
import json
import tempfile
from dataclasses import fields
from pathlib import Path
from statistics import fmean, stdev

from hf_hybrid import load_classifier
from hf_hybrid.inference.hardware import get_best_device
from hf_hybrid.inference.transformer import TransformerClassifier
from hf_hybrid.pretrained.delta import load_model_from_delta
from hf_hybrid.reporting.tables import format_text_table
from hf_hybrid.training.job import Job
from hf_hybrid.training.recipe import fine_tune

BACKBONES = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "bert": "google-bert/bert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "xlmr": "FacebookAI/xlm-roberta-base",
}


def parse_run(name):
    """Split `SYSTEM:key=value:...` into the system and its settings. Values are JSON, or else strings."""

    def parse_value(text):
        try:
            return json.loads(text)
        except ValueError:
            return text

    system, *settings = name.split(":")
    return system, {key: parse_value(value) for key, value in (setting.split("=", 1) for setting in settings)}


def train_classifier(**settings):
    """Train as `hf-hybrid train` does, and load the result. `settings` are fields of Job or TrainingArguments."""
    job = Job(**{field.name: settings.pop(field.name) for field in fields(Job) if field.name in settings})
    with tempfile.TemporaryDirectory() as directory:
        fine_tune(job, directory, lambda message: None, disable_tqdm=True, logging_strategy="no", **settings)
        return load_classifier(directory, exact=True)


def load_untrained_classifier(name):
    """Load any model that `load_classifier` takes, or an output of scripts/build_pretrained.py."""
    if not name.endswith(".safetensors"):
        return load_classifier(name)
    model = load_model_from_delta(Path(name)).to(get_best_device()).eval()
    return TransformerClassifier(model, model.tokenizer)


def complete_runs(description, default_runs, results_path, execute_run):
    """Parse the command line, execute the runs that have no result, and return the results grouped across seeds."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the directory of public data sets")
    parser.add_argument("runs", nargs="*", default=default_runs)
    parser.add_argument("--results", type=Path, default=results_path, help="a JSON lines file to append to")
    parser.add_argument("--report", action="store_true", help="print the stored results without training")
    args = parser.parse_args()
    args.results.touch()
    for name in [] if args.report else args.runs:
        if name not in read_results(args.results):
            result = {"run": name, **execute_run(name, args.data)}
            with args.results.open("a") as file:
                print(json.dumps(result), file=file)
    groups = {}
    for name, result in sorted(read_results(args.results).items()):
        groups.setdefault(":".join(part for part in name.split(":") if not part.startswith("seed=")), []).append(result)
    return groups


def read_results(path):
    return {result["run"]: result for result in map(json.loads, path.read_text().splitlines())}


def format_mean(results, key):
    """Format the mean and the standard deviation across seeds."""
    if not (values := [result[key] for result in results if key in result]):
        return ""
    return f"{fmean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def print_results(groups, columns):
    """Print a Markdown table with a row for each group of runs. `columns` maps result keys to titles."""
    rows = [[name, str(len(runs)), *(format_mean(runs, key) for key in columns)] for name, runs in groups.items()]
    print(format_text_table(["Run", "Seeds", *columns.values()], rows, markdown=True))
