import json
import os
import re
import shutil
import subprocess

import pytest

from hf_hybrid.cli.main import main

UNTRUSTED_TEXT = f"not good <script>alert(1)</script><img src=x> \x1b[2J \udc80 {'w' * 60}"
# The pages forbid scripts, so a page around them measures them in frames.
FRAMES = """<script>onload = () => document.body.textContent = JSON.stringify(
  Array.from(frames, ({document: page}) => ({
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  active: page.querySelectorAll("script, img, link, [src], [href]").length,
  colored: page.querySelectorAll(".colored").length})))</script>"""


@pytest.fixture
def printed_output(build_tiny_checkpoint, trained_model_directory, rows_file, tmp_path, capsys):
    """Write both types of page, the first for a standard classifier, which accepts an aspect."""
    text_arguments = [build_tiny_checkpoint(head=True), UNTRUSTED_TEXT, "--aspect", "<img src=y>"]
    file_arguments = [trained_model_directory, "--file", rows_file, "--max-rows", "6"]
    for page_type, arguments in {"text": text_arguments, "file": file_arguments}.items():
        assert main(["explain", *arguments, "--output", str(tmp_path / page_type)]) == 0
    return capsys.readouterr().out


def test_output_contains_no_local_path(printed_output, tmp_path, tmp_path_factory):
    paths = list(tmp_path.glob("*/explanation.*"))
    assert len(paths) == 4
    assert [path for path in paths if str(tmp_path_factory.getbasetemp()) in path.read_text()] == []


def test_a_previous_explanation_is_replaced_but_a_foreign_page_is_not(trained_model_directory, tmp_path, capsys):
    for text in ("first", "second"):
        assert main(["explain", trained_model_directory, text, "--output", str(tmp_path)]) == 0
    assert json.loads((tmp_path / "explanation.json").read_text())["text"] == "second"
    (tmp_path / "site").mkdir()
    (tmp_path / "site/explanation.html").write_text("My page")
    assert main(["explain", trained_model_directory, "good", "--output", str(tmp_path / "site")]) == 2
    assert "did not write" in capsys.readouterr().err
    assert (tmp_path / "site/explanation.html").read_text() == "My page"


def test_the_command_prints_and_writes_both_page_types_with_text_escaped(printed_output, tmp_path):
    saved = json.loads((tmp_path / "text/explanation.json").read_text())
    assert f"Prediction: {saved['prediction']}" in printed_output and "negation: not ~ good" in printed_output
    assert "all of H, bias off" in printed_output and "\x1b" not in printed_output
    html = (tmp_path / "text/explanation.html").read_text()
    assert "&lt;img src=x&gt;" in html and not re.search(r"<script|<img|<link|url\(|@import|https?:", html)
    assert "6 of the 40 rows" in (tmp_path / "file/explanation.html").read_text()


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_pages_fit_a_phone_and_a_desktop_in_a_real_browser(printed_output, tmp_path):
    sizes = [(page_type, width) for page_type in ("text", "file") for width in (360, 1280)]
    frames = "".join(
        f'<iframe src="{page_type}/explanation.html" width={width}></iframe>' for page_type, width in sizes
    )
    (tmp_path / "frames.html").write_text(frames + FRAMES)
    flags = ["--headless", "--disable-gpu", "--allow-file-access-from-files", "--dump-dom"]
    if os.geteuid() == 0:  # Chromium does not start as root with its sandbox
        flags.append("--no-sandbox")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = ["chromium", *flags, *offline, f"--user-data-dir={tmp_path}/profile", (tmp_path / "frames.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    views = json.loads(re.search(r"<body>(\[.*\])", dom)[1])
    assert [(view["overflow"], view["active"], view["colored"] > 0) for view in views] == [(0, 0, True)] * 4


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["good", "--rules", "typo"], "--rules requires --file"),
        (["--file", "rows.csv", "--aspect", "food"], "--aspect-column"),
        (["--file", "rows.csv", "--max-rows", "-1"], "max_rows"),
        (["good", "--output", __file__], "is a file"),
    ],
)
def test_inapplicable_flags_are_rejected_before_the_model_loads(flags, cause, capsys):
    assert main(["explain", "./absent", *flags]) == 2
    assert cause in capsys.readouterr().err
