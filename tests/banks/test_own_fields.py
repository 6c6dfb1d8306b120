"""A bank's own fields and its domains."""

import re

import pytest

from aligner.errors import UserError
from termbank.banks import editing, lists, usage
from termbank.banks.undo import undo_batch
from termbank.home import relisting
from tests.banks.team import finish, state

SETTINGS = "/banks/heritage/settings/fields/"


def form_of(client, path):
    """What a browser would send from the entry form."""
    from lxml import html

    sent = {}
    for name, value in html.fromstring(client.get(path).text).get_element_by_id("entry-form").form_values():
        sent.setdefault(name, []).append(value.removeprefix("\n"))
    return sent


def key(name, prefix=""):
    return f"{prefix}extra-{name.encode().hex()}"


@pytest.fixture
def filled(chief):
    """The field "Client" at all three levels."""

    def entry(text, value):
        extra = {"extra": {"Client": value}}
        return chief.add(("fr", text, extra), ("ar", "قناع"), sections={"fr": extra}, domain="Art; Droit", **extra)

    return [entry("masque", "Louvre"), entry("loup", "Orsay")]


def values(bank, level):
    return sorted((name, value) for _pk, name, value in usage.values_at(bank, level))


@pytest.mark.parametrize("level", ["entry", "language", "term"])
def test_a_found_field_is_adopted_renamed_and_put_back(chief, filled, client, level):
    bank, before = chief.bank, state(chief.bank)
    client.force_login(chief.user)
    assert "As a pick list of 2" in client.get(f"{SETTINGS}found/").text
    client.post(f"{SETTINGS}adopt/", {"level": level, "name": "Client", "pick": ""})
    sent = {"name": "Musée", "was": ["Louvre", "Orsay"], "value": ["Le Louvre", ""], "more": "Guimet\r\n"}
    client.post(f"{SETTINGS}change/?level={level}&name=Client", sent)
    bank.refresh_from_db()
    assert bank.fields == [{"name": "Musée", "level": level, "choices": ["Le Louvre", "Guimet"]}]
    assert values(bank, level) == [("Musée", "Le Louvre"), ("Musée", "Orsay")]
    adoption, renaming = bank.list_changes.order_by("pk")
    assert "has been changed since" in client.post(f"{SETTINGS}{adoption.pk}/undo/", follow=True).text
    for _ in range(2):
        client.post(f"{SETTINGS}{renaming.pk}/undo/")
    bank.refresh_from_db()
    assert bank.fields == [{"name": "Client", "level": level, "choices": ["Louvre", "Orsay"]}]
    assert state(bank) == before


def change(chief, **given):
    chief.bank.refresh_from_db()
    made = lists.change_field(chief.bank, chief.bank.fields[0], user=chief.user, **given)
    return relisting.follow(made, chief.user)


def test_undoing_a_new_name_takes_later_values_along(chief, filled):
    lists.add_field(chief.bank, user=chief.user, name="Client", level="entry")
    renaming = change(chief, name="Musée", choices=[]).change
    chief.edit(filled[0], extra={"Musée": "Guimet"})
    chief.add(("fr", "voile"), extra={"Musée": "Cluny"})
    relisting.undo(renaming, chief.user)
    assert values(chief.bank, "entry") == [("Client", "Cluny"), ("Client", "Guimet"), ("Client", "Orsay")]


def test_joined_fields_and_values_lose_nothing_and_part_again(chief, filled):
    chief.edit(filled[0], extra={"Client": "Louvre", "Musée": "Cluny"})
    before = state(chief.bank)
    lists.add_field(chief.bank, user=chief.user, name="Client", level="entry", choices=["Louvre", "Orsay"])
    renaming = change(chief, name="Musée", choices=["Orsay"], renamed={"Louvre": "Orsay"}).change
    assert values(chief.bank, "entry") == [("Musée", "Cluny; Orsay"), ("Musée", "Orsay")]
    relisting.undo(renaming, chief.user)
    assert state(chief.bank) == before


