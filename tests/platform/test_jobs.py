import errno
import logging

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.urls import reverse

from aligner.errors import UserError
from termbank.jobs import heartbeat, runner, services, sweeper
from termbank.jobs.models import Job, Worker, seconds_ago
from termbank.jobs.registry import HANDLERS, Handler

HTMX = {"HX-Request": "true"}


@pytest.fixture
def cleaned():
    return []


@pytest.fixture
def queue(monkeypatch, bank, admin, cleaned):
    def enqueue(work=lambda job, monitor: None):
        monkeypatch.setitem(HANDLERS, "test", Handler(work, "Test", "short", lambda job: cleaned.append(job.pk)))
        return services.enqueue("test", bank, admin, {})

    return enqueue


def fail_with(error):
    def work(job, monitor):
        raise error

    return work


def go_stale(job):
    Job.objects.filter(pk=job.pk).update(heartbeat=seconds_ago(3600))


def test_a_job_is_sent_only_once_its_transaction_commits(queue, monkeypatch, django_capture_on_commit_callbacks):
    sent = []
    monkeypatch.setattr(services, "send", sent.append)
    with django_capture_on_commit_callbacks(execute=True):
        job = queue()
        assert sent == []
    assert sent == [job]


def test_a_job_delivered_twice_runs_once(queue):
    calls = []
    job = queue(lambda job, monitor: calls.append(job.pk) or {"answer": 42})
    runner.execute(job.pk)
    runner.execute(job.pk)
    job.refresh_from_db()
    assert (calls, job.state, job.result) == ([job.pk], "done", {"answer": 42})


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (UserError("The file is empty."), "The file is empty."),
        (OSError(errno.ENOSPC, "No space left on device"), "disk is full"),
        (MemoryError(), "ran out of memory"),
        (KeyError("a client's words"), "unexpected error (KeyError)"),
    ],
)
def test_a_failure_says_why_and_is_cleaned_up(queue, run_jobs, cleaned, error, reason):
    queue(fail_with(error))
    [job] = run_jobs()
    assert job.state == "failed"
    assert reason in job.error
    assert "client" not in job.error
    assert cleaned == [job.pk]


def test_a_full_database_fails_the_job_with_that_reason(queue, run_jobs, transactional_db):
    def fill(job, monitor):
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")
            cursor.execute("PRAGMA max_page_count = 1")  # which SQLite raises to the present size
            try:
                Job.objects.update(error="x" * 50_000_000)
            finally:
                cursor.execute("PRAGMA max_page_count = 1000000000")

    queue(fill)
    [job] = run_jobs()
    assert (job.state, job.error) == ("failed", "The server's disk is full; free some space and retry.")


def test_a_retry_resumes_after_the_last_whole_stage(queue, run_jobs):
    computed = []

    def work(job, monitor):
        values = [monitor.stage(name, lambda name=name: computed.append(name) or name) for name in ("a/1", "b")]
        if job.attempt == 1:
            raise UserError("Not yet.")
        return {"values": values}

    queue(work)
    [job] = run_jobs()
    cut_short = max(default_storage.listdir(job.folder)[1])
    with default_storage.open(f"{job.folder}/{cut_short}", "r+b") as file:
        file.truncate(5)
    services.retry(job)
    [job] = run_jobs()
    assert (job.state, job.error, job.result) == ("done", "", {"values": ["a/1", "b"]})
    assert computed == ["a/1", "b", "b"]
    assert not default_storage.exists(job.folder)


def test_cancelling_stops_a_running_job_at_its_next_report(queue, run_jobs, cleaned):
    reached = []

    def work(job, monitor):
        services.cancel(Job.objects.get(pk=job.pk))
        monitor.progress("Next stage")
        reached.append(True)

    queue(work)
    [job] = run_jobs()
    assert (job.state, reached, cleaned) == ("cancelled", [], [job.pk])


def test_a_waiting_or_abandoned_job_is_cancelled_without_a_worker(queue):
    waiting, abandoned = queue(), queue()
    runner.claim(abandoned.pk, "dead")
    go_stale(abandoned)
    for job in (waiting, abandoned):
        services.cancel(job)
        assert job.state == "cancelled"


def test_a_job_that_keeps_killing_its_worker_fails_and_can_be_retried(queue, run_jobs):
    job = queue()
    for expected in ("queued", "queued", "failed"):
        runner.claim(job.pk, "doomed")
        sweeper.recover(Job.objects.stale())
        assert Job.objects.get().state == "running"
        go_stale(job)
        sweeper.recover(Job.objects.stale())
        assert Job.objects.get().state == expected
    assert "cut off three times" in Job.objects.get().error
    services.retry(job)
    assert run_jobs()[0].state == "done"


def test_only_an_idle_worker_sends_a_waiting_job_again(queue, monkeypatch):
    sent = []
    monkeypatch.setattr(sweeper, "send", sent.append)
    job = queue()
    go_stale(job)
    heartbeat.beat("other-queue", "gpu")
    with monkeypatch.context() as busy:
        busy.setattr(runner, "in_progress", {(-1, 1), (-2, 1), (-3, 1)})
        heartbeat.beat("busy", "short")
    assert sent == []
    heartbeat.beat("idle", "short")
    heartbeat.beat("idle", "short")
    assert sent == [job]


def test_the_page_says_when_no_worker_is_alive(client, viewer, bank, queue):
    url = reverse("jobs:progress", args=[bank.slug, queue().pk])
    client.force_login(viewer)
    assert "No worker is running" in client.get(url).text
    heartbeat.beat("worker", "short")
    assert "No worker is running" not in client.get(url, headers=HTMX).text
    Worker.objects.update(heartbeat=seconds_ago(3600))
    assert "No worker is running" in client.get(url, headers=HTMX).text


def test_polling_reloads_the_page_when_the_job_ends(client, admin, bank, queue, run_jobs):
    url = reverse("jobs:progress", args=[bank.slug, queue().pk])
    client.force_login(admin)
    assert "HX-Refresh" not in client.get(url, headers=HTMX)
    run_jobs()
    assert client.get(url, headers=HTMX)["HX-Refresh"] == "true"


def test_only_its_starter_or_an_admin_cancels_a_job(client, admin, translator, outsider, bank, queue):
    url = reverse("jobs:cancel", args=[bank.slug, queue().pk])
    for user, status, state in ((outsider, 404, "queued"), (translator, 403, "queued"), (admin, 302, "cancelled")):
        client.force_login(user)
        assert (client.post(url).status_code, Job.objects.get().state) == (status, state)


def test_the_log_shows_where_a_job_failed_and_none_of_its_text(queue, run_jobs, caplog):
    secret = "clause " + "confidentielle"
    queue(fail_with(ValueError(secret)))
    run_jobs()
    written = "\n".join(map(logging.getLogger().handlers[0].format, caplog.records))
    assert "ValueError" in written
    assert "test_jobs.py" in written
    assert secret not in written
