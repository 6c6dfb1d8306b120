"""The paragraphs of a document in one language: TXT, Markdown, HTML, DOCX or PDF."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial

import lxml.html
from lxml import etree

from aligner.text.normalize import clean
from termbank.formats import limits
from termbank.formats.files import InputFile
from termbank.formats.readers import reflow
from termbank.formats.readers.detect import DOCUMENTS, detect_format, format_name
from termbank.formats.readers.xmlstream import Element, local_name, records

_NOT_PROSE = ("head", "script", "style", "noscript", "template", "nav", "pre", "svg", "select", "iframe")
_BLOCKS = "address article aside blockquote br button caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 header hr"
_BLOCKS += " li main p section summary table td th tr"
_BREAK = "\ue000"
_DOCX_PART = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_DOCX_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# Text that was moved away, and the second copy that Word keeps of each text box.
_DOCX_HIDDEN = ("{*}moveFrom", "{*}Fallback")


def read_paragraphs(file: InputFile, languages: Sequence[str] = ()) -> list[str]:
    """`languages` help to tell a word's own hyphen from one at the end of a line."""
    kind = detect_format(file)
    if kind not in DOCUMENTS:
        raise file.error(f"is {format_name(kind)}, and a document must be TXT, DOCX, PDF, HTML or Markdown")
    file.check_size(limits.DOCUMENT_SIZE)
    if kind == "pdf":
        from termbank.formats.readers.pdf import read_pages

        found = reflow.paragraphs(read_pages(file), languages, wrapped=True)
    elif kind == "txt":
        found = reflow.paragraphs([page.split("\n") for page in file.text().split("\f")], languages)
    elif kind == "docx":
        found = list(map(clean, _docx(file)))
    else:
        found = list(map(clean, _html(file.text() if kind == "html" else _rendered(file.text()))))
    found = [paragraph for paragraph in found if re.search(r"[^\W\d_]", paragraph)]
    if not found and kind == "pdf":
        raise file.error("has no text in it, so it is probably a scan; run it through text recognition (OCR) first")
    if not found:
        raise file.error("has no text in it")
    return found


def _docx(file: InputFile) -> Iterator[str]:
    """Every paragraph, in tables, text boxes and notes too, with tracked changes accepted. Headers lie elsewhere."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        for name in sorted(filter(_DOCX_PART.fullmatch, archive.namelist())):
            part = InputFile(file.name, archive.getinfo(name).file_size, partial(archive.open, name))
            for paragraph in records(part, "p"):
                if next(paragraph.iterancestors(*_DOCX_HIDDEN), None) is None:
                    etree.strip_elements(paragraph, *_DOCX_HIDDEN, "{*}pPr")
                    yield "".join(map(_docx_text, paragraph.iter("{*}t", *(f"{{*}}{mark}" for mark in _DOCX_MARKS))))


def _docx_text(element: Element) -> str:
    return _DOCX_MARKS.get(local_name(element)) or element.text or ""


def _rendered(markdown: str) -> str:
    from markdown_it import MarkdownIt

    markdown = re.sub(r"\A---\n.*?\n---\n", "", markdown, flags=re.DOTALL)
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def _html(text: str) -> list[str]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(clean(text).encode() or b" ", parser)
    if root is None:
        return []
    etree.strip_elements(root, *_NOT_PROSE, with_tail=False)
    for block in root.iter(*_BLOCKS.split()):
        block.text, block.tail = _BREAK + (block.text or ""), _BREAK + (block.tail or "")
    return "".join(root.itertext()).split(_BREAK)
