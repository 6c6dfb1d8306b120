"""The run that is asked for with an upload."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from termbank.corpora.models import Corpus
from termbank.corpora.services import delete_corpus, import_files
from termbank.jobs.models import Job
from termbank.jobs.runner import execute
from termbank.jobs.services import cancel, enqueue, retry
from termbank.runs.services import start_run
from termbank.sample import CORPUS
from tests.forms import form_in

LINES = CORPUS.read_text().splitlines()


def memory(lines=LINES[:30], name="memory.tsv"):
    return ContentFile("\n".join(lines).encode(), name)


def work():
    """All but the runs themselves."""
    while job := Job.objects.queued().exclude(kind="run").order_by("pk").first():
        execute(job.pk)


@pytest.fixture
def upload(bank, admin):
    return lambda *files, **options: import_files(
        bank=bank, user=admin, files=files or [memory()], then_run=True, **options
    )


def test_one_form_leads_from_a_file_to_cards(client, bank, admin, run_jobs):
    client.force_login(admin)
    address = reverse("corpora:upload", args=[bank.slug])
    assert client.get(address).context["form"]["then_run"].value() is True
    page = client.post(address, {"files": memory(), "then_run": "on"})["Location"]
    work()
    assert "A run is looking for terms" in client.get(page).text
    run_jobs()
    assert bank.runs.get().job.user == admin
    assert f"{bank.cards.filter(state='pending').count()} cards to review" in client.get(page).text

    client.post(address, {"files": memory(), "then_run": "on"})
    client.post(address, {"files": memory(LINES[30:60])})
    work()
    assert (bank.corpora.count(), bank.runs.count()) == (2, 1)


def test_jobs_that_are_done_again_start_no_second_run(bank, upload):
    upload()
    work()
    Job.objects.filter(kind="run").update(state="done")
    Job.objects.exclude(kind="run").update(state="queued")
    work()
    assert (bank.runs.count(), bank.jobs.filter(kind="start-run").count()) == (1, 1)


def test_a_cancelled_import_starts_no_run_until_it_is_retried(bank, upload):
    job = upload().job
    cancel(job)
    work()
    assert not bank.runs.exists()
    retry(job)
    work()
    assert bank.runs.count() == 1


def test_added_files_start_a_run_only_with_new_text(bank, upload):
    corpus = upload().corpus
    work()
    Job.objects.filter(kind="run").update(state="done")
    upload(memory(LINES[:20], "part.tsv"), corpus=corpus)
    work()
    assert bank.runs.count() == 1
    upload(memory(LINES[30:60], "more.tsv"), corpus=corpus)
    work()
    assert bank.runs.count() == 2


def test_a_file_that_fails_holds_the_run_back(client, bank, admin, upload):
    upload(ContentFile(b"", "nothing.tmx"))
    corpus = upload(memory(), ContentFile(b"", "empty.tmx")).corpus
    work()
    client.force_login(admin)
    assert not bank.runs.exists()
    assert "some files were not imported" in client.get(corpus.get_absolute_url()).text
    start_run(bank=bank, user=admin, corpora=[Corpus.objects.get(pk=corpus.pk)])
    assert "No run was started" not in client.get(corpus.get_absolute_url()).text


@pytest.mark.parametrize("change", ["demoted", "blocked", "deleted corpus"])
def test_no_run_starts_for_someone_who_could_no_longer_start_it(bank, admin, upload, change):
    corpus, job = upload()
    execute(job.pk)
    if change == "demoted":
        bank.memberships.update(role="translator")
    elif change == "blocked":
        admin.is_active = False
        admin.save()
    else:
        delete_corpus(corpus, user=admin)
    work()
    assert not bank.runs.exists()
    assert ("no longer an admin" in bank.jobs.get(kind="start-run").error) == (change != "deleted corpus")


def test_translated_documents_are_asked_when_their_pairs_are_checked(client, bank, admin):
    sides = zip(*(line.split("\t") for line in LINES[1:13]), strict=True)
    files = [memory(side, f"text.{code}.txt") for side, code in zip(sides, ("fr", "ar"), strict=True)]
    corpus = import_files(bank=bank, user=admin, files=files, kind="translations").corpus
    work()
    client.force_login(admin)
    form_in(client.get(reverse("corpora:pairing", args=[bank.slug, corpus.pk])), "Align 1 pair").send(client)
    work()
    assert list(bank.runs.get().corpora.all()) == [corpus]


def test_a_translators_home_page_says_that_a_run_is_under_way(client, bank, admin, translator, viewer):
    enqueue("run", bank, admin, {})
    for user, told in ((translator, True), (viewer, False)):
        client.force_login(user)
        page = client.get("/").text
        assert ("A run is looking for terms" in page, "Nothing waits" in page) == (told, not told)
    client.force_login(translator)
    assert client.get(reverse("runs:list", args=[bank.slug])).status_code == 200
