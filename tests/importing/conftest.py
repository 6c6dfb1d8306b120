import pytest
from django.core.files.base import ContentFile


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return write


@pytest.fixture
def upload(bank, admin, run_jobs):
    """Import files, given as a dict of name and content. Gives the corpus and the job as they ended."""
    from termbank.corpora.services import import_files

    def run(files, **options):
        contents = [ContentFile(as_bytes(content), name) for name, content in files.items()]
        corpus, job = import_files(bank=bank, user=admin, files=contents, **options)
        run_jobs()
        corpus.refresh_from_db()
        job.refresh_from_db()
        return corpus, job

    return run


@pytest.fixture
def preview(bank, admin, run_jobs):
    from termbank.glossaries.importing import upload_glossary

    def run(content, name="glossary.csv"):
        glossary = upload_glossary(bank=bank, user=admin, file=ContentFile(as_bytes(content), name))
        run_jobs()
        glossary.refresh_from_db()
        return glossary

    return run


@pytest.fixture
def bring_in(preview, admin, run_jobs):
    from termbank.glossaries.importing import start_import

    def run(content, name="glossary.csv", conflicts=None):
        glossary = preview(content, name)
        start_import(glossary, user=admin, conflicts=conflicts or glossary.conflicts)
        run_jobs()
        glossary.refresh_from_db()
        return glossary

    return run
