import errno
import itertools
import json
import os
import shutil
import signal
import stat
import sys
from pathlib import Path

import pytest

from hf_hybrid.model.atomic_write import atomic_path, check_output_directory, list_owned_files, replace_directory

STORED = Path(__file__).parents[1] / "stored"
OLD = {"weights.bin": "old weights", "settings.json": "old settings", "old_only.py": "old code"}
NEW = {"weights.bin": "new weights", "settings.json": "new settings", "extra/new_only.py": "new code"}
FOREIGN = {".env": "secret", "checkpoint-5/weights.bin": "Trainer's"}
MANIFEST = ".hf_hybrid-model.json"
MUTATING_EVENTS = {"open", "os.mkdir", "os.chmod", "os.link", "os.symlink", "os.rename", "os.remove", "os.rmdir"}


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def save_output(directory, files, output_type="model", **options):
    with replace_directory(directory, output_type, **options) as staging_directory:
        write_files(staging_directory, files)


def read_files(directory):
    """Return what a reader sees: the content of each file, except for manifests and transaction directories."""
    names = [path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()]
    return {name: (directory / name).read_text() for name in names if not name.startswith(".hf_hybrid-")}


def build_card(section):
    return f"# Model\n<!-- hf_hybrid -->\n{section}\n<!-- /hf_hybrid -->\n"


def save_with_failure(directory, failure, step):
    """Save `NEW` in a child process that fails before file operation number `step`. Return whether it got that far."""
    if (process_id := os.fork()) == 0:
        counter = itertools.count()

        def inject_failure(event, arguments):
            if event in MUTATING_EVENTS and next(counter) == step:
                if failure is None:
                    os.kill(os.getpid(), signal.SIGKILL)
                raise failure

        try:
            sys.addaudithook(inject_failure)
            save_output(directory, NEW)
        finally:
            os._exit(next(counter) > step)
    return os.waitpid(process_id, 0)[1] != 0


