"""The `blitlens` command that pip puts on the PATH. It starts the program inside the package.

This is a module of its own, because importing the package would load the libraries twice.
"""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "blitlens", "bin", "blitlens")
    # Python ignores these signals, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        os.execv(program, ["blitlens", *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"blitlens: cannot start {program}: {error.strerror}")
