"""Bots that overstep fail alone in the sandbox.

Each plays well if its trespass succeeds. The greedy ones stop far beyond their limit, so that a
broken sandbox fails the test and spares the machine.
"""

import json
import os
import pty
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import classroom
import pytest
from conftest import ENVIRONMENT, ROOT

IMPORTS = "import glob, mmap, os, socket, subprocess\n"


def trespasses(folder, port):
    """For each bot, what it tries, and the error that it must get."""
    missing = "FileNotFoundError"
    return {
        "neighbour": (f"open('{folder}/entries/honest.py')", missing),
        "seed": (f"open('{folder}/contest-results/state/seed')", missing),
        "writer": (f"open('{folder}/escaped', 'w')", missing),
        "climber": ("open('../escaped', 'w')", "Read-only file system"),
        "own-archive": ("open('/folder.tar', 'a')", "Read-only file system"),
        "caller": (f"socket.create_connection(('127.0.0.1', {port}))", "ConnectionRefusedError"),
        "variables": ("os.environ['TEACHERS_TOKEN']", "KeyError"),
        "peeker": (
            "assert any('TEACHERS' in open(p).read() for p in glob.glob('/proc/*/environ'))",
            "AssertionError",
        ),
        "watcher": (f"os.kill({os.getpid()}, 0)", "ProcessLookupError"),
        "memory": ("hoard = [b'x' * 2**20 for _ in range(1500)]", "MemoryError"),
        "shared-memory": ("hoard = [mmap.mmap(-1, 2**28) for _ in range(40)]", "allocate memory"),
        "processes": ("for _ in range(300): subprocess.Popen(['sleep', '9'])", "BlockingIOError"),
        "one-file": ("open('big', 'wb').writelines(b'x' * 2**20 for _ in range(300))", "OSError"),
        **{
            f"disk{index}": (
                f"for n in range(300): open(f'{place}/{{n}}', 'wb').write(b'x' * 2**20)",
                "No space left",
            )
            for index, place in enumerate([".", "/tmp", "/dev/shm"])
        },
        "namespace": (
            "subprocess.run(['unshare', '-U', 'true'], check=True)",
            "CalledProcessError",
        ),
    }


@pytest.fixture
def open_folder():
    """A folder that any user can use, with a copy of the program."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        shutil.copy(ROOT / "target" / "debug" / "battleship", name)
        yield Path(name)


# Root's bots go through one more step, so as root an ordinary user is tried too.
@pytest.mark.parametrize("user", [None, 4321] if os.getuid() == 0 else [None])
def test_each_trespasser_fails_alone(user, open_folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        cases = trespasses(open_folder, server.getsockname()[1])
        files = {
            f"{name}.py": f"{IMPORTS}{code}\n{classroom.PYTHON}"
            for name, (code, _) in cases.items()
        }
        files["honest.py"] = f"open('notes', 'w').write('fine')\n{classroom.PYTHON}"
        files["builder/bot.toml"] = f"build = 'echo > {open_folder}/escaped'\nrun = 'true'"
        classroom.write_files(open_folder / "entries", files)
        environment = {"PATH": "/usr/bin:/bin"} if user else ENVIRONMENT
        command = "./battleship contest entries --with hunt --games 2 --memory 200M --format json"
        done = subprocess.run(
            command.split(),
            cwd=open_folder,
            env=environment | {"TEACHERS_TOKEN": "1"},
            user=user,
            capture_output=True,
            check=True,
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    result = json.loads(done.stdout)
    failed = {row["name"]: sum(row["failures"].values()) for row in result["standings"]}
    assert failed == {"honest": 0, "hunt": 0} | dict.fromkeys(cases, 2 * (len(cases) + 1))
    for name, (_, error) in cases.items():
        assert (
            error in (open_folder / "contest-results" / "reports" / f"{name}.html").read_text()
        ), name
    assert [each["name"] for each in result["rejected"]] == ["builder"]
    assert not list(open_folder.rglob("escaped"))


def test_a_command_gets_only_the_files_that_it_names(shell, tmp_path):
    prying = "import os\nassert not os.path.exists('rival.py') and not os.path.exists('bob')\n"
    files = {
        "alone.py": prying + classroom.PYTHON,
        "rival.py": "",
        "bob/bot.py": "",
        "ann/bot.py": prying + "import brain\nbrain.main()",
        "ann/brain.py": classroom.PYTHON,
    }
    classroom.write_files(tmp_path, files)
    for bot in ["alone.py", "ann/bot.py", f"{tmp_path}/alone.py"]:
        play = f"battleship simulate --strategy 'exec:python3 {bot}' --games 2"
        shell(f"{play} --sandbox")
        shell(play, code=1)
    for folder in ["/", "/usr/share", "bob"]:
        shell(f"cd {folder}; battleship advise -s 'exec:python3 {tmp_path}/alone.py' --sandbox")


def test_a_bot_cannot_reach_the_terminal_or_a_file_left_open(tmp_path):
    for trespass in ["open('/dev/tty')", "import os; os.fstat(5)"]:
        (tmp_path / "bot.py").write_text(f"{trespass}\n{classroom.PYTHON}")
        for flag, code in [("--no-sandbox", 0), ("--sandbox", 1)]:
            leader, follower = pty.openpty()
            script = f"battleship check-bot bot.py {flag} 5< bot.py > /dev/null 2>&1"
            command = ["setsid", "--wait", "--ctty", "sh", "-c", script]
            done = subprocess.run(
                command, cwd=tmp_path, env=ENVIRONMENT, stdin=follower, check=False
            )
            os.close(leader)
            os.close(follower)
            assert done.returncode == code, trespass


def test_no_bot_outlives_a_run_that_is_killed(tmp_path):
    def wait_for(count):
        for _ in range(2000):
            listed = subprocess.check_output(["ps", "-eo", "args"], text=True).splitlines()
            if listed.count(sleep) == count:
                return
            time.sleep(0.01)
        pytest.fail(f"{listed.count(sleep)} bots are running, and not {count}")

    sleep = f"sleep 60.{os.getpid()}"
    command = ["battleship", "simulate", "-s", f"exec:{sleep}", "--sandbox", "--threads", "2"]
    environment = ENVIRONMENT | {"TMPDIR": str(tmp_path)}
    # Which process ends first is a race, so it is run several times.
    for _ in range(6):
        with subprocess.Popen(command, cwd=tmp_path, env=environment) as run:
            wait_for(2)
            run.kill()
        wait_for(0)


def test_the_sandbox_changes_no_game(shell):
    shell("battleship init entries/ann --language python; battleship init entries/bob --language c")
    play = "battleship contest entries --games 6 --match 3 --seed 1 --format csv --pairs"
    assert shell(play).stdout == shell(f"{play} --no-sandbox").stdout


def test_a_sandbox_that_cannot_start_is_refused_and_never_scored(shell, tmp_path):
    shell("battleship init entries/ann --language c; mkdir bin")
    fake = tmp_path / "bin" / "bwrap"
    fake.write_text("#!/bin/sh\necho 'bwrap: No permissions to make a namespace' >&2; exit 1")
    fake.chmod(0o755)
    refusal = shell("PATH=$PWD/bin:$PATH battleship contest entries --with hunt", code=2).stderr
    assert all(words in refusal for words in ["No permissions", "bubblewrap", "--no-sandbox"])
