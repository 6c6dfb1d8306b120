"""Merging entries, and edits that meet."""

import pytest

from termbank.banks import editing
from termbank.banks.differences import differences
from termbank.banks.editing import ConflictError
from tests.banks.team import state


@pytest.fixture
def two(amel):
    kept = amel.add(
        ("fr", "tapis", {"origin": "Musée", "pos": "noun"}), ("ar", "مُدَرِّسَة"), ("ar", "سجادة"), domain="Artisanat"
    )
    other = amel.add(
        ("fr", "tapis", {"origin": "Client", "pos": "verb"}),
        ("ar", "مَدْرَسَة"),
        ("ar", "سجادة", {"status": "forbidden"}),
        domain="Art",
        do_not_translate=True,
    )
    return kept, other


def test_with_no_answer_a_ban_wins_and_nothing_is_dropped(bank, amel, two):
    before = state(bank)
    editing.merge_entries(*two, user=amel.user)
    concept, source = bank.concepts.get(), bank.terms.get(text="tapis")
    assert dict(bank.terms.filter(language="ar").values_list("text", "status")) == {
        "مُدَرِّسَة": "preferred",
        "سجادة": "forbidden",
        "مَدْرَسَة": "admitted",
    }
    assert (concept.domain, concept.do_not_translate) == ("Artisanat; Art", False)
    assert (source.origin, source.pos, source.extra) == ("Musée; Client", "noun", {"other part of speech": "verb"})
    assert concept.extra == {"other do not translate": "yes"}
    amel.undo_step(concept.changes.latest("pk"))
    assert state(bank) == before


def test_the_page_asks_about_each_clash_and_asks_again_after_a_change(client, bank, amel, chief, two):
    client.force_login(amel.user)
    kept, other = two
    address = f"{kept.get_absolute_url()}merge/"
    questions = {one.clash.name: one.key for one in client.get(address, {"other": other.pk}).context["questions"]}
    assert questions.keys() == {"domain", "do_not_translate", "origin", "pos", "status", "preferred"}

    answers = {questions["status"]: "kept", questions["preferred"]: "other", questions["domain"]: "other"}
    sent = {"other": other.pk, "version": 1, "other_version": 1, **answers}
    chief.edit(other, note="Vu.")
    assert client.post(address, sent)["Location"] == f"{address}?other={other.pk}"
    client.post(address, sent | {"other_version": 2})
    assert bank.concepts.values_list("domain", "note").get() == ("Art", "Vu.")
    assert (bank.terms.get(text="سجادة").status, bank.terms.get(text="مَدْرَسَة").status) == ("admitted", "preferred")


def test_saving_over_a_deleted_entry_keeps_what_was_changed_before_it_went(bank, amel, chief, add):
    concept = add(fr="tapis")
    chief.edit(concept, definition="theirs")
    editing.delete_entry(concept, user=chief.user)
    with pytest.raises(ConflictError, match="deleted"):
        amel.edit(concept, version=1, note="mine")
    amel.edit(concept, version=1, overrule=3, note="mine")
    assert bank.concepts.values_list("definition", "note").get() == ("theirs", "mine")


def test_removing_a_term_clashes_with_a_typed_example_and_not_with_a_filled_one(amel, chief, add, contents, run_jobs):
    from termbank.runs.services import request_enrichment

    concept = add(fr="tapis|carpette|natte")
    chief.edit(concept, {"carpette": {"example": "Une carpette usée."}})
    request_enrichment(amel.bank)
    run_jobs()
    with pytest.raises(ConflictError):
        amel.edit(concept, {"carpette": None}, version=1)
    amel.edit(concept, {"natte": None}, version=1)
    assert contents() == [["tapis*", "carpette"]]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (None, ["carpette*", "زربية*"]),
        ({"language": "ar"}, ["carpette*", "زربية*", "tapis"]),
        ({"status": "admitted"}, ["carpette*", "tapis", "زربية*"]),
        ({"status": "forbidden"}, ["carpette*", "tapis", "زربية*"]),
    ],
)
def test_each_language_keeps_one_preferred_term(amel, add, contents, change, expected):
    amel.edit(add(fr="tapis|carpette", ar="زربية"), {"tapis": change})
    assert contents() == [expected]


def test_two_people_who_prefer_different_terms_clash(amel, chief, add):
    concept = add(fr="tapis|carpette|natte")
    chief.edit(concept, {"carpette": {"status": "preferred"}})
    with pytest.raises(ConflictError):
        amel.edit(concept, {"natte": {"status": "preferred"}}, version=1)


def test_the_history_tells_all_that_came_and_went(amel, add):
    def told(change):
        parts = differences(change.before, change.after)
        return [(line.label, line.old, line.new) for part in parts for line in part.lines]

    concept = add(fr="tapis", definition="Ouvrage noué.")
    added = amel.edit(concept, {}, {"language": "fr", "text": "moquette", "status": "forbidden", "note": "Collée."})
    assert told(added) == [("Status", "", "Forbidden"), ("Usage note", "", "Collée.")]
    editing.delete_entry(concept, user=amel.user)
    assert ("Definition", "Ouvrage noué.", "") in told(concept.changes.latest("pk"))


def test_a_refused_merge_says_which_entry_is_gone(amel, two):
    kept, other = two
    editing.delete_entry(other, user=amel.user)
    with pytest.raises(ConflictError, match="The other entry has been deleted"):
        editing.merge_entries(kept, other, user=amel.user)
    with pytest.raises(ConflictError, match="This entry has been deleted"):
        editing.merge_entries(other, kept, user=amel.user)
