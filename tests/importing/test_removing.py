"""Refused uploads, and removing files from a corpus."""

import pytest
from django.core.files.base import ContentFile

from termbank.corpora.concordance import concordance
from termbank.corpora.models import Corpus, Document, Segment
from termbank.corpora.services import align_documents, import_files, remove_document
from termbank.jobs.services import cancel
from termbank.runs.services import start_run
from tests.forms import browser_client, form_in
from tests.importing.builders import STORY, tmx, tsv, zipped
from tests.importing.test_corpus_imports import stored

PAGES, API = "/banks/heritage/corpora/", "/api/banks/heritage/"


@pytest.fixture
def files(settings):
    return lambda: sum(path.is_file() for path in (settings.MEDIA_ROOT / "uploads").glob("*"))


@pytest.fixture
def remove(admin, run_jobs, django_capture_on_commit_callbacks, monkeypatch):
    monkeypatch.setattr("termbank.jobs.services.send", lambda job: None)

    def run(name):
        with django_capture_on_commit_callbacks(execute=True):
            remove_document(Document.objects.get(name=name), user=admin)
            assert {job.state for job in run_jobs()} == {"done"}

    return run


def sides(pairs, form):
    return {form.format(code): "\n".join(pair[at] for pair in pairs) for at, code in enumerate(("fr", "ar"))}


@pytest.mark.django_db(transaction=True)
def test_of_a_refused_upload_only_the_message_stays(upload, admin, run_jobs, files, monkeypatch):
    monkeypatch.setattr("termbank.jobs.services.send", lambda job: None)
    refused, _ = upload({"theirs.tmx": tmx(languages=("de", "ru"))})
    good, _ = upload({"all.zip": zipped({"ours.tsv": tsv(), "broken.tmx": tmx()[:-9]})})
    assert files() == 1
    client = browser_client(admin)
    assert [row["id"] for row in client.get(f"{API}corpora/").json()["results"]] == [good.pk]
    text = client.get(refused.get_absolute_url()).text
    assert "No corpus was made" in text and "German" in text
    assert [part for part in ("Retry", "Add files", "Delete", "<table") if part in text] == []
    page = client.get(PAGES)
    assert list(page.context["page"]) == [good]
    assert "German" in page.text
    assert "German" not in form_in(page, "Dismiss").send(client, follow=True).text
    run_jobs()
    assert list(Corpus.objects.all()) == [good]


def test_the_file_of_a_cancelled_import_cannot_be_downloaded(client, bank, admin):
    corpus, job = import_files(bank=bank, user=admin, files=[ContentFile(tsv().encode(), "theirs.tsv")])
    cancel(job)
    client.force_login(admin)
    pk = corpus.documents.get().pk
    for path in (f"{PAGES}files/{pk}/original/", f"{API}documents/{pk}/file/"):
        assert client.get(path).status_code == 404


def test_a_file_is_gone_for_everyone_before_the_worker_comes(client, upload, admin, bank, run_jobs):
    corpus, _ = upload({"a.tsv": tsv(STORY[:3]), "b.tsv": tsv(STORY[3:])})
    pk = corpus.documents.get(name="a.tsv").pk
    client.force_login(admin)
    assert client.delete(f"{API}documents/{pk}/").status_code == 202
    assert stored(corpus) == STORY[3:]
    assert concordance(bank, STORY[0][0], "fr").total == 0
    assert client.get(f"{PAGES}files/{pk}/original/").status_code == 404
    assert client.delete(f"{API}documents/{pk}/").status_code == 404
    assert "no longer in this bank" in client.post(f"{PAGES}files/{pk}/remove/", follow=True).text
    run_jobs()
    assert Segment.objects.count() == Corpus.objects.get().segment_count == len(STORY) - 3


@pytest.mark.parametrize("heir", ["memory", "lines", "documents"])
def test_pairs_that_another_file_has_too_stay(upload, remove, bank, admin, run_jobs, heir):
    corpus, _ = upload({"old.tsv": tsv([("Un secret bien gardé.", "سر محفوظ جيدا."), *STORY[:4]])})
    first = Segment.objects.get(source=STORY[0][0]).pk
    if heir == "documents":
        upload(sides([[f"<p>{text}" for text in pair] for pair in STORY], "new.{}.html"), corpus=corpus)
        align_documents(corpus, user=admin)
        run_jobs()
    else:
        upload({"new.tmx": tmx(STORY)} if heir == "memory" else sides(STORY, "new.{}"), corpus=corpus)
    remove("old.tsv")
    assert sorted(stored(corpus)) == sorted(STORY)
    assert Corpus.objects.get().segment_count == len(STORY)
    assert [hit.segment_id for hit in concordance(bank, STORY[0][0], "fr").hits] == [first]
    assert not any(corpus.documents.values_list("set_aside", flat=True))


def test_aligned_files_go_together_and_their_archive_can_come_again(upload, remove):
    archive = {"all.zip": zipped(sides(STORY[:5], "one.{}") | {"two.tsv": tsv(STORY[5:])})}
    corpus, _ = upload(archive)
    remove("one.ar")
    assert [document.name for document in corpus.documents.all()] == ["two.tsv"]
    upload(archive, corpus=corpus)
    assert sorted(stored(corpus)) == sorted(STORY)


def test_the_last_file_takes_the_corpus_but_not_from_a_run(upload, remove, bank, admin, files):
    corpus, _ = upload({"a.tsv": tsv()})
    run, client = start_run(bank=bank, user=admin, corpora=[corpus]), browser_client(admin)
    form = form_in(client.get(f"{PAGES}files/{corpus.documents.get().pk}/remove/"), "Remove")
    assert "A run is using" in form.send(client, follow=True).text
    cancel(run.job)
    remove("a.tsv")
    assert (Corpus.objects.count(), Segment.objects.count(), files()) == (0, 0, 0)
