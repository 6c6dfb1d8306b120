import pytest
from django.core.files.base import ContentFile

from termbank.corpora.services import import_files

FRENCH = ["musée", "mosquée", "tapis", "poésie", "désert", "bijou"]
ARABIC = ["صحراء", "شعر", "متحف", "مسجد", "سجادة", "حلية"]


@pytest.fixture
def add_corpus(bank, admin, run_jobs):
    def add(files, **options):
        files = [ContentFile("\n".join(lines).encode(), name) for name, lines in files.items()]
        corpus = import_files(bank=bank, user=admin, files=files, **options).corpus
        assert {job.state for job in run_jobs()} == {"done"}
        corpus.refresh_from_db()
        return corpus

    return add


@pytest.fixture
def add_lists(add_corpus):
    return lambda french, arabic: add_corpus({"fr.txt": french, "ar.txt": arabic}, kind="lists", languages=["fr", "ar"])


@pytest.fixture
def lists(add_lists):
    return add_lists(FRENCH, ARABIC)


@pytest.fixture
def parallel(add_corpus):
    from termbank.sample import CORPUS

    return add_corpus({"heritage.tsv": CORPUS.read_text().splitlines()[:60]})
