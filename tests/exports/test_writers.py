import csv
import io
import json
from dataclasses import asdict, replace

import openpyxl
import pytest
from deepl.util import convert_tsv_to_dict
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, isoschematron

from aligner.errors import UserError
from termbank.formats.readers import read_glossary
from termbank.formats.writers import PROFILES
from termbank.formats.writers.fields import guard_cell, unguard_cell
from termbank.formats.writers.profile import Limits
from termbank.glossary.entries import Entry, Term
from termbank.glossary.identity import same_spelling
from termbank.readiness.prepare import prepare

FR_AR = ("fr", "ar")
AWKWARD = [
    ('"nœud" papillon', 'عقدة "الفراشة"'),
    ("vis, écrou", "برغي، صامولة"),
    ("R&D <interne>", "بحث & تطوير"),
    ("l'étuve; le four", "مِحَمّ"),
    ("=SOMME(A1)", "+مجموع"),
    ("-40 °C", "@درجة"),
    ("'=déjà cité", "مقتبس"),
    ("#mot-dièse", "وسم"),
    ("émoticône 😀", "رمز 😀"),
    ("_x0041_ gabarit", "قالب"),
    ("007", "1,50"),
]
CONTROLS = [("tab\tulation", "جدولة"), ("saut\x0bde ligne", "سطر"), ("espacé ", "مسافة"), ("fin", "نهاية\u2028")]


def entries(pairs):
    return [Entry([Term("fr", source), Term("ar", target)], id=str(n)) for n, (source, target) in enumerate(pairs)]


def rich():
    full = {"lemma": "casbah", "gender": "feminine", "type": "full-form", "frequency": 12, "corpus_idf": 3.5}
    more = {"general_idf": 10.25, "example": "La Casbah d’Alger.", "note": "Avec un C.", "origin": "Guide"}
    terms = [
        Term("fr", "Casbah", pos="proper-noun", status="preferred", case_sensitive=True, **full, **more),
        Term("ar", "قصبة", pos="noun", status="preferred", extra={"Registre": "courant"}),
        Term("ar", "قلعة", status="deprecated"),
        Term("ar", "حصن", status="forbidden"),
        Term("en", "kasbah", status="preferred"),
    ]
    return [
        Entry(terms, id="9f-1", domain="Urbanisme", definition="Cité.", note="À revoir", extra={"Client": "Musée"}),
        Entry([Term("fr", "UNESCO", status="preferred")], id="c2", do_not_translate=True),
    ]


def read_back(tmp_path, name, data):
    path = tmp_path / f"glossary{PROFILES[name].suffix}"
    path.write_bytes(data)
    return read_glossary(path, "fr", "ar")


@pytest.mark.parametrize(
    ("name", "structure", "rules"),
    [
        ("tbx2", "tbx2/TBXBasicRNGV02.rng", "tbx2/TBXBasicV02.extracted.sch"),
        ("tbx3", "tbx3/TBXcoreStructV03.rng", "tbx3/TBX-Basic_DCA.xpath1.sch"),
    ],
)
def test_tbx_passes_the_schemas(shared, export, name, structure, rules):
    same_ids = [replace(entry, id="entry-2") for entry in entries(AWKWARD[:3])]
    odd_values = Entry([Term("fr-CA", "motoneige", pos="nom", gender="f", status="?")], id="a b")
    data, _ = export([*same_ids, *rich(), *entries(AWKWARD + CONTROLS), odd_values], name, ())
    document, schemas = etree.fromstring(data), shared / "formats/schemas"
    etree.RelaxNG(etree.parse(schemas / structure)).assertValid(document)
    assert isoschematron.Schematron(etree.parse(schemas / rules)).validate(document)


def test_tbx_puts_the_preferred_term_first_and_marks_a_forbidden_one(export):
    (casbah, _) = rich()
    data, _ = export([replace(casbah, terms=casbah.terms[::-1])], "tbx2", FR_AR)
    arabic = etree.fromstring(data).xpath("//langSet[@xml:lang='ar']/tig")
    assert [tig.findtext("term") for tig in arabic] == ["قصبة", "قلعة", "حصن"]
    assert arabic[2].findtext("termNote[@type='administrativeStatus']") == "deprecatedTerm-admn-sts"


@pytest.mark.parametrize("name", ["tbx2", "tbx3", "csv", "tsv", "xlsx", "multiterm"])
def test_every_field_comes_back(tmp_path, export, name):
    def fields(found):
        return [asdict(entry) | {"line": 0} for entry in found]

    data, notices = export(rich(), name, ())
    assert not notices
    assert fields(read_back(tmp_path, name, data)) == fields(rich())


@pytest.mark.parametrize("name", PROFILES)
def test_awkward_terms_come_back_unchanged_or_are_listed(tmp_path, export, name):
    data, notices = export(entries(AWKWARD), name, FR_AR)
    back = [tuple(term.text for term in entry.terms) for entry in read_back(tmp_path, name, data)]
    listed = [(notice.source, notice.target) for notice in notices]
    assert listed == {"amazon": AWKWARD[4:6], "omegat": AWKWARD[7:8]}.get(name, [])
    assert back == [pair for pair in AWKWARD if pair not in listed]


