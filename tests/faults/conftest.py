import json
import shutil
import subprocess
import sys

import pytest

from tests.processes import ROOT, Installation, wait_for

ENVIRONMENT = {
    "DJANGO_SETTINGS_MODULE": "tests.faults.settings",
    "PYTHONPATH": str(ROOT),
    "OMP_NUM_THREADS": "1",
}


class Site(Installation):
    """An installation that a test can look into, through the functions of console.py."""

    def __init__(self, folder, **environment):
        super().__init__(folder, **ENVIRONMENT | environment)
        command = [sys.executable, "-m", "tests.faults.console"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.console = subprocess.Popen(command, env=self.environment, text=True, **pipes)

    def call(self, name, *arguments, **options):
        print(json.dumps([name, arguments, options]), file=self.console.stdin, flush=True)
        return json.loads(self.console.stdout.readline())

    def pause_at(self, stage):
        (self.home / "paused").unlink(missing_ok=True)
        (self.home / "pause").write_text(stage)

    def paused_worker(self):
        return int(wait_for((self.home / "paused").read_text, ignoring=[FileNotFoundError]))

    def go_on(self):
        (self.home / "paused").unlink()

    def ended(self, job):
        wait_for(lambda: self.call("job", job)["state"] not in ("queued", "running"))
        return self.call("job", job)

    def stop(self):
        super().stop()
        self.console.communicate()


@pytest.fixture(scope="session")
def embedded_template(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("template"))
    site.call("set_up")
    site.stop()
    return site.home


@pytest.fixture(scope="session")
def postgres_template(tmp_path_factory, postgres):
    url = postgres.new_database()
    site = Site(tmp_path_factory.mktemp("template"), DATABASE_URL=url)
    site.call("set_up")
    site.stop()
    return url.rpartition("/")[2]


@pytest.fixture
def new_site(request, tmp_path):
    """Make a site, "embedded" or "team", with a bank and an admin unless it is to be `empty`."""
    made = []

    def make(kind, empty=False, **environment):
        folder = tmp_path / f"site-{len(made)}"
        (folder / "home").mkdir(parents=True)
        if kind == "team":
            template = "template0" if empty else request.getfixturevalue("postgres_template")
            environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database(template)
            environment["REDIS_URL"] = request.getfixturevalue("redis_server").url
        elif not empty:
            shutil.copytree(request.getfixturevalue("embedded_template"), folder / "home", dirs_exist_ok=True)
        made.append(Site(folder, **environment))
        return made[-1]

    yield make
    for site in made:
        site.stop()
        print(site.log)


@pytest.fixture(params=["embedded", "team"])
def site(request, new_site):
    return new_site(request.param)
