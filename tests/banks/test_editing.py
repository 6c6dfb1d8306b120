import uuid

import pytest

from aligner.errors import UserError
from termbank.banks import editing
from termbank.banks.editing import ConflictError
from termbank.banks.models import Concept, Term
from termbank.banks.undo import undo_batch
from termbank.glossary import entries
from termbank.runs.services import request_enrichment
from tests.writing import import_entries


def ids(concept):
    return list(concept.terms.order_by("pk").values_list("pk", flat=True))


def keeping(concept, *new):
    return [*({"id": pk} for pk in ids(concept)), *new]


@pytest.fixture
def edit(translator):
    def edit_one(concept, terms=None, overrule=None, **fields):
        version = concept.version  # the object is not refreshed, like a page that stays open
        return editing.edit_entry(
            concept, user=translator, version=version, fields=fields, terms=terms, overrule=overrule
        )

    return edit_one


def test_two_edits_of_different_parts_both_survive(add, edit, contents):
    concept = add(fr="masque", ar="قناع")
    unchanged = keeping(concept)
    edit(concept, [*unchanged, {"language": "ar", "text": "كمامة"}], definition="Couvre le visage.")
    saved = edit(concept, unchanged, definition="", note="Voir loup.")
    assert (saved.definition, saved.note) == ("Couvre le visage.", "Voir loup.")
    assert contents() == [["masque*", "قناع*", "كمامة"]]


def test_two_edits_of_one_field_clash_until_the_second_has_seen_the_first(add, edit):
    concept = add(fr="masque")
    first = edit(concept, definition="first")
    with pytest.raises(ConflictError):
        edit(concept, definition="second")
    assert Concept.objects.get().definition == "first"
    assert edit(concept, definition="second", overrule=first.version).definition == "second"


@pytest.mark.parametrize("order", [1, -1])
def test_removing_and_changing_one_term_clash(add, edit, order):
    concept = add(fr="masque|loup")
    first, second = keeping(concept)
    earlier, later = [[first], [first, second | {"note": "Vieilli."}]][::order]
    edit(concept, earlier)
    with pytest.raises(ConflictError):
        edit(concept, later)


def test_an_edit_of_an_entry_deleted_meanwhile_is_not_lost(add, edit, translator, contents):
    concept = add(fr="masque")
    editing.delete_entry(concept, user=translator)
    with pytest.raises(ConflictError):
        edit(concept, note="mine")
    assert edit(concept, note="mine", overrule=2).note == "mine"
    assert contents() == [["masque*"]]


def test_a_request_sent_twice_counts_once(bank, translator, edit, contents):
    for _ in range(2):
        terms = [{"language": "fr", "text": "masque"}]
        concept = editing.add_entry(bank=bank, user=translator, fields={}, terms=terms, uid="c1")
    terms = keeping(concept, {"language": "ar", "text": "قناع"})
    edit(concept, terms)
    assert edit(concept, terms).version == 2
    assert contents() == [["masque*", "قناع*"]]


def test_a_form_that_is_reused_for_another_entry_adds_it(client, translator, contents):
    client.force_login(translator)
    form = {"key": "c1", "terms-TOTAL_FORMS": 1, "terms-INITIAL_FORMS": 1, "terms-0-language": "fr"}
    for text in ("masque", "masque", "loup"):
        client.post("/banks/heritage/terms/new/", form | {"terms-0-text": text})
    assert contents() == [["masque*"], ["loup*"]]


def test_a_new_preferred_term_demotes_the_old_one(add, edit, contents):
    concept = add(fr="masque|loup")
    first, second = keeping(concept)
    edit(concept, [first, second | {"status": "preferred"}])
    assert contents() == [["loup*", "masque"]]


