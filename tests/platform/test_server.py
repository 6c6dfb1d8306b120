"""The real web server and a real Redis, on loopback."""

import socket
import subprocess
import threading

import pytest
import requests
from django.db import connection
from kombu import Connection
from kombu.exceptions import OperationalError

from termbank import server
from termbank.api.authentication import create_token
from termbank.formats.limits import MEGABYTE
from termbank.jobs import services
from termbank.jobs.celery import verified
from tests.processes import Redis, free_port


@pytest.fixture
def url(transactional_db, monkeypatch):
    monkeypatch.setattr(services, "send", lambda job: None)
    monkeypatch.setattr(server, "THREADS", 1)
    listener = socket.create_server(("127.0.0.1", 0))
    running = server.create_server(listener)
    thread = threading.Thread(target=running.run)
    thread.start()
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    running.task_dispatcher.shutdown()
    running.trigger.pull_trigger(lambda: (connection.close(), running.asyncore.close_all(running._map)))
    thread.join()


def test_only_someone_with_credentials_has_a_large_body_stored(url, bank, admin, client, monkeypatch):
    stored, read = [], server._Body.getfile
    monkeypatch.setattr(server._Body, "getfile", lambda body: stored.append(len(body)) or read(body))
    content = b"a\tb\n" * 2 * MEGABYTE
    client.force_login(admin)

    def upload(**options):
        answer = requests.post(f"{url}/api/banks/heritage/glossaries/", files={"file": ("a.tsv", content)}, **options)
        return answer.status_code, stored.pop() > len(content)

    assert upload() == (401, False)
    assert upload(headers={"Authorization": "Bearer tb_0"}, cookies={"sessionid": "a" * 32}) == (401, False)
    assert upload(cookies={"sessionid": client.cookies["sessionid"].value})[1]
    assert upload(headers={"Authorization": f"Bearer {create_token(admin, name='a')}"})[1]
    assert bank.glossary_imports.get().size == len(content)
    assert requests.post(f"{url}/api/banks/", data=iter([content])).status_code == 401  # in chunks
    assert stored.pop() < len(content) / 2


def test_a_broker_s_certificate_is_verified(program, tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -addext"
    files = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl", package="OpenSSL"), *making.split(), *files], check=True, capture_output=True)
    options = ["--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key]
    broker = Redis(program("redis-server", package="Redis"), *options, "--tls-auth-clients", "no")

    def connect(host, query=""):
        with Connection(verified(f"rediss://{host}:{port}/0{query}")) as opened:
            opened.ensure_connection(max_retries=0)

    try:
        connect("127.0.0.1", f"?ssl_ca_certs={certificate}")
        connect("127.0.0.1", "?ssl_cert_reqs=none")
        for host, query in (("127.0.0.1", ""), ("localhost", f"?ssl_ca_certs={certificate}")):
            with pytest.raises(OperationalError, match="certificate verify failed"):
                connect(host, query)
    finally:
        broker.stop()
