import uuid

import pytest
from django.utils import timezone

from termbank.banks.accepting import Pair, accept_pairs
from termbank.banks.editing import merge_entries
from termbank.banks.entries import bank_entries, usable_pairs
from termbank.banks.locking import locked
from termbank.banks.undo import undo_batch
from termbank.glossary.entries import Term
from tests.writing import accept_pair


@pytest.fixture
def accept(bank, translator):
    def accept_one(source, *targets, **options):
        terms = [Term("ar", target) for target in targets]
        return accept_pair(bank=bank, user=translator, source=Term("fr", source), targets=terms, **options)

    return accept_one


@pytest.fixture
def undo(bank, translator):
    return lambda change: undo_batch(bank=bank, user=translator, batch=change.batch)


def test_a_pair_becomes_an_entry_with_its_metadata(bank, translator):
    source = Term("fr", "masque", lemma="masque", pos="noun", frequency=12, corpus_idf=3.5, general_idf=0.0)
    accept_pair(bank=bank, user=translator, source=source, targets=[Term("ar", "قناع")])
    (entry,) = bank_entries(bank)
    source.status, source.approval = "preferred", "approved"
    source.approved_by, source.approved_on = "translator", timezone.localdate().isoformat()
    assert (entry.domain, entry.terms[0]) == ("Culture", source)


def test_a_second_target_joins_as_a_synonym_unless_it_is_another_sense(bank, accept, contents):
    accept("masque", "قناع")
    accept("Masque", "كمامة")
    accept("masque", "قِنَاع")
    accept("masque", "غطاء", new_sense=True)
    assert contents() == [["masque*", "قناع*", "كمامة"], ["masque*", "غطاء*"]]
    assert usable_pairs(bank, "ar", "fr") == [("قناع", "masque"), ("كمامة", "masque"), ("غطاء", "masque")]


@pytest.mark.parametrize(("one", "other"), [("côte", "côté"), ("SIDA", "sida"), ("maïs", "mais")])
def test_words_that_only_search_confuses_stay_apart(accept, contents, one, other):
    accept(one, "أ")
    accept(other, "ب")
    assert len(contents()) == 2


def test_a_pair_joins_an_entry_from_a_glossary_in_capitals(add, accept, contents):
    add(fr="RHETORIQUE", ar="البلاغة")
    accept("rhétorique", "خطابة")
    assert contents() == [["RHETORIQUE*", "البلاغة*", "خطابة"]]


def test_undo_leaves_what_other_decisions_need(accept, undo, contents):
    first, same, second = accept("masque", "قناع"), accept("masque", "قناع"), accept("masque", "كمامة")
    undo(first)
    assert contents() == [["masque*", "قناع*", "كمامة"]]
    undo(same)
    assert contents() == [["masque*", "كمامة*"]]
    undo(second)
    undo(second)
    assert contents() == []


def test_undo_leaves_terms_that_were_there_before(add, accept, undo, contents):
    concept = add(fr="raï")
    undo(accept("raï", "raï", do_not_translate=True))
    concept.refresh_from_db()
    assert (contents(), concept.do_not_translate) == ([["raï*"]], False)


def test_undo_finds_terms_that_a_merge_moved(add, accept, undo, contents, translator):
    kept, change = add(fr="loup", ar="قناع"), accept("masque", "كمامة")
    merge_entries(kept, change.concept, user=translator)
    undo(change)
    assert contents() == [["loup*", "قناع*"]]


def test_a_batch_goes_in_and_out_in_few_queries(bank, translator, contents, django_assert_max_num_queries):
    pairs = [Pair(Term("fr", f"terme {number % 99}"), [Term("ar", f"مصطلح {number}")]) for number in range(100)]
    batch = uuid.uuid4()
    with django_assert_max_num_queries(30), locked(bank):
        changes = accept_pairs(bank, pairs, user=translator, batch=batch)
    assert bank.changes.get(pk=changes[0]).concept_id == bank.changes.get(pk=changes[99]).concept_id
    assert len(contents()) == 99
    with django_assert_max_num_queries(30):
        undo_batch(bank=bank, user=translator, batch=batch)
    assert contents() == []
