import json

import pytest

from hf_hybrid.explanation.subject import Subject


@pytest.fixture(scope="session")
def subject(trained_model_directory):
    return Subject(trained_model_directory)


@pytest.fixture
def rows_file(reviews, tmp_path):
    path = tmp_path / "rows.jsonl"
    rows = ({"text": row["text"], "label": ["negative", "positive"][row["label"]]} for row in reviews[::20])
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)
