import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE_PATH = str(Path(__file__).parents[2] / "examples" / "run_sst2.py")


@pytest.fixture(scope="session")
def example_path():
    return EXAMPLE_PATH


@pytest.fixture(scope="session")
def run_python(tmp_path_factory):
    """`run_python(*arguments, cwd, **environment)`: run a new interpreter, offline and with caches of its own."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "ACCELERATE_"))}
    inherited |= {"HF_HOME": str(tmp_path_factory.mktemp("hf_home")), "HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}

    def run(*arguments, cwd, **environment):
        command = [sys.executable, *map(str, arguments)]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 600}
        process = subprocess.run(command, cwd=cwd, env=inherited | environment, **options)
        assert process.returncode == 0, process.stderr[-4000:]
        return process.stdout

    return run


@pytest.fixture(scope="session")
def scripts_directory():
    """The programs that these tests run in other processes."""
    return Path(__file__).with_name("scripts")


@pytest.fixture(scope="session")
def rows_file(tmp_path_factory, reviews):
    path = tmp_path_factory.mktemp("rows") / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in reviews[:48]), encoding="utf-8")
    return str(path)
