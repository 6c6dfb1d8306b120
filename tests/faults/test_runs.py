"""Real runs on real workers: shared between two, killed, without a model and without disk space."""

import os
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.processes import wait_for


def run_and_kill_while_saving(site, corpus):
    site.pause_at("Saving the cards")
    job = site.call("run", corpus)
    worker = site.paused_worker()
    assert site.call("count", "review.Card", state="hidden") > 0
    os.kill(worker, signal.SIGKILL)
    return job


def test_two_workers_share_a_run_and_propose_what_one_does(new_site):
    site = new_site("team")
    site.environment["TERMS_IN_PART"] = "100"
    # Each has a home of its own: they have only PostgreSQL, Redis and the file storage in common.
    homes = [site.folder / name for name in ("first", "second")]
    files = str(site.home / "files")
    workers = [site.start("worker", "--queue", "gpu", TERMBANK_HOME=str(home), TERMBANK_FILES=files) for home in homes]
    corpus = site.call("import_lists", 400)
    wait_for(lambda: site.call("count", "jobs.Worker") == 2)
    site.pause_at("Reading the terms' meaning")
    shared = site.call("run", corpus)
    site.paused_worker()
    wait_for(lambda: site.call("count", "jobs.Job", kind="encode", state="done"))

    # With a long run under way, a short job does not wait.
    site.start("worker", "--queue", "short")
    assert site.ended(site.call("start_import", 10))["state"] == "done"

    site.go_on()
    assert site.ended(shared)["result"]["parts_shared"] > 0
    assert site.call("count", "jobs.Job", kind="encode") == 0

    workers[1].terminate()
    workers[1].wait()
    for cache in homes[0].glob("cache/vectors-*"):
        cache.unlink()
    alone = run_and_kill_while_saving(site, corpus)
    assert site.ended(alone)["result"] == {"parts_shared": 0}
    assert site.call("count", "review.Card", state="pending") == site.call("values", "runs.Run", "found")[0][0]
    assert site.call("results", alone).count("\n") > 400
    assert site.call("results", alone) == site.call("results", shared)


def test_a_run_killed_while_it_saves_resumes_from_its_stages(new_site):
    site = new_site("embedded")
    site.start("worker", "--queue", "gpu")
    job = run_and_kill_while_saving(site, site.call("import_lists", 350))
    assert site.ended(job)["state"] == "done"
    [[found, timings]] = site.call("values", "runs.Run", "found", "timings")
    assert "Loading the model" not in dict(timings)
    cards = site.call("values", "review.Card", "text", "state")
    assert len(cards) == len({text for text, _ in cards}) == found > 300
    assert {state for _, state in cards} == {"pending"}


@pytest.fixture
def hub_that_refuses():
    class Refusal(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(403)

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusal) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_run_without_disk_space_or_a_model_says_so_and_can_be_retried(new_site, hub_that_refuses, program):
    site = new_site("embedded")
    job = site.call("run", site.call("import_lists", 300))

    def attempt(**options):
        worker = site.start("worker", "--queue", "gpu", **options)
        ended = site.ended(job)
        worker.terminate()
        worker.wait()
        site.call("retry", job)
        return ended["state"], ended["error"]

    # A disk of one page, which only this worker sees.
    (small := site.home / "files" / "jobs").mkdir()
    mount = 'mount -t tmpfs -o size=4k tmpfs "$0" && exec "$@"'
    prefix = [program("unshare", package="util-linux"), "--map-root-user", "--mount", "sh", "-c", mount, small]
    if subprocess.run([*prefix, "true"]).returncode and not os.environ.get("CI"):
        pytest.skip("Allow user namespaces to run this test.")
    assert attempt(prefix=prefix) == ("failed", "The server's disk is full; free some space and retry.")

    state, error = attempt(HF_ENDPOINT=hub_that_refuses, HF_HUB_CACHE=str(site.folder / "no-models"))
    assert state == "failed"
    assert "could not be downloaded" in error
    assert site.call("count", "review.Card") == 0

    assert attempt() == ("done", "")
    assert site.call("count", "review.Card", state="pending") > 250
