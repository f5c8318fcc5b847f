import json
import re
import shutil
import subprocess

import pytest

from hf_hybrid.data.writing import write_rows
from hf_hybrid.evaluation.auditing import audit
from hf_hybrid.ngram import NgramClassifier

MARKUP = "<script>document.title='run'</script><img src=x>"
LABELS = ["negative", MARKUP]
# The report forbids scripts, so an outer page measures it in frames of a phone's and a desktop's width.
FRAMES = """<iframe src="report.html" width=360></iframe><iframe src="report.html" width=1280></iframe>
<script>onload = () => document.body.textContent = JSON.stringify([0, 1].map(i => {
  const page = frames[i].document, root = page.documentElement;
  page.querySelectorAll("details").forEach(node => node.open = true);
  const widths = selector => [...page.querySelectorAll(selector)].map(node => node.getBoundingClientRect().width);
  return {overflow: root.scrollWidth - root.clientWidth, active: widths("script, img, link, [src], [href]").length,
          plots: widths(".plot"), bar: Math.min(...widths(".bar")), insertions: widths("li ins").length,
          first: page.querySelector("section").id,
          commands: [...page.querySelectorAll("#findings code")].map(node => node.innerText),
          shown: page.querySelector("#slices").innerText.includes("<img src=x>")};
}))</script>"""


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory, reviews):
    """An audit of two n-gram models, with markup in a model name, a label, a column, its values and the texts."""
    directory = tmp_path_factory.mktemp("audit")
    texts, labels = [row["text"] for row in reviews], [LABELS[row["label"]] for row in reviews]
    models = {
        name: NgramClassifier.fit(texts[:count], labels[:count], order=1)
        for name, count in [(MARKUP + "m" * 80, 100), ("other", 700)]
    }
    rows = [
        {"text": f"{texts[i]} {MARKUP} {'w' * 100}", "label": labels[i], MARKUP: f"{MARKUP}{i % 12}"}
        for i in range(740, 800)
    ]
    write_rows(directory / "it's $HOME.jsonl", rows)
    audit(models, directory / "it's $HOME.jsonl", directory, slice_by=MARKUP, attack=True)
    return directory


def test_user_text_is_escaped_and_nothing_is_fetched(output_directory):
    html = (output_directory / "report.html").read_text()
    assert "&lt;img src=x&gt;" in html
    assert not re.search(r"<script|<img|<link|url\(|@import|=.?https?:", html)


def test_page_shows_precision_recall_and_the_attack(output_directory):
    html = (output_directory / "report.html").read_text()
    for model in json.loads((output_directory / "report.json").read_text())["models"]:
        scores = model["classes"]["negative"]
        assert f"<td>{scores['precision']:.1%}</td><td>{scores['recall']:.1%}</td>" in html
        assert f"Success rate</dt><dd>{model['attack']['success_rate']:.1%}" in html


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_page_fits_a_phone_and_a_desktop_in_chromium(output_directory, tmp_path):
    frames_path = output_directory / "frames.html"
    frames_path.write_text(FRAMES)
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files", "--dump-dom"]
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = ["chromium", *flags, *offline, f"--user-data-dir={tmp_path}/profile", frames_path.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    findings = json.loads((output_directory / "report.json").read_text())["findings"]
    phone, desktop = json.loads(re.search(r"<body>(\[.*\])", dom)[1])
    for view in (phone, desktop):
        assert (view["overflow"], view["active"], view["shown"], len(view["plots"])) == (0, 0, True, 2)
        assert min(view["plots"]) > 250 and view["bar"] > 100 and view["insertions"]
        assert (view["first"], len(findings)) == ("findings", 3)
        assert view["commands"] == [finding["command"] for finding in findings]
