import pytest

from termbank.banks import editing
from termbank.banks.undo import undo_step
from termbank.upkeep import duplicates
from tests.api.test_api import BANK, client_of


@pytest.fixture
def listed(bank):
    return lambda: [(pair.first_id, pair.second_id) for pair in duplicates.listed_pairs(bank)]


@pytest.fixture
def scan(bank, translator, run_jobs, listed):
    def run():
        assert duplicates.start_scan(bank, user=translator) == duplicates.start_scan(bank, user=translator)
        assert run_jobs()[0].state == "done"
        return listed()

    return run


def test_a_typed_term_is_known_as_the_same_or_related(bank, add):
    first = add(fr="période", ar="إدارة")
    add(fr="périodes", ar="فترة")

    def known(*typed, **options):
        return [(match.other.text, match.same) for match in duplicates.known_as(bank, *typed, **options)]

    assert known("fr", " Période") == [("période", True), ("périodes", False)]
    assert known("ar", "ادارة") == [("إدارة", False)]
    assert known("fr", "période", outside=first.pk) == [("périodes", False)]
    assert known("ar", "période") == known("fr", "périodique") == known("fr", " ") == []


def test_the_scan_lists_the_likeliest_first_and_no_forbidden_term(bank, translator, add, scan):
    related = add(fr="cheval", ar="حصان").pk, add(fr="chevaux", ar="خيل").pk
    both = add(fr="masque", ar="قناع").pk, add(fr="Masque", ar="قِنَاع").pk
    one = add(fr="loi", ar="قانون").pk, add(fr="droit", ar="قانون").pk
    terms = [{"language": "fr", "text": "règle"}, {"language": "fr", "text": "loi", "status": "forbidden"}]
    editing.add_entry(bank=bank, user=translator, fields={}, terms=terms)
    assert scan() == [both, one, related]


def test_many_entries_with_one_term_give_few_pairs_and_keep_the_likeliest(add, scan, monkeypatch):
    monkeypatch.setattr(duplicates, "_NEIGHBOURS", 1)
    ids = [add(fr="clé", ar=text).pk for text in ("مفتاح", "رمز", "حل", "مفتاح", "لغز")]
    assert (len(found := scan()), found[0]) == (4, (ids[0], ids[3]))


def test_not_duplicates_is_remembered_until_it_is_taken_back(bank, translator, add, scan):
    pair = add(fr="avocat", ar="محام").pk, add(fr="avocat", ar="أفوكادو").pk
    scan()
    duplicates.keep_apart(bank.pairs.get(), user=translator)
    assert scan() == []
    duplicates.reopen(bank.pairs.get(), user=translator)
    assert scan() == [pair]


def test_a_merge_takes_over_the_others_duplicates_and_can_be_undone(bank, translator, add, scan, listed, entries):
    one, two, three = add(fr="loi", ar="تشريع"), add(fr="loi", ar="قانون"), add(fr="droit", ar="قانون")
    before, _ = entries(), scan()
    pair = bank.pairs.get(first=one)
    duplicates.merge_pair(pair, user=translator, versions=(1, 1), answers={})
    assert listed() == [(one.pk, three.pk)]
    with pytest.raises(editing.ConflictError):
        duplicates.keep_apart(pair, user=translator)
    undo_step(one.changes.latest("pk"), bank=bank, user=translator)
    assert (entries(), scan()) == (before, [(one.pk, two.pk), (two.pk, three.pk)])


def test_the_api_shows_clashes_and_merges_only_what_was_read(translator, add, scan, entries):
    first, _ = add(fr="loi", ar="قانون", definition="A."), add(fr="loi", ar="قانون", definition="B.")
    api, _ = client_of(translator), scan()
    assert api.get(f"{BANK}/duplicates/known/?language=French&text=lois").json()["count"] == 2
    (pair,) = api.get(f"{BANK}/duplicates/").json()["results"]
    assert [(one["kept"], one["other"]) for one in pair["clashes"]] == [("A.", "B.")]
    editing.edit_entry(first, user=translator, version=1, fields={"note": "Vu"})
    address, sent = f"{BANK}/duplicates/{pair['id']}", {"second_version": 1, "answers": {"entry/definition": "other"}}
    assert api.post(f"{address}/merge/", sent | {"first_version": 1}).status_code == 409
    assert api.post(f"{address}/merge/", sent | {"first_version": 2}).json()["state"] == "merged"
    assert [entry.definition for entry in entries()] == ["B."]
    assert api.post(f"{address}/undo/").json()["state"] == "open"
    assert [entry.definition for entry in entries()] == ["A.", "B."]
