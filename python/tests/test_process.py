"""How the package behaves as a whole process."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

INTERRUPTED = """
import os, pathlib, battleship_lab as lab

def slow(observations):
    pathlib.Path("ready").touch()
    while True:
        observations.sum()

try:
    {call}
except KeyboardInterrupt:
    pids = pathlib.Path("pids").read_text().split()
    print("left:", [pid for pid in pids if os.path.exists(f"/proc/{{pid}}")])
"""
HANGING = "exec:sh -c 'echo $$ >> pids; touch ready; exec sleep 600'"


@pytest.mark.parametrize(
    "call",
    [
        "lab.simulate(slow)",
        "lab.tournament([slow, 'hunt'])",
        f"lab.simulate({HANGING!r})",
        f"lab.tournament([{HANGING!r}, 'hunt'])",
    ],
)
def test_ctrl_c_leaves_no_policy_and_no_bot_running(call, tmp_path):
    (tmp_path / "pids").touch()
    process = subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED.format(call=call)],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    )
    while not (tmp_path / "ready").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[0] == "left: []\n"
    assert process.returncode == 0


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_the_command_keeps_its_files_clean_when_a_stream_is_closed(closed, tmp_path):
    program = Path(sys.executable).with_name("battleship")
    for flag, name in [("--log", "log.jsonl"), ("--output", "result.json")]:
        line = f"{program} simulate -s exec:false -n 3 --keep-going {flag} {name} {closed}"
        subprocess.run(["sh", "-c", line], cwd=tmp_path, check=True, capture_output=True)
    rows = (tmp_path / "log.jsonl").read_text().splitlines()
    assert [json.loads(row)["game"] for row in rows] == [0, 1, 2]
    assert json.loads((tmp_path / "result.json").read_text())["complete"]
