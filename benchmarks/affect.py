"""Correlate the default affect table with the human Glasgow norms, which it is not fitted on.

python benchmarks/affect.py DATA [--models NAME ...]
"""

import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from transformers import AutoModel, AutoTokenizer

from hf_hybrid.data.norms import Ratings, read_norms
from hf_hybrid.model.method_affect import fit_affect, load_vader_valences
from hf_hybrid.model.method_affect_anchors import get_anchor_norms


def print_correlations(name: str, human: dict[str, Ratings]) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    embeddings = AutoModel.from_pretrained(name).get_input_embeddings().weight.detach().float().numpy()

    def encode(words: list[str]) -> list[list[int]]:
        return tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]

    start = time.process_time()
    table = fit_affect(embeddings, encode)
    print(f"{name}: {embeddings.shape[0]:,} x {embeddings.shape[1]}, fitted in {time.process_time() - start:.2f} CPU s")
    rated = load_vader_valences().keys() | get_anchor_norms().keys()
    subsets = {"all words": list(human), "in neither source": [word for word in human if word.lower() not in rated]}
    for title, words in subsets.items():
        actual = np.array([table[ids].mean(axis=0) for ids in encode(words)])
        expected = np.array([human[word] for word in words])
        valence, arousal, dominance = (np.corrcoef(actual[:, i], expected[:, i])[0, 1] for i in range(3))
        print(f"  {title} ({len(words):,}): valence {valence:.3f}, arousal {arousal:.3f}, dominance {dominance:.3f}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a directory that contains glasgow/glasgow_norms.csv")
    parser.add_argument("--models", nargs="+", default=["sentence-transformers/all-MiniLM-L6-v2"])
    args = parser.parse_args()
    norms = read_norms(args.data / "glasgow" / "glasgow_norms.csv")
    for model in args.models:
        print_correlations(model, norms)
