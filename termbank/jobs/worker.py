"""One Celery worker on one queue: `python -m termbank.jobs.worker QUEUE NAME`, started by the supervisor."""

import os
import sys
import threading
import warnings

from celery.exceptions import SecurityWarning
from django.conf import settings

from termbank.jobs.celery import app
from termbank.jobs.registry import SLOTS
from termbank.memory import tune_for_batch_work


def end_with_supervisor(pipe: int) -> None:
    os.read(pipe, 1)  # returns when the supervisor's end of the pipe closes, however it died
    os._exit(1)


def main(queue: str, name: str) -> None:
    if sys.platform != "win32":  # there, the supervisor sets it
        os.nice(settings.WORKER_NICE)  # on a shared machine, the pages come first
    tune_for_batch_work()
    threading.Thread(target=end_with_supervisor, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Windows loads no library while standard input is being read
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    warnings.simplefilter("ignore", SecurityWarning)  # as root, it asks for an option that `termbank` does not have
    # No pool forks: that breaks CUDA, and each child would load its own model.
    pool = "solo" if SLOTS[queue] == 1 else "threads"
    options = [f"--queues={queue}", f"--hostname={name}", f"--pool={pool}", f"--concurrency={SLOTS[queue]}"]
    app.worker_main(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])


if __name__ == "__main__":
    main(*sys.argv[1:])
