"""Progress on standard error."""

import sys

from aligner.monitor import Monitor


class ConsoleMonitor(Monitor):
    """A line that updates in a terminal; one line a stage in a log."""

    def __init__(self) -> None:
        self.current = ""

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        if sys.stderr.isatty():
            print(f"\033[K{stage} {fraction:.0%}", end="\r", file=sys.stderr, flush=True)
        elif stage != self.current:
            print(stage, file=sys.stderr, flush=True)
        self.current = stage
