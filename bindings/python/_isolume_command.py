"""The `isolume` script of a wheel: it becomes the native command, without importing the package."""

import os
import signal
import sys


def main() -> None:
    """Replaces this process with the command that lies in the package."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "isolume", "bin", "isolume"), sys.argv)
