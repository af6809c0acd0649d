"""Runs shell commands in an empty folder, with the debug build of the program on the path."""

import os
import subprocess
from pathlib import Path

import classroom
import pytest

ROOT = Path(__file__).resolve().parents[2]


ENVIRONMENT = {**os.environ, "PATH": f"{ROOT / 'target' / 'debug'}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def shell(tmp_path):
    return shell_in(tmp_path)


@pytest.fixture(scope="session")
def class_folder(tmp_path_factory):
    """A folder in which a class's contest has been played."""
    folder = tmp_path_factory.mktemp("class")
    classroom.write_class(folder / "entries")
    shell_in(folder)(classroom.COMMAND)
    return folder


def shell_in(folder):
    def run(script, code=0):
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", f"exec < <(yes quit)\n{script}"],
            cwd=folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == code, f"{script}\n{done.stderr}"
        return done

    return run
