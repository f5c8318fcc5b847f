"""TextFlint 0.1.0's own Engine wrote textflint_files/ from input.json, twelve rows of our sample."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hf_hybrid.cli.main import main
from hf_hybrid.data.writing import write_rows
from hf_hybrid.errors import InputError
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.evaluation.textflint import environment, resources
from hf_hybrid.evaluation.textflint.bridge import DEFAULT_NAMES, check_transformations, read_output, run_textflint
from hf_hybrid.ngram import NgramClassifier

STORED_OUTPUT = Path(__file__).with_name("textflint_files")


def read_json_lines(name):
    return [json.loads(line) for line in (STORED_OUTPUT / name).read_text().splitlines()]


ROWS = [{"text": row["x"], "label": row["y"]} for row in read_json_lines("input.json")]
CLASSIFIER = NgramClassifier.fit([row["text"] for row in ROWS], [row["label"] for row in ROWS])


@pytest.fixture
def write_input_rows(tmp_path):
    def write_file(rows):
        write_rows(tmp_path / "rows.jsonl", rows)
        return tmp_path / "rows.jsonl"

    return write_file


@pytest.fixture
def output_directory(tmp_path):
    return shutil.copytree(STORED_OUTPUT, tmp_path / "files")


def test_variants_are_joined_to_their_originals_though_rows_were_dropped():
    [rule] = [rule for rule in read_output(STORED_OUTPUT).rules if rule.name == "textflint_DoubleDenial"]
    assert rule.variants == {
        ROWS[row["sample_id"]]["text"]: [row["x"]] for row in read_json_lines("trans_DoubleDenial_5.json")
    }


def test_audit_scores_output_files_regardless_of_row_order(write_input_rows):
    options = {"rules": [], "challenge": False, "textflint_files": STORED_OUTPUT}
    slices = audit(CLASSIFIER, write_input_rows(ROWS), **options)["models"][0]["slices"]
    assert (slices["textflint_Typos_random"]["count"], slices["textflint_DoubleDenial"]["count"]) == (12, 5)
    assert audit(CLASSIFIER, write_input_rows(ROWS[::-1]), **options)["models"][0]["slices"] == slices


def test_unusable_transformations_are_reported(write_input_rows, output_directory):
    shutil.copy(output_directory / "trans_DoubleDenial_5.json", output_directory / "trans_ReverseNeg_5.json")
    not_run = audit(
        CLASSIFIER,
        write_input_rows([{"text": "Good.", "label": "positive"}, {"text": "Bad.", "label": "negative"}]),
        rules=[],
        challenge=False,
        textflint_files=output_directory,
    )["not_run"]
    assert "may change the label" in not_run["textflint_ReverseNeg"]
    assert "belongs to these rows" in not_run["textflint_Typos_random"]


@pytest.mark.parametrize(("content", "cause"), [("{", "line 1"), ('{"x": 1}', "line 1"), ("", "no original")])
def test_malformed_files_are_rejected(output_directory, content, cause):
    (output_directory / "ori_DoubleDenial_5.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_output(output_directory)


def test_export_writes_the_input_that_textflint_accepted(write_input_rows, tmp_path):
    assert main(["textflint", "export", str(write_input_rows(ROWS)), "--output", str(tmp_path / "input.json")]) == 0
    assert (tmp_path / "input.json").read_text() == (STORED_OUTPUT / "input.json").read_text()


def test_unknown_names_and_a_missing_environment_are_rejected(tmp_path, monkeypatch):
    monkeypatch.setenv(environment.DIRECTORY_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match="unknown TextFlint transformation 'Tpyos'"):
        check_transformations("Ocr,Tpyos")
    with pytest.raises(InputError, match="hf-hybrid textflint setup"):
        check_transformations()


def test_setup_rejects_a_directory_with_other_files(output_directory, monkeypatch):
    monkeypatch.setenv(environment.DIRECTORY_VARIABLE, str(output_directory))
    with pytest.raises(InputError, match="contains other files"):
        environment.install_textflint()


def test_the_worker_cannot_connect_even_to_its_own_socket():
    code = (
        "import socket, sys, worker; server = socket.create_server(('127.0.0.1', 0)); "
        "sys.addaudithook(worker.block_network_access); socket.socket().connect(server.getsockname())"
    )
    result = subprocess.run([sys.executable, "-Bc", code], cwd=Path(environment.__file__).parent, capture_output=True)
    assert b"network access, which is disabled" in result.stderr


def test_checksum_is_verified_before_the_package_is_opened(tmp_path):
    with pytest.raises(SystemExit, match="checksum"):
        resources.install_spacy_model(b"not an archive", tmp_path / "model")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(
    not (environment.is_installed() or os.environ.get("HF_HYBRID_REQUIRE_TEXTFLINT")),
    reason="needs `hf-hybrid textflint setup`",
)
def test_real_package_runs_every_default_transformation():
    texts = ["It took 12 hours.", "It measures ² metres.", "I do not like it.", *(row["text"] for row in ROWS)]
    transformations = run_textflint(texts, [*DEFAULT_NAMES, "tense", "ReverseNeg"])
    variants = {rule.name.split("_")[1]: rule.variants for rule in transformations.rules}
    assert variants.keys() == set(DEFAULT_NAMES)
    assert all(variants_by_text.keys() <= set(texts) for variants_by_text in variants.values())
    assert re.fullmatch(r"It took (?!12 )\d+ hours\.", variants["SwapNum"]["It took 12 hours."][0])
    assert variants["Contraction"]["I do not like it."] == ["I don't like it."]
    expected_failures = ["textflint_SwapNum on 1 of the rows", "textflint_Tense", "textflint_ReverseNeg"]
    assert list(transformations.not_run) == expected_failures
