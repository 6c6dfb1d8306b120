"""Tell a file's format from its content. The name settles only what the content leaves open."""

import re
import zipfile

from aligner.errors import UserError
from termbank.formats import limits
from termbank.formats.files import InputFile, check_archive

MEMORIES = {"tmx", "xliff", "po"}
TERMBASES = {"tbx", "multiterm", "jsonl"}
TABLES = {"tsv", "csv", "xlsx"}
DOCUMENTS = {"txt", "markdown", "html", "docx", "pdf"}
NAMES = {"multiterm": "MultiTerm XML", "markdown": "Markdown", "txt": "plain text", "xlsx": "spreadsheet"}

_ROOTS = {"tmx": "tmx", "xliff": "xliff", "martif": "tbx", "tbx": "tbx", "mtf": "multiterm", "html": "html"}
_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)*+"
_ROOT = re.compile(_PROLOG + r"<(?:[\w.-]+:)?([\w.-]+)[\s>/]", re.DOTALL | re.IGNORECASE)
_PO = re.compile(r'^msgid\s+".*"\s*^(?:".*"\s*^)*(?:msgstr|msgid_plural)', re.MULTILINE)
_XML_SUFFIXES = {".tmx", ".tbx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".xml"}
_SUFFIXES = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html", ".xhtml": "html"}
_SUFFIXES |= {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".po": "po", ".pot": "po"}


def format_name(kind: str) -> str:
    return NAMES.get(kind, kind.upper())


def is_archive(file: InputFile) -> bool:
    try:
        return file.head.startswith(b"PK") and detect_format(file) == "zip"
    except UserError:  # whoever reads the file reports it, so that it fails alone
        return False


def detect_format(file: InputFile) -> str:
    head = file.head
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _packaged(file)
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if head.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise file.error("is in an older Office format or has a password; save it as a plain DOCX or XLSX")
    if not head or not file.start.strip():
        raise file.error("is empty")
    start = file.start
    root = match[1].lower() if (match := _ROOT.match(start)) else ""
    if root in _ROOTS:
        return _ROOTS[root]
    if file.suffix in _XML_SUFFIXES and not root:
        raise file.error("is not XML, though its name says so")
    if _SUFFIXES.get(file.suffix) == "html" or start.lstrip()[:14].lower() == "<!doctype html":
        return "html"
    if root and (file.suffix in _XML_SUFFIXES or start.lstrip().startswith("<?xml")):
        raise file.error(f"is XML with the root <{root}>, which is not TMX, XLIFF, TBX or MultiTerm XML")
    if _PO.search(start, 0, 50_000):
        return "po"
    if file.suffix in _SUFFIXES:
        return _SUFFIXES[file.suffix]
    return "jsonl" if start.startswith('{"') else "txt"


def _packaged(file: InputFile) -> str:
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        names = set(archive.namelist())
        if "[Content_Types].xml" not in names and not {"mimetype", "content.xml"} <= names:
            return "zip"
        file.check_size(limits.DOCUMENT_SIZE)
        check_archive(file, archive, limits.UNPACKED_DOCUMENT_SIZE)
        if any(name.startswith("word/document") for name in names):
            return "docx"
        if "xl/workbook.xml" in names:
            return "xlsx"
    raise file.error("is an office file that Termbank does not read; save it as DOCX, XLSX or PDF")
