"""The manual's links resolve, and its `python` and `sh` blocks run.

A page's blocks run in order and in this process, in a directory with `reviews.csv`, `new-reviews.csv` and
`my-model/`. Tiny local models substitute for the Hub's. A block is skipped if the previous line is
`<!-- not run: REASON -->`.
"""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from datasets import ClassLabel, Dataset
from transformers import pipeline

from hf_hybrid import BertForHybridRobustClassification
from hf_hybrid.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
LABELS = ["negative", "positive"]
CODE_BLOCK = re.compile(r"^( *<!-- not run: [^\n]+ -->\n)? *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
# Installation and the development checks, which CI itself performs.
SETUP_COMMAND = re.compile(r"(python3? -m )?(venv|pip|pytest|ruff|mypy)\b|(\.|source|git) |\.ci/run")
HUB_MODELS = {
    "sentence-transformers/all-MiniLM-L6-v2": ("bert", False),
    "google-bert/bert-base-uncased": ("bert", False),
    "FacebookAI/roberta-base": ("roberta", False),
    "FacebookAI/xlm-roberta-base": ("xlm-roberta", False),
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": ("distilbert", True),
    "distilbert-base-uncased-finetuned-sst-2-english": ("distilbert", True),
}


def get_page_name(page):
    return page.relative_to(ROOT).as_posix()


def list_code_blocks(page, languages):
    blocks = CODE_BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, dedent(code)) for skip_marker, language, code in blocks if language in languages and not skip_marker
    ]


def read_prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def list_anchors(page):
    """Return GitHub's anchor for each heading."""
    headings = re.findall(r"^#+ (.+)$", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run_shell_block(code, monkeypatch):
    """Run this package's commands and scripts in this process, which saves their start-up, and others in bash."""
    for command in re.split(r"\n| && ", code.replace("\\\n", "").replace(".venv/bin/", "")):
        match shlex.split(command, comments=True):
            case words if not words or SETUP_COMMAND.match(command.strip()):
                continue
            case ["hf-hybrid", *arguments]:
                # Exit status 1 means that a threshold was violated, as is expected of a tiny model.
                has_threshold = re.search(r"--(min-accuracy|min-stability|max-error)", command)
                assert main(arguments) in ((0, 1) if has_threshold else (0,)), command
            case ["python" | "python3", script, *arguments] | ["accelerate", "launch", script, *arguments]:
                monkeypatch.setattr(sys, "argv", [script, *arguments])
                runpy.run_path(str(ROOT / script), run_name="__main__")
            case _:
                subprocess.run(["bash", "-ec", command], check=True)


@pytest.fixture(scope="module")
def three_class_checkpoint(tmp_path_factory, build_tiny_checkpoint):
    directory = tmp_path_factory.mktemp("three_class")
    id2label = dict(enumerate(["negative", "neutral", "positive"]))
    model = BertForHybridRobustClassification.from_pretrained(
        build_tiny_checkpoint(), id2label=id2label, accepts_aspect=True, has_span_tagger=True
    )
    model.save_pretrained(directory)
    return str(directory)


@pytest.fixture
def working_directory(
    tmp_path, monkeypatch, reviews, build_tiny_checkpoint, trained_model_directory, three_class_checkpoint
):
    """A local directory takes precedence over the Hub repository of the same name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for module in ("hf_hybrid.pretrained", "hf_hybrid.pretrained.registry"):
        monkeypatch.setattr(f"{module}.get_pretrained_path", lambda name: three_class_checkpoint)
    for name, (model_type, has_head) in HUB_MODELS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).symlink_to(build_tiny_checkpoint(model_type, has_head))
    shutil.copytree(trained_model_directory, "my-model")
    rows = [{"text": row["text"], "label": LABELS[row["label"]]} for row in reviews[:60]]
    Dataset.from_list(rows).to_csv("reviews.csv")
    Dataset.from_list(reviews[60:70]).select_columns("text").to_csv("new-reviews.csv")
    for split, split_rows in {"train": reviews[:32], "validation": reviews[32:48]}.items():
        dataset = Dataset.from_list(split_rows).rename_column("text", "sentence")
        dataset = dataset.cast_column("label", ClassLabel(names=LABELS))
        dataset.to_parquet(f"stanfordnlp/sst2/data/{split}-00000-of-00001.parquet")


@pytest.mark.parametrize("page", PAGES, ids=get_page_name)
def test_links_resolve(page):
    broken_links = []
    for path, anchor in re.findall(
        r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*\]\([^`\n]*`", "", read_prose(page))
    ):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in list_anchors(target)):
            broken_links.append(f"{path}#{anchor}")
    assert broken_links == []


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if list_code_blocks(page, ("python", "sh"))], ids=get_page_name
)
def test_code_blocks_run(page, monkeypatch):
    namespace = {"__name__": "__main__"}
    for language, code in list_code_blocks(page, ("python", "sh")):
        if re.search(r"hf-hybrid export(?!.*--format transformers)", code):
            pytest.importorskip("onnxruntime")
        if language == "python":
            exec(compile(code, f"<block of {page.name}>", "exec"), namespace)
        else:
            run_shell_block(code, monkeypatch)


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize(("omitted", "model_type"), [("+", "bert"), ("-", "hybrid_noise")], ids=["before", "after"])
def test_readme_script_runs_before_and_after_the_diff(omitted, model_type):
    shutil.rmtree("my-model")
    [(_, diff)] = list_code_blocks(ROOT / "README.md", ("diff",))
    namespace = {}
    exec("\n".join(line[1:] for line in diff.splitlines() if not line.startswith(omitted)), namespace)
    assert pipeline("text-classification", "my-model").model.config.model_type == model_type
    logged_keys = {key for entry in namespace["trainer"].state.log_history for key in entry}
    assert ("eval_negation_error_rate" in logged_keys) == (omitted == "-")
