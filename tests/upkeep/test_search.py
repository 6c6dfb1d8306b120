import pytest
from django.db import transaction

from termbank.banks import editing
from termbank.banks.search import Filters, forgiving_search, load_entries, search_entries
from termbank.banks.services import create_bank
from termbank.exports.scope import Scope
from tests.api.test_api import BANK, client_of


@pytest.fixture
def found(bank, translator, add, own_fields):
    add(fr="bielle", ar="ذراع", definition="Relie le piston au vilebrequin.", extra={"Client": "Renault Trucks"})
    add(fr="vilebrequin", ar="عمود المرفق", note="Vérifié", extra={"Client": "Renault", "imported": "hidden"})
    add(
        fr="piston",
        ar="مكبس",
        sections={"ar": {"definition": "قطعة تتحرك داخل الأُسطوانة", "extra": {"Register": "فصيح"}}},
    )
    terms = [
        {
            "language": "fr",
            "text": "soupape d’échappement",
            "note": "Évitez valve.",
            "extra": {"Source: page": "Guide"},
        },
        {"language": "ar", "text": "صمام", "approval": "draft"},
    ]
    editing.add_entry(bank=bank, user=translator, fields={}, terms=terms)

    def search(query="", **filters):
        ids, meant = forgiving_search(bank, query, Filters(**filters))
        names = [entry.heading.split()[0] for entry in load_entries(bank, list(ids))]
        return (names, meant) if meant else names

    return search


def test_definitions_notes_and_own_fields_come_after_terms(found):
    assert found("vilebrequin") == ["vilebrequin", "bielle"]
    assert found("pistons") == ["piston", "bielle"]
    assert found("vilebrequin", terms_only=True) == found("verifie") == ["vilebrequin"]
    assert found("اسطوانة") == found("فصيح") == ["piston"]
    assert found("valve") == found("guide") == found("soupape valve") == ["soupape"]
    assert found("trucks") == ["bielle"]
    assert found("hidden") == found("re") == []


def test_the_table_shows_where_the_words_were_found(client, viewer, found):
    client.force_login(viewer)
    rows = client.get("/banks/heritage/terms/?q=pistons").context["rows"]
    assert [row.excerpt for row in rows] == ["", "Relie le piston au vilebrequin."]


def test_a_typo_is_forgiven_only_when_nothing_else_is_found(found):
    assert found("vilbrequin") == (["vilebrequin", "bielle"], "vilebrequin")
    assert found("soupape echapement") == (["soupape"], "soupape échappement")
    assert found("psiton", terms_only=True) == (["piston"], "piston")
    assert found("المرفك") == (["vilebrequin"], "المرفق")
    assert found("pistil") == found("bix") == found("bielle", status="forbidden") == []


def test_filters_by_approval_and_own_fields(found):
    assert found(approval="draft") == found(extra={"Source: page": "GUI"}) == ["soupape"]
    assert found(approval="draft", language="fr") == found(extra={"Source: page": "gui"}, language="ar") == []
    assert found(extra={"Client": "Renault"}) == ["vilebrequin"]
    assert found(extra={"Register": "فصيح"}) == ["piston"]
    assert found(extra={"Gone": "x"}) == []


def test_search_follows_every_write_and_forgets_one_that_is_rolled_back(bank, translator, add, found):
    assert found("culasse") == []
    entry = add(fr="culasse")
    editing.edit_entry(entry, user=translator, version=1, fields={"note": "aluminium"})
    assert found("aluminium") == ["culasse"]
    with transaction.atomic():
        editing.delete_entry(entry, user=translator)
        assert found("culasse") == []
        transaction.set_rollback(True)
    add(fr="carter")
    assert found("culasse") == ["culasse"]
    assert found(language="fr")[:3] == ["bielle", "carter", "culasse"]
    assert found(language="fr", recent_first=True)[:2] == ["carter", "culasse"]


def test_an_export_limited_by_a_search_takes_neither_typos_nor_definitions(bank, found):
    assert [Scope(bank, "fr", "ar", search=text).count() for text in ("vilebrequin", "vilbrequin")] == [1, 0]
    assert search_entries(bank, "vilbrequin") == []


def test_all_of_a_persons_banks_are_searched_and_no_others(client, found, translator, outsider):
    for name, user in (("Mine", translator), ("Theirs", outsider)):
        other = create_bank(name=name, languages=["fr", "en"], user=user)
        editing.add_entry(bank=other, user=user, fields={}, terms=[{"language": "fr", "text": f"vilebrequin {name}"}])
    client.force_login(translator)
    page = client.get("/search/?q=vilbrequin").text
    assert ("vilebrequin Mine" in page, "bielle" in page, "Theirs" in page) == (True, True, False)
    api = client_of(translator)
    answer = api.get("/api/search/?q=vilbrequin").json()
    assert (answer["corrected"], [hit["bank"] for hit in answer["results"]]) == (
        "vilebrequin",
        ["heritage"] * 2 + ["mine"],
    )
    counts = [
        api.get(f"{BANK}/entries/?q=vilbrequin&{more}").json()["count"]
        for more in ("", "exact=1", "extra.Client=Renault")
    ]
    assert counts == [2, 0, 1]
