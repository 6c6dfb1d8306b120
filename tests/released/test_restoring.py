from zipfile import ZipFile

import pytest

from aligner.errors import UserError
from termbank.backups.archive import applied_migrations
from termbank.backups.restoring import restore
from termbank.banks.models import Bank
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
