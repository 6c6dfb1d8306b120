"""Sign-off, requests and comments, through the forms of the pages."""

import pytest
from django.urls import reverse

from termbank.approval import policy, verdicts
from termbank.banks import editing
from termbank.banks.entries import usable_pairs
from termbank.exports import fixing, reports
from termbank.exports.scope import Scope
from termbank.home.configuring import change_settings
from tests.banks.team import state
from tests.forms import browser_client, form_in, forms_in

HOME = "/banks/heritage/approval/"


def press(client, address, button, **typed):
    return form_in(client.get(address), button).typed(typed).send(client, follow=True)


def waiting_notes(user):
    return [(note.kind, note.text) for note in browser_client(user).get(HOME).context["notes"]]


def test_two_admins_name_approvers_without_undoing_each_other(bank, admin, translator, viewer):
    client = browser_client(admin)
    first, second = (form_in(client.get(f"{HOME}approvers/"), "Save") for _ in range(2))
    first.fields["on"] = ["required", f"{viewer.memberships.get().pk}:ar"]
    second.fields["on"] = [f"{translator.memberships.get().pk}:fr"]
    first.send(client)
    second.send(client)
    bank.refresh_from_db()
    assert bank.sign_off
    assert [user.memberships.get().approves for user in (translator, viewer)] == [["fr"], ["ar"]]


def test_an_edit_and_a_deletion_say_that_they_were_only_drafted(bank, carpet, translator, admin):
    client, edit = browser_client(translator), reverse("banks:entry-edit", args=[bank.slug, carpet.pk])
    assert "-approv" not in client.get(edit).text
    offered = form_in(browser_client(admin).get(edit), "Save").fields
    assert [name for name in offered if "approv" in name] == ["terms-0-approval"]

    page = press(client, edit, "Save", **{"terms-1-text": "بساط"})
    assert "It takes effect when it is signed off" in page.text
    assert "Approve" not in [form.button for form in forms_in(page)]
    assert "Draft: <bdi>بساط" in client.get("/banks/heritage/terms/").text
    page = press(client, carpet.get_absolute_url(), "Delete")
    assert "A removal waits for sign-off" in page.text
    assert usable_pairs(bank, "fr", "ar") == [("tapis", "زربية")]


def test_a_viewer_who_is_named_rejects_and_its_author_hears_why(bank, carpet, amel, expert):
    amel.edit(carpet, {"زربية": {"text": "بساط"}})
    before, client = state(bank), browser_client(expert)
    assert "Régional" in press(client, carpet.get_absolute_url(), "Reject", reason="Régional").text
    assert waiting_notes(amel.user) == [("rejection", "Régional")]
    press(client, carpet.get_absolute_url(), "Undo")
    assert (state(bank), waiting_notes(amel.user)) == (before, [])
    press(client, carpet.get_absolute_url(), "Approve")
    assert bank.terms.get(text="بساط").approved_by == "expert"


def test_all_that_waits_is_signed_by_a_job_but_not_what_changed_since(
    bank, drafts, amel, expert, run_jobs, monkeypatch
):
    monkeypatch.setattr(verdicts, "MAX_TERMS", 1)
    client = browser_client(expert)
    form = form_in(client.get(f"{HOME}queue/"), "Approve all")
    amel.edit(drafts[0], {"صوف": {"text": "وبر"}})
    press(client, drafts[1].get_absolute_url(), "Approve")
    press(client, drafts[1].get_absolute_url(), "Undo")
    before = state(bank)
    form.send(client)
    assert [job.result for job in run_jobs()] == [{"terms": 2, "passed_over": 1}]
    assert list(bank.terms.filter(waits=True, language="ar").values_list("text", flat=True)) == ["وبر"]
    assert "passed over 1 term" in client.get(f"{HOME}queue/").text
    undo = {
        "do": "undo",
        "verdict": bank.verdicts.standing().get().pk,
        "csrfmiddlewaretoken": client.cookies["csrftoken"].value,
    }
    client.post(f"{HOME}queue/", undo)
    run_jobs()
    assert state(bank) == before


def test_a_request_is_taken_up_once_and_its_answer_waits_for_the_asker(bank, carpet, viewer, translator, admin):
    press(browser_client(viewer), f"{HOME}ask/?text=kilim", "Send to the translators", text="Vu au musée")
    assert (waiting_notes(translator), waiting_notes(viewer)) == ([("request", "Vu au musée")], [])
    address, one, other = f"{HOME}notes/{bank.notes.get().pk}/answer/", *map(browser_client, (translator, admin))
    late = form_in(other.get(address), "Add as a new entry")
    press(one, address, "Add as a new entry", **{"term-ar": "كليم"})
    assert "no longer open" in late.send(other).text
    assert list(bank.terms.filter(waits=True).order_by("pk").values_list("text", flat=True)) == ["kilim", "كليم"]
    assert (waiting_notes(translator), waiting_notes(viewer)) == ([], [("request", "Vu au musée")])
    press(browser_client(viewer), HOME, "Mark all as read")
    assert waiting_notes(viewer) == []


