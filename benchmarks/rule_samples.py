"""Print each rule's coverage, and a random sample of its variants for checking their labels.

    python benchmarks/rule_samples.py tweets.jsonl reviews.jsonl --samples 25 --seed 1
    python benchmarks/rule_samples.py cebab.jsonl --label-column stars --rules negation,contrast

Each variant is printed as a word diff of its row, `[-removed-]{+added+}`, after the old and the new label.
"""

import re
from argparse import ArgumentParser
from difflib import SequenceMatcher
from random import Random

from hf_hybrid.augmentation.variants import make_variants
from hf_hybrid.cli.options import add_read_arguments, get_read_options
from hf_hybrid.data.corpus import read_corpus
from hf_hybrid.linguistics.labels import LabelScheme
from hf_hybrid.linguistics.registry import get_evaluation_rules, resolve_rules


def format_word_diff(source: str, variant: str) -> str:
    """Format the words that were removed from `source` and added in `variant`."""
    old, new = (re.findall(r"\w+|\W", text) for text in (source, variant))
    parts = []
    for operation, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        parts.append(added if operation == "equal" else (removed and f"[-{removed}-]") + (added and f"{{+{added}+}}"))
    return "".join(parts)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--rules", help="rules and generators (default: the rules that suit each file)")
    parser.add_argument("--samples", type=int, default=25, help="variants to print for each file and rule")
    parser.add_argument("--max-rows", type=int, default=3000, help="rows to sample from each file")
    parser.add_argument("--flips-only", action="store_true", help="print only variants with another label")
    parser.add_argument("--seed", type=int, default=0)
    add_read_arguments(parser)
    args = parser.parse_args()

    for file in args.files:
        corpus, rng = read_corpus(file, **get_read_options(args)), Random(args.seed)
        names = corpus.label_names
        label_ids = [names.index(label) for label in corpus.labels or []]
        scheme = LabelScheme.infer(names, [example.text for example in corpus.examples], label_ids)
        rows = rng.sample(list(zip(corpus.examples, label_ids, strict=True)), min(args.max_rows, len(label_ids)))
        for rule in resolve_rules(args.rules or get_evaluation_rules(corpus.examples)):
            outputs = [
                (example, label_id, variant)
                for example, label_id in rows
                for variant in make_variants(example, label_id, [rule], scheme, args.seed)
            ]
            flips = [output for output in outputs if output[2].label != output[1]]
            print(f"# {file} {rule.name}: coverage {len(outputs) / len(rows):.1%}, flips {len(flips) / len(rows):.1%}")
            population = flips if args.flips_only else outputs
            for example, label_id, variant in rng.sample(population, min(args.samples, len(population))):
                text = variant.example.text
                text = text if variant.is_generated else format_word_diff(example.text, text)
                flip = "" if variant.label in (None, label_id) else f" -> {names[variant.label]}"
                print(f"{names[label_id]}{flip}{f' ({example.aspect})' if example.aspect else ''}: {text}")


if __name__ == "__main__":
    main()
