"""Tell a file's format from its content. The name settles only what the content leaves open."""

import json
import re

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats import limits
from termbank.formats.files import InputFile, check_archive, opened_archive

MEMORIES = {"tmx", "xliff", "po", "sdltm", "wordfast"}
TERMBASES = {"tbx", "multiterm", "jsonl", "turtle", "rdf"}
WORKBOOKS = {"xlsx", "xls", "ods"}
TABLES = {"tsv", "csv", "json"} | WORKBOOKS
DOCUMENTS_WITH_TABLES = {"markdown", "html", "docx", "odt", "pptx", "odp"}
DOCUMENTS = {"txt", "pdf", "subtitles"} | DOCUMENTS_WITH_TABLES
NAMES = {"multiterm": "MultiTerm XML", "markdown": "Markdown", "txt": say("plain text"), "xlsx": say("spreadsheet")}
NAMES |= {
    "turtle": say("SKOS in Turtle"),
    "rdf": say("SKOS in RDF/XML"),
    "sdltm": say("Trados memory"),
    "subtitles": say("subtitles"),
}
NAMES |= {"wordfast": say("Wordfast memory")}

_ROOTS = {"tmx": "tmx", "xliff": "xliff", "martif": "tbx", "tbx": "tbx", "mtf": "multiterm", "html": "html"}
_ROOTS |= {"rdf": "rdf"}
_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)*+"
_ROOT = re.compile(_PROLOG + r"<(?:[\w.-]+:)?([\w.-]+)[\s>/]", re.DOTALL | re.IGNORECASE)
_STARTS = {
    # Its header, or one of its first lines, which starts with a time such as 20240105~101011.
    "wordfast": re.compile(r'"?%[\d~]*"?\t[^\n]*%(?:TU=|Wordfast)|(?:[^\r\n]*+[\r\n]++){0,8}?"?\d{8}~\d{6}"?\t'),
    "subtitles": re.compile(r"WEBVTT\b|\[Script Info\]|(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *--> *\d"),
    "turtle": re.compile(r"(?:#.*\s+)*+(?:@?prefix +[\w.-]*: *<|@base +<|<\w+:[^\s<>]+> +(?:<\w+:|a ))", re.IGNORECASE),
    "json": re.compile(r'(?:\[\s*)*+\{\s*"(?:[^"\\\n]|\\.)*+"\s*:|\[\s*\[\s*"'),
}
_PO = re.compile(r'^msgid\s+".*"\s*^(?:".*"\s*^)*(?:msgstr|msgid_plural)', re.MULTILINE)
_XML_SUFFIXES = {".tmx", ".tbx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".xml", ".rdf"}
_SUFFIXES = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html", ".xhtml": "html"}
_SUFFIXES |= {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "json", ".json": "json", ".po": "po", ".pot": "po"}
_SUFFIXES |= {".ttl": "turtle", ".nt": "turtle"} | dict.fromkeys((".srt", ".vtt", ".ass", ".ssa"), "subtitles")
_OPEN_DOCUMENTS = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp"}

# Formats that are not read, each with what to do instead.
_SIGNATURES = {
    (b"{\\rtf",): say("%(file)s is RTF; save it as DOCX or PDF."),
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): say(
        "%(file)s is compressed with gzip or the like; unpack it, or make a ZIP archive of it."
    ),
    (b"7z\xbc\xaf", b"Rar!\x1a"): say("%(file)s is a 7-Zip or RAR archive; unpack it, or make a ZIP archive of it."),
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): say(
        "%(file)s is a picture; run it through text recognition (OCR) first."
    ),
    (b"\0\1\0\0Standard ",): say(
        "%(file)s is a MultiTerm termbase (SDLTB) or an Access database; export it as MultiTerm XML."
    ),
    (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde"): say("%(file)s is a compiled gettext catalogue (MO); use its PO file."),
    (b"<RTF Preamble>", b"<TrU>"): say("%(file)s is a Trados Workbench text export; export the memory as TMX."),
}
_OTHER_SUFFIXES = {
    ".yaml .yml": say("%(file)s is YAML; put its terms in a spreadsheet, or export it as XLIFF."),
    ".toml .ini .cfg .conf": say(
        "%(file)s is a TOML or INI file; put its terms in a spreadsheet, or export it as XLIFF."
    ),
    ".properties .strings .ftl .arb .rc .resx": say(
        "%(file)s is a program's file of strings; put its terms in a spreadsheet, or export it as XLIFF."
    ),
    ".js .py .php .sql .java .css": say(
        "%(file)s is source code; put its terms in a spreadsheet, or export it as XLIFF."
    ),
    ".tex .bib .mif": say("%(file)s is LaTeX, BibTeX or FrameMaker source; save it as DOCX or PDF."),
    ".obo .owl .n3 .trig .jsonld": say(
        "%(file)s is an ontology in a form that Termbank does not read; save it as SKOS in Turtle."
    ),
    ".dsl .ifo .dict": say("%(file)s is a dictionary program's file; put its terms in a spreadsheet."),
    ".sbv .sub .smi .ttml .dfxp": say(
        "%(file)s is a kind of subtitles that Termbank does not read; save it as SRT or WebVTT."
    ),
    ".tar": say("%(file)s is a TAR archive; unpack it, or make a ZIP archive of it."),
}
_REFUSALS = {suffix: refusal for suffixes, refusal in _OTHER_SUFFIXES.items() for suffix in suffixes.split()}
_OLD_OFFICE = {
    "EncryptedPackage": say("%(file)s is protected by a password."),
    "WordDocument": say("%(file)s is in Word's older format (DOC); save it as DOCX."),
    "PowerPoint Document": say("%(file)s is in PowerPoint's older format (PPT); save it as PPTX."),
}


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
    if head.startswith(b"SQLite format 3\0"):
        return "sdltm"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound(file)
    for signatures, refusal in _SIGNATURES.items():
        if head.removeprefix(b"\xef\xbb\xbf").startswith(signatures):
            raise file.error(refusal)
    if file.suffix == ".tar":
        raise file.error(_REFUSALS[".tar"])
    if not head or not file.start.strip():
        raise file.error(say("%(file)s is empty."))
    return _textual(file, file.start.lstrip())