@pytest.fixture
def suggestion(bank, carpet, viewer):
    typed = {"note-about": carpet.terms.get(language="ar").pk, "note-wording": "بساط", "note-text": "Plus courant"}
    press(browser_client(viewer), carpet.get_absolute_url(), "Send as a suggestion", **typed)
    return f"{HOME}notes/{bank.notes.get().pk}/answer/"


def test_a_suggestion_becomes_a_draft_and_is_open_again_once_that_is_undone(bank, carpet, amel, suggestion):
    press(browser_client(amel.user), suggestion, "Make this change")
    assert (carpet.terms.get(language="ar").proposed, waiting_notes(amel.user)) == ({"text": "بساط"}, [])
    amel.undo_step(carpet.changes.latest("pk"))
    assert waiting_notes(amel.user) == [("suggestion", "Plus courant")]


def test_a_suggestion_for_a_term_that_has_changed_can_only_be_declined(bank, carpet, amel, viewer, suggestion):
    policy.require_sign_off(bank, False)
    amel.edit(carpet, {"زربية": {"text": "سجادة"}})
    client = browser_client(amel.user)
    assert "has changed since this was suggested" in press(client, suggestion, "Make this change").text
    assert "Say why" in press(client, suggestion, "Decline").text
    press(client, suggestion, "Decline", answer="Déjà revu")
    assert "Déjà revu" in browser_client(viewer).get(HOME).text


def test_comments_follow_an_entry_through_merges_and_back(bank, carpet, drafts, chief, viewer, translator):
    client, (wool, silk, _) = browser_client(viewer), drafts
    press(client, wool.get_absolute_url(), "Send", **{"note-text": "Douteux"})
    editing.merge_entries(silk, wool, user=chief.user)
    editing.merge_entries(carpet, silk, user=chief.user)
    assert "Douteux" in client.get(carpet.get_absolute_url()).text
    assert browser_client(translator).get(HOME).context["notes"][0].entry == carpet.pk

    press(browser_client(translator), carpet.get_absolute_url(), "Send", **{"note-text": "Je vérifie"})
    assert (waiting_notes(translator), waiting_notes(viewer)) == ([], [("comment", "Je vérifie")])
    chief.undo_step(carpet.changes.latest("pk"))
    assert ["Douteux" in client.get(one.get_absolute_url()).text for one in (carpet, silk)] == [False, True]


def test_the_overview_counts_each_language_whatever_the_region(bank, carpet, drafts, chief, viewer):
    chief.add(("fr", "bogolan"), ("fr-CA", "bogolane"), ("fr", "faux", {"status": "forbidden"}))
    counted = browser_client(viewer).get(bank.get_absolute_url()).context["coverage"]
    assert counted == [policy.Coverage("fr", 4, 3, 0), policy.Coverage("ar", 1, 3, 1)]


def test_an_import_says_how_much_of_it_waits(bank, carpet, chief):
    glossary = chief.bring_in("fr,ar,validation\nlaine,صوف,\nsoie,حرير,à valider\nfil,خيط,validé\n")
    assert set(bank.terms.filter(waits=True, language="ar").values_list("text", flat=True)) == {"صوف", "حرير"}
    assert "take effect when they are signed off" in browser_client(chief.user).get(glossary.get_absolute_url()).text


def test_a_fix_that_was_only_drafted_is_not_called_fixed(bank, carpet, amel, chief, run_jobs):
    chief.edit(carpet, {"tapis": {"text": "tapis (de sol)"}})
    bank.refresh_from_db()
    report = reports.start_report(scope=Scope.whole(bank), user=amel.user)
    run_jobs()
    finding = next(row for row in report.findings.all() if row.fixes and row.fixes[0]["action"] == "edit")
    fixing.apply_fix(finding, user=amel.user)
    assert (finding.state, carpet.terms.get(language="fr").proposed["text"]) == ("drafted", "tapis")


def test_approvers_keep_their_language_when_its_code_changes(bank, drafts, expert):
    change_settings(bank, {"languages": ["fr", "ar-MA"]})
    assert browser_client(expert).get(HOME).context["drafts"] == [("ar-MA", 3)]
