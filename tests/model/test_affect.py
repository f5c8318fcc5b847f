import subprocess
import sys

import numpy as np
import pytest

from hf_hybrid.model.method_affect import fit_affect, load_vader_valences
from hf_hybrid.model.method_affect_anchors import _RATINGS, get_anchor_norms


def build_random_embeddings(size, hidden_size):
    return np.random.default_rng(0).normal(size=(size, hidden_size))


def parse_token_ids(words):
    return [[int(token) for token in word.split()] for word in words]


def test_each_anchor_is_rated_once():
    words = [word for word in _RATINGS.split() if not word.isdigit()]
    assert len(words) == len(get_anchor_norms()) >= 1200


def test_default_sources_reach_their_words_and_neighbours():
    ids = {word: i for i, word in enumerate(sorted(get_anchor_norms().keys() | load_vader_valences().keys()))}
    embeddings = build_random_embeddings(len(ids) + 2, 8)
    embeddings[: len(ids), 0] = [3 * load_vader_valences().get(word, 0) for word in ids]
    embeddings[-2:, 0] = -3, 3
    table = fit_affect(embeddings, lambda words: [[ids[word]] for word in words])
    assert table[ids["adorably"], 0] > 0.3 and table[ids["horribly"], 0] < -0.3
    assert table[ids["rage"], 1] > 0.3 > -0.1 > table[ids["sleep"], 1]
    assert table[ids["command"], 2] > 0.3 > -0.3 > table[ids["helpless"], 2]
    assert table[-2, 0] < -0.2 and table[-1, 0] > 0.2


def test_a_users_norms_generalise_and_are_not_copied():
    embeddings = build_random_embeddings(600, 16)
    expected = 0.8 * embeddings[:, :3] / np.linalg.norm(embeddings, axis=1, keepdims=True)
    norms = {str(i): expected[i] for i in range(300)} | {"300 301": expected[300:302].mean(axis=0), "": (1, 1, 1)}
    norms["0"] = expected[0] + 0.5
    table = fit_affect(embeddings, parse_token_ids, norms)
    assert np.abs(table - expected).max() < 0.1


@pytest.mark.parametrize("embeddings", [build_random_embeddings(5, 4).astype(np.float16), np.zeros((5, 4))])
def test_a_vocabulary_that_knows_no_words_gives_a_valid_table(embeddings):
    table = fit_affect(embeddings, lambda words: [[1]] * len(words))
    assert table.shape == (5, 3) and table.dtype == np.float32
    assert np.abs(table).max() <= 1


def test_empty_norms_are_rejected():
    with pytest.raises(ValueError, match="no word"):
        fit_affect(build_random_embeddings(5, 4), parse_token_ids, {})


def test_importing_needs_neither_torch_nor_vader():
    code = "import sys, hf_hybrid.model.method_affect; print(*{'torch', 'vaderSentiment'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
