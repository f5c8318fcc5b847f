"""Rebuild the bundled models from open data.

    python scripts/build_pretrained.py DATA WORK

Each stage writes one output in WORK and is skipped when that output exists, so the same command resumes a build.
The results are WORK/sentiment-*.safetensors: copy them to hf_hybrid/pretrained/weights.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from pretraining.aspects import train_aspect_model
from pretraining.corpus import collect_corpus
from pretraining.mixture import build_distillation_mixture, build_labelled_mixture, select_distillation_rows
from pretraining.rows import Row, read_rows, write_rows
from pretraining.training import RECIPES, Recipe, TokenTables, compute_logits, train_model

from hf_hybrid.model.atomic_write import atomic_path
from hf_hybrid.pretrained import PRETRAINED_NAMES
from hf_hybrid.pretrained.delta import load_model_from_delta

ABLATIONS = {"no-noise": {"sigma": 0.0}, "no-R": {"alpha": 1.0}, "no-H": {"gamma": 0.0}}


class Build:
    """The stages, by the name of their output. Each gets its inputs from `get_output`, which builds what is missing."""

    def __init__(self, data_directory: Path, work_directory: Path) -> None:
        self.work_directory = work_directory
        self.stages: dict[str, Callable[[Path], object]] = {
            "corpus.jsonl": lambda path: write_rows(path, collect_corpus(data_directory)),
            "sentiment-base.safetensors": self.train_base,
            "distillation.jsonl": lambda path: write_rows(path, select_distillation_rows(self.corpus)),
            "teacher-probabilities.npy": self.predict_with_base,
            "sentiment-small.safetensors": partial(self.distil_base, RECIPES["sentiment-small"]),
            "sentiment-aspects.safetensors": lambda path: train_aspect_model(
                data_directory, self.get_output("sentiment-base.safetensors"), path
            ),
        }
        for name, config in ABLATIONS.items():
            recipe = replace(RECIPES["sentiment-small"], config=config)
            self.stages[f"ablation-{name}.safetensors"] = partial(self.distil_base, recipe)

    def get_output(self, name: str) -> Path:
        path = self.work_directory / name
        if not path.exists():
            with atomic_path(path) as temporary_path:
                self.stages[name](temporary_path)
        return path

    def read_output(self, name: str) -> list[Row]:
        return read_rows(self.get_output(name))

    @cached_property
    def corpus(self) -> list[Row]:
        return self.read_output("corpus.jsonl")

    @cached_property
    def held_out_rows(self) -> list[Row]:
        return [row for row in self.corpus if row.is_held_out]

    def train_base(self, path: Path) -> None:
        train_model(RECIPES["sentiment-base"], *build_labelled_mixture(self.corpus), self.held_out_rows, path)

    def predict_with_base(self, path: Path) -> None:
        model = load_model_from_delta(self.get_output("sentiment-base.safetensors"))
        tables = TokenTables.from_texts(model, [row.text for row in self.read_output("distillation.jsonl")])
        np.save(path, compute_logits(model, tables).softmax(1).numpy())

    def distil_base(self, recipe: Recipe, path: Path) -> None:
        rows, probabilities = self.read_output("distillation.jsonl"), self.get_output("teacher-probabilities.npy")
        train_model(recipe, *build_distillation_mixture(rows, np.load(probabilities)), self.held_out_rows, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the directory of public data sets (see docs/reference/data.md)")
    parser.add_argument("work", type=Path, help="the directory for intermediate files and results")
    parser.add_argument("outputs", nargs="*", help="build only these, such as ablation-no-H.safetensors")
    args = parser.parse_args()
    build = Build(args.data, args.work)
    for name in args.outputs or [f"{name}.safetensors" for name in PRETRAINED_NAMES]:
        print(build.get_output(name))


if __name__ == "__main__":
    main()