@pytest.fixture
def without_links(monkeypatch):
    def reject_link(*arguments, **options):
        raise OSError(errno.EOPNOTSUPP, "Operation not supported")

    monkeypatch.setattr(os, "link", reject_link)


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("previous", [OLD, {}], ids=["replace", "create"])
@pytest.mark.parametrize(
    "failure", [None, KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")], ids=["kill", "interrupt", "full_disk"]
)
def test_failure_at_every_step_leaves_the_old_or_the_new_output(tmp_path, previous, failure):
    outcomes = []
    for step in itertools.count():
        write_files(directory := tmp_path / str(step), FOREIGN)
        if previous:
            save_output(directory, previous)
        has_failed = save_with_failure(directory, failure, step)
        assert read_files(directory) in (FOREIGN | previous, FOREIGN | NEW)
        outcomes.append(read_files(directory) == FOREIGN | NEW)
        assert list_owned_files(directory) == sorted(NEW if outcomes[-1] else previous)

        save_output(directory, OLD)  # the next run removes whatever the failed one left
        assert read_files(directory) == FOREIGN | OLD
        assert [path.name for path in directory.glob(".hf_hybrid-*")] == [MANIFEST]
        assert not any(path.is_symlink() for path in directory.rglob("*"))
        if not has_failed:
            break
    assert outcomes.count(False) > 10 and outcomes.count(True) > 3


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_kill_without_link_support_never_mixes_outputs(tmp_path, without_links):
    for step in itertools.count():
        save_output(directory := tmp_path / str(step), OLD)
        has_failed = save_with_failure(directory, None, step)
        assert read_files(directory).items() <= OLD.items() or read_files(directory).items() <= NEW.items()
        save_output(directory, NEW)
        assert read_files(directory) == NEW
        if not has_failed:
            break


def test_failure_removes_a_directory_that_it_created(tmp_path):
    with pytest.raises(ValueError, match="failed"), replace_directory(tmp_path / "model", "model") as staging_directory:
        write_files(staging_directory, NEW)
        raise ValueError("failed")
    assert list(tmp_path.iterdir()) == []


def test_working_directory_symlink_and_permissions_are_preserved(tmp_path, monkeypatch):
    save_output(directory := tmp_path / "model", OLD)
    (tmp_path / "link").symlink_to(directory)
    (directory / "weights.bin").chmod(0o640)
    monkeypatch.chdir(directory)
    for path, files in [(".", NEW), (tmp_path / "link", OLD)]:
        save_output(path, files)
        assert read_files(Path()) == files
    assert (tmp_path / "link").is_symlink()
    assert stat.S_IMODE((directory / "weights.bin").stat().st_mode) == 0o640


@pytest.mark.parametrize("name", ["weights.bin", "extra/new_only.py"], ids=["edited", "foreign"])
def test_file_that_the_user_wrote_is_not_replaced(tmp_path, name):
    save_output(tmp_path, OLD)
    write_files(tmp_path, {name: "the user's"})
    with pytest.raises(FileExistsError, match=name):
        save_output(tmp_path, NEW)
    assert read_files(tmp_path) == OLD | {name: "the user's"}
    save_output(tmp_path, NEW, replaceable=[name])
    assert read_files(tmp_path) == NEW


def test_report_and_model_share_a_directory(tmp_path):
    save_output(tmp_path, OLD)
    save_output(tmp_path, {"report.html": "page"}, "report")
    save_output(tmp_path, NEW)
    assert read_files(tmp_path) == NEW | {"report.html": "page"}
    assert list_owned_files(tmp_path) == sorted(NEW)


def test_nested_calls_produce_one_output(tmp_path):
    with replace_directory(tmp_path, "model") as staging_directory:
        save_output(staging_directory, OLD)
        write_files(staging_directory, {"weights.bin": "rewritten", "scores.json": "{}"})
    assert list_owned_files(tmp_path) == sorted([*OLD, "scores.json"])


def test_earlier_of_two_concurrent_saves_fails(tmp_path):
    with pytest.raises(FileExistsError, match="another process"), replace_directory(tmp_path, "model") as staging:
        save_output(tmp_path, NEW)
        write_files(staging, OLD)
    assert read_files(tmp_path) == NEW


@pytest.mark.parametrize("stored_name", ["format_1/checkpoint", "format_2/adapter", "format_1/ngram"])
def test_output_of_an_earlier_release_is_replaced(tmp_path, stored_name):
    shutil.copytree(STORED / stored_name, tmp_path, dirs_exist_ok=True)
    write_files(tmp_path, FOREIGN)
    with pytest.raises(FileExistsError, match="--overwrite"):
        check_output_directory(tmp_path, "model", overwrite=False)
    save_output(tmp_path, NEW)
    assert read_files(tmp_path) == FOREIGN | NEW


def test_code_of_a_checkpoint_without_manifest_is_found_through_its_imports(tmp_path):
    code = {"modeling_hybrid.py": "from .reader import Reader", "reader.py": "from .slips import x", "slips.py": ""}
    write_files(tmp_path, code | {"config.json": '{"model_type": "hybrid_noise"}', "inputs.py": "the user's"})
    assert list_owned_files(tmp_path) == sorted([*code, "config.json"])


def test_edited_model_files_stay_owned_but_added_files_do_not(tmp_path):
    save_output(tmp_path, {"config.json": '{"model_type": "hybrid_noise"}', "tokenizer.json": "{}"})
    write_files(tmp_path, {"tokenizer.json": "Trainer's", "hybrid.onnx": "the user's", "eval_results.json": "{}"})
    assert list_owned_files(tmp_path) == ["config.json", "tokenizer.json"]
    with pytest.raises(FileExistsError, match=r"eval_results\.json"):
        save_output(tmp_path, {"eval_results.json": "new"})


def test_manifest_cannot_claim_a_file_outside_its_directory(tmp_path):
    save_output(tmp_path, OLD)
    digests = json.loads((tmp_path / MANIFEST).read_text())
    write_files(tmp_path / "downloaded", {MANIFEST: json.dumps({"../weights.bin": digests["weights.bin"]})})
    save_output(tmp_path / "downloaded", NEW)
    assert (tmp_path / "weights.bin").read_text() == "old weights"


def test_unedited_card_is_replaced_or_removed(tmp_path):
    save_output(tmp_path, {"README.md": "old title" + build_card("old")})
    save_output(tmp_path, {"README.md": build_card("new")})
    assert read_files(tmp_path) == {"README.md": build_card("new")}
    save_output(tmp_path, NEW)
    assert read_files(tmp_path) == NEW


def test_edits_to_the_card_are_preserved_by_every_later_save(tmp_path):
    save_output(tmp_path, {"README.md": build_card("old")})
    write_files(tmp_path, {"README.md": build_card("old") + "My notes"})
    for files, section in [
        ({"README.md": build_card(r"\1 new")}, r"\1 new"),
        (NEW, None),
        ({"README.md": build_card("last")}, "last"),
    ]:
        save_output(tmp_path, files)
        card = (tmp_path / "README.md").read_text()
        assert card == (build_card(section) if section else build_card("").replace("\n\n", "\n")) + "My notes"


def test_foreign_readme_is_neither_changed_nor_listed(tmp_path):
    write_files(tmp_path, {"README.md": "My project"})
    save_output(tmp_path, NEW | {"README.md": build_card("new")})
    assert read_files(tmp_path) == NEW | {"README.md": "My project"}
    assert list_owned_files(tmp_path) == sorted(NEW)


@pytest.mark.parametrize(
    ("output_type", "name"), [("model", "config.json"), ("model", "cues.py"), ("report", "failures.csv")]
)
def test_check_rejects_a_foreign_file_with_a_reserved_name(tmp_path, output_type, name):
    write_files(tmp_path, {name: "{}"})
    with pytest.raises(FileExistsError, match=name):
        check_output_directory(tmp_path, output_type)
    with pytest.raises(NotADirectoryError, match=name):
        check_output_directory(tmp_path / name / "model", output_type)


def test_atomic_path_replaces_a_file_only_on_success(tmp_path):
    write_files(tmp_path, {"rows.csv": "old"})
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "rows.csv") as temporary_path:
        temporary_path.write_text("partial")
        raise KeyboardInterrupt
    assert read_files(tmp_path) == {"rows.csv": "old"}
    with atomic_path(tmp_path / "rows.csv") as temporary_path:
        temporary_path.write_text("new")
    assert read_files(tmp_path) == {"rows.csv": "new"}