def test_many_entries_are_renamed_by_a_job_and_values_can_swap(chief, filled, monkeypatch):
    monkeypatch.setattr(relisting, "AT_ONCE", 1)
    before = state(chief.bank)
    lists.add_field(chief.bank, user=chief.user, name="Client", level="term", choices=["Louvre", "Orsay"])
    outcome = change(chief, name="Client", choices=["Louvre", "Orsay"], renamed={"Louvre": "Orsay", "Orsay": "Louvre"})
    with pytest.raises(UserError, match="still being renamed"):
        relisting.undo(outcome.change, chief.user)
    finish(outcome.job)
    lists.carry_out(outcome.change, chief.user)  # as a retried job would
    assert chief.bank.terms.get(text="masque").extra == {"Client": "Orsay"}
    finish(relisting.undo(outcome.change, chief.user).job)
    assert state(chief.bank) == before


def test_a_new_name_needs_no_sign_off_and_reaches_drafts(chief, amel, filled):
    type(chief.bank).objects.update(sign_off=True)
    amel.user.memberships.update(approves=["fr"])
    chief.edit(filled[0], {"masque": {"extra": {"Client": "Cluny"}}})
    before = state(chief.bank)
    lists.add_field(chief.bank, user=chief.user, name="Client", level="term")
    renaming = change(chief, name="Musée", choices=[]).change
    term = chief.bank.terms.get(text="masque")
    assert (term.extra, term.proposed) == ({"Musée": "Louvre"}, {"extra": {"Musée": "Cluny"}})
    relisting.undo(renaming, chief.user)
    assert state(chief.bank) == before


def test_the_form_edits_every_level_and_changes_nothing_unasked(chief, filled, client):
    chief.edit(filled[0], extra={"Client": "Louvre", "items": "deux\nlignes", 'a:b "c"': " x "}, domain="Art;Droit")
    lists.add_field(chief.bank, user=chief.user, name="Client", level="entry", choices=["Orsay"])
    lists.add_field(chief.bank, user=chief.user, name="Registre", level="term", choices=["courant"])
    client.force_login(chief.user)
    path, before = f"{filled[0].get_absolute_url()}edit/", state(chief.bank)
    assert client.post(path, form_of(client, path)).status_code == 302
    assert state(chief.bank) == before

    sent = form_of(client, path) | {key("items"): "", key("Client", "fr-"): "Cluny", "domain": ["Droit", "art; Mode"]}
    refused = client.post(path, sent | {key("Registre", "terms-1-"): "soutenu"})
    assert re.search("“soutenu” is not in the list of “Registre”.*Cluny", refused.text, re.DOTALL)
    client.post(path, sent | {key("Registre", "terms-1-"): "courant"})
    entry = state(chief.bank)[filled[0].uid]
    assert entry["extra"] == {"Client": "Louvre", 'a:b "c"': " x "}
    assert entry["sections"] == {"fr": {"extra": {"Client": "Cluny"}}}
    assert [term["extra"] for term in entry["terms"]] == [{"Client": "Louvre"}, {"Registre": "courant"}]
    assert entry["domain"] == "Droit; Art; Mode"
    chief.bank.refresh_from_db()
    assert chief.bank.domains == ["Art", "Droit", "Mode"]


def test_domains_join_the_list_and_are_renamed_joined_and_put_back(chief, filled, client):
    bank = chief.bank
    chief.bring_in("fr,ar,domain\nloi,قانون,Culture; Justice\n")
    client.force_login(chief.user)
    before = state(bank)

    def send(**data):
        text = client.post(f"{SETTINGS}domain/", data, follow=True).text
        bank.refresh_from_db()
        return text

    assert "is in use" in send(was="Art", remove="")
    assert "semicolon" in send(name="A; B")
    assert bank.domains == ["Art", "Culture", "Droit", "Justice"]
    send(was="Justice", name="Droit")
    send(was="Culture", name="Patrimoine")
    assert (bank.domain, bank.domains) == ("Patrimoine", ["Art", "Droit", "Patrimoine"])
    assert bank.terms.get(text="loi").concept.domain == "Patrimoine; Droit"
    for made in bank.list_changes.order_by("-pk"):
        relisting.undo(made, chief.user)
    bank.refresh_from_db()
    assert (bank.domain, bank.domains) == ("Culture", ["Art", "Culture", "Droit", "Justice"])
    assert state(bank) == before


