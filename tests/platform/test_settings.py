import logging
import socket
import stat
import sys

import pytest
from django.core.management import call_command
from django.test import RequestFactory
from django.urls import resolve

from termbank.jobs import heartbeat
from termbank.logs import DiscreetFormatter
from termbank.secret import secret_key
from tests.processes import ROOT, free_port


def test_each_installation_makes_and_keeps_a_key_that_only_its_owner_reads(tmp_path):
    key = secret_key(tmp_path / "one")
    assert key == secret_key(tmp_path / "one") != secret_key(tmp_path / "other")
    assert len(key) >= 50
    assert stat.S_IMODE((tmp_path / "one").stat().st_mode) == 0o600


def test_the_deployment_check_is_clean_behind_a_tls_proxy(install):
    site = install(TERMBANK_URL="https://terms.example.org")
    site.program = [sys.executable, ROOT / "manage.py"]
    result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in result.stdout, result.stderr


def test_the_web_process_never_imports_torch(install):
    site = install()
    site.program = [sys.executable, "-c"]
    script = (
        "import sys, termbank.wsgi, termbank.urls, termbank.jobs.celery, aligner.methods; print('torch' in sys.modules)"
    )
    assert site.run(script).stdout == "False\n"


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("TERMBANK_URL", "terms.example.org", "TERMBANK_URL must be an address"),
        ("TERMBANK_TIME_ZONE", "Algiers", "TERMBANK_TIME_ZONE must name a time zone"),
        ("TERMBANK_STALE_SECONDS", "0", "TERMBANK_STALE_SECONDS must be a number of seconds"),
        ("DATABASE_URL", "postgres://termbank:hunter2/x@127.0.0.1:{port}/terms", "DATABASE_URL is not a valid address"),
        ("REDIS_URL", "redis://:#hunter2@127.0.0.1:{port}/0", "REDIS_URL is not a valid address"),
        ("DATABASE_URL", "mysql://termbank:hunter2@127.0.0.1/terms", "DATABASE_URL must start with postgres://"),
        ("DATABASE_URL", "postgres://termbank:hunter2@127.0.0.1:{port}/terms", "The database cannot be opened"),
    ],
)
def test_a_wrong_setting_gets_one_sentence(install, name, value, cause):
    result = install(**{name: value.format(port=free_port())}).run("serve", "--port", 0)
    assert result.returncode == 1
    assert result.stderr.startswith(f"termbank: {cause}")
    assert result.stderr.count("\n") == 1
    assert "hunter2" not in result.stderr


@pytest.mark.parametrize("command", [("reset-password", "amel"), ("worker", "--check")])
def test_a_command_in_the_wrong_home_folder_says_so(install, command):
    result = install().run(*command)
    assert result.returncode == 1
    assert result.stderr == "termbank: Termbank has never run on this database; check TERMBANK_HOME and DATABASE_URL.\n"


def test_every_model_change_has_its_migration(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_pages_forbid_inline_and_foreign_content(client, db):
    policy = client.get("/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_health_needs_no_login_and_tells_missing_workers(client, db):
    assert client.get("/health/live", headers={"Host": "10.0.0.7"}).json() == {"web": True}
    assert client.get("/health/ready").json() == {"database": True}
    heartbeat.beat("one", "short")
    response = client.get("/health/workers")
    assert (response.status_code, response.json()) == (503, {"short": 1, "gpu": 0})
    heartbeat.beat("two", "gpu")
    assert client.get("/health/workers").status_code == 200


def test_a_failed_request_is_logged_by_its_route_alone():
    request = RequestFactory().get("/banks/acme-merger/runs/?q=secret")
    request.resolver_match = resolve(request.path)
    fields = {"msg": "Not Found: %s", "args": (request.path,), "request": request, "status_code": 404}
    assert DiscreetFormatter().format(logging.makeLogRecord(fields)) == "404 GET /banks/<bank:slug>/runs/"


def test_a_port_in_use_gets_one_sentence(install):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = install().run("serve", "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert "(address already in use); choose another --port" in result.stderr


def test_the_database_is_private_even_in_an_open_home_folder(install):
    site = install()
    site.home.mkdir(mode=0o755)
    assert "nothing to back up" in site.run("backup", "-o", "all.zip").stderr
    assert stat.S_IMODE((site.home / "termbank.sqlite3").stat().st_mode) == 0o600
