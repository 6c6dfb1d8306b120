"""Faults of workers, the broker and the database, in the middle of a real import."""

import os
import signal
import time

from tests.processes import is_running, wait_for

SIZE = 12_000


def import_until_paused(site):
    site.pause_at("Importing")
    job = site.call("start_import", SIZE)
    supervisor = site.start("worker", "--queue", "short")
    worker = site.paused_worker()
    assert 0 < site.call("count", "corpora.Segment") < SIZE
    assert site.call("values", "corpora.Corpus", "visible") == [[False]]
    return job, supervisor, worker


def assert_imported_once(site, job, **expected):
    ended = site.ended(job)
    assert ended == ended | {"state": "done", **expected}
    assert site.call("count", "corpora.Segment") == SIZE
    assert site.call("values", "corpora.Corpus", "visible", "segment_count") == [[True, SIZE]]


def test_a_killed_worker_is_replaced_and_the_import_resumes(site):
    job, _, worker = import_until_paused(site)
    os.kill(worker, signal.SIGKILL)
    assert_imported_once(site, job)
    assert len(site.worker_ids()) == 2


def test_a_frozen_worker_loses_its_job_and_does_no_harm_when_it_wakes(new_site):
    site = new_site("team", TERMBANK_STALE_SECONDS="4")
    job, _, worker = import_until_paused(site)
    os.kill(worker, signal.SIGSTOP)
    try:
        site.start("worker", "--queue", "short")
        assert_imported_once(site, job)
    finally:
        os.kill(worker, signal.SIGCONT)
    site.go_on()
    wait_for(lambda: f"Job import {job} was taken from this worker" in site.log)
    assert_imported_once(site, job)


def test_a_job_that_outlasts_the_visibility_timeout_is_redelivered_and_runs_once(new_site):
    """A `gpu` worker acknowledges a message only once its job ends. An import stands in for a run, to need no model."""
    site = new_site("team", VISIBILITY_TIMEOUT="1")
    site.pause_at("Importing")
    job = site.call("start_import", SIZE)
    site.call("move", job, "gpu")
    for _ in range(2):
        site.start("worker", "--queue", "gpu")
    site.paused_worker()
    wait_for((site.home / f"redelivered-{job}").exists)
    assert site.call("job", job)["state"] == "running"
    site.go_on()
    assert_imported_once(site, job, attempt=1)
    assert site.log.count(f"Job import {job} started") == 1


def test_a_slow_job_that_is_sent_again_runs_once(new_site):
    """It outlasts the time after which a silent worker would lose it."""
    site = new_site("team", TERMBANK_STALE_SECONDS="4")
    job, _, _ = import_until_paused(site)
    for _ in range(5):
        site.call("send", job)
        time.sleep(1)
    site.go_on()
    assert_imported_once(site, job, attempt=1)
    assert site.log.count(f"Job import {job} started") == 1


def test_jobs_outlive_a_redis_that_restarts_empty(new_site, redis_server):
    site = new_site("team", TERMBANK_STALE_SECONDS="4")
    job, _, _ = import_until_paused(site)
    redis_server.stop()
    sent_to_nobody = site.call("start_import", 10)
    redis_server.start()
    assert site.ended(sent_to_nobody)["state"] == "done"
    site.go_on()
    assert site.ended(job)["state"] == "done"
    assert site.call("count", "corpora.Segment") == SIZE + 10


def test_an_import_resumes_after_postgresql_crashes(new_site, postgres):
    site = new_site("team", TERMBANK_STALE_SECONDS="4")
    job, _, _ = import_until_paused(site)
    postgres.stop()
    try:
        site.go_on()
        wait_for(lambda: "lost the database" in site.log)
    finally:
        postgres.start()
    assert_imported_once(site, job)


def test_ctrl_c_ends_the_workers_and_hands_their_job_back(new_site):
    site = new_site("embedded")
    job, supervisor, worker = import_until_paused(site)
    supervisor.send_signal(signal.SIGINT)
    assert supervisor.wait(20) == 0
    assert not is_running(worker)
    assert site.call("values", "jobs.Job", "id", "state", "interruptions") == [[job, "queued", 0]]
    assert site.call("count", "jobs.Worker") == 0
