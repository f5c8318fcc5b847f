"""The packages import in one direction, and the light entry points load no heavy library."""

import ast
import json
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

from hf_hybrid.cli.main import main

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "hf_hybrid"
CHECKPOINT = ROOT / "tests" / "stored" / "format_2" / "checkpoint"
# Each package may import these packages, and whatever they may import.
DEPENDENCIES = {
    "cli": ["training", "explanation", "export"],
    "training": ["evaluation"],
    "explanation": ["evaluation"],
    "export": ["inference"],
    "evaluation": ["inference", "reporting", "augmentation"],
    "inference": ["pretrained", "ngram", "data"],
    "reporting": ["data"],
    "augmentation": ["data"],
    "pretrained": ["model", "errors"],
    "ngram": ["linguistics"],
    "data": ["linguistics"],
    "linguistics": ["model", "errors"],
    "model": [],
    "errors": [],
}
HEAVY_LIBRARIES = {"torch", "transformers", "datasets", "peft", "accelerate"}


def get_allowed_packages(package):
    return {package}.union(*map(get_allowed_packages, DEPENDENCIES[package]))


def list_imported_modules(path):
    """Return the absolute name of everything that a source file imports, in function bodies too."""
    package = ".".join(path.relative_to(ROOT).parent.parts)
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return names


def list_libraries_loaded_by(code):
    """Run `code` in a new interpreter, and return the third-party top-level modules that it imports."""
    script = f"import json, sys\ninitial = set(sys.modules)\n{code}\nprint(json.dumps([*sys.modules.keys() - initial]))"
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    modules = {name.partition(".")[0] for name in json.loads(result.stdout.splitlines()[-1])}
    return {
        name for name in modules - sys.stdlib_module_names - {"hf_hybrid", "cython_runtime"} if not name.startswith("_")
    }


def test_every_package_has_a_position_in_the_order():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == DEPENDENCIES.keys() - {"errors"}


@pytest.mark.parametrize("package", sorted(DEPENDENCIES.keys() - {"errors"}))
def test_package_imports_only_lower_packages(package):
    violations = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in (PACKAGE / package).rglob("*.py")
        for name in list_imported_modules(path)
        if name.startswith("hf_hybrid.") and name.split(".")[1] not in get_allowed_packages(package)
    ]
    assert violations == []


def test_checkpoint_code_is_valid_on_python_3_12_and_flat():
    for path in (PACKAGE / "model").rglob("*.py"):
        assert path.parent.name == "model"
        for node in ast.walk(ast.parse(path.read_bytes(), path, feature_version=(3, 12))):
            # Transformers copies a sibling module only if it is imported as `from .module import name`.
            assert not isinstance(node, ast.ImportFrom) or node.level == 0 or (node.level == 1 and node.module), path


def test_help_imports_only_the_standard_library():
    assert (
        list_libraries_loaded_by("from hf_hybrid.cli.main import build_parser; build_parser().format_help()") == set()
    )


def test_reading_and_augmenting_a_file_import_no_heavy_library(tmp_path):
    arguments = ["augment", str(PACKAGE / "data/sample/validation.jsonl"), "--output", str(tmp_path / "rows.csv")]
    code = f"from hf_hybrid.cli.main import main; assert main({[*arguments, '--rules', 'typo']}) == 0"
    assert list_libraries_loaded_by(code) & HEAVY_LIBRARIES == set()


def test_an_export_runs_with_only_the_runtime_libraries(trained_model_directory, tmp_path):
    pytest.importorskip("onnxruntime")
    assert main(["export", trained_model_directory, "--output", str(tmp_path / "export")]) == 0
    (tmp_path / "rows.csv").write_text("text\nthe food was not bda\n")
    arguments = ["predict", str(tmp_path / "export"), str(tmp_path / "rows.csv"), "--output", str(tmp_path / "out.csv")]
    libraries = list_libraries_loaded_by(f"from hf_hybrid.cli.main import main; assert main({arguments}) == 0")
    assert libraries - {"tqdm"} == {"numpy", "onnxruntime", "rapidfuzz", "tokenizers"}  # tokenizers requires tqdm


@pytest.mark.parametrize(
    "imports",
    ["hf_hybrid, transformers", "transformers, hf_hybrid", "hf_hybrid.model.configuration_hybrid, transformers"],
)
def test_auto_classes_are_registered_in_any_import_order(imports):
    code = f"""import {imports}
model = transformers.AutoModelForSequenceClassification.from_pretrained({str(CHECKPOINT)!r}, trust_remote_code=False)
assert type(model).__module__ == "hf_hybrid.model.modeling_hybrid"
assert not any(type(finder).__module__.startswith("hf_hybrid") for finder in sys.meta_path)"""
    assert "torch" in list_libraries_loaded_by(code)


def test_transformers_imports_beside_this_package_without_torch():
    assert "transformers" in list_libraries_loaded_by("sys.modules['torch'] = None; import hf_hybrid, transformers")
