"""TBX in all its editions and styles, and MultiTerm XML. Both nest concept, language and term.

Real files are often invalid, so nothing here depends on order or on a schema.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats.files import InputFile, quoted
from termbank.formats.readers.fields import SECTION_FIELDS, TERM_FIELDS, field_named, section_of, set_field, set_packed
from termbank.formats.readers.xmlstream import XML_LANG, Element, inline_text, records
from termbank.formats.writers.fields import unpack_note
from termbank.glossary.entries import Entry, Section, Term
from termbank.glossary.languages import declared_language, is_unknown_region

_LANGUAGE_SECTIONS = {"langSet", "langSec", "langGroup", "languageGrp"}
_TERM_SECTIONS = {"tig", "ntig", "termSec", "termGrp", "termGroup"}
_NOT_FIELDS = {"concept", "language", "system", "noteKey"}
_TERM = "\0term"
_RELATIONS = {"crossReference": "see-also", "relatedConcept": "see-also", "see": "see-also"}
for _kind in ("Generic", "Partitive"):
    _RELATIONS |= {f"broaderConcept{_kind}": "broader", f"superordinateConcept{_kind}": "broader"}
    _RELATIONS[f"subordinateConcept{_kind}"] = "narrower"
_INDENTED = re.compile(r"\n(?:\t|  )\s*")  # an editor's wrapping, and not the author's line break


Field = tuple[str, str, str]  # a name, a value, and the address or the id that it points to


def read_termbase(file: InputFile) -> Iterator[Entry]:
    for concept in records(file, "termEntry", "conceptEntry", "conceptGrp"):
        given = concept.get("id") or concept.findtext("{*}concept", "")  # MultiTerm numbers its entries
        entry = Entry([], id=clean(given), line=concept.sourceline or 0)
        fields: list[Field] = []
        sections = []
        for child in concept:
            if _name(child.tag) in _LANGUAGE_SECTIONS:
                sections.append(child)
            else:
                _collect(child, fields)
        own, packed = _sorted_out(fields, entry)
        shared = []
        for name, value in own:
            if (field := field_named(name)) == "id":
                entry.id = clean(value)
            elif field in ("pos", "approval"):
                shared.append((name, value, field))
            else:
                set_field(entry, name, value, field)
        for section in sections:
            _read_language(file, section, entry)
        for name, value, field in shared:
            for term in entry.terms:
                if not getattr(term, field):
                    set_field(term, name, value, field)
        if packed:
            _unpack(entry, packed)
        if entry.sections:
            entry.sections = {code: section for code, section in entry.sections.items() if section != Section()}
        yield entry


@lru_cache(maxsize=1024)
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _text(element: Element) -> str:
    for link in element.iterchildren("{*}xref"):  # in MultiTerm, to an address or to `language:term`
        target = link.get("Ulink") or link.get("Tlink", "").rpartition(":")[2]
        if clean(target) not in clean(inline_text(link)):
            link.tail = f" ({target}){link.tail or ''}"
    text = inline_text(element) if len(element) else element.text or ""
    return _INDENTED.sub(" ", text) if "\n" in text else text


def _collect(element: Element, fields: list[Field]) -> None:
    """Add the names and values that an element holds, with groups flattened."""
    tag = _name(element.tag)
    if tag == "transacGrp":
        fields += _transaction(element)
    elif tag.endswith(("Grp", "List")):
        first = len(fields)
        for child in element:
            _collect(child, fields)
        for at in range(first + 1, len(fields)):
            if fields[at][0].lower() == "source" and tag == "descripGrp":  # of the definition, not of the term
                fields[at] = f"{fields[first][0]} source", fields[at][1], fields[at][2]
    elif tag not in _NOT_FIELDS:
        name = _TERM if tag == "term" else element.get("type") or ("note" if tag == "descrip" else tag)
        is_grouped = tag == "note" and len(element) and element.find("{*}noteValue") is not None
        text = " ".join(element.itertext()) if is_grouped else _text(element)
        fields.append((name, text, element.get("target", "")))


def _transaction(group: Element) -> list[Field]:
    kind, people, dates = "transaction", [], []
    for child in group:
        tag, text = _name(child.tag), _text(child).strip()
        if tag == "date":
            dates.append(text)
        elif tag not in ("transac", "transactionType"):
            people.append(text)
        elif child.get("type", "transactionType") == "transactionType":
            kind = "origination" if text == "creation" else text or kind
        else:  # MultiTerm
            kind = child.get("type") or kind
            people.append(text)
    if kind == "approval":
        return [("approved by", " ".join(people), ""), ("approved on", " ".join(dates), "")]
    return [(kind, " ".join(people + dates), "")]


def _sorted_out(fields: list[Field], entry: Entry) -> tuple[list[tuple[str, str]], dict[str, Any]]:
    """One level's values, and those of our own note. Pictures and links go to the entry, wherever they stand."""
    values = []
    packed: dict[str, Any] = {}
    for name, value, target in fields:
        if target and name == "xGraphic":
            entry.pictures[clean(target)] = clean(value)
        elif target and name in _RELATIONS and "://" not in target:
            entry.links[clean(target)] = _RELATIONS[name]
        elif name != _TERM and (unpacked := unpack_note(value)) is not None:
            packed |= unpacked
        else:
            is_address = "://" in target or name == "externalCrossReference"
            values.append((name, f"{value} {target}" if is_address else value))
    return values, packed


