"""Runs shell commands in an empty folder, with the debug build of the program on the path."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def shell(tmp_path):
    path = os.pathsep.join([str(ROOT / "target" / "debug"), os.environ["PATH"]])

    def run(script, code=0):
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", f"exec < <(yes quit)\n{script}"],
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == code, f"{script}\n{done.stderr}"
        return done

    return run
