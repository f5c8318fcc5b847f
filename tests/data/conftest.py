import pytest

from hf_hybrid.data.corpus import read_corpus


@pytest.fixture
def save_file(tmp_path):
    """Return a function that writes a string or bytes under a relative name, and returns the path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read_pairs():
    """Return a function that reads a source as (text, label) pairs. The label is `None` in an unlabelled source."""

    def read(path, **options):
        corpus = read_corpus(path, **{"require_labels": False} | options)
        labels = corpus.labels or [None] * len(corpus.examples)
        return [(example.text, label) for example, label in zip(corpus.examples, labels, strict=True)]

    return read
