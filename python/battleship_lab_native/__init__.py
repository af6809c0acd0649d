"""The compiled half of battleship_lab, and the `battleship` command. Nothing here is public.

It is a package apart so that the command starts without loading numpy and Gymnasium.
"""

import signal
import sys

from . import core


def main() -> int:
    # The command line handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return core.command_line(sys.argv)