def _unpack(entry: Entry, packed: dict[str, Any]) -> None:
    set_packed(entry, packed)
    if isinstance(packed.get("id"), str):
        entry.id = clean(packed["id"])
    if isinstance(lent := packed.get("on_terms"), list):
        for name in map(str, lent):
            values = {term.extra.get(name, "") for term in entry.terms} - {""}
            if len(values) == 1:
                entry.extra[name] = values.pop()
                for term in entry.terms:
                    term.extra.pop(name, None)
    if isinstance(sections := packed.get("sections"), dict):
        for code, fields in sections.items():
            if isinstance(fields, dict) and (language := declared_language(code)):
                set_packed(section_of(entry, language), fields)


def _read_language(file: InputFile, element: Element, entry: Entry) -> None:
    label = element.find("{*}language") if XML_LANG not in element.attrib else None
    codes = (element.get(XML_LANG), element.get("lang")) if label is None else (label.get("lang"), label.get("type"))
    language = declared_language(codes[0]) or declared_language(codes[1])
    shared: list[Field] = []
    groups: list[list[Field]] = []
    is_bare = False
    for child in element:
        tag = _name(child.tag)
        if tag in _TERM_SECTIONS or tag == "term":
            # A group with no term describes one that was left outside it.
            if not (is_bare and tag != "term" and child.find(".//{*}term") is None):
                groups.append([])
            is_bare = tag == "term"
            for part in [child] if tag == "term" else child:
                _collect(part, groups[-1])
        else:
            _collect(child, shared)
    if not language:
        if any(name == _TERM and clean(value) for fields in groups for name, value, _ in fields):
            given = codes[0] or codes[1]
            problem = say("a term has no language")
            if given:
                problem = say("a term is in %(text)s, which is not a language", text=quoted(given))
            file.set_aside(problem, element.sourceline or 0)
        return
    if (code := codes[0]) and is_unknown_region(code):
        file.note(
            say(
                "Its %(text)s, first on line %(line)s, has no known region and is read as %(language)s.",
                text=quoted(code),
                line=str(entry.line),
                language=language,
            ),
            code,
        )
    values, packed = _sorted_out(shared, entry) if shared else ([], {})
    of_terms = []
    for name, value in values:
        field = field_named(name)
        if field == "domain":
            set_field(entry, name, value, field)
        elif field in TERM_FIELDS and field not in SECTION_FIELDS and groups:
            of_terms.append((name, value, field))
        else:
            set_field(section_of(entry, language), name, value, field)
    if packed:
        set_packed(section_of(entry, language), packed)
    terms = [term for fields in groups for term in _read_terms(fields, language, entry)]
    for name, value, field in of_terms:
        for term in terms if field == "approval" else terms[:1]:
            if field != "approval" or not term.approval:
                set_field(term, name, value, field)
    entry.terms += terms


def _read_terms(fields: list[Field], language: str, entry: Entry) -> list[Term]:
    values, packed = _sorted_out(fields, entry)
    terms = [Term(language, text) for name, value in values if name == _TERM and (text := clean(value))]
    defines = False
    for name, value in values:
        if name == _TERM:
            continue
        field = "origin" if name.lower() == "source" else field_named(name)
        if field == "definition":  # a second one, of a synonym, stays on its term
            defines = section_of(entry, language).definition in ("", clean(value))
        if field == "domain":
            set_field(entry, name, value, field)
        elif (field in ("definition", "definition_source") and defines) or (not terms and field in ("note", "example")):
            set_field(section_of(entry, language), name, value, field)
        elif terms:
            set_field(terms[0], name, value, field)
    if packed and terms:
        set_packed(terms[0], packed)
    return terms
