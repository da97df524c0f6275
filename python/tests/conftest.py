import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def python():
    def run(*arguments, input=""):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, input=input, capture_output=True, text=True, timeout=200)

    return run


@pytest.fixture
def program():
    """Runs the command line, which the Rust tests have built."""

    def run(*arguments):
        command = [os.environ.get("LIFESCOPE", ROOT / "target/debug/lifescope"), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return run
