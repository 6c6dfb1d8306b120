"""OpenDocument, PowerPoint, XLS, tables in documents, subtitles, Trados and Wordfast memories, and SKOS."""

import io
import sqlite3
from pathlib import Path

import docx
import openpyxl
import pytest

from aligner.errors import UserError
from aligner.records import Card, Proposal
from aligner.records import Term as Found
from termbank.cli.output import write_table
from termbank.formats.files import as_file
from termbank.formats.markup import plain_segment, without_access_keys
from termbank.formats.proposals import proposal_rows
from termbank.formats.readers import read_glossary, read_pairs
from termbank.formats.readers.documents import read_paragraphs
from termbank.formats.writers import PROFILES
from termbank.formats.writers.amazon import amazon_code
from termbank.formats.writers.profile import Glossary
from termbank.glossary.entries import Entry, Section, Term
from termbank.glossary.languages import declared_language
from tests.importing.builders import PAIRS, odf, odf_table, pptx, sdltm

CASES = Path(__file__).with_name("cases")
TERMS = [("laine", "صوف"), ("tapis noué", "زربية")]


def terms(path):
    return [tuple(term.text for term in entry.terms) for entry in read_glossary(path, "fr", "ar")]


def paragraphs(path):
    return read_paragraphs(as_file(path))


def test_xls():
    assert terms(CASES / "old.xls") == TERMS
    first = read_glossary(CASES / "old.xls")[0]
    assert (first.id, first.extra) == ("1", {"Date": "2020-01-31"})


def test_ods_without_its_hidden_sheets_and_endless_repeats(save):
    hidden = '<style:style style:name="h"><style:table-properties table:display="false"/></style:style>'
    cell = '<table:table-cell table:number-columns-repeated="999999999"/>'
    gap = f'<table:table-row table:number-rows-repeated="999999999">{cell}</table:table-row>'
    body = odf_table([("fr", "ar"), TERMS[0], gap, TERMS[1]])
    body += odf_table([("fr", "ar"), ("vieux", "قديم")], 'table:name="Old" table:style-name="h"')
    assert terms(save("g.ods", odf("spreadsheet", body, hidden))) == TERMS


def test_odt_gives_its_prose_and_its_table(save):
    body = "<text:tracked-changes><text:p>supprimé</text:p></text:tracked-changes><text:h>Les tapis</text:h>"
    body += (
        "<text:p>La<text:s/><text:span>lai</text:span>ne<office:annotation><text:p>avis</text:p></office:annotation>"
    )
    body += (
        " teinte<text:note><text:note-citation>1</text:note-citation><text:p>Une note</text:p></text:note>.</text:p>"
    )
    path = save("d.odt", odf("text", body + odf_table(TERMS)))
    assert paragraphs(path)[:3] == ["Les tapis", "Une note", "La laine teinte."]
    assert terms(path) == TERMS


def test_pptx_in_the_order_it_is_shown(save):
    slides = "<p><r><t>Les </t></r><r><t>tapis</t></r><fld><t>date</t></fld></p>", "<p><t>La</t><br/><t>laine</t></p>"
    assert paragraphs(save("d.pptx", pptx(*slides))) == ["Les tapis", "La laine"]


def test_a_glossary_in_word_tables(save):
    document, out = docx.Document(), io.BytesIO()
    for rows in ([("Client", "Musée")], [("Lexique", ""), ("Français", "Arabe"), TERMS[0]], TERMS[1:]):
        document.add_paragraph("Suite")
        table = document.add_table(0, 2)
        for row in rows:
            first, second = table.add_row().cells
            first.text, second.text = row
            if not row[1]:
                first.merge(second)
    document.save(out)
    assert terms(save("g.docx", out.getvalue())) == TERMS


def test_a_cell_merged_over_rows_stands_in_each(save):
    rows = [("Français", "Arabe"), ("tapis", "زربية"), ("", "سجادة"), ("", "فخار")]
    expected = [("tapis", "زربية"), ("tapis", "سجادة"), ("فخار",)]
    document, out = docx.Document(), io.BytesIO()
    table = document.add_table(0, 2)
    for row in rows:
        first, second = table.add_row().cells
        first.text, second.text = row
    table.cell(1, 0).merge(table.cell(2, 0))
    document.save(out)
    assert terms(save("g.docx", out.getvalue())) == expected
    cell = "<table:table-cell{}><text:p>{}</text:p></table:table-cell>".format
    tall = cell(' table:number-rows-spanned="2"', "tapis") + cell("", "زربية")
    merged = [
        f"<table:table-row>{row}</table:table-row>" for row in (tall, "<table:covered-table-cell/>" + cell("", "سجادة"))
    ]
    assert terms(save("g.ods", odf("spreadsheet", odf_table([rows[0], *merged, rows[3]])))) == expected


