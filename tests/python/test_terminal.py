"""What only shows on a terminal."""

import os
import pty
import select
import signal
import subprocess
import termios

from conftest import ROOT

PROGRAM = ROOT / "target" / "debug" / "battleship"


def start(*arguments):
    master, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    process = subprocess.Popen([PROGRAM, *arguments], env={"TERM": "xterm"}, **streams)
    return process, master, terminal


def read_until(master, words):
    shown = b""
    while words not in shown:
        assert select.select([master], [], [], 60)[0], f"no {words} in {shown}"
        shown += os.read(master, 4096)
    return shown


def test_csv_shows_escape_sequences_as_text():
    process, master, _ = start("simulate", "-s", "\x1b[31mred=hunt", "-n", "1", "-f", "csv")
    shown = read_until(master, b",true")
    assert b"[31mred" in shown and b"\x1b[31mred" not in shown
    assert process.wait() == 0


def test_a_signal_at_the_prompt_leaves_the_terminal_as_it_was():
    process, master, terminal = start("play")
    read_until(master, b"Shot 1>")
    assert not termios.tcgetattr(terminal)[3] & termios.ECHO
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 130
    assert termios.tcgetattr(terminal)[3] & termios.ECHO


def test_long_work_shows_a_sign():
    process, master, _ = start("advise", "--size", "12", "--fleet", "5,4,4,3,3,2,2", "F6=hit")
    assert b"error" not in read_until(master, b"Counting layouts...")
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
