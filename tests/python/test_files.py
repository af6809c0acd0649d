"""What needs a system that the Rust tests cannot arrange."""

import json

NO_LOCKS = """
#include <errno.h>
int flock(int file, int operation) { errno = ENOLCK; return -1; }
"""


def test_a_file_system_without_locks_gets_one_warning(shell, tmp_path):
    (tmp_path / "no_locks.c").write_text(NO_LOCKS)
    shell("cc -shared -fPIC -o no_locks.so no_locks.c")
    for command in ["simulate -s hunt -n 5 --log log.csv -o result.json", "merge result.json -o b"]:
        done = shell(f"LD_PRELOAD=./no_locks.so battleship {command}")
        [warning] = done.stderr.splitlines()
        assert "cannot lock" in warning and "No locks available" in warning
    assert json.loads((tmp_path / "b").read_text())["results"][0]["games"] == 5
