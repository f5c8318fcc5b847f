"""Measure the attack search: its success rate, edits, queries and time on the correctly predicted rows of a file.

python benchmarks/attack.py distilbert/distilbert-base-uncased-finetuned-sst-2-english sentiment-small \
    --file stanfordnlp/sst2 --split validation --rows 200
"""

import argparse
import time

from hf_hybrid.data.corpus import Corpus, read_corpus
from hf_hybrid.data.sampling import sample_indices
from hf_hybrid.evaluation.attack import attack_examples, summarize_attacks
from hf_hybrid.evaluation.audit_inputs import load_model, select_rows
from hf_hybrid.evaluation.audited_model import AuditedModel
from hf_hybrid.evaluation.matching import match_labels
from hf_hybrid.reporting.tables import format_percent, format_text_table

HEADER = ["Model", "Accuracy", "Attacked", "Success", "95% interval", "1 / 2 / 3 edits", "Mean queries", "Seconds"]


def measure_attack(model_name: str, corpus: Corpus, indices: list[int], seed: int) -> list[str]:
    """Attack one model on the rows at `indices`, and return its table row. Loading the model is not timed."""
    classifier = load_model(model_name)
    texts = [example.text for example in corpus.examples]
    matching = match_labels(texts, corpus.labels, {model_name: classifier.labels}, ignore_absent_neutral=True)
    model = AuditedModel(model_name, classifier, matching.class_ids[model_name], len(matching.scheme.names))
    examples = select_rows(corpus, indices).examples

    start = time.perf_counter()
    probabilities = model.predict_probabilities(examples)
    is_correct = probabilities.argmax(axis=1) == [matching.label_ids[index] for index in indices]
    correct_examples = [example for example, keep in zip(examples, is_correct, strict=True) if keep]
    results = attack_examples(model.predict_probabilities, correct_examples, probabilities[is_correct], seed=seed)
    seconds = time.perf_counter() - start

    summary = summarize_attacks(results)
    return [
        model_name,
        format_percent(is_correct.mean()),
        str(summary["count"]),
        format_percent(summary["success_rate"]),
        f"{format_percent(summary['low'])} to {format_percent(summary['high'])}",
        " / ".join(map(str, summary["successes_by_edits"])),
        f"{summary['mean_queries']:.1f}",
        f"{seconds:.0f}",
    ]


def main() -> None:
    """Print a Markdown table with one row per model."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a directory, Hub id or bundled model name")
    parser.add_argument("--file", required=True, help="a labelled file or Hub dataset")
    parser.add_argument("--split", help="the split of a Hub dataset")
    parser.add_argument("--rows", type=int, default=200, help="rows to sample (default: 200; 0 for all)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    corpus = read_corpus(args.file, split=args.split)
    indices = sample_indices(len(corpus.examples), args.rows, args.seed)
    rows = [measure_attack(model_name, corpus, indices, args.seed) for model_name in args.models]
    print(format_text_table(HEADER, rows, markdown=True))


if __name__ == "__main__":
    main()
