import json
import random
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from aligner.errors import UserError
from termbank.backups.archive import applied_migrations
from termbank.backups.restoring import restore
from termbank.banks.models import Bank, Term
from tests.released.conftest import BACKUP


def test_a_restore_that_fails_leaves_the_upgraded_database_as_it_was(transactional_db, bank, settings, tmp_path):
    settings.HOME, broken, migrations = tmp_path, tmp_path / "broken.zip", applied_migrations()
    with ZipFile(BACKUP) as whole, ZipFile(broken, "w") as copy:
        for name in whole.namelist():
            lines = whole.read(name).splitlines(keepends=True)
            copy.writestr(name, b"".join(lines[:1] if name == "tables/banks_concept.jsonl" else lines))

    with pytest.raises(UserError, match="refuses"):
        restore(broken, replace=True)

    assert (Bank.objects.get(), applied_migrations()) == (bank, migrations)


def test_a_backup_with_a_term_too_long_for_its_own_index_is_restored(transactional_db, settings, tmp_path):
    settings.HOME, changed = tmp_path, tmp_path / "long.zip"
    text = "".join(map(chr, random.Random(1).sample(range(0x4E00, 0x9F00), 480)))
    with ZipFile(BACKUP) as whole, ZipFile(changed, "w") as copy:
        for name in whole.namelist():
            content = whole.read(name)
            if name == "tables/banks_term.jsonl":
                columns, first, *rest = map(json.loads, content.splitlines())
                for column in ("text", "folded", "words"):
                    first[columns.index(column)] = text
                content = "\n".join(map(json.dumps, [columns, first, *rest]))
            copy.writestr(name, content)
    restore(changed)
    assert Term.objects.filter(text=text).exists()


def test_a_restore_into_an_empty_database_spares_another_installations_files(transactional_db, settings, tmp_path):
    settings.HOME = tmp_path
    with ZipFile(BACKUP) as whole:
        name = next(name for name in whole.namelist() if name.startswith("files/")).removeprefix("files/")
    default_storage.save(name, ContentFile(b"theirs"))
    with pytest.raises(UserError, match="TERMBANK_FILES"):
        restore(BACKUP)
    assert (default_storage.open(name).read(), Bank.objects.count()) == (b"theirs", 0)
