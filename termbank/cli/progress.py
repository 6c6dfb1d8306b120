"""Progress on standard error."""

import sys

from aligner.monitor import Monitor
from aligner.records import Gain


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

    def learned(self, gain: Gain) -> None:
        if gain.held_back:
            result = f"{gain.after:.0%} after learning from the others" if gain.weight else "no more after learning"
            print(
                f"Learned from {gain.seeds:,} seeds. Of {gain.held_back:,} terms held back as a test, "
                f"the model alone matched {gain.before:.0%} rightly, and {result}.",
                file=sys.stderr,
            )
