"""Push and reload against a loopback stand-in for the Hub. It has no LFS, Xet or authentication."""

import base64
import hashlib
import json
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        match self.path.strip("/").split("/"):
            case ["api", "repos", "create"]:
                self.reply({"url": "{}/{organization}/{name}".format(self.server.url, **json.loads(body))})
            case ["api", "validate-yaml"]:
                self.reply({"errors": [], "warnings": []})
            case ["api", "models", _, _, "preupload", _]:
                regular = {"uploadMode": "regular", "shouldIgnore": False}
                self.reply({"files": [{"path": file["path"], **regular} for file in json.loads(body)["files"]]})
            case ["api", "models", owner, name, "commit", _]:
                files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
                contents = {file["path"]: base64.b64decode(file["content"]) for file in files}
                self.server.commits[name].append(contents)
                self.server.repos[name] |= contents
                self.reply({"commitUrl": f"{self.server.url}/{owner}/{name}/commit/{COMMIT}", "commitOid": COMMIT})
            case _:
                self.reply({}, 404)

    def do_GET(self):
        match self.path.partition("?")[0].strip("/").split("/"):
            case [_, name, "resolve", _, file] if file in self.server.repos[name]:
                self.reply(self.server.repos[name][file])
            case ["api", "models", _, name, "tree", _]:
                files = self.server.repos[name].items()
                self.reply([{"type": "file", "path": path, "size": len(data), "oid": COMMIT} for path, data in files])
            case ["api", "models", owner, name] | ["api", "models", owner, name, "revision", _]:
                siblings = [{"rfilename": path} for path in self.server.repos[name]]
                self.reply({"id": f"{owner}/{name}", "sha": COMMIT, "siblings": siblings})
            case _:
                self.reply({}, 404)

    do_HEAD = do_GET

    def reply(self, content, status=200):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        headers = {"Content-Length": len(body), "ETag": hashlib.sha1(body).hexdigest(), "X-Repo-Commit": COMMIT}
        self.send_response(status)
        for name, value in (headers | ({"X-Error-Code": "EntryNotFound"} if status == 404 else {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def push_results(
    run_python,
    scripts_directory,
    trained_model_directory,
    build_tiny_checkpoint,
    rows_file,
    example_path,
    tmp_path_factory,
):
    """For each repository: its files, its logits before the push and after loading again, and its commits."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repos, server.url = defaultdict(dict), f"http://127.0.0.1:{server.server_port}"
        server.commits = defaultdict(list)
        Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": server.url, "HF_TOKEN": "unused", "HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1"}
        hub |= {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        directory = tmp_path_factory.mktemp("push")
        try:
            printed = run_python(
                scripts_directory / "push.py",
                trained_model_directory,
                build_tiny_checkpoint(),
                rows_file,
                example_path,
                cwd=directory,
                **hub,
            )
        finally:
            server.shutdown()
    return server.repos, json.loads(printed.splitlines()[-1]), server.commits


@pytest.mark.parametrize("source", ["model", "trainer", "example"])
def test_push_contains_the_whole_model_and_loads_again(push_results, source):
    files, (before, after) = (part[source] for part in push_results[:2])
    needed = {"config.json", "model.safetensors", "tokenizer.json", "word_counts.json.gz"}
    assert needed | {"modeling_hybrid.py", "configuration_hybrid.py", "spelling.py"} <= files.keys()
    card = files["README.md"].decode()
    assert card.count("## Robustness") == 1 and "| typo" in card
    assert "pipeline_tag: text-classification" in card
    assert before == pytest.approx(after, abs=1e-5)


@pytest.mark.parametrize("source", ["trainer", "example"])
def test_every_commit_contains_only_a_whole_model(push_results, source, tmp_path_factory):
    """Both runs push after each of their two steps, from a directory that also contains private files."""
    commits = push_results[2][source]
    assert len(commits) == 3
    for files in commits:
        assert {"model.safetensors", "modeling_hybrid.py", "word_counts.json.gz"} <= files.keys()
        assert not [name for name in files if name.endswith((".bin", ".pt", ".pth", ".env", ".jsonl")) or "/" in name]
        for name, content in files.items():
            assert b"placeholder-token" not in content, name
            assert str(tmp_path_factory.getbasetemp()).encode() not in content, name
