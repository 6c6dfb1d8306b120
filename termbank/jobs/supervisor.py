"""Keep one worker process alive for each queue."""

import logging
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from django.db import Error, connection

from aligner.processes import APART
from termbank.jobs.sweeper import release

log = logging.getLogger(__name__)


@contextmanager
def workers(queues: Iterable[str]) -> Iterator[None]:
    stop = threading.Event()
    threads = [threading.Thread(target=keep_alive, args=(queue, stop), daemon=True) for queue in queues]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def keep_alive(queue: str, stop: threading.Event) -> None:
    while True:
        name = f"{queue}-{uuid4().hex[:8]}@{socket.gethostname()}"
        command = [sys.executable, "-P", "-m", "termbank.jobs.worker", queue, name]
        with subprocess.Popen(command, stdin=subprocess.PIPE, **APART) as process:
            log.info("Worker %s is process %d", name, process.pid)
            while process.poll() is None and not stop.wait(0.2):
                pass
            process.kill()  # jobs resume from their saved stages, so there is nothing to wait for
        with suppress(Error):  # without the database, the jobs go stale and are swept later
            release(name, blame=not stop.is_set())
        connection.close()
        if stop.wait(1):
            return
        log.warning("Worker %s ended with status %d; starting another", name, process.returncode)
