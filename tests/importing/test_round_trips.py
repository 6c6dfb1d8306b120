"""Whatever we export comes back."""

import io
import json
from functools import partial
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree, isoschematron

from aligner.text.normalize import clean
from termbank.formats.files import InputFile, as_file
from termbank.formats.readers import read_glossary
from termbank.formats.readers.glossary import read_entries
from termbank.formats.readers.layout import Layout
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Glossary, Pair
from termbank.glossary.entries import RELATIONS, Entry, Section, Term

RELEASED = Path(__file__).with_name("released")  # exported by version 0.2, with what that read from them
WHOLE = ["tbx2", "tbx3", "csv", "tsv", "xlsx", "multiterm", "multiterm-zip"]
MARKS = " \"',;&<>=+-@#()%\\😀1"
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None, phases=[Phase.generate])


def words(letters, marks=MARKS):
    around = st.text(letters + marks, max_size=5)
    return st.builds(lambda *parts: clean("".join(parts)), around, st.text(letters, min_size=3, max_size=6), around)


line = st.just("") | words("zéبш", MARKS + "|")
prose = line | st.lists(line, max_size=3).map(lambda lines: "\n".join(lines).strip())
STANDARD = {
    "customerSubset": "Atelier",
    "projectSubset": "Moteur; Frein",
    "source": "Manuel",
    "context source": "Revue",
    "termLocation": "menuItem",
    "origination": "A. B. 2020-02-29",
    "modification": "C 2021-01-01T10:00:00; D",
    "externalCrossReference": "voir https://example.org/a?b&c",
}
standard = st.lists(st.sampled_from(sorted(STANDARD.items())), max_size=3).map(dict)


def extras(*names):
    return st.dictionaries(st.sampled_from([*names, *STANDARD]), prose.filter(bool), max_size=1) | standard


def terms(language, letters):
    term = st.builds(
        Term,
        st.just(language),
        words(letters, MARKS + "|"),
        lemma=line,
        pos=st.sampled_from(["", "noun", "proper-noun", "verb"]),
        gender=st.sampled_from(["", "feminine"]),
        type=st.sampled_from(["", "acronym", "short-form"]),
        status=st.sampled_from(["preferred", "admitted", "deprecated", "forbidden"]),
        case_sensitive=st.booleans(),
        frequency=st.none() | st.integers(0, 10**6),
        corpus_idf=st.none() | st.sampled_from([0.0, 1.25]),
        example=prose,
        note=prose,
        origin=line,
        region=line,
        approval=st.sampled_from(["", "approved", "draft"]),
        approved_by=line,
        approved_on=st.sampled_from(["", "2026-03-01"]),
        general_idf=st.none() | st.just(7.5),
        extra=extras("register", "status", "Usage (old)"),
    )
    return st.lists(term, min_size=language == "fr", max_size=2, unique_by=lambda term: term.text)


ids = st.sampled_from(["c0123456789abcdef", "c2", "17", "a b"])
section = st.builds(Section, prose, line, prose, extras("register")).filter(lambda one: one != Section())
entry = st.builds(
    Entry,
    st.builds(list.__add__, terms("fr", "zéœZ"), terms("ar", "بصُق")),
    id=ids,
    domain=line,
    definition=prose,
    note=prose,
    do_not_translate=st.booleans(),
    extra=extras("client", "id"),
    definition_source=line,
    pictures=st.dictionaries(st.sampled_from(["https://example.org/a.png", "plan 2", "http://x/%"]), line, max_size=2),
    links=st.dictionaries(ids, st.sampled_from(sorted(RELATIONS)), max_size=2),
    sections=st.dictionaries(st.sampled_from(["fr", "ar", "de"]), section, max_size=2),
)


def there_and_back(name, **content):
    out = io.BytesIO()
    PROFILES[name].write(Glossary(languages=["fr", "ar"], **content), out)
    data = out.getvalue()
    return read_glossary(InputFile("export" + PROFILES[name].suffix, len(data), partial(io.BytesIO, data)), "fr", "ar")


glossaries = st.lists(entry, min_size=1, max_size=3, unique_by=lambda entry: entry.id)


@pytest.mark.parametrize("name", WHOLE)
@quick
@given(entries=glossaries)
def test_every_field_comes_back(name, entries):
    found = there_and_back(name, entries=entries)
    for one in (*found, *entries):
        one.terms.sort(key=lambda term: (term.language, term.text))
        for term in one.terms if name.startswith("tbx") else ():
            term.approval = term.approval or "approved"
    assert found == entries


@pytest.mark.parametrize(
    ("name", "structure", "rules"),
    [
        ("tbx2", "tbx2/TBXBasicRNGV02.rng", "tbx2/TBXBasicV02.extracted.sch"),
        ("tbx3", "tbx3/TBXcoreStructV03.rng", "tbx3/TBX-Basic_DCA.xpath1.sch"),
    ],
)
def test_tbx_is_valid_whatever_it_holds(shared, name, structure, rules):
    grammar = etree.RelaxNG(etree.parse(shared / "formats/schemas" / structure))
    schematron = isoschematron.Schematron(etree.parse(shared / "formats/schemas" / rules))

    @quick
    @given(entries=glossaries)
    def check(entries):
        out = io.BytesIO()
        PROFILES[name].write(Glossary(["fr", "ar"], entries), out)
        grammar.assertValid(document := etree.fromstring(out.getvalue()))
        assert schematron.validate(document)

    check()


@pytest.mark.parametrize("name", [*WHOLE[:6], "memoq"])
def test_a_file_of_the_first_release_reads_as_it_did(name):
    expected = json.loads((RELEASED / "read.json").read_text())["memoq" if name == "memoq" else "whole"]
    found = read_glossary(RELEASED / f"{name}{PROFILES[name].suffix}", "fr", "ar")
    assert found == [Entry(**{**one, "terms": [Term(**term) for term in one["terms"]]}) for one in expected]


def test_a_layout_of_the_first_release_still_reads_its_file():
    layout = Layout.from_json(json.loads((RELEASED / "read.json").read_text())["layout"])
    path = RELEASED / "csv.csv"
    assert list(read_entries(as_file(path), ["fr", "ar"], layout)) == read_glossary(path, "fr", "ar")


@pytest.mark.parametrize("name", sorted(PROFILES.keys() - WHOLE))
@quick
@given(texts=st.dictionaries(words("zéœZ"), words("بصق"), min_size=1, max_size=4))
def test_every_pair_comes_back(name, texts):
    texts |= {"laine": "صوف"}  # a file with no header needs one row that leaves its delimiter in no doubt
    entries = [Entry([Term("fr", source), Term("ar", target)]) for source, target in texts.items()]
    found = there_and_back(name, entries=entries, pairs=[Pair(*entry.terms, entry) for entry in entries])
    assert [[(term.language, term.text) for term in entry.terms] for entry in found] == [
        [("fr", source), ("ar", target)] for source, target in texts.items()
    ]
