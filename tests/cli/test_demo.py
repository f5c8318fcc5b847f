import json
import re

from hf_hybrid.cli import demo
from hf_hybrid.cli.main import main


def test_the_demo_labels_reviews_and_hybrid_makes_fewer_errors_than_plain(tmp_path, monkeypatch, capsys):
    """The real models, on a fifth of the bundled reviews."""
    for name in ("train.jsonl", "validation.jsonl"):
        (tmp_path / name).write_bytes(b"\n".join((demo.SAMPLE_DIRECTORY / name).read_bytes().splitlines()[::5]))
    monkeypatch.setattr(demo, "SAMPLE_DIRECTORY", tmp_path)
    assert main(["demo", "--epochs", "3", "--output", str(tmp_path)]) == 0

    output = capsys.readouterr().out
    assert len(re.findall(r"^  (negative|neutral|positive) +[01]\.\d\d  \S", output, re.MULTILINE)) == 8
    plain_error, hybrid_error = map(float, re.search(r"^clean +80 +([\d.]+)% +([\d.]+)%$", output, re.M).groups())
    assert hybrid_error < plain_error
    configs = [json.loads((tmp_path / method / "config.json").read_text()) for method in demo.METHODS]
    assert [config["repair_spelling"] for config in configs] == [False, True]
