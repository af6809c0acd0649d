"""The compiled half of battleship_lab, and the `battleship` command. Nothing here is public.

It is a package apart so that the command starts without loading numpy and Gymnasium.
"""

import os
import signal
import sys

from . import core


def main() -> int:
    # A file would take the place of a closed standard stream, and be sent its messages.
    while (stream := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(stream, True)
    os.close(stream)
    # The command line handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return core.command_line(sys.argv)