@pytest.mark.parametrize("name", PROFILES)
def test_an_export_is_the_same_every_time(export, name):
    assert export(rich(), name, FR_AR) == export(rich(), name, FR_AR)


@pytest.mark.parametrize("name", ["tbx2", "tbx3", "xlsx", "multiterm"])
def test_a_character_that_xml_cannot_hold_is_replaced_and_reported(tmp_path, export, name):
    data, (notice,) = export(entries(CONTROLS[1:2]), name, FR_AR)
    assert (notice.action, notice.source) == ("changed", "saut\x0bde ligne")
    assert read_back(tmp_path, name, data)[0].terms[0].text == "saut de ligne"


def test_a_spreadsheet_holds_no_formula(export):
    data, _ = export([replace(entry, note="=1+1") for entry in entries(AWKWARD)], "csv", FR_AR)
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert data.startswith(b"\xef\xbb\xbf") and "'=SOMME(A1)" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]

    sheet = openpyxl.load_workbook(io.BytesIO(export(entries(AWKWARD), "xlsx", FR_AR)[0])).active
    assert [(a.value, b.value) for a, b in sheet["A2:B12"]] == AWKWARD
    assert {(cell.data_type, cell.number_format) for row in sheet["A2:B12"] for cell in row} == {("s", "@")}


@settings(derandomize=True, max_examples=200, database=None)
@given(st.text("'=+-@ a\t", max_size=5))
def test_guarding_a_cell_can_be_undone(text):
    assert unguard_cell(guard_cell(text)) == text


def test_deepl_takes_the_file(export):
    long = [("cinq cent douze", "ع" * 512), ("cinq cent treize", "ع" * 513)]
    data, notices = export(entries(AWKWARD + CONTROLS + long + AWKWARD[:1]), "deepl", FR_AR, keep=["general"])
    assert convert_tsv_to_dict(data.decode()) == dict([*AWKWARD, long[0]])
    assert not data.startswith(b"\xef\xbb\xbf")
    assert {notice.source: notice.rule for notice in notices} == {source: "limit" for source, _ in CONTROLS + long[1:]}


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.text('zZ" ,\t\n\x85\u2029&ع😀', max_size=4)] * 2), max_size=8))
def test_deepl_takes_any_export_and_nothing_vanishes(pairs):
    out, glossary = io.BytesIO(), prepare(entries(pairs), PROFILES["deepl"], FR_AR)
    PROFILES["deepl"].write(glossary, out)
    assert set(convert_tsv_to_dict(out.getvalue().decode()).items()) <= set(pairs)
    told = [(pair.source.text, pair.target.text) for pair in glossary.pairs]
    told += [(notice.source, notice.target) for notice in glossary.notices]
    assert all(any(all(map(same_spelling, pair, other)) for other in told) for pair in pairs)


def test_amazon_has_its_own_codes_and_a_tighter_limit(export):
    pairs = [("cent lettres", "ع" * 100), ("cent une lettres", "ع" * 101)]
    data, (notice,) = export(entries(pairs), "amazon", ("fr-CA", "ar-DZ"))
    assert data.decode() == f"fr-CA,ar\r\ncent lettres,{'ع' * 100}\r\n"
    assert "202 bytes" in notice.reason


def test_the_rarest_terms_go_when_the_file_is_full(export, entry, monkeypatch):
    monkeypatch.setitem(PROFILES, "deepl", replace(PROFILES["deepl"], limits=Limits(file_bytes=70)))
    terms = [("gasket", 9, "blīve"), ("flange", 1, "atloks"), ("tappet", 5, "izcilnis")]
    data, (notice,) = export([entry({"text": a, "frequency": n}, b) for a, n, b in terms], "deepl")
    assert (data.decode(), notice.source) == ("gasket\tblīve\ntappet\tizcilnis\n", "flange")


@pytest.mark.parametrize("name", [name for name, profile in PROFILES.items() if profile.holds != "concepts"])
def test_a_pair_format_never_holds_a_banned_target_and_keeps_a_name_as_it_is(tmp_path, export, name):
    data, notices = export(rich(), name, FR_AR)
    assert "قلعة" not in data.decode() and "حصن" not in data.decode()
    assert [notice.target for notice in notices] == ["قلعة", "حصن"]
    assert data.decode().count("UNESCO") >= 2


def test_memoq_repeats_columns_for_synonyms_and_marks_banned_terms(export):
    header, row, _ = csv.reader(io.StringIO(export(rich(), "memoq", FR_AR)[0].decode("utf-8-sig")), delimiter=";")
    assert header[:3] == ["Entry_ID", "Entry_Subject", "Entry_Domain"] and header.count("Arabic") == 3
    assert row[row.index("حصن") + 1].endswith("NonTerm")


def test_json_lines(export):
    wmt, llm = (json.loads(export(rich()[:1], name, FR_AR)[0]) for name in ("wmt", "llm"))
    assert wmt == {"fr": "Casbah", "ar": "قصبة", "terms": {"Casbah": ["قصبة"]}}
    assert llm["definition"] == "Cité." and "inflected" in llm["instruction"]


def test_an_empty_export_is_refused_with_its_causes(export, entry):
    with pytest.raises(UserError, match=r"Every term was left out: Too general \(1\)"):
        export([entry("sport", "sports")], "deepl")
