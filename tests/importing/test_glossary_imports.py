import io

import pytest

from termbank.banks.entries import bank_entries
from termbank.banks.keys import KEY_FIELDS, keys_of
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Glossary
from termbank.glossaries import importing
from termbank.jobs.models import Job
from tests.importing.builders import section, tbx, tsv

FIRST = "fr,ar,definition,client\nlaine,صوف,Poil du mouton,Musée\ntapis,زربية,,\nsoie,حرير,,\n"
SECOND = "fr,ar,definition\nlaine,صوف,\ntapis,سجادة,\nsoie,حرير,Fil du ver\ncoton,,\n"


def held(bank):
    return [[f"{term.text}:{term.status[0]}" for term in entry.terms] for entry in bank_entries(bank)]


def outcomes(glossary):
    return {name: count for name, count in glossary.report["counts"].items() if count}


def test_the_preview_tells_new_same_and_conflict_and_writes_nothing(bring_in, preview, bank):
    bring_in(FIRST)
    before = list(bank_entries(bank))
    glossary = preview(SECOND)
    assert outcomes(glossary) == {"same": 1, "conflict": 1, "extended": 1, "new": 1, "untranslated": 1}
    assert glossary.report["examples"]["conflict"][0]["clashes"] == [["term", "ar", "زربية", "سجادة"]]
    assert list(bank_entries(bank)) == before


@pytest.mark.parametrize(
    ("conflicts", "expected"),
    [("keep", {"زربية:p", "سجادة:a"}), ("replace", {"زربية:a", "سجادة:p"}), ("skip", {"زربية:p"})],
)
def test_conflicts_go_as_the_admin_says_and_a_blank_never_erases(bring_in, bank, conflicts, expected):
    bring_in(FIRST)
    bring_in(SECOND, conflicts=conflicts)
    wool, _, silk, cotton = bank_entries(bank)
    assert set(held(bank)[1]) == {"tapis:p", *expected}
    assert (wool.definition, wool.extra, silk.definition) == ("Poil du mouton", {"client": "Musée"}, "Fil du ver")
    assert [term.text for term in cotton.terms] == importing.untranslated_terms(bank, "fr", "ar") == ["coton"]


def test_undo_brings_back_the_bank_as_it_was(bring_in, bank, admin, run_jobs):
    bring_in(FIRST)
    before = list(bank_entries(bank))
    importing.start_undo(bring_in(SECOND, conflicts="replace"), user=admin)
    run_jobs()
    assert list(bank_entries(bank)) == before


SENSES = {
    "rows.csv": ("fr,ar,domain\nfoyer,موقد,Maison\nfoyer,بؤرة,Optique\nfoyer,مدفأة,Maison\nfoyer,موقد,Maison\n", 5),
    "concepts.tbx": (
        tbx(*(section("fr", "foyer") + section("ar", text) for text in ("موقد", "بؤرة"))),
        4,
    ),
}


@pytest.mark.parametrize("name", SENSES)
def test_senses_stay_apart_and_a_second_import_doubles_nothing(bring_in, bank, name):
    content, terms = SENSES[name]
    assert outcomes(bring_in(content, name)) == {"new": 2}
    assert outcomes(bring_in(content, name)) == {"same": 2}
    assert (bank.concepts.count(), bank.terms.count()) == (2, terms)


def test_the_ids_of_other_tools_never_join_entries(bring_in, bank):
    bring_in("id,fr,ar\nc1,laine,صوف\n")
    bring_in("id,fr,ar\nc1,soie,حرير\n")
    assert held(bank) == [["laine:p", "صوف:p"], ["soie:p", "حرير:p"]]


def test_our_spreadsheet_comes_back_by_its_ids(bring_in, bank):
    bring_in(FIRST)
    entries, out = list(bank_entries(bank)), io.BytesIO()
    PROFILES["csv"].write(Glossary(languages=["fr", "ar"], entries=entries), out)
    edited = (
        out.getvalue().decode().replace("tapis", "tapis noué").replace("زربية", "سجادة").replace("Poil du mouton", "")
    )
    glossary = bring_in(edited)
    assert outcomes(glossary) == {"same": 2, "conflict": 1, "by_id": 3}
    assert held(bank)[1] == ["tapis noué:p", "سجادة:p"]
    assert [(entry.id, entry.definition) for entry in bank_entries(bank)] == [(e.id, e.definition) for e in entries]


def test_a_large_glossary_is_stored_as_an_entry_saved_by_hand_would_be(bring_in, bank, monkeypatch):
    monkeypatch.setattr("termbank.meanwhile.WORTH_A_PROCESS", 0)
    bring_in("fr,ar\nMétiers à tisser,المناسج\nlaine,صوف\n")
    assert bank.terms.count() == 4
    for term in bank.terms.all():
        assert tuple(getattr(term, name) for name in KEY_FIELDS) == keys_of(term.language, term.text)


def test_a_cancelled_import_is_taken_back(preview, bank, admin, run_jobs, monkeypatch):
    glossary = preview(FIRST)
    merge = importing.Matcher.revisions

    def merge_then_cancel(merger, chunk):
        Job.objects.update(cancel_requested=True)
        return merge(merger, chunk)

    monkeypatch.setattr(importing, "_CHUNK", 1)
    monkeypatch.setattr(importing.Matcher, "revisions", merge_then_cancel)
    importing.start_import(glossary, user=admin, conflicts="keep")
    assert run_jobs()[0].state == "cancelled"
    assert (bank.changes.exists(), held(bank)) == (True, [])


def test_untranslated_entries_can_be_sent_for_proposals(bring_in, upload, bank, admin, client):
    corpus, _ = upload({"c.tsv": tsv()})
    bring_in("argile\ncouscous\n", "list.txt")
    client.force_login(admin)
    client.post("/banks/heritage/corpora/glossaries/propose/", {"corpus": corpus.pk})
    run = bank.runs.get()
    assert (run.terms, run.source_language) == (["argile", "couscous"], "fr")
