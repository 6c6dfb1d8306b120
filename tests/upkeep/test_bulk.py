import pytest
from django.core.exceptions import PermissionDenied

from aligner.errors import UserError
from termbank.banks import editing
from termbank.banks.locking import locked
from termbank.banks.models import Term
from termbank.banks.search import Filters
from termbank.banks.selection import Selection
from termbank.banks.services import create_bank
from termbank.banks.store import open_entries, save
from termbank.banks.undo import undo_step
from termbank.glossary.derived import derive
from termbank.glossary.entries import Derivation
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.runner import claim
from termbank.jobs.services import enqueue, retry
from termbank.upkeep import bulk
from tests.api.test_api import BANK, client_of
from tests.forms import browser_client, form_in


@pytest.fixture
def three(add, own_fields):
    return [
        add(fr="moteur|machine", ar="محرك", definition="Un Moteur, des moteurs.", domain="Auto"),
        add(fr="moteur diesel", ar="محرك ديزل", extra={"Client": "Renault", "old": "kept"}),
        add(fr="frein", ar="مكبح", domain="Auto"),
    ]


def steps(change):
    return [(step.concept_id, step.before, step.after) for step in bulk.load_steps(change, list(bulk.steps(change)))]


@pytest.mark.parametrize(
    ("operation", "planned"),
    [
        ({"kind": "set", "level": "entry", "field": "domain", "value": "Auto"}, 1),
        ({"kind": "set", "level": "entry", "field": "do_not_translate", "value": True}, 3),
        ({"kind": "set", "level": "entry", "field": "extra:Client", "value": "Renault"}, 2),
        ({"kind": "clear", "level": "entry", "field": "extra:Client"}, 1),
        ({"kind": "set", "level": "language", "field": "extra:Register", "value": "soutenu", "language": "fr"}, 3),
        ({"kind": "set", "level": "term", "field": "extra:Source: page", "value": "12"}, 3),
        ({"kind": "set", "level": "term", "field": "status", "value": "preferred", "status": "admitted"}, 1),
        ({"kind": "set", "level": "term", "field": "frequency", "value": "0", "language": "ar"}, 3),
        ({"kind": "replace", "level": "term", "field": "text", "find": "moteur", "value": "bloc"}, 2),
        ({"kind": "delete"}, 3),
    ],
)
def test_the_preview_is_what_happens_and_one_undo_takes_it_back(three, entries, preview, finish, operation, planned):
    before, change = entries(), preview(**operation)
    shown = steps(change)
    assert (change.planned, change.unchanged, entries()) == (planned, 3 - planned, before)
    assert steps(finish(bulk.start_change, change)) == shown
    assert (change.changed, change.state) == (planned, "applied")
    assert entries() != before
    finish(bulk.start_undo, change)
    assert (entries(), change.left, change.state) == (before, 0, "undone")


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ({}, r"Un Moteur, des \1s."),
        ({"ignore_case": True}, r"Un \1, des \1s."),
        ({"ignore_case": True, "whole_words": True}, r"Un \1, des moteurs."),
    ],
)
def test_text_is_replaced_as_typed(three, entries, preview, finish, options, result):
    finish(bulk.start_change, preview("replace", "entry", "definition", r"\1", "moteur", **options))
    assert entries()[0].definition == result
    assert preview("replace", "entry", "definition", "x", ".*").planned == 0


def test_an_entry_that_cannot_take_the_change_is_named_and_the_rest_go_on(three, contents, preview, finish):
    change = preview("replace", "term", "text", "machine", "moteur")
    assert [(one.text, reason) for one, reason in bulk.refusals(change)] == [
        ("moteur", "“machine” is in this entry twice.")
    ]
    finish(bulk.start_change, change)
    assert [terms[0] for terms in contents()] == ["moteur*", "machine diesel*", "frein*"]
    assert preview("replace", "term", "text", "", "frein").refused == 1


