"""Every name, command and flag that release 0.2 documented still exists."""

import ast
import re
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

import hf_hybrid
from hf_hybrid.cli.main import main
from hf_hybrid.errors import InputError, describe_missing_library, require_libraries

DOCUMENTED_NAMES = {
    "": "BertForHybridRobustClassification HybridNoiseConfig METHOD_OFF HybridTrainer RobustnessCallback add_lora "
    "load_classifier augment Rule audit METRIC_PATH read_norms Example explain NgramClassifier InputError "
    "BertForHybridRobustClassification.set_norms BertForHybridRobustClassification.compile_fixed_shapes "
    "Rule.changes_label Rule.rewrite Example.text Example.polarity Example.aspect Example.aspect_start",
    ".data.corpus": "read_corpus",
    ".data.reading": "read_rows",
    ".evaluation.classifier": "Classifier.probabilities Classifier.count_too_long",
    ".evaluation.error_rates": "robustness_scores",
    ".evaluation.probes": "build_probes score_probes",
    ".evaluation.tables": "error_table",
    ".evaluation.textflint.bridge": "run_textflint",
    ".evaluation.thresholds": "breaches",
    ".explanation.layers": "explain_file",
    ".explanation.prediction": "explain",
    ".explanation.subject": "Subject",
    ".explanation.views": "write_explanation",
    ".linguistics.labels": "LabelScheme.from_names",
    ".linguistics.rules": "DEFAULT_RULES",
    ".linguistics.rules.base": "Example",
    ".linguistics.rules.code_mixed": "Romanisation",
    ".linguistics.rules.negation": "Negation",
    ".linguistics.rules.neural": "Neural",
    ".linguistics.rules.synonym": "Synonym",
    ".linguistics.rules.typos": "Typos",
    ".linguistics.tagging": "find_phenomena",
    ".model.languages": "find_language",
    ".model.spelling": "Speller.repair Speller.repairs english_words Repair",
    ".ngram": "START NgramClassifier.fit NgramClassifier.load NgramClassifier.save NgramClassifier.count "
    "NgramClassifier.priors NgramClassifier.vocabulary_size NgramClassifier.word_log_probability "
    "NgramClassifier.sentence_log_probability",
    ".training.job": "Job",
    ".training.recipe": "fine_tune",
    ".training.script": "run_script",
    ".training.tuning": "tune",
}
READ_FLAGS = "text-column aspect-column encoding output"
JOB_FLAGS = (
    f"{READ_FLAGS} label-column aim alpha arousal-weight balance batch-size dominance-weight epochs eval gamma head "
    "label-smoothing learning-rate lora max-length method model no-repair-spelling norms overwrite repair-spelling "
    "rules seed sigma train train-split valence-weight validation-split vectors"
)
DOCUMENTED_FLAGS = {
    "demo": "epochs model output overwrite",
    "train": f"{JOB_FLAGS} order",
    "tune": f"{JOB_FLAGS} folds trials",
    "predict": f"{READ_FLAGS} split exact",
    "evaluate": f"{READ_FLAGS} split label-column label-file map-labels map-model-labels max-error max-rows "
    "min-accuracy min-stability no-challenge rules seed textflint textflint-files variant-rows",
    "augment": f"{READ_FLAGS} split label-column labels rules seed variants",
    "explain": f"{READ_FLAGS} split label-column aspect file max-rows rules seed",
    "export": f"{READ_FLAGS} split check int8",
    "textflint setup": "help",
    "textflint export": f"{READ_FLAGS} split label-column",
}


@pytest.mark.parametrize("module", DOCUMENTED_NAMES)
def test_documented_names_resolve(module):
    for name in DOCUMENTED_NAMES[module].split():
        assert resolve_name(f"hf_hybrid{module}:{name}") is not None


@pytest.mark.parametrize("command", DOCUMENTED_FLAGS)
def test_documented_flags_exist(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    actual_flags = re.findall(r"(?:^  |, )--([\w-]+)", capsys.readouterr().out, re.MULTILINE)
    assert set(DOCUMENTED_FLAGS[command].split()) - set(actual_flags) == set()


def test_static_imports_match_the_lazy_names():
    nodes = ast.walk(ast.parse(Path(hf_hybrid.__file__).read_bytes()))
    imports = [(alias, node.module) for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names]
    module_by_name = {alias.name: module for alias, module in imports if alias.asname}
    assert sorted(module_by_name) == sorted(hf_hybrid.__all__)
    for name, module in module_by_name.items():
        assert getattr(hf_hybrid, name) is resolve_name(f"hf_hybrid.{module}:{name}")


def test_command_reports_a_missing_library_in_one_line(tmp_path, monkeypatch, capsys):
    (tmp_path / "rows.csv").write_text("text\ngood\n")
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert main(["augment", str(tmp_path / "rows.csv"), "--output", str(tmp_path / "rows.xlsx")]) == 2
    last_line = capsys.readouterr().err.splitlines()[-1]
    assert last_line == "hf-hybrid: error: openpyxl is not installed: run `pip install openpyxl`"


def test_missing_onnxruntime_names_the_python_version_that_has_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match="onnxruntime is not installed"):
        require_libraries("json", "onnxruntime")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 15, 0))
        message = describe_missing_library("onnxruntime")
    assert "Python 3.14" in message
