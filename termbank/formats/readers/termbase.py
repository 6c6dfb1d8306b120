"""TBX in all its editions and styles, and MultiTerm XML. Both nest concept, language and term.

Real files are often invalid, so nothing here depends on order or on a schema.
"""

from collections.abc import Iterator
from functools import lru_cache

from aligner.text.normalize import clean
from termbank.formats.files import InputFile
from termbank.formats.readers.fields import check_values, field_named, keep, set_entry_field, set_term_field
from termbank.formats.readers.xmlstream import XML_LANG, Element, inline_text, records
from termbank.formats.writers.fields import NOTE_MARK, unpack_note
from termbank.glossary.entries import Entry, Term
from termbank.glossary.languages import declared_language

Field = tuple[str, str]

_LANGUAGE_SECTIONS = {"langSet", "langSec", "langGroup", "languageGrp"}
_TERM_SECTIONS = {"tig", "ntig", "termSec", "termGrp", "termGroup"}
_NOT_FIELDS = {"concept", "language", "system", "noteKey"}


def read_termbase(file: InputFile) -> Iterator[Entry]:
    for concept in records(file, "termEntry", "conceptEntry", "conceptGrp"):
        entry = Entry([], id=clean(concept.get("id", "")), line=concept.sourceline or 0)
        fields: list[Field] = []
        sections = []
        for child in concept:
            if _name(child.tag) in _LANGUAGE_SECTIONS:
                sections.append(child)
            else:
                _collect(child, fields)
        shared = [(name, value) for name, value in fields if not _set_on_entry(entry, name, value)]
        for section in sections:
            _read_language(file, section, entry)
        for name, value in shared:
            for term in entry.terms:
                if not term.pos:
                    set_term_field(term, name, value)
        yield entry


@lru_cache(maxsize=1024)
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _text(element: Element) -> str:
    return inline_text(element) if len(element) else element.text or ""


def _collect(element: Element, fields: list[Field]) -> None:
    """Add the names and values that an element holds, with groups flattened."""
    tag = _name(element.tag)
    if tag == "transacGrp":
        kinds = [child for child in element if _name(child.tag) in ("transac", "transactionType")]
        multiterm = bool(kinds) and kinds[0].get("type", "transactionType") != "transactionType"
        kind = "" if not kinds else kinds[0].get("type", "") if multiterm else _text(kinds[0]).strip()
        fields.append((kind or "transaction", " ".join(_text(c) for c in element if multiterm or c not in kinds)))
    elif tag.endswith(("Grp", "List")):
        first = len(fields)
        for child in element:
            _collect(child, fields)
        for at in range(first + 1, len(fields)):
            if fields[at][0].lower() == "source" and tag == "descripGrp":  # of the definition, not of the term
                fields[at] = f"{fields[first][0]} source", fields[at][1]
    elif tag not in _NOT_FIELDS:
        name = "\0term" if tag == "term" else element.get("type") or ("note" if tag == "descrip" else tag)
        target = element.get("target", "") if "://" in element.get("target", "") else ""
        text = " ".join(element.itertext()) if tag == "note" and element.find("{*}noteValue") is not None else None
        fields.append((name, f"{_text(element) if text is None else text} {target}".strip()))


def _set_on_entry(entry: Entry, name: str, value: str) -> bool:
    field = field_named(name)
    if field == "id":
        entry.id = clean(value)
    elif field == "pos":
        return False
    elif not unpack_note(value, entry):
        set_entry_field(entry, name, value, field)
    return True


def _read_language(file: InputFile, section: Element, entry: Entry) -> None:
    label = section.find("{*}language") if XML_LANG not in section.attrib else None
    codes = (section.get(XML_LANG), section.get("lang")) if label is None else (label.get("lang"), label.get("type"))
    language = declared_language(codes[0]) or declared_language(codes[1])
    terms: list[Term] = []
    shared: list[Field] = []
    for child in section:
        tag = _name(child.tag)
        if tag in _TERM_SECTIONS or tag == "term":
            fields: list[Field] = []
            for part in [child] if tag == "term" else child:
                _collect(part, fields)
            terms += _read_terms(fields, language, entry)
        else:
            _collect(child, shared)
    if terms and not language:
        given = codes[0] or codes[1]
        raise file.error(f"“{given}” is not a language" if given else "a term has no language", section.sourceline)
    for name, value in shared:
        _set_on_term(entry, terms[0] if terms else None, language, name, value)
    entry.terms += terms


def _read_terms(fields: list[Field], language: str, entry: Entry) -> list[Term]:
    terms = [Term(language, text) for name, value in fields if name == "\0term" and (text := clean(value))]
    packed = ""
    for name, value in fields:
        if value.startswith(NOTE_MARK) and not packed and terms and unpack_note(value, Term("", "")):
            packed = value
        elif name != "\0term":
            _set_on_term(entry, terms[0] if terms else None, language, name, value)
    if packed:
        unpack_note(packed, terms[0])
        check_values(terms[0])
    return terms


def _set_on_term(entry: Entry, term: Term | None, language: str, name: str, value: str) -> None:
    field = field_named(name)
    if field == "domain" or (field == "definition" and entry.definition in ("", clean(value))):
        set_entry_field(entry, name, value, field)
    elif term:
        set_term_field(term, name, value, "origin" if name.lower() == "source" else field)
    elif field in ("definition", "note", "example") and clean(value):
        keep(entry.extra, f"{name} ({language})", clean(value))