def test_html_is_whole_however_its_tags_pile_up(save):
    assert len(paragraphs(save("p.html", "<font><p>La laine.</p>" * 3000))) == 3000
    with pytest.raises(UserError, match="nested deeper"):
        paragraphs(save("p.html", "<font><p>La laine.</p>" * 11_000))


@pytest.mark.parametrize(
    "content",
    [
        "1\n00:00:01,000 --> 00:00:02,000\n<i>Le tapis\nest</i>\n\n2\n00:00:02,100 --> 00:00:03,000\nrouge\n- Oui.\n",
        "WEBVTT\n\nun\n00:01.000 --> 00:02.000 line:0\n<v Ali>Le tapis est...\n\nNOTE à revoir\n\ndeux\n"
        "00:02.100 --> 00:03.000\n...rouge\n\n00:09.000 --> 00:10.000\nOui.\n",
        "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,D,,0,0,0,,"
        "{\\i1}Le tapis\\Nest rouge\nDialogue: 0,0:00:09.00,0:00:10.00,D,,0,0,0,,Oui.\n",
    ],
)
def test_subtitles_give_whole_sentences(save, content):
    assert paragraphs(save("film.txt", content)) == ["Le tapis est rouge", "Oui."]


def test_a_trados_memory(save):
    assert list(read_pairs(save("m.sdltm", sdltm()), "fr", "ar")) == PAIRS


def test_a_database_never_runs_its_own_queries(tmp_path):
    database = sqlite3.connect(tmp_path / "m.sdltm")
    database.execute("CREATE VIEW translation_units AS SELECT 1 AS source_segment, 2 AS target_segment")
    database.close()
    with pytest.raises(UserError, match="not a Trados memory"):
        list(read_pairs(tmp_path / "m.sdltm", "fr", "ar"))


def test_a_wordfast_memory_loses_its_codes(save):
    memory = "%20240105~101010\t%User\t%TU=2\t%FR-01\t%Wordfast TM v.5\t%AR\n"
    memory += "20240105~101011\tAB\t0\tFR-01\tL&'92;&tA;argile&tB;\tAR\tالطين\tEL\nxx\tAB\t0\tFR\tvieux\tAR\tقديم\n"
    assert list(read_pairs(save("m.txt", memory), "fr", "ar")) == [("L’argile", "الطين")]
    quoted = '"20240105~101011"\t"AB"\t"0"\t"FR"\t"La ""laine"""\t"AR"\t"الصوف"\n'
    assert list(read_pairs(save("m.txt", f"Mémoire\n\n{quoted}"), "fr", "ar")) == [('La "laine"', "الصوف")]


@pytest.mark.parametrize(
    ("state", "read"),
    [
        ('<target state="translated" state-qualifier="fuzzy-match">{}</target>', True),
        ("<target>{}</target>", True),
        ('<target state="new">{}</target>', False),
        ('<target state="initial">{}</target>', False),
        ('<target state="x-draft">{}</target>', False),
        ('<target state="x-rejected">{}</target>', False),
        ('<target state="x-proofread">{}</target>', True),
        ('<target state-qualifier="mt-suggestion">{}</target>', False),
        ('<target><mrk mtype="seg" mid="1">{}</mrk></target><seg-defs><seg id="1" conf="Draft"/></seg-defs>', False),
    ],
)
def test_an_unconfirmed_target_is_set_aside(save, state, read):
    unit = f'<source>laine</source><seg-source><mrk mtype="seg" mid="1">laine</mrk></seg-source>{state.format("صوف")}'
    path = save("x.xlf", f'<xliff source-language="fr" target-language="ar"><trans-unit>{unit}</trans-unit></xliff>')
    assert terms(path) == [("laine", "صوف") if read else ("laine",)]


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("{n, plural, offset:1 =0 {No file} other {# files of {user}}} left", "No file / files of left"),
        ("{g, select, male {He has {n, plural, one {a dog} other {dogs}}} other {They}}", "He has a dog / dogs / They"),
        ("{user-count, plural, one {user} other {users}}", "user / users"),
        ("Found {0,choice,0#no file|1#a file|1<{0,number,integer} files}", "Found no file / a file / files"),
        ("Due {day, date, short} in <ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>", "Due in 東京"),
    ],
)
def test_every_branch_of_a_message_is_kept(segment, expected):
    assert plain_segment(segment) == expected


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        (["E&xit", "&Quitter"], ["Exit", "Quitter"]),
        (["Paste it", "Il faut le copier&coller"], ["Paste it", "Il faut le copier&coller"]),
        (["Down&load", "Télécharger"], ["Download", "Télécharger"]),
        (["Sort by Item_No", "Trier par No_article"], ["Sort by Item_No", "Trier par No_article"]),
        (['Set "my_name"', 'Régler "mon_nom"'], ['Set "my_name"', 'Régler "mon_nom"']),
        (['="a"&NOW()', '="a"&MAINTENANT()'], ['="a"&NOW()', '="a"&MAINTENANT()']),
        (['Choose "&Open"', "開く(&O)"], ['Choose "Open"', "開く"]),
        (["Sa_ve", "Enre_gistrer"], ["Save", "Enregistrer"]),
        (["&Open", "開く(&O)"], ["Open", "開く"]),
        (["R&D", "F&E"], None),
        (["Set file_name", "Régler file_name"], None),
        (["rock&roll", "le rock&roll"], None),
        (["you & me &amp; x", "a?b=1&c=2"], None),
    ],
)
def test_access_keys_go_and_names_stay(marked, plain):
    assert without_access_keys(marked) == (plain or marked)


