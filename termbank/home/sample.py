"""The sample bank. Its corpus goes through the real import and the real run."""

from django.conf import settings
from django.core.files import File
from django.db import transaction

from termbank.banks.models import Bank
from termbank.banks.services import create_bank
from termbank.corpora.services import import_files
from termbank.jobs.runner import execute
from termbank.runs.services import start_run
from termbank.sample import CORPUS

NAME = "Algerian heritage (sample)"


def add_sample_bank() -> None:
    """Once for each installation, so that a deleted sample stays deleted."""
    marker = settings.HOME / "sample-added"
    if marker.exists() or Bank.objects.filter(name=NAME).exists():
        return
    with transaction.atomic(), CORPUS.open("rb") as file:
        bank = create_bank(name=NAME, domain="Culture and heritage", languages=["fr", "ar"])
        upload = import_files(
            bank=bank, user=None, files=[File(file, CORPUS.name)], kind="parallel", name="Sample text (model-written)"
        )
        execute(upload.job.pk)  # here and now, since the run needs the imported corpus
        start_run(bank=bank, user=None, corpora=list(bank.corpora.visible()))
    marker.touch()
