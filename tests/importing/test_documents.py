import io

import docx
import pytest

from aligner.errors import UserError
from termbank.formats import limits
from termbank.formats.files import as_file
from termbank.formats.readers.documents import read_paragraphs
from termbank.formats.sides import text_side
from tests.importing.builders import PAIRS, STORY, pdf, zipped


def paragraphs(path):
    return read_paragraphs(as_file(path), ["fr"])


def test_docx_gives_tables_and_insertions_but_no_header_or_deletion(save):
    document, out = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Confidentiel"
    paragraph = document.add_paragraph("Le tapis ")
    change = '<w:{0} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:r>{1}</w:r></w:{0}>'
    paragraph._p.append(docx.oxml.parse_xml(change.format("del", "<w:delText>bleu</w:delText>")))
    paragraph._p.append(docx.oxml.parse_xml(change.format("ins", "<w:t>rouge</w:t>")))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Matières"
    table.cell(1, 0).text, table.cell(1, 1).text = "laine", "soie"
    document.save(out)
    assert paragraphs(save("d.docx", out.getvalue())) == ["Le tapis rouge", "Matières", "laine", "soie"]


def test_html_gives_prose_only_with_blocks_apart(save):
    page = "<html><head><title>t</title></head><body><nav>Accueil</nav><p>Le <b>ta</b>pis\nrouge</p><p>La laine</p>"
    page += "<script>var x</script><table><tr><td>un</td><td>deux &amp; trois</td></tr></table></body></html>"
    assert paragraphs(save("p.html", page)) == ["Le tapis rouge", "La laine", "un", "deux & trois"]


def test_markdown_loses_its_marks_and_code(save):
    text = "---\ntitle: x\n---\n# Tapis\n\nLa *laine* est [teinte](a.html)\nà la main.\n\n```\ncode()\n```\n- soie\n"
    assert paragraphs(save("n.md", text)) == ["Tapis", "La laine est teinte à la main.", "soie"]


def test_a_pdf_loses_running_headers_page_numbers_and_broken_hyphens(save):
    bodies = [
        ["La ville ancienne est inscrite depuis longtemps au patri-", "moine mondial, rappelle sans cesse son porte-"],
        ["parole, qui se rend chaque semaine dans les ateliers de", "poterie."],
    ]
    pages = [["Rapport annuel 2020", *lines, f"Page {number} sur 2"] for number, lines in enumerate(bodies, 1)]
    assert paragraphs(save("r.pdf", pdf(*pages))) == [
        "La ville ancienne est inscrite depuis longtemps au patrimoine mondial, rappelle sans cesse son "
        "porte-parole, qui se rend chaque semaine dans les ateliers de poterie."
    ]


def test_a_scan_says_so(save):
    with pytest.raises(UserError, match="probably a scan"):
        paragraphs(save("scan.pdf", pdf([])))


@pytest.mark.parametrize("side", [0, 1])
def test_text_wrapped_at_a_margin_gives_whole_sentences(save, side):
    import textwrap

    sentences = [pair[side] for pair in STORY]
    path = save("t.txt", textwrap.fill(" ".join(sentences), 60))
    assert text_side([path], ("fr", "ar")[side]).texts == sentences


def test_a_run_of_text_with_no_punctuation_is_cut_at_spaces(save):
    text = " ".join([PAIRS[1][0].rstrip(".").lower()] * 1500)
    pieces = text_side([save("table.txt", text)], "fr").texts
    assert " ".join(pieces) == text
    assert max(map(len, pieces)) <= 2000


def test_one_bad_file_in_a_folder_or_archive_fails_alone(save):
    archive = zipped({"a.txt": PAIRS[0][0], "b.pdf": b"%PDF-1.4 broken", "__MACOSX/._a.txt": b"\0\5"})
    save("texts/one.zip", archive)
    save("texts/arabic.txt", PAIRS[0][1])
    folder = save("texts/two.md", PAIRS[1][0]).parent
    warnings = []
    side = text_side([folder], "fr", warnings.append)
    assert (side.texts, side.documents) == ([PAIRS[0][0], PAIRS[1][0]], [0, 1])
    assert len(warnings) == 2
    assert "arabic.txt is not in French" in warnings[0]
    assert "b.pdf is a damaged PDF" in warnings[1]


def test_an_archive_writes_nothing_whatever_its_names(save, tmp_path):
    path = save("inner/a.zip", zipped({"../out.txt": PAIRS[0][0]}))
    assert text_side([path], "fr").texts == [PAIRS[0][0]]
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]


@pytest.mark.parametrize(
    ("limit", "message"), [("UNPACKED_SIZE", "unpacks to more"), ("FILES", "3 files"), ("FILE_SIZE", "larger than")]
)
def test_past_a_limit_comes_a_refusal(save, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UserError, match=message):
        text_side([save("a.zip", zipped({f"{number}.txt": PAIRS[0][0] for number in range(3)}))], "fr")


def test_an_arabic_pdf_comes_out_in_reading_order(save):
    """Glyphs are drawn from left to right, with lam-alef as one ligature."""
    seen = [*".19-ديفوك ", *")ماعلا( م", "لا", *"سلا"]
    alphabet = list(dict.fromkeys(seen))
    line = "".join(chr(65 + alphabet.index(glyph)) for glyph in seen)
    assert paragraphs(save("ar.pdf", pdf([line], letters=alphabet))) == ["السلام (العام) كوفيد-19."]


@pytest.mark.parametrize(
    "operators",
    [
        r"[(La)-300(l)20(ai)<6e65>]TJ ( \(brute\)) Tj",
        "( \\050brute\\051) Tj -40 0 Td (La laine) Tj",
        "(La ) Tj /Span <</ActualText (laine)>> BDC (xx) Tj EMC q 2 0 0 2 0 0 cm Q % (no) Tj\n( (brute)) Tj",
        "0 1 -1 0 50 50 Tm (La laine) Tj BI /W 1 ID (x) Tj EI 1 Td Q ( (brute)) Tj",
    ],
)
def test_a_pdfs_text_is_put_together_however_it_is_drawn(save, operators):
    assert paragraphs(save("p.pdf", pdf(operators))) == ["La laine (brute)"]
