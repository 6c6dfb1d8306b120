"""One heavy user, or two things at once, must not harm the others."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.files.base import ContentFile
from django.http import HttpResponse

from aligner.errors import UserError
from termbank.api.turns import AT_WORK, THREADS, TakeTurnsMiddleware
from termbank.approval.verdicts import SIGN_ALL, UNDO_ALL
from termbank.backups import writing
from termbank.banks import store, undo
from termbank.banks.editing import add_entry, edit_entry
from termbank.banks.locking import ClosedError
from termbank.banks.models import Bank, Term
from termbank.banks.services import create_bank
from termbank.exports import exporting, outputs
from termbank.exports.scope import Scope
from termbank.glossaries import importing
from termbank.home import deleting
from termbank.jobs import runner, services
from termbank.jobs.celery import execute_job
from termbank.jobs.models import Job
from termbank.review.adding import Item, send_to_review
from tests.banks.team import Person
from tests.processes import wait_for


def add(bank, user, source="masque", target="قناع"):
    terms = [{"language": "fr", "text": source}, {"language": bank.target_language, "text": target}]
    return add_entry(bank=bank, user=user, fields={}, terms=terms)


def release(bank, user, name="1"):
    return exporting.start_release(scope=Scope.whole(bank), user=user, format="csv", name=name)


def test_a_person_s_requests_take_turns_and_others_pass_them(rf):
    working, done = [], threading.Event()

    def view(request):
        if request.path == "/heavy/":
            working.append(request)
            done.wait()
        return HttpResponse()

    def get(path, address):
        request = rf.get(path, REMOTE_ADDR=address)
        request.user = AnonymousUser()
        return middleware(request)

    def all_have_come():
        return sum(one.requests for one in list(middleware.shares.values())) == len(heavy)

    middleware, heavy = TakeTurnsMiddleware(view), []
    with ThreadPoolExecutor(THREADS) as threads:
        try:
            for address, share in (("127.0.0.2", 16), ("127.0.0.3", 8), ("127.0.0.4", 4)):
                heavy += [threads.submit(get, "/heavy/", address) for _ in range(share)]
                wait_for(all_have_come)
                refusal = get("/api/banks/", address)
                assert (refusal.status_code, refusal["Retry-After"]) == (429, "1")
            wait_for(lambda: len(working) == 3 * AT_WORK)
            assert get("/", "127.0.0.5").status_code == 200
            assert len(working) == 3 * AT_WORK
        finally:
            done.set()
    assert {one.result().status_code for one in heavy} == {200}
    assert not middleware.shares


def test_an_answer_that_would_be_huge_is_refused(bank, admin, viewer, client):
    synonyms = [{"language": "ar", "text": f"قناع {number}"} for number in range(100)]
    add_entry(bank=bank, user=admin, fields={}, terms=[{"language": "fr", "text": "loi"}, *synonyms])
    client.force_login(viewer)
    few, more, many = (
        client.post("/api/banks/heritage/matches/", {"texts": ["loi " * times]}, content_type="application/json")
        for times in (3, 100, 20_000)
    )
    assert [len(match["targets"]) for match in few.json()["matches"][0]] == [100] * 3
    assert [match["start"] for match in json.loads(more.getvalue())["matches"][0]] == list(range(0, 400, 4))
    assert more.streaming
    assert (many.status_code, many.json()["error"]["code"]) == (413, "too_large")


def test_entries_with_many_synonyms_are_imported_and_undone_a_few_at_a_time(bank, admin, monkeypatch):
    sizes, write = [], store._write_terms
    monkeypatch.setattr(store, "_write_terms", lambda *given: sizes.append(len(given[1])) or write(*given))
    for module in (store, importing):
        monkeypatch.setattr(module, "TERMS_AT_ONCE", 200)
    person = Person(bank, admin)
    rows = "fr,ar\n" + "".join(f"mot {entry},كلمة {entry} {n}\n" for entry in range(4) for n in range(150))
    first = person.bring_in(rows)
    assert sizes == [2, 2]
    again = person.bring_in(rows)
    assert again.report["counts"]["same"] == 4
    person.undo_import(again)
    sizes.clear()
    person.undo_import(first)
    assert (sizes, bank.terms.count()) == ([2, 2], 0)


def test_an_edit_made_while_an_undo_is_worked_out_stays(bank, admin, monkeypatch):
    person = Person(bank, admin)
    imported, plan = person.bring_in("fr,ar\nloi,قانون\nmois,شهر\n"), undo._planned

    def meanwhile(*given):
        monkeypatch.setattr(undo, "_planned", plan)
        planned, entry = plan(*given), bank.concepts.get(terms__text="loi")
        edit_entry(entry, user=admin, version=entry.version, fields={"note": "Checked."})
        return planned

    monkeypatch.setattr(undo, "_planned", meanwhile)
    person.undo_import(imported)
    assert list(bank.concepts.values_list("note", flat=True)) == ["Checked."]


def test_an_acceptance_looks_up_no_word_while_it_holds_the_lock(bank, translator, client, monkeypatch):
    monkeypatch.setattr(store, "keys_of", None)
    send_to_review(bank=bank, source_language="fr", target_language="ar", items=[Item("Luths", ["عود"])])
    client.force_login(translator)
    sent = {"proposal": bank.cards.get().pk, "verdict": "accept"}
    assert client.post("/api/banks/heritage/decisions/", sent, content_type="application/json").status_code == 201
    assert set(bank.terms.values_list("key", flat=True)) == {"luth", "عود"}


def test_release_names_differ_by_more_than_case(bank, admin):
    release(bank, admin, "Été 1")
    with pytest.raises(UserError, match="already a release “Été 1”"):
        release(bank, admin, "éTÉ 1")


def test_an_entry_too_large_for_one_transaction_is_refused(bank, admin, run_jobs, monkeypatch):
    monkeypatch.setattr(importing, "TERMS_OF_AN_ENTRY", 2)
    file = ContentFile("fr,ar\nloi,قانون\nloi,تشريع\n".encode(), "new.csv")
    importing.upload_glossary(bank=bank, user=admin, file=file, apply=True)
    assert [job.error for job in run_jobs()] == ["The entry “loi” has more than the limit of 2 terms."]


def test_the_longest_terms_fit_every_index(bank, admin):
    bank.languages = ["fr", "zh"]
    bank.save()
    draw = random.Random(1)
    for first in (0x4E00, 0xAC00, 0x20000):  # of three bytes, decomposing, and of four
        text = "".join(chr(first + draw.randrange(10_000)) for _ in range(500))
        add(bank, admin, text, text)
        send_to_review(bank=bank, source_language="zh", target_language="fr", items=[Item(text[::-1], [text])])
    assert (bank.terms.count(), bank.cards.count()) == (6, 3)


def test_a_release_waits_for_an_import_and_holds_none_of_a_cancelled_one(bank, admin, client, run_jobs, monkeypatch):
    add(bank, admin)
    output = release(bank, admin)
    monkeypatch.setattr(importing, "_CHUNK", 1)
    saved = importing.Matcher.saved

    def meanwhile(matcher, *given):
        saved(matcher, *given)
        runner.execute(output.job_id)
        assert "Waiting for an import" in client.get(output.get_absolute_url()).text
        services.cancel(bank.jobs.get(kind="import-glossary"))

    monkeypatch.setattr(importing.Matcher, "saved", meanwhile)
    client.force_login(admin)
    file = ContentFile("fr,ar\nloi,قانون\nmois,شهر\n".encode(), "new.csv")
    runner.execute(importing.upload_glossary(bank=bank, user=admin, file=file, apply=True).job_id)
    assert bank.jobs.get(kind="import-glossary").state == "cancelled"
    assert [job.state for job in run_jobs()] == ["done"]
    output.refresh_from_db()
    assert output.summary["count"] == 1


@pytest.mark.parametrize("kind", ["import-glossary", SIGN_ALL, UNDO_ALL])
def test_a_release_starts_again_if_a_large_change_began_while_it_read(bank, admin, monkeypatch, kind):
    add(bank, admin)
    output, prepare = release(bank, admin), exporting.prepare_export

    def meanwhile(*given):
        runner.claim(services.enqueue(kind, bank, admin, {}).pk, "another")
        return prepare(*given)

    monkeypatch.setattr(exporting, "prepare_export", meanwhile)
    runner.execute(output.job_id)
    output.refresh_from_db()
    assert (output.finished_at, output.job.state) == (None, "queued")


def test_a_deleted_bank_closes_at_once_and_goes_when_its_jobs_have_stopped(bank, admin, client, run_jobs):
    add(bank, admin)
    running = runner.claim(release(bank, admin).job_id, "another")
    admin.is_superuser = True
    admin.save()
    client.force_login(admin)
    assert client.post("/banks/heritage/settings/delete/", {"name": "Heritage"}).status_code == 302
    assert {client.get(f"/banks/{slug}/").status_code for slug in ("heritage", f"-{bank.pk}")} == {404}
    with pytest.raises(ClosedError):
        add(bank, admin, "loi", "قانون")  # a request that was already past the access check
    other = create_bank(name="Heritage", languages=["fr", "ar"])
    assert other.slug == "heritage"

    deletion = Job.objects.get(kind=deleting.DELETE)
    runner.execute(deletion.pk)
    assert Term.objects.count() == 2
    runner.attempt(running)
    Job.objects.filter(pk=deletion.pk).update(state="failed")
    deleting.resume_deletions()
    run_jobs()
    assert (list(Bank.objects.all()), Term.objects.count(), Job.objects.count()) == ([other], 0, 0)


def test_a_backup_has_the_files_of_every_output_that_it_lists(transactional_db, bank, admin, monkeypatch, tmp_path):
    monkeypatch.setattr(services, "send", lambda job: None)
    add(bank, admin)
    kept, doomed = release(bank, admin, "kept"), release(bank, admin, "doomed")
    for output in (kept, doomed):
        runner.execute(output.job_id)
    listing = writing.stored_files

    def meanwhile(*folder):
        if doomed.pk:
            writing.outside_snapshot(lambda: outputs.delete(doomed))
        return listing(*folder)

    monkeypatch.setattr(writing, "stored_files", meanwhile)
    writing.back_up(tmp_path / "all.zip")
    with ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read("tables/exports_output.jsonl").count(b"\n") == 2  # the header, and one row
        assert f"files/{kept.folder}/result" in archive.namelist()


def test_a_job_s_page_says_when_the_broker_is_away(bank, admin, client, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    client.force_login(admin)
    job = release(bank, admin).job
    for apply, said in ((refuse, True), (lambda *_, **__: None, False)):
        monkeypatch.setattr(execute_job, "apply_async", apply)
        services.send(Job.objects.get())
        assert ("cannot reach its message broker" in client.get(f"/banks/heritage/jobs/{job.pk}/").text) == said
