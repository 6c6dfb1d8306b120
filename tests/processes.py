"""Real processes for tests: PostgreSQL, Redis and Termbank itself, each on a loopback port of its own."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

import psycopg2
import redis

ROOT = Path(__file__).resolve().parents[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, ignoring=()):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(*ignoring):
            if value := condition():
                return value
        time.sleep(0.05)
    raise TimeoutError(f"Still false after {seconds} seconds: {condition}")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


class Redis:
    def __init__(self, program, *options, password=None):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = [program, "--save", "", *options, "--bind", "127.0.0.1", "--port", str(self.port)]
        self.client = redis.Redis("127.0.0.1", self.port, password=password, retry=None)
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        wait_for(self.client.ping, ignoring=[redis.ConnectionError])

    def stop(self):
        self.process.kill()
        self.process.wait()


class Postgres:
    def __init__(self, initdb):
        self.programs = Path(initdb).resolve().parent
        self.port = free_port()
        self.folder = tempfile.mkdtemp(prefix="termbank-postgres-")
        self.as_owner = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.as_owner["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        options = ["--auth=trust", "--username=termbank", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([self.programs / "initdb", *options, self.folder], check=True, **self.as_owner)
        self.start()

    def start(self):
        options = ["-D", self.folder, "-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder, "-F"]
        self.process = subprocess.Popen([self.programs / "postgres", *options], **self.as_owner)
        wait_for(lambda: self.execute("SELECT 1"), ignoring=[psycopg2.OperationalError])

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)  # as a crash: the next start recovers from the log
        self.process.wait()

    def url(self, database="postgres"):
        return f"postgres://termbank@127.0.0.1:{self.port}/{database}"

    def execute(self, sql):
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(sql)
        return True

    def new_database(self, template="template0"):
        name = f"test_{uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


class Installation:
    """A home folder and an environment, in which `termbank` commands run as a user's would."""

    def __init__(self, folder, **environment):
        self.folder, self.home = folder, folder / "home"
        self.processes = []
        unwanted = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE")
        self.environment = {name: value for name, value in os.environ.items() if name not in unwanted}
        # At their usual priority, workers would starve beside the other tests.
        self.environment |= {"TERMBANK_HOME": str(self.home), "TERMBANK_WORKER_NICE": "1", **environment}
        self.program = [sys.executable, "-m", "termbank"]
        folder.mkdir(exist_ok=True)
        self.log_file = folder / "log"
        self.log_file.touch()

    @property
    def log(self):
        return self.log_file.read_text()

    def run(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)

    def start(self, *arguments, prefix=(), **environment):
        with self.log_file.open("a") as log:
            command = [*prefix, *self.program, *map(str, arguments)]
            options = {"env": self.environment | environment, "cwd": self.folder, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, **options))
        return self.processes[-1]

    def serve(self, *options, command="serve", port=0):
        """Start the web app and wait for it. Sets `url`, and `first_start_link` while there is no admin."""
        skip = len(self.log)
        process = self.start(command, "--port", port, *options)
        wait_for(lambda: "is running at" in self.log[skip:] or process.poll() is not None)
        assert process.poll() is None, self.log
        self.url, *links = re.findall(r"http://127\.0\.0\.1:\d+(?:/\S+)?", self.log[skip:])
        self.first_start_link = links[0] if links else None
        return process

    def worker_ids(self, queue=r"\w+"):
        """The process ids of the workers started so far, oldest first."""
        return [int(pid) for pid in re.findall(rf"Worker {queue}-\S+ is process (\d+)", self.log)]

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
