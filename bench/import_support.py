"""What the import benchmarks share: a throw-away installation, made-up text and timed jobs."""

import os
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django
import numpy as np

from termbank.memory import tune_for_batch_work


@contextmanager
def installation() -> Iterator[Path]:
    """On SQLite, or in a scratch database beside the one that DATABASE_URL names."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TERMBANK_HOME=home, DJANGO_SETTINGS_MODULE="termbank.settings")
        os.environ.pop("REDIS_URL", None)
        django.setup()
        tune_for_batch_work()
        from django.db import connection

        name = f"{home}/bench.sqlite3" if connection.vendor == "sqlite" else f"termbank_bench_{os.getpid()}"
        original, connection.settings_dict["TEST"]["NAME"] = connection.settings_dict["NAME"], name
        connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
        try:
            yield Path(home)
        finally:
            connection.creation.destroy_test_db(original, verbosity=0)


def phrases(language: str, count: int, shortest: int, longest: int, skip: int = 0) -> Iterator[str]:
    """Real words, 100,000 of them, drawn at their real frequencies after the `skip` commonest."""
    import wordfreq

    words = [word for word in wordfreq.top_n_list(language, 100_000) if word.isalpha()][skip:]
    weights = 1 / np.arange(skip + 2, skip + len(words) + 2)
    chance = np.random.default_rng(0)
    for start in range(0, count, 20_000):
        sizes = np.random.default_rng(start).integers(shortest, longest + 1, min(20_000, count - start))
        drawn = chance.choice(len(words), (len(sizes), longest), p=weights / weights.sum()).tolist()
        for size, row in zip(sizes, drawn, strict=True):
            yield " ".join([words[at] for at in row[:size]])


def timed(job: Any) -> tuple[float, str]:
    """Do a queued job here. Gives its seconds, and a note on processor time and the peak memory so far."""
    from termbank.jobs.runner import execute

    started, processor = time.perf_counter(), time.process_time()
    execute(job.pk)
    seconds, processor = time.perf_counter() - started, time.process_time() - processor
    job.refresh_from_db()
    if job.state != "done":
        raise SystemExit(job.error)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return seconds, f"{seconds:.1f} s ({processor:.1f} s of processor), peak {peak:.0f} MB"
