"""Each field is read at its own level, and written where other tools look for it."""

import io
from pathlib import Path

import pytest
from lxml import etree

from aligner.errors import UserError
from termbank.formats.proposals import seed_pairs
from termbank.formats.readers import read_glossary
from termbank.formats.writers import PROFILES
from termbank.formats.writers.profile import Glossary
from termbank.glossary.entries import Entry, Section, Term
from tests.importing.builders import tbx

CASES = Path(__file__).with_name("cases")


def written(name, entries):
    out, glossary = io.BytesIO(), Glossary(["fr", "ar"], entries)
    PROFILES[name].write(glossary, out)
    return out.getvalue(), glossary


def test_tbx_levels_are_read():
    rod, _ = read_glossary(CASES / "levels.tbx")
    assert (rod.pictures, rod.links) == ({"https://example.org/bielle.png": "schéma"}, {"c2": "see-also"})
    assert rod.sections == {
        "fr": Section("Pièce reliant le piston au vilebrequin.", "Manuel d'atelier"),
        "ar": Section("قطعة تصل المكبس بالعمود المرفقي."),
    }
    assert [(term.approval, term.region) for term in rod.terms] == [("", ""), ("draft", ""), ("approved", "DZ")]
    assert seed_pairs([rod], "fr", "ar") == [("bielle", "ذراع التوصيل")]


@pytest.mark.parametrize("name", ["tbx2", "tbx3"])
def test_standard_fields_stay_in_their_elements(save, name):
    fields = [
        '<termNote type="termLocation">menuItem</termNote>',
        '<admin type="projectSubset">Moteur</admin>',
        '<xref type="externalCrossReference" target="https://example.org/b">norme</xref>',
        '<transacGrp><transac type="transactionType">origination</transac>'
        '<transacNote type="responsibility">AB</transacNote><date>2020-01-31</date></transacGrp>',
        '<descripGrp><descrip type="context">Un piston.</descrip><admin type="source">Revue</admin></descripGrp>',
    ]
    piston = save("g.tbx", tbx(f'<langSet xml:lang="fr"><tig><term>piston</term>{"".join(fields)}</tig></langSet>'))
    data, _ = written(name, read_glossary(CASES / "levels.tbx") + read_glossary(piston))
    assert all(field in data.decode() for field in fields)
    document = etree.fromstring(data)
    types = set(document.xpath("//@type"))
    assert types >= {"xGraphic", "crossReference", "customerSubset", "geographicalUsage"}
    assert [note.text for note in document.iter("{*}note")] == ['Termbank: {"approval": "draft"}']


def test_each_language_keeps_its_definition_and_a_text_its_paragraphs():
    (entry,) = read_glossary(CASES / "two-definitions.csv")
    assert not entry.definition
    assert [section.definition[:4] for section in entry.sections.values()] == ["Arbr", "عمود"]
    data, _ = written("csv", read_glossary(CASES / "paragraphs.csv"))
    assert "coudé.\nIl porte" in data.decode()


def test_an_editors_wrapping_is_no_line_break(save):
    path = save("g.tbx", tbx('<note>Un\n      mot.\nDeux.</note><langSet xml:lang="fr"><term>mot</term></langSet>'))
    assert read_glossary(path)[0].note == "Un mot.\nDeux."


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [("Validation", "validé", "à valider"), ("Approved", "TRUE", "no"), ("Statut", "Approuvé", "Brouillon")],
)
def test_a_sheets_approval_is_that_of_its_translations(save, heading, yes, no):
    entries = read_glossary(save("g.csv", f"fr,ar,{heading}\nlaine,صوف,{yes}\nsoie,حرير,{no}\n"))
    assert [[term.approval for term in entry.terms] for entry in entries] == [["", "approved"], ["", "draft"]]


def test_a_sheet_has_no_empty_column_for_the_rarer_fields():
    header = written("csv", [Entry([Term("fr", "laine"), Term("ar", "صوف", region="DZ")])])[0].decode().split("\r")[0]
    assert "ar region" in header
    assert not any(name in header for name in ("fr region", "approv", "picture", "link", "source", "language"))


def test_memoq_leaves_drafts_out_and_says_so():
    data, glossary = written("memoq", read_glossary(CASES / "levels.tbx"))
    assert "تجريبي" not in data.decode() and "ذراع التوصيل" in data.decode() and "قطعة تصل" in data.decode()
    assert [(notice.source, notice.target) for notice in glossary.notices] == [("bielle", "ذراع تجريبي")]
    with pytest.raises(UserError, match="Every term is a draft"):
        written("memoq", [Entry([Term("fr", "bielle", approval="draft")])])


def test_memoq_pairs_a_kept_name_with_its_best_spelling(save):
    terms = [Term("fr", "Vaxorra", "deprecated"), Term("fr", "Vaxora", "preferred")]
    (entry,) = read_glossary(save("g.csv", written("memoq", [Entry(terms, do_not_translate=True)])[0]))
    assert [(term.language, term.text) for term in entry.terms] == [
        ("fr", "Vaxora"),
        ("fr", "Vaxorra"),
        ("ar", "Vaxora"),
    ]


def test_multiterm_keeps_its_entry_number_and_what_a_link_points_to(tmp_path):
    links = '<xref Ulink="https://example.org/a">ici</xref>, <xref Tlink="French:loup">loup</xref>'
    (path := tmp_path / "a.xml").write_text(
        f'<mtf><conceptGrp><concept>57</concept><descripGrp><descrip type="Note">Voir {links}.</descrip></descripGrp>'
        '<languageGrp><language lang="FR"/><termGrp><term>masque</term></termGrp></languageGrp></conceptGrp></mtf>'
    )
    [entry] = read_glossary(path)
    assert (entry.id, entry.note) == ("57", "Voir ici (https://example.org/a), loup.")
