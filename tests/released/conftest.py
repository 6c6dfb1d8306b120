"""What 809919c stored, opened in each of the ways that users open it. make.py says what it holds."""

import json
import lzma
import shutil
import tarfile
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.conf import settings as configured
from django.core.management import call_command
from django.db import connection
from django.test import override_settings

from termbank.backups import restoring, schema

DATA = Path(__file__).parent / "data"
BACKUP = DATA / "backup.zip"


def open_home(home):
    with tarfile.open(DATA / "home.tar.xz") as packed:
        packed.extractall(home, filter="data")
    if connection.vendor == "sqlite":
        schema.drop_tables()
        with connection.constraint_checks_disabled():
            connection.connection.executescript((home / "dump.sql").read_text("utf-8"))
    else:  # the same rows, in that commit's tables
        manifest = restoring.read_manifest(BACKUP)
        with ZipFile(BACKUP) as zipped, schema.changing_schema():
            schema.start_afresh(manifest.migrations)
            restoring.read_tables(zipped, manifest)
    schema.migrate()


def restore_backup(home):
    schema.drop_tables()
    restoring.restore(BACKUP)


def restore_over_an_upgrade(home):
    from termbank.banks.services import create_bank

    open_home(home)
    create_bank(name="Later", languages=["en", "de"])
    restoring.restore(BACKUP, replace=True)


@pytest.fixture(scope="module", params=[open_home, restore_backup, restore_over_an_upgrade])
def opened(request, django_db_setup, django_db_blocker, tmp_path_factory):
    """The home folder. The rows lie in the tests' own database, where each test's changes are rolled back."""
    home = tmp_path_factory.mktemp("released")
    with django_db_blocker.unblock(), override_settings(HOME=home, MEDIA_ROOT=home / "files"):
        request.addfinalizer(lambda: empty_database(django_db_blocker))
        request.param(home)
    return home


def empty_database(blocker):
    with blocker.unblock():
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture(scope="session")
def known():
    return json.loads(lzma.decompress((DATA / "known.json.xz").read_bytes()))


@pytest.fixture
def api(opened, db, own_files, client, known):
    """Call the API with a token that 809919c gave out."""
    shutil.copytree(opened / "files", configured.MEDIA_ROOT, dirs_exist_ok=True)

    def call(path, body=None, *, by="admin", refused=None):
        url = f"/api/{path}" if path.startswith("banks/") else f"/api/banks/heritage/{path}"
        headers = {"authorization": f"Bearer {known['tokens'][by]}"}
        answer = (
            client.get(url, headers=headers)
            if body is None
            else client.post(url, body, content_type="application/json", headers=headers)
        )
        assert answer.status_code == refused if refused else answer.status_code < 300, answer.content
        return b"".join(answer.streaming_content) if answer.streaming else answer.json()

    return call
