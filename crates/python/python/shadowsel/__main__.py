"""The command line, as `shadowsel` and `python -m shadowsel`."""

import os
import signal
import sys
from typing import NoReturn

from ._native import run_command_line


def main() -> NoReturn:
    # Python's own handler would never get its turn, so Ctrl-C would be lost until ours is in place.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # If a standard stream is closed, the next file to be opened would take its place and get its output.
    for stream in range(3):
        try:
            os.fstat(stream)
        except OSError:
            os.open(os.devnull, os.O_RDWR)
    run_command_line(sys.argv[1:])


if __name__ == "__main__":
    main()
