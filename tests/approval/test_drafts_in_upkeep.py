"""Bulk changes and cells, in the hands of someone who can only draft."""

import pytest

from termbank.banks import editing, signing
from termbank.banks.approvers import signer_for
from termbank.banks.signing import Seen
from termbank.upkeep import bulk
from tests.forms import browser_client
from tests.upkeep.conftest import finish, preview  # noqa: F401

RETEXT = {"kind": "replace", "level": "term", "field": "text", "language": "fr"}


@pytest.fixture
def change(request, bank, carpet):
    bank.fields = [{"name": name, "level": "term", "choices": []} for name in ("Client", "Project")]
    bank.save()
    make, run = request.getfixturevalue("preview"), request.getfixturevalue("finish")

    def apply(meanwhile=lambda: None, **operation):
        made = make(**operation)
        meanwhile()
        return run(bulk.start_change, made)

    apply.undo = lambda made: run(bulk.start_undo, made)
    return apply


def own(name, value=None, **more):
    return {"kind": "set" if value else "clear", "level": "term", "field": f"extra:{name}", "value": value, **more}


def french(bank):
    return bank.terms.get(language="fr")


def sign_off(bank, *approvers):
    for user in approvers:
        signer = signer_for(bank, user)
        terms = [Seen(term.pk) for term in bank.terms.filter(waits=True) if signer.approves(term.language)]
        signing.approve(bank, terms, signer=signer, user=user)


def page_of(made):
    return browser_client(made.user).get(made.get_absolute_url()).text


def test_drafted_own_fields_are_each_a_value_of_their_own(bank, change, admin):
    change(**own("Client", "Acme"))
    change(**own("Project", "P1"))
    assert french(bank).proposed == {"extra": {"Client": "Acme", "Project": "P1"}}
    change(**own("Project", "P2", user=admin))
    assert (french(bank).extra, french(bank).proposed) == (
        {"Project": "P2"},
        {"extra": {"Client": "Acme", "Project": "P2"}},
    )
    change(**own("Client"))
    assert (french(bank).extra, french(bank).proposed) == ({"Project": "P2"}, {})


def test_a_replacement_goes_on_from_the_drafted_text(bank, change):
    change(**RETEXT, find="tapis", value="tapis noué")
    change(**RETEXT, find="tapis", value="grand tapis")
    assert french(bank).proposed == {"text": "grand tapis noué"}


def test_a_cell_shows_a_colleagues_draft_and_withdraws_one(bank, carpet, amel, client):
    client.force_login(amel.user)
    address = f"/banks/heritage/terms/{carpet.pk}/cell/?column=term:fr:text&place={french(bank).pk}"
    amel.edit(carpet, {"tapis": {"text": "moquette"}})
    answer = client.post(address, {"version": 1, "value": "carpette"})
    assert (answer.status_code, "moquette" in answer.text) == (409, True)
    client.post(address, {"version": 1, "value": "carpette", "overrule": 2})
    assert french(bank).proposed == {"text": "carpette"}
    client.post(address, {"version": 3, "value": "tapis"})
    assert (french(bank).text, french(bank).proposed) == ("tapis", {})


def test_an_edit_does_not_replace_a_draft_unseen(bank, carpet, amel):
    amel.edit(carpet, {"tapis": {"text": "moquette", "extra": {"Client": "Acme"}}})
    with pytest.raises(editing.ConflictError):
        amel.edit(carpet, {"tapis": {"extra": {"Client": "Other"}}}, version=1)
    amel.edit(carpet, {"tapis": {"extra": {"Project": "P1"}}}, version=1)
    assert french(bank).proposed == {"text": "moquette", "extra": {"Client": "Acme", "Project": "P1"}}


@pytest.mark.parametrize(
    "operation", [RETEXT | {"find": "tapis", "value": "moquette"}, own("Client", "Acme"), {"kind": "delete"}]
)
def test_an_undo_names_what_has_been_signed_off_since(bank, carpet, change, admin, expert, operation):
    assert change.undo(change(**operation)).left == 0
    made = change(**operation)
    sign_off(bank, admin, expert)
    assert [one.entry for one in bulk.examples_of(change.undo(made), "left")] == [carpet.pk]
    assert "is undone, except as follows" in page_of(made)


def test_a_skipped_entry_is_not_counted_as_drafted(carpet, change, amel):
    made = change(lambda: amel.edit(carpet, note="Since"), **own("Client", "Acme"))
    assert (made.skipped, made.drafted) == (1, 0)


def test_setting_the_approval_is_refused_and_not_called_needless(change):
    made = change(kind="set", level="term", field="approval", value="draft")
    assert (made.refused, made.unchanged) == (1, 0)
