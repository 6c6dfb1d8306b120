import json

import pytest

from termbank.glossary.entries import Entry, Term
from termbank.readiness.annotation import annotate
from termbank.readiness.report import assess
from termbank.usage.check import check
from termbank.usage.direction import one_direction

FR_AR = ("fr", "ar")


def pairs(entries, languages=("en", "lv")):
    direction = one_direction(entries, *languages)
    return [(pair.source.text, pair.target.text) for source in direction.sources for pair in source.pairs]


def draft(text, **fields):
    return {"text": text, "approval": "draft", **fields}


@pytest.mark.parametrize(
    ("language", "texts", "count"),
    [
        ("en", ["can", "CAN"], 2),
        ("fr", ["minaret", "Minaret", "MINARET"], 1),
        ("fr", ["côte", "côté"], 2),
        ("ar", ["قناع", "قِنَاع"], 1),
        ("ar", ["مدرسة", "مَدْرَسَة", "مُدَرِّسَة"], 2),
    ],
)
def test_only_the_same_term_is_one_source(entry, language, texts, count):
    entries = [entry(text, f"x{place}", languages=(language, "lv")) for place, text in enumerate(texts)]
    assert len(one_direction(entries, language, "lv").sources) == count


def test_a_ban_holds_for_any_spelling_of_the_term_in_another_entry(entry):
    banning = entry("gasket", "blīve", {"text": "Starplika", "status": "forbidden"})
    assert pairs([entry("gasket", "starplika"), banning]) == [("gasket", "blīve")]
    assert pairs([entry("covid", "Kovids", {"text": "kovids", "status": "forbidden"})]) == [("covid", "Kovids")]


@pytest.mark.parametrize("name", ["deepl", "omegat"])
def test_drafts_stay_out_and_the_list_says_so(entry, export, name):
    entries = [
        entry("gasket", draft("starplika", status="preferred"), {"text": "blīve", "status": "admitted"}),
        entry(draft("flange"), "atloks"),
        entry("tappet", draft("izcilnis")),
    ]
    data, notices = export(entries, name)
    assert [line for line in data.decode().splitlines() if "\t" in line] == ["gasket\tblīve"]
    assert [(notice.source, notice.target, notice.rule) for notice in notices] == [
        ("gasket", "starplika", "draft"),
        ("flange", "atloks", "draft"),
        ("tappet", "izcilnis", "draft"),
    ]


def test_checks_and_annotations_go_by_approved_terms(entry):
    entries = [entry("gasket", "blīve", draft("starplika"), draft("gumija", status="forbidden"))]
    direction = one_direction([*entries, entry(draft("flange"), "atloks")], "en", "lv")
    (use,) = check(direction, [("A gasket and a flange.", "Starplika un gumija.")])
    assert [alarm.kind for alarm in use.alarms] == ["missing"]
    assert [mark.exact for mark in annotate(direction, ["A gasket and a flange."])[0].marks] == ["blīve"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_name_that_is_not_translated_keeps_its_own_spelling_in_both_directions(export, order):
    wuhan = Entry([Term("fr", "Wuhan"), Term("ar", "ووهان")][::order], do_not_translate=True)
    brand = Entry([Term("fr", "Vaxorra", "deprecated"), Term("fr", "Vaxora")], do_not_translate=True)
    kept = [("Vaxorra", "Vaxora"), ("Vaxora", "Vaxora")]
    assert pairs([wuhan, brand], FR_AR) == [("Wuhan", "Wuhan"), *kept]
    assert pairs([wuhan, brand], FR_AR[::-1]) == [("ووهان", "Wuhan"), *kept]
    assert "as “Wuhan”" in json.loads(export([wuhan], "llm", FR_AR[::-1])[0])["instruction"]


def test_a_name_with_no_usable_spelling_is_left_out(export):
    entries = [Entry([Term("fr", "Vaxorra", "deprecated")], do_not_translate=True)]
    assert pairs(entries, FR_AR) == []
    assert [notice.rule for notice in one_direction(entries, *FR_AR).notices] == ["status"]


@pytest.mark.parametrize("name", ["deepl", "omegat"])
def test_the_list_names_nothing_that_is_in_the_file(entry, export, name):
    entries = [
        entry("gasket", "blīve"),
        entry("Gasket", "blīve"),
        entry({"text": "gasket", "status": "forbidden"}, "blīve"),
        entry({"text": "gasket", "status": "forbidden"}),
        entry({"text": "gasket", "status": "forbidden"}, "gumija"),
        entry(draft("gasket"), "blīve"),
        entry("gasket", draft("blīve")),
        entry("gasket"),
        Entry([Term("lv", "blīve")]),
    ]
    data, notices = export(entries, name)
    assert data.decode().count("gasket\tblīve") == 1
    assert [(notice.source, notice.target) for notice in notices] == [("gasket", "gumija")]


def test_metadata_is_not_asked_for_once_it_has_been_guessed(entry):
    guessed = {"derived": {"pos": "guess", "lemma": "guess"}}
    entries = [entry({"text": "gasket", **guessed}, {"text": "blīve", **guessed}), entry("flange", "atloks")]
    findings = assess(one_direction(entries, "en", "lv"))
    assert [found.source for found in findings if found.rule == "metadata"] == ["flange"]
