"""The ways to install Termbank, short of the package index and a Docker engine."""

import os
import re
import secrets
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from string import Template
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
import yaml

from tests.processes import ROOT, Redis, free_port, is_running, wait_for


def test_the_wheel_runs_the_demo_from_any_folder(install, tmp_path, page):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    target = tmp_path / "installed"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, wheel], check=True)
    assert "Universal Dependencies" in (target / "aligner/text/tagging/weights/NOTICE").read_text()
    site = install(PYTHONPATH=str(target))
    site.program = [target / "bin" / "termbank"]
    server = site.serve(command="demo")

    page.goto(site.first_start_link)
    page.get_by_label("Username").fill("amel")
    for field in page.locator("[type=password]").all():
        field.fill("a long passphrase")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Algerian heritage").last.click()
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_role("link", name="Sample text").click()
    page.get_by_role("link", name="Start reviewing").wait_for(timeout=240_000)
    assert page.locator("td [lang=ar][dir=rtl]").count() == 15
    assert (target / "termbank" / "__pycache__").is_dir()

    server.send_signal(signal.SIGINT)
    assert server.wait(20) == 0
    assert not any(map(is_running, site.worker_ids()))


def test_the_commands_of_the_compose_file_run_as_local_processes(install, postgres, program):
    text = (ROOT / "docker" / "compose.yaml").read_text()
    given = {"POSTGRES_PASSWORD": secrets.token_hex(), "REDIS_PASSWORD": secrets.token_hex()}
    assert set(re.findall(r"\$\{(\w+):\?", text)) == set(given)
    given |= dict.fromkeys(re.findall(r"\$\{(\w+):-", text), "") | {"TERMBANK_URL": "https://terms.example.org"}
    port = str(free_port())
    text = Template(re.sub(r":[?-][^}]*\}", "}", text)).substitute(given)
    services = yaml.safe_load(text.replace("8000", port).replace("0.0.0.0", "127.0.0.1"))["services"]
    assert all("healthcheck" in service for service in services.values())
    assert [name for name, service in services.items() if "build" in service] == ["web"]

    broker = Redis(
        program("redis-server", package="Redis"), *services["redis"]["command"][1:], password=given["REDIS_PASSWORD"]
    )
    try:
        environment = {name: value or "" for name, value in services["web"]["environment"].items()}
        environment["REDIS_URL"] = environment["REDIS_URL"].replace("@redis:6379", f"@127.0.0.1:{broker.port}")
        address = postgres.new_database().partition("@")[2]
        environment["DATABASE_URL"] = environment["DATABASE_URL"].replace("postgres:5432/termbank", address)
        site = install(**environment)

        def is_healthy(name):
            _, command, *arguments = services[name]["healthcheck"]["test"]
            start = {"python": [sys.executable], "termbank": site.program}[command]
            return subprocess.run([*start, *arguments], env=site.environment, capture_output=True).returncode == 0

        site.start(*services["web"]["command"])
        wait_for(lambda: is_healthy("web"))
        assert not is_healthy("model-worker")
        for name in ("short-worker", "model-worker"):
            site.start(*services[name]["command"])
        wait_for(lambda: urlopen(f"http://127.0.0.1:{port}/health/workers"), ignoring=[HTTPError])
        assert is_healthy("model-worker")
        wait_for(lambda: len(broker.client.client_list()) > 2)

        through_proxy = {"Host": "terms.example.org", "X-Forwarded-Proto": "https"}
        with urlopen(Request(f"http://127.0.0.1:{port}/login/", headers=through_proxy)) as answer:
            assert "max-age" in answer.headers["Strict-Transport-Security"]
            assert "Secure" in answer.headers["Set-Cookie"]
        with pytest.raises(HTTPError, match="400"):
            urlopen(Request(f"http://127.0.0.1:{port}/login/", headers=through_proxy | {"Host": "other.example.org"}))
        assert "https://terms.example.org/setup/?key=" in site.log
        assert not any(given[name] in site.log for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD"))

        # The manual's backup and restore, with the test's folder for the container's /tmp.
        manual = (ROOT / "docs" / "backup.md").read_text().replace("/tmp/", f"{site.folder}/")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        inside = partial(subprocess.run, env=site.environment | {"PATH": path}, capture_output=True, check=True)
        inside(["sh", "-c", re.search(r"compose exec web (termbank backup .*)", manual)[1]])
        site.stop()
        restore = re.search(r"--entrypoint sh web -c '(.*)'", manual)[1]
        assert b"Restored" in inside(["sh", "-c", restore], input=(site.folder / "termbank.zip").read_bytes()).stderr
    finally:
        broker.stop()