@pytest.mark.parametrize(
    "operation",
    [
        ("set", "term", "text", "x"),
        ("clear", "term", "status"),
        ("set", "term", "pos", "gerund"),
        ("set", "entry", "note", ""),
        ("set", "entry", "extra:Client", "Fiat"),
        ("set", "entry", "extra:Unknown", "x"),
        ("set", "term", "approved_by", "me"),
        ("set", "term", "proposed", "x"),
        ("replace", "entry", "note", "x", ""),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(three, preview, operation):
    with pytest.raises(UserError):
        preview(*operation)


def test_setting_a_guess_makes_it_a_fact(three, entries, preview, finish):
    Term.objects.filter(text="frein").update(pos="noun", gender="feminine", derived={"pos": "guess", "gender": "guess"})
    finish(bulk.start_change, preview("set", "term", "pos", "noun", language="fr", of=Selection("frein")))
    assert (entries()[2].terms[0].pos, entries()[2].terms[0].gender) == ("noun", "")


def test_work_done_since_survives_the_change_and_its_undo(three, admin, entries, preview, finish):
    change = preview("set", "entry", "note", "Vu")
    editing.edit_entry(three[0], user=admin, version=1, fields={"note": "Le mien"})
    finish(bulk.start_change, change)
    assert [one.text for one in bulk.examples_of(change, "skipped")] == ["moteur"]
    editing.edit_entry(three[1], user=admin, version=2, fields={"note": "Revu"})
    finish(bulk.start_undo, change)
    assert [one.text for one in bulk.examples_of(change, "left")] == ["moteur diesel"]
    assert [entry.note for entry in entries()] == ["Le mien", "Revu", ""]


def test_an_entrys_own_undo_takes_back_its_part_alone(bank, three, admin, entries, preview, finish):
    finish(bulk.start_change, preview("set", "entry", "note", "Vu"))
    undo_step(three[0].changes.latest("pk"), bank=bank, user=admin)
    assert [entry.note for entry in entries()] == ["", "Vu", "Vu"]


@pytest.fixture
def cancelled(three, preview, run_jobs, monkeypatch):
    """A change that was stopped after the first of three entries."""
    monkeypatch.setattr(bulk, "_STEP", 1)
    monkeypatch.setattr(bulk, "_PREVIEWED_AT_ONCE", 2)
    change = preview("replace", "term", "text", "ee", "e", language="fr")
    assert change.state == "previewing"
    run_jobs()
    bulk.start_change(change, user=change.user)
    with monkeypatch.context() as patch:
        done = bulk.BulkChange.objects.filter(changed=1)
        patch.setattr(bulk, "give_way", lambda since: done.exists() and Job.objects.update(cancel_requested=True))
        run_jobs()
    change.refresh_from_db()
    assert (change.changed, change.job.state) == (1, "cancelled")
    return change


def test_a_cancelled_change_goes_on_where_it_stopped(cancelled, contents, finish):
    retry(cancelled.job)
    finish(bulk.start_change, cancelled)
    finish(bulk.start_change, cancelled)
    assert (cancelled.changed, cancelled.skipped) == (3, 0)
    assert sorted(terms[0] for terms in contents()) == ["freein*", "moteeur dieeseel*", "moteeur*"]


def test_a_cancelled_change_can_be_undone_and_then_cannot_go_on(cancelled, contents, finish, run_jobs):
    stopped = cancelled.job
    finish(bulk.start_undo, cancelled)
    retry(stopped)
    assert "has been undone" in run_jobs()[0].error
    assert [terms[0] for terms in contents()] == ["moteur*", "moteur diesel*", "frein*"]


def test_only_its_maker_applies_it_and_only_while_they_may_edit(bank, three, admin, translator, preview, run_jobs):
    change = preview("delete")
    with pytest.raises(UserError):
        bulk.start_change(change, user=admin)
    bulk.start_change(change, user=translator)
    translator.memberships.update(role="viewer")
    assert "may no longer edit" in run_jobs()[0].error
    assert bank.concepts.count() == 3
    with pytest.raises(PermissionDenied):
        bulk.start_undo(preview("delete", user=admin), user=translator)


def test_with_sign_off_a_change_is_drafted_until_an_approver_approves_it(bank, three, admin, entries, preview, finish):
    earlier = preview("set", "term", "note", "Vu")
    bank.sign_off = True
    bank.save()
    assert finish(bulk.start_change, earlier).skipped == 3  # it was not previewed as a draft
    change = finish(bulk.start_change, preview("replace", "term", "text", "bloc", "moteur"))
    assert (change.drafted, entries()[0].terms[0].text) == (2, "moteur")
    assert preview("approve").refused == 2
    waiting = Selection(filters=Filters(approval="waiting"))
    approval = finish(bulk.start_change, preview("approve", of=waiting, user=admin))
    assert (entries()[0].terms[0].text, entries()[0].terms[0].approved_by, waiting.ids(bank)) == ("bloc", "admin", [])
    finish(bulk.start_undo, approval)
    assert len(waiting.ids(bank)) == 2
    deletion = finish(bulk.start_change, preview("delete", of=Selection("frein")))
    assert (deletion.drafted, bank.concepts.count()) == (1, 3)


def test_a_selection_never_widens(bank, three, translator):
    other = create_bank(name="Other", languages=["fr", "ar"], user=translator)
    assert Selection(entries=[three[0].pk]).ids(other) == Selection("motuer").ids(bank) == []
    client = browser_client(translator)
    for asked in ("kind=delete", "kind=delete&all=1&status=gone", "kind=delete&all=1&extra.Gone=x"):
        assert client.get(f"/banks/heritage/terms/changes/new/?{asked}").url == "/banks/heritage/terms/"
    sent = {"operation": {"kind": "delete"}, "selection": {"domian": "Auto"}}
    assert "selection.domian" in client_of(translator).post(f"{BANK}/changes/", sent).json()["error"]["fields"]


def test_a_form_sent_twice_changes_once(three, translator, entries, run_jobs):
    client = browser_client(translator)
    page = client.get("/banks/heritage/terms/changes/new/?kind=replace&all=1&domain=auto&language=fr")
    page = form_in(page, "Preview").typed({"op-find": "e", "op-value": "ee"}).send(client, follow=True)
    for _ in range(2):
        form_in(page, "Change 2 entries").send(client)
        run_jobs()
    assert [entry.terms[0].text for entry in entries()] == ["moteeur", "moteur diesel", "freein"]


def test_the_api_previews_applies_and_undoes(three, translator, entries, run_jobs):
    api, operation = client_of(translator), {"kind": "set", "field": "note", "value": "Vu"}
    made = api.post(f"{BANK}/changes/", {"selection": {"extra": {"Client": "Renault"}}, "operation": operation}).json()
    address = f"{BANK}/changes/{made['id']}"
    (step,) = api.get(f"{address}/steps/").json()["results"]
    assert (step["entry"], step["after"]["note"]) == (three[1].pk, "Vu")
    assert api.post(f"{address}/undo/").status_code == 409
    for action, state, notes in (("apply", "applied", ["", "Vu", ""]), ("undo", "undone", ["", "", ""])):
        assert api.post(f"{address}/{action}/").status_code == 202
        run_jobs()
        assert (api.get(f"{address}/").json()["state"], [entry.note for entry in entries()]) == (state, notes)


def test_what_was_approved_since_is_left_for_an_admin_to_undo(bank, three, admin, entries, preview, finish, run_jobs):
    change = finish(bulk.start_change, preview("set", "term", "note", "Vu", language="fr"))
    bank.sign_off = True
    bank.save()
    bulk.start_undo(change, user=change.user)
    assert "still stands: 3" in run_jobs()[0].error
    finish(bulk.start_undo, change, admin)
    assert (change.state, {entry.terms[0].note for entry in entries()}) == ("undone", {""})


def test_enrichment_after_the_preview_skips_nothing(bank, three, preview, finish):
    change = preview("set", "entry", "note", "Vu")
    with locked(bank):
        revision = open_entries(bank, [three[0].pk])[three[0].pk]
        derive(revision.entry.terms[0], {"frequency": 3}, Derivation.CORPUS)
        save(bank, [revision], user=None, action="enrich")
    assert finish(bulk.start_change, change).changed == 3
    assert Term.objects.get(text="moteur").frequency == 3


def test_a_value_of_the_wrong_kind_is_a_clear_error(three, translator):
    api = client_of(translator)
    for field, value in [("note", "a\0b"), ("note", {}), ("frequency", -1), ("corpus_idf", "nan"), ("pos", 3)]:
        operation = {"kind": "set", "level": "term", "field": field, "value": value}
        assert api.post(f"{BANK}/changes/", {"selection": {}, "operation": operation}).status_code == 400, field


def test_an_edit_just_before_the_lock_is_not_overwritten(three, admin, entries, preview, finish, monkeypatch):
    def edit(since):
        editing.edit_entry(three[0], user=admin, version=1, fields={"note": "Le mien"})

    monkeypatch.setattr(bulk, "give_way", edit)
    assert finish(bulk.start_change, preview("set", "entry", "note", "Vu")).skipped == 1
    assert [entry.note for entry in entries()] == ["Le mien", "Vu", "Vu"]


def test_reranking_waits_for_a_bulk_change(bank, three, preview, monkeypatch):
    bulk.start_change(change := preview("delete"), user=change.user)
    claim(change.job_id, "one")
    waits = []
    monkeypatch.setattr("time.sleep", lambda _: waits.append(Job.objects.filter(pk=change.job_id).update(state="done")))
    JobMonitor(claim(enqueue("rerank", bank, None, {}).pk, "one")).let_urgent_jobs_pass()
    assert waits == [1]
