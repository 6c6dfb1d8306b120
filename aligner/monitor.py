"""How a caller watches, resumes and cancels long work."""

from collections.abc import Callable
from typing import TypeVar

from aligner.records import Card, Gain

T = TypeVar("T")


class Monitor:
    """Does nothing; the command line and the workers override what they need."""

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        """Hear how far the named stage has come. Raise from here to cancel."""

    def stage(self, name: str, compute: Callable[[], T]) -> T:
        """Give a stage's picklable result, which a caller may save so that the run resumes."""
        return compute()

    def preview(self, cards: Callable[[], list[Card]]) -> None:
        """Be offered first cards, fit to review, while the rest of a long run goes on."""

    def learned(self, gain: Gain) -> None:
        """Hear what the seeds taught, whether just now or in an earlier run."""


SILENT = Monitor()


class PartMonitor(Monitor):
    """Reports one part of a stage as its share of the whole."""

    def __init__(self, whole: Monitor, name: str, start: float, share: float) -> None:
        self.whole, self.name, self.start, self.share = whole, name, start, share

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        self.whole.progress(stage, self.start + self.share * fraction if stage == self.name else fraction)