def test_the_api_defines_changes_and_undoes(chief, filled, client):
    client.force_login(chief.user)

    def post(path, **data):
        return client.post(f"/api/banks/heritage/{path}/", data, content_type="application/json")

    found = client.get("/api/banks/heritage/fields/found/").json()["results"][0]
    assert found == {"name": "Client", "level": "entry", "choices": ["Louvre", "Orsay"], "entries": 2}
    assert [post("fields", **found).status_code for _ in range(2)] == [201, 409]
    assert post("entries", terms=[{"language": "fr", "text": "x"}], extra={"Client": "Cluny"}).status_code == 400
    outcome = post("fields/change", name="Client", level="entry", renamed={"Orsay": "Guimet"}).json()
    assert (outcome["job"], outcome["change"]["after"]["choices"]) == (None, ["Louvre", "Guimet"])
    assert values(chief.bank, "entry") == [("Client", "Guimet"), ("Client", "Louvre")]
    assert post(f"relistings/{outcome['change']['id']}/undo").json()["left"] == []
    assert post("fields/remove", name="Client", level="entry").status_code == 200
    assert values(chief.bank, "entry") == [("Client", "Louvre"), ("Client", "Orsay")]
    post("domains/change", name="Art", new_name="Arts")
    assert client.get("/api/banks/heritage/domains/").json()["results"][0] == {"name": "Arts", "entries": 2}


def test_a_restored_entry_lists_its_domain_again(chief):
    entry = chief.add(("fr", "loi"), domain="Droit")
    editing.delete_entry(entry, user=chief.user)
    lists.remove_domain(chief.bank, "Droit", user=chief.user)
    editing.restore_entry(entry, user=chief.user)
    chief.bank.refresh_from_db()
    assert chief.bank.domains == ["Droit"]


def rename(chief, old, new):
    return relisting.follow(lists.rename_domain(chief.bank, old, user=chief.user, name=new), chief.user).change


@pytest.mark.parametrize("way", ["restore", "undo", "revert"])
def test_an_entry_comes_back_with_todays_names(chief, filled, way):
    bank, entry = chief.bank, filled[0]
    lists.add_field(bank, user=chief.user, name="Client", level="term")
    editing.delete_entry(entry, user=chief.user)
    for old, new in (("Art", "Arts"), ("Arts", "Beaux-arts"), ("Droit", "Art")):
        rename(chief, old, new)
    change = lists.change_field(bank, bank.fields[0], user=chief.user, name="Musée", choices=[])
    relisting.follow(change, chief.user)
    if way == "restore":
        editing.restore_entry(entry, user=chief.user)
    elif way == "undo":
        undo_batch(bank=bank, user=chief.user, batch=entry.changes.latest("pk").batch)
    else:
        editing.revert_entry(entry, user=chief.user, to_version=1)
    bank.refresh_from_db()
    assert bank.concepts.get(pk=entry.pk).domain == "Beaux-arts; Art"
    assert not {"Arts", "Droit"} & set(bank.domains)
    assert values(bank, "term") == [("Musée", "Louvre"), ("Musée", "Orsay")]


def test_an_entry_does_not_come_back_with_a_name_that_was_taken_back(chief, filled):
    editing.delete_entry(filled[0], user=chief.user)
    change = rename(chief, "Art", "Arts")
    editing.delete_entry(filled[1], user=chief.user)
    relisting.undo(change, chief.user)
    for entry in filled:
        editing.restore_entry(entry, user=chief.user)
    assert list(chief.bank.concepts.values_list("domain", flat=True)) == ["Art; Droit"] * 2


def test_a_drafted_value_is_renamed_once(chief, amel, filled):
    bank = chief.bank
    lists.add_field(bank, user=chief.user, name="Client", level="term", choices=["Louvre", "Orsay"])
    type(bank).objects.update(sign_off=True)
    amel.edit(filled[0], {"masque": {"extra": {"Client": "Orsay"}}})
    swap = {"Louvre": "Orsay", "Orsay": "Louvre"}
    change = lists.change_field(bank, bank.fields[0], user=chief.user, name="Client", choices=[*swap], renamed=swap)
    relisting.follow(change, chief.user)
    assert bank.terms.get(text="masque").proposed == {"extra": {"Client": "Louvre"}}
