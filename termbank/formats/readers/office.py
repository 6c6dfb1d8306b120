"""The paragraphs and tables of Word, PowerPoint and OpenDocument files, streamed from their XML."""

import posixpath
import re
import sys
import zipfile
from collections.abc import Iterator
from functools import partial

from lxml import etree

from aligner.messages import say
from termbank.formats.files import InputFile, opened_archive
from termbank.formats.readers.units import MAX_COLUMNS, Row, Sheet
from termbank.formats.readers.xmlstream import Element, local_name, records

_DOCX_PART = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "s": " ", "line-break": "\n"}
_TEXTS = ("{*}t", *(f"{{*}}{mark}" for mark in _MARKS))
# Text that was moved away or deleted, the second copy of a text box, comments, ruby readings and slide numbers.
_HIDDEN: tuple[str, ...] = ("moveFrom", "Fallback", "tracked-changes", "annotation", "rt", "ruby-text", "note-citation")
_HIDDEN += ("fld", "page-number")
_HIDDEN_TAGS = tuple(f"{{*}}{name}" for name in _HIDDEN)
_CELLS = ("tc", "table-cell", "covered-table-cell")
_CELL_TAGS = tuple(f"{{*}}{name}" for name in _CELLS)
_MOST_COPIES = 40  # of a cell: a name may be the same in every language
_ODF_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_ODF_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def paragraphs(file: InputFile, kind: str) -> Iterator[str]:
    """Every paragraph, in tables, text boxes and notes too, with tracked changes accepted. Headers lie elsewhere."""
    for part in _parts(file, kind):
        yield from map(_text, records(part, "p", "h"))


def tables(file: InputFile, kind: str) -> Iterator[Sheet]:
    number = 0
    for part in _parts(file, kind):
        for name, rows in _tables(part):
            number += 1
            yield (name if kind == "ods" and name else f"Table {number}"), rows


def _parts(file: InputFile, kind: str) -> Iterator[InputFile]:
    with opened_archive(file) as archive:
        if kind == "docx":
            names = sorted(filter(_DOCX_PART.fullmatch, archive.namelist()))
        else:
            names = _slides(file, archive) if kind == "pptx" else ["content.xml"]
        for name in names:
            yield _part(file, archive, name)


def _part(file: InputFile, archive: zipfile.ZipFile, name: str) -> InputFile:
    try:
        return InputFile(file.name, archive.getinfo(name).file_size, partial(archive.open, name))
    except KeyError as error:
        raise file.error(say("%(file)s is damaged or cut short.")) from error


def _slides(file: InputFile, archive: zipfile.ZipFile) -> list[str]:
    """In the order they are shown, each followed by its speaker's notes."""
    present = set(archive.namelist())

    def related(name: str, kind: str) -> dict[str | None, str]:
        folder, base = posixpath.split(name)
        if (index := f"{folder}/_rels/{base}.rels") not in present:
            return {}
        links = (link for link in records(_part(file, archive, index), "Relationship"))
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in links
            if link.get("Type", "").endswith(f"/{kind}")
        }

    slides = related("ppt/presentation.xml", "slide")
    order = [slide.get(_RELATION) for slide in records(_part(file, archive, "ppt/presentation.xml"), "sldId")]
    shown = dict.fromkeys(slides[key] for key in (*order, *slides) if key in slides)
    names = (name for slide in shown for name in (slide, *related(slide, "notesSlide").values()))
    return [name for name in dict.fromkeys(names) if name in present]


def _text(paragraph: Element) -> str:
    if next(paragraph.iterancestors(*_HIDDEN_TAGS), None) is not None:
        return ""
    etree.strip_elements(paragraph, *_HIDDEN_TAGS, "{*}pPr", with_tail=False)
    if not str(paragraph.tag).startswith(_ODF_TEXT):
        return "".join(_MARKS.get(local_name(part)) or part.text or "" for part in paragraph.iter(*_TEXTS))
    for mark in paragraph.iter(*_TEXTS[1:]):
        mark.text = _MARKS[local_name(mark)]
    return "".join(paragraph.itertext())


def _tables(part: InputFile) -> Iterator[tuple[str, list[Row]]]:
    """OpenDocument may repeat cells and rows into the billions, so a repeated row is given once."""
    rows: list[Row] = []
    cells: list[str] = []
    texts: list[str] = []
    line = span = 1
    gap, hidden = 0, set()
    tall: dict[int, tuple[int, str]] = {}  # for the column of each cell that spans rows, its last line and its text
    merge = ""  # Word's mark on the cell that is being read
    names = ("p", "h", "gridSpan", "vMerge", *_CELLS, "tr", "table-row", "tbl", "table", "table-properties")
    for element in records(part, *names):
        name = local_name(element)
        if name in ("p", "h"):
            if next(element.iterancestors(*_CELL_TAGS), None) is not None:
                texts.append(_text(element))
        elif name == "gridSpan":
            span = _count(next(iter(element.attrib.values()), None))
        elif name == "vMerge":
            merge = str(next(iter(element.attrib.values()), "continue"))
        elif name in _CELLS:
            repeats = _count(element.get(_ODF_TABLE + "number-columns-repeated"))
            text, at, copies = "\n".join(filter(None, texts)), len(cells) + gap, min(repeats, _MOST_COPIES)
            if merge == "continue" or name == "covered-table-cell" or element.get("vMerge") in ("1", "true"):
                last, above = tall.get(at, (0, ""))
                text, copies = (above, 1) if line <= last and not text else (text, copies)
            elif at < MAX_COLUMNS:
                height = _count(element.get(_ODF_TABLE + "number-rows-spanned") or element.get("rowSpan"))
                tall[at] = sys.maxsize if merge else line + height - 1, text
            if text:
                room = MAX_COLUMNS - len(cells)
                cells += ([""] * min(gap, room) + [text] * copies)[:room]
                gap, repeats = 0, repeats - copies
            gap, span, texts, merge = gap + repeats + span - 1, 1, [], ""
        elif name in ("tr", "table-row"):
            if cells:
                rows.append(Row(line, cells))
            line, cells, gap = line + _count(element.get(_ODF_TABLE + "number-rows-repeated")), [], 0
        elif name == "table-properties":
            if element.get(_ODF_TABLE + "display") == "false" and (style := element.getparent()) is not None:
                hidden.add(next((value for key, value in style.items() if key.endswith("}name")), ""))
        else:
            if element.get(_ODF_TABLE + "style-name") not in hidden:
                yield element.get(_ODF_TABLE + "name", ""), rows
            rows, line, tall = [], 1, {}


def _count(text: str | bytes | None) -> int:
    return max(int(text), 1) if isinstance(text, str) and text.isdecimal() and len(text) < 10 else 1
