"""The kinds of job. An app declares its own with `@handler` in its `jobs.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from termbank.jobs.models import Job
    from termbank.jobs.monitor import JobMonitor

Queue = Literal["short", "gpu"]
Work = Callable[["Job", "JobMonitor"], dict[str, Any] | None]
W = TypeVar("W", bound=Work)

# How many jobs one worker of each queue runs at a time.
SLOTS: dict[str, int] = {"short": 3, "gpu": 1}


@dataclass(frozen=True)
class Handler:
    work: Work
    title: "StrOrPromise"
    queue: Queue
    cleanup: Callable[["Job"], object] | None
    urgent: bool = False  # it takes seconds, and a person is watching
    in_steps: bool = False  # it makes one change to the entries in many transactions


HANDLERS: dict[str, Handler] = {}


def handler(
    kind: str,
    *,
    title: "StrOrPromise",
    queue: Queue = "short",
    cleanup: Callable[["Job"], object] | None = None,
    urgent: bool = False,
    in_steps: bool = False,
) -> Callable[[W], W]:
    """Register work that is safe to repeat. `cleanup` runs when the job has failed or was cancelled."""

    def register(work: W) -> W:
        HANDLERS[kind] = Handler(work, title, queue, cleanup, urgent, in_steps)
        return work

    return register