def _textual(file: InputFile, start: str) -> str:
    root = match[1].lower() if (match := _ROOT.match(start)) else ""
    if root in _ROOTS:
        return _ROOTS[root]
    if file.suffix in _XML_SUFFIXES and not root:
        raise file.error(say("%(file)s is not XML, though its name says so."))
    if _SUFFIXES.get(file.suffix) == "html" or start[:14].lower() == "<!doctype html" or root == "table":
        return "markdown" if _SUFFIXES.get(file.suffix) == "markdown" else "html"
    if root and (file.suffix in _XML_SUFFIXES or start.startswith("<?xml")):
        raise file.error(
            say(
                "%(file)s is XML with the root <%(root)s>, which is not TMX, XLIFF, TBX, MultiTerm XML or SKOS.",
                root=root[:40],
            )
        )
    if _PO.search(start, 0, 50_000):
        return "po"
    kind = next((kind for kind, pattern in _STARTS.items() if pattern.match(start, 0, 50_000)), "")
    if file.suffix in _REFUSALS and kind != "turtle":
        raise file.error(_REFUSALS[file.suffix])
    kind = kind or _SUFFIXES.get(file.suffix, "txt")
    return "jsonl" if kind == "json" and _is_term_record(start.partition("\n")[0]) else kind


def _is_term_record(line: str) -> bool:
    """A line of our own JSON Lines, or of the WMT task's. Any other JSON is read as a table."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return False
    if not isinstance(record, dict):
        return False
    has_terms = any(isinstance(record.get(name), dict) for name in ("terms", "proper"))
    return has_terms or {"source", "target", "instruction"} <= record.keys()


def _compound(file: InputFile) -> str:
    file.check_size(limits.DOCUMENT_SIZE)
    with file.open() as stream:
        data = stream.read()
    for name, refusal in _OLD_OFFICE.items():
        if name.encode("utf-16-le") + b"\0\0" in data and (file.suffix != ".xls" or "password" in refusal):
            raise file.error(refusal)
    if not any(f"{name}\0".encode("utf-16-le") in data for name in ("Workbook", "Book")):
        raise file.error(say("%(file)s is in an older Office format; save it as DOCX or XLSX."))
    return "xls"


def _packaged(file: InputFile) -> str:
    with opened_archive(file) as archive:
        names = set(archive.namelist())
        if "[Content_Types].xml" not in names and "mimetype" not in names:
            return "zip"
        file.check_size(limits.DOCUMENT_SIZE)
        check_archive(file, archive, limits.UNPACKED_DOCUMENT_SIZE)
        if any(name.startswith("word/document") for name in names):
            return "docx"
        if "xl/workbook.xml" in names:
            return "xlsx"
        if "ppt/presentation.xml" in names:
            return "pptx"
        if "mimetype" in names:
            with archive.open("mimetype") as part:
                media_type = part.read(100)
            if kind := _OPEN_DOCUMENTS.get(media_type.rpartition(b"opendocument.")[2].partition(b"-")[0].strip()):
                return kind
    name = file.suffix[1:].upper() or "office"
    raise file.error(
        say("%(file)s is a kind of %(name)s file that Termbank does not read; save it as DOCX, XLSX or PDF.", name=name)
    )
