"""An undo takes back what its step wrote, and nothing that anyone has done or relied on since."""

import pytest

from aligner.errors import UserError
from termbank.banks import editing
from tests.banks.team import make_card, state


@pytest.fixture
def card(bank):
    return make_card(bank, "tapis", "زربية", "سجادة", "بساط")


def identity(bank):
    return bank.concepts.values_list("pk", "uid", "definition").get()


@pytest.mark.parametrize("way", ["undo", "again", "overrule"])
def test_a_colleagues_definition_outlasts_any_change_of_mind(bank, card, amel, chief, contents, way):
    first = amel.decide(card, "زربية")
    chief.edit(bank.concepts.get(), definition="Ouvrage noué.")
    entry = identity(bank)
    if way == "undo":
        assert [left.text for left in amel.undo(first)] == ["tapis"]
        assert (contents(), identity(bank)) == ([["tapis*"]], entry)
    (chief if way == "overrule" else amel).decide(card, "سجادة")
    assert (contents(), identity(bank)) == ([["tapis*", "سجادة*"]], entry)


def test_deciding_again_keeps_the_ids_and_its_undo_brings_back_the_first_answer(bank, card, amel):
    amel.decide(card, "زربية", "سجادة")
    before, ids = state(bank), dict(bank.terms.values_list("text", "pk"))
    second = amel.decide(card, "بساط", "سجادة")
    assert state(bank).keys() == before.keys()
    assert dict(bank.terms.exclude(text="بساط").values_list("text", "pk")).items() < ids.items()
    amel.undo(second)
    assert state(bank) == before


def test_undoing_a_bulk_acceptance_leaves_what_an_import_brought(bank, amel, chief, contents):
    batch = amel.accept_all([make_card(bank, f"terme {number}", f"مصطلح {number}") for number in range(50)])
    rows = [[f"terme {number}", f"{'مصطلح' if number < 40 else 'لفظ'} {number}"] for number in range(50)]
    chief.bring_in("fr,ar\n" + "".join(",".join(row) + "\n" for row in rows))
    assert len({left.entry for left in amel.undo(batch)}) == 50
    assert contents() == [[f"{text}*" for text in row] for row in rows]


def test_undo_takes_back_what_an_acceptance_filled_in(bank, card, amel, add):
    add(fr="tapis", ar="زربية")
    before = state(bank)
    batch = amel.decide(card, "زربية")
    assert set(bank.terms.values_list("gender", "example", "origin")) == {("masculine", "Dans le texte.", "review")}
    assert (amel.undo(batch), state(bank)) == ([], before)


def test_two_imports_undone_oldest_first_strand_nothing(bank, chief, contents):
    first = chief.bring_in("fr,ar,note\nlaine,صوف,Brute\nsoie,حرير,\n")
    second = chief.bring_in("fr,ar,definition\nlaine,صوف,Poil du mouton\n")
    assert chief.undo_import(first) == 1
    assert (contents(), bank.concepts.values_list("definition", "note").get()) == (
        [["laine*", "صوف*"]],
        ("Poil du mouton", ""),
    )
    assert (chief.undo_import(second), contents()) == (0, [])


@pytest.mark.parametrize("who", ["amel", "chief"])
@pytest.mark.parametrize("in_bank_before", [False, True])
def test_ticking_the_same_targets_in_another_order_changes_the_preferred_one(
    request, card, amel, add, contents, who, in_bank_before
):
    if in_bank_before:
        add(fr="tapis", ar="زربية|سجادة")
    amel.decide(card, "زربية", "سجادة")
    request.getfixturevalue(who).decide(card, "سجادة", "زربية")
    assert contents() == [["tapis*", "سجادة*", "زربية"]]


def test_accepting_again_after_the_entry_was_deleted_adds_it(bank, card, amel, contents):
    amel.decide(card, "زربية")
    editing.delete_entry(bank.concepts.get(), user=amel.user)
    amel.decide(card, "زربية")
    assert contents() == [["tapis*", "زربية*"]]


def test_undoing_an_edit_keeps_later_ones_and_says_what_it_left(bank, amel, chief, add):
    concept = add(fr="tapis", ar="زربية")
    edit = amel.edit(concept, {"زربية": {"note": "Algérie"}}, definition="mine", note="mine")
    chief.edit(concept, note="theirs")
    assert [(left.text, left.fields) for left in amel.undo_step(edit)] == [("tapis", ("Note",))]
    assert bank.concepts.values_list("definition", "note").get() == ("", "theirs")
    assert not bank.terms.exclude(note="").exists()


def test_a_value_that_someone_set_again_is_theirs(bank, amel, chief, add):
    concept = add(fr="tapis")
    edit = amel.edit(concept, note="same")
    chief.edit(concept, note="other")
    chief.edit(concept, note="same")
    amel.undo_step(edit)
    assert bank.concepts.get().note == "same"


def test_a_split_is_not_undone_under_someones_definition(bank, amel, chief, add):
    concept = add(fr="tapis", ar="زربية|سجادة")
    new = editing.split_entry(concept, user=amel.user, move=[bank.terms.get(text="سجادة").pk])
    split = new.changes.get()
    chief.edit(new, definition="De prière.")
    before = state(bank)
    with pytest.raises(UserError, match="cannot be undone"):
        amel.undo_step(split)
    assert state(bank) == before


def test_deciding_again_after_a_merge_stays_in_the_merged_entry(bank, card, amel, add, contents):
    kept = add(fr="carpette", definition="Ouvrage noué.")
    amel.decide(card, "زربية")
    editing.merge_entries(kept, bank.concepts.exclude(pk=kept.pk).get(), user=amel.user)
    amel.decide(card, "زربية", "سجادة")
    assert (contents(), identity(bank)[0]) == ([["carpette*", "tapis", "زربية*", "سجادة"]], kept.pk)


def test_the_second_undo_says_what_it_left_too(bank, card, amel, chief):
    first = amel.decide(card, "زربية")
    chief.edit(bank.concepts.get(), definition="Ouvrage noué.")
    amel.undo(amel.decide(card, "سجادة"))
    assert [left.text for left in amel.undo(first)] == ["tapis"]


def test_an_undo_that_goes_through_claims_to_leave_nothing(bank, amel, chief, add):
    concept = add(fr="tapis")
    ban = chief.edit(concept, {"tapis": {"status": "forbidden"}})
    amel.edit(concept, {"tapis": {"note": "Vu."}})
    assert (chief.undo_step(ban), bank.terms.get().status) == ([], "preferred")


def test_an_undo_does_not_put_a_term_in_an_entry_twice(bank, amel, chief, add, contents):
    concept = add(fr="tapis|carpette", ar="زربية")
    respelling = amel.edit(concept, {"زربية": {"text": "سجادة"}})
    split = editing.split_entry(concept, user=amel.user, move=[bank.terms.get(text="carpette").pk]).changes.get()
    chief.edit(concept, {}, {"language": "ar", "text": "زربية"}, {"language": "fr", "text": "carpette"})
    assert [left.text for left in amel.undo_step(respelling)] == ["سجادة"]
    with pytest.raises(UserError, match="cannot be undone"):
        amel.undo_step(split)
    assert contents() == [["tapis*", "carpette", "سجادة*", "زربية"], ["carpette*"]]
