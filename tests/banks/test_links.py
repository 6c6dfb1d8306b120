import pytest

from aligner.errors import UserError
from termbank.banks import editing, linking
from termbank.banks.entries import bank_entries
from termbank.banks.links import links_of, refuse_circles
from tests.banks.team import state


@pytest.fixture
def entries(amel):
    return [amel.add(("fr", text)) for text in ("art", "danse", "valse", "ballet")]


def shown(concept):
    concept.refresh_from_db()
    return [(link.relation, link.other.heading + "†" * bool(link.other.deleted_at)) for link in links_of(concept)]


def test_a_link_shows_and_changes_from_both_ends(amel, entries, client):
    art, dance, *_ = entries
    client.force_login(amel.user)
    page = f"{dance.get_absolute_url()}links/"
    assert f'name="broader" value="{art.pk}"' in client.get(page, {"q": "art"}).text
    client.post(page, {"broader": art.pk})
    assert (shown(dance), shown(art)) == ([("broader", "art")], [("narrower", "danse")])
    assert "Broader: art" in client.get(dance.get_absolute_url()).text.partition("History")[2]
    linking.link(art, dance, "broader", user=amel.user)
    assert (shown(dance), shown(art)) == ([("narrower", "art")], [("broader", "danse")])
    client.post(f"{art.get_absolute_url()}links/", {"remove": dance.uid})
    assert shown(dance) == shown(art) == []
    amel.undo_step(dance.changes.latest("pk"))
    assert shown(art) == [("broader", "danse")]


def test_links_follow_merges_and_their_undoing(amel, entries):
    art, dance, waltz, ballet = entries
    linking.link(waltz, dance, "broader", user=amel.user)
    linking.link(dance, art, "broader", user=amel.user)
    before, last = state(amel.bank), amel.add(("fr", "chorégraphie"))
    editing.merge_entries(ballet, dance, user=amel.user)
    editing.merge_entries(last, ballet, user=amel.user)
    assert shown(last) == [("broader", "art"), ("narrower", "valse")]
    assert (shown(waltz), shown(art)) == ([("broader", "choregraphie")], [("narrower", "choregraphie")])
    assert next(entry for entry in bank_entries(amel.bank) if entry.id == waltz.uid).links == {last.uid: "broader"}
    for merge in ballet.changes.filter(action="merge").order_by("-pk"):
        amel.undo_step(merge)
    assert (shown(waltz), shown(art), shown(last)) == ([("broader", "danse")], [("narrower", "danse")], [])
    assert before.items() <= state(amel.bank).items()
    editing.delete_entry(dance, user=amel.user)
    assert (shown(waltz), shown(art)) == ([("broader", "danse†")], [("narrower", "danse†")])


def test_a_link_to_a_deleted_entry_says_so_and_can_go(amel, entries, client):
    art, dance, waltz, _ = entries
    linking.link(waltz, dance, "see-also", user=amel.user)
    linking.link(dance, art, "see-also", user=amel.user)
    editing.delete_entry(dance, user=amel.user)
    client.force_login(amel.user)
    for entry in (art, waltz):
        assert '<span class="badge bad">Deleted</span>' in client.get(entry.get_absolute_url()).text
        linking.unlink(entry, dance.uid, user=amel.user)
        assert shown(entry) == []
    editing.restore_entry(dance, user=amel.user)
    assert shown(art) == [("see-also", "danse")]


def test_no_entry_becomes_broader_than_itself(amel, entries):
    art, dance, waltz, ballet = entries
    linking.link(waltz, dance, "broader", user=amel.user)
    linking.link(art, ballet, "narrower", user=amel.user)
    linking.link(ballet, dance, "narrower", user=amel.user)
    before = state(amel.bank)
    for attempt, problem in (
        (lambda: linking.link(art, waltz, "broader", user=amel.user), "broader than itself"),
        (lambda: amel.edit(waltz, links={dance.uid: "broader", art.uid: "narrower"}), "broader than itself"),
        (lambda: editing.merge_entries(art, waltz, user=amel.user), "broader than itself"),
        (lambda: linking.link(art, art, "see-also", user=amel.user), "to itself"),
        (lambda: amel.edit(dance, links={dance.uid: "see-also"}), "to itself"),
        (lambda: amel.edit(dance, links={"nothing": "see-also"}), "no entry with the id"),
    ):
        with pytest.raises(UserError, match=problem):
            attempt()
    assert state(amel.bank) == before
    editing.merge_entries(dance, waltz, user=amel.user)
    assert shown(dance) == [("broader", "ballet")]


def test_the_api_links_and_unlinks(amel, entries, client):
    art, dance, *_ = entries
    client.force_login(amel.user)
    first, second = (f"/api/banks/heritage/entries/{entry.pk}" for entry in (art, dance))
    sent = {"other": dance.pk, "relation": "narrower"}
    assert client.post(f"{first}/link/", sent, "application/json").json()["links"] == {dance.uid: "narrower"}
    found = client.get(f"{second}/links/").json()["results"]
    assert found == [{"relation": "broader", "other": art.pk, "uid": art.uid, "deleted_at": None}]
    client.post(f"{second}/unlink/", {"uid": art.uid}, "application/json")
    assert shown(art) == []


def test_an_import_leaves_out_a_link_that_closes_a_circle(amel, chief, entries):
    art, dance, waltz, ballet = entries
    linking.link(waltz, dance, "broader", user=amel.user)
    linking.link(dance, art, "broader", user=amel.user)
    before = state(amel.bank)
    rows = f"{art.uid},art,broader: {waltz.uid}\n{ballet.uid},ballet,broader: {dance.uid}\n"
    glossary = chief.bring_in(f"id,fr,link\n{rows}")
    assert (shown(art), shown(ballet)) == ([("narrower", "danse")], [("broader", "danse")])
    assert glossary.report["notes"][-1].startswith("1 link was left out") and "“art”" in glossary.report["notes"][-1]
    chief.undo_import(glossary)
    assert state(amel.bank) == before


def test_a_thesaurus_that_runs_in_a_circle_is_opened(chief):
    concepts = "".join(
        f'<urn:{name}> a skos:Concept; skos:prefLabel "{name}"@fr; skos:broader <urn:{above}> .\n'
        for name, above in (("art", "valse"), ("danse", "art"), ("valse", "danse"), ("ballet", "danse"))
    )
    chief.bring_in(f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n{concepts}", "thesaurus.ttl")
    assert sum(len(entry.links) for entry in bank_entries(chief.bank)) == 3
    refuse_circles(chief.bank, chief.bank.concepts.values_list("pk", flat=True))