@pytest.mark.parametrize("name", ["skos", "skos-xml"])
def test_a_thesaurus_goes_out_and_comes_back(save, name):
    wool = [Term("fr", "laine", "preferred", example="De la laine."), Term("fr", "toison", "admitted")]
    wool += [Term("fr", "lène", "deprecated"), Term("ar-DZ", 'صوف "خام"', "preferred")]
    entries = [
        Entry(wool, "a b", "Arts; Textile", "Poil.\nFrisé.", links={"https://example.org/2": "broader"}),
        Entry(
            [Term("fr", "fibre", "preferred")], "https://example.org/2", sections={"fr": Section("Fil.", note="Rare")}
        ),
    ]
    entries[0].pictures = {"https://example.org/a.png": ""}
    draft = Entry([Term("fr", "soie", approval="draft")])
    out, glossary = io.BytesIO(), Glossary(["fr", "ar-DZ"], [*entries, draft])
    PROFILES[name].write(glossary, out)
    assert read_glossary(save("thesaurus.txt", out.getvalue()), "fr") == entries
    assert [notice.source for notice in glossary.notices] == ["soie"]


def test_skos_xl_labels(save):
    turtle = """PREFIX xl: <http://www.w3.org/2008/05/skos-xl#>
    <c> xl:prefLabel <a>, [ xl:literalForm "صوف"@ar ] . <a> xl:literalForm "laine"@fr ."""
    assert terms(save("t.ttl", turtle)) == TERMS[:1]


def test_rdf_reads_no_other_file_and_its_entities_cannot_multiply(save):
    body = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
    <Concept rdf:about="c"><prefLabel xml:lang="fr">&e9;</prefLabel></Concept></rdf:RDF>"""
    growing = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (growing, f'<!ENTITY e9 SYSTEM "{save("other.txt", "laine").as_uri()}">'):
        with pytest.raises(UserError, match="the XML is broken"):
            terms(save("t.rdf", f"<!DOCTYPE rdf:RDF [{entities}]>{body}"))
    assert terms(save("t.rdf", f'<!DOCTYPE rdf:RDF [<!ENTITY e9 "laine">]>{body}')) == [("laine",)]


@pytest.mark.parametrize(
    ("written", "code"),
    [
        ("de-DE-1996", "de-DE-1996"),
        ("Chinese_PRC", "zh-CN"),
        ("ES-EM", "es"),
        ("fr_XX", "fr"),
        ("ar_AR", "ar"),
        ("mul", ""),
    ],
)
def test_tools_own_language_codes(written, code):
    assert declared_language(written) == code


def test_amazons_codes():
    codes = {"zh-HK": "zh-TW", "zh-Hant-CN": "zh-TW", "zh-Hans": "zh", "nb-NO": "no", "fil": "tl", "pt-BR": "pt"}
    assert {code: amazon_code(code) for code in codes} == codes


def test_proposals_are_written_as_their_name_says(tmp_path):
    cards = [Card(Found("=SUM(A1)"), [Proposal(Found("مجموع"), 0.5)])]
    for name in ("p.tsv", "p.csv", "p.xlsx"):
        write_table(proposal_rows(cards), tmp_path / name, exact=True)
        assert terms(tmp_path / name) == [("=SUM(A1)", "مجموع")]
    assert "\n=SUM(A1)\tمجموع\t0.5000" in (tmp_path / "p.tsv").read_text()
    assert "\n'=SUM(A1),مجموع,0.5000" in (tmp_path / "p.csv").read_text()
    cells = openpyxl.load_workbook(tmp_path / "p.xlsx").active["A2:C2"][0]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=SUM(A1)", "s"), ("مجموع", "s"), (0.5, "n")]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("t.ttl", "<a> <b> " + "<<( <a> <b> " * 100_000, "RDF-star"),
        ("t.ttl", f"@prefix x: <https://example.org/{'a' * 10_000}> .", "an address of thousands"),
        ("g.json", "[" * 100_000 + '{"a": 1}', "nested too deeply"),
        ("g.odt", odf("text", odf_table(TERMS) * 1001), "more sheets or tables than the limit"),
    ],
    ids=["statements", "prefix", "json", "tables"],
)
def test_a_small_file_that_would_take_without_end_is_refused(save, name, content, said):
    with pytest.raises(UserError, match=said):
        terms(save(name, content))