def test_a_respelled_term_loses_the_old_lemma_and_idf(add, edit):
    concept = add(fr="maison")
    (term,) = keeping(concept)
    concept = edit(concept, [term | {"lemma": "maison"}])
    common = Term.objects.get().general_idf
    edit(concept, [term | {"text": "moucharabieh"}])
    assert Term.objects.get().lemma == ""
    assert Term.objects.get().general_idf > common


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ([], "at least one term"),
        ([{"language": "fr", "text": "\u200f "}], "cannot be empty"),
        ([{"language": "fr", "text": "x" * 501}], "longer than 500"),
        ([{"language": "de", "text": "Maske"}], "German is not one of"),
        ([{"language": "fr", "text": "masque"}, {"language": "fr", "text": "Masque"}], "twice"),
        ([{"id": 10**6, "language": "fr", "text": "masque"}], "id must be"),
    ],
)
def test_a_wrong_edit_is_refused_whole(add, edit, contents, terms, message):
    with pytest.raises(UserError, match=message):
        edit(add(fr="loup"), terms, note="lost?")
    assert (contents(), Concept.objects.get().note) == ([["loup*"]], "")


def test_delete_restore_and_revert_keep_the_id_and_every_field(add, edit, translator, contents):
    concept = add(fr="masque", ar="قناع", definition="one")
    terms = list(Term.objects.order_by("pk").values())
    edit(concept, keeping(concept)[:1], definition="two", do_not_translate=True)
    with pytest.raises(ConflictError):
        editing.delete_entry(concept, user=translator, version=1)
    editing.delete_entry(concept, user=translator, version=2)
    assert contents() == []
    editing.restore_entry(concept, user=translator)
    assert (contents(), Concept.objects.get().definition) == ([["masque*"]], "two")
    editing.revert_entry(concept, user=translator, to_version=1)
    assert list(Term.objects.order_by("pk").values()) == terms
    assert Concept.objects.values_list("uid", "definition", "do_not_translate").get() == (concept.uid, "one", False)
    assert [change.action for change in concept.changes.order_by("pk")] == [
        "add",
        "edit",
        "delete",
        "restore",
        "revert",
    ]


def test_a_merge_keeps_everything_and_can_be_undone(bank, add, translator, contents):
    kept, gone = add(fr="masque", ar="قناع", definition="one"), add(fr="loup", ar="قناع", definition="two")
    before = contents()
    editing.merge_entries(kept, gone, user=translator)
    assert (contents(), Concept.objects.get().definition) == ([["masque*", "loup", "قناع*"]], "one\ntwo")
    undo_batch(bank=bank, user=translator, batch=kept.changes.latest("pk").batch)
    assert contents() == before
    assert [concept.definition for concept in Concept.objects.order_by("pk")] == ["one", "two"]


def test_restoring_a_merged_entry_takes_nothing_from_the_other(add, translator, contents):
    kept, gone = add(fr="masque"), add(fr="loup")
    editing.merge_entries(kept, gone, user=translator)
    editing.restore_entry(gone, user=translator)
    assert contents() == [["masque*", "loup"], ["loup*"]]


def test_a_split_gives_each_sense_its_preferred_terms(bank, add, translator, contents):
    concept = add(fr="masque", ar="قناع|كمامة")
    source, _, other_sense = ids(concept)
    with pytest.raises(UserError, match="leave at least one"):
        editing.split_entry(concept, user=translator, move=ids(concept))
    new = editing.split_entry(concept, user=translator, move=[other_sense], copy=[source])
    assert contents() == [["masque*", "قناع*"], ["masque*", "كمامة*"]]
    undo_batch(bank=bank, user=translator, batch=new.changes.get().batch)
    assert contents() == [["masque*", "قناع*", "كمامة"]]


def test_undoing_an_import_spares_what_people_changed_since(bank, translator, edit, contents, run_jobs):
    batch = uuid.uuid4()
    given = [entries.Entry([entries.Term("fr", text), entries.Term("ar", "صوف")]) for text in ("laine", "toison")]
    edited, _ = import_entries(bank, given, batch=batch)
    edit(bank.concepts.get(pk=edited.pk), definition="mine")
    request_enrichment(bank)
    run_jobs()

    assert {left.entry for left in undo_batch(bank=bank, user=translator, batch=batch)} == {edited.pk}
    assert contents() == [["laine*", "صوف*"]]
