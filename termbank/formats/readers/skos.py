"""A SKOS thesaurus in Turtle or RDF/XML. No address in it is ever fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree
from pyoxigraph import Literal, Quad, RdfFormat, parse

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats.files import InputFile, quoted
from termbank.formats.readers.fields import section_of, set_field
from termbank.formats.readers.headers import SOURCE
from termbank.formats.readers.xmlstream import records
from termbank.formats.writers.skos import DEPICTION, LABELS, OWN, RELATIONS, SKOS
from termbank.glossary.entries import Entry, Term
from termbank.glossary.languages import declared_language

_XL = "http://www.w3.org/2008/05/skos-xl#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_BASE = "file:///"  # for relative addresses
_STATUSES = {space + label: status for space in (SKOS, _XL) for status, label in LABELS.items()}
_RELATIONS = {SKOS + name: relation for relation, name in RELATIONS.items()}
_FIELDS = {f"{SKOS}definition": "definition", f"{SKOS}scopeNote": "note", f"{SKOS}note": "note"}
_FIELDS["http://purl.org/dc/terms/subject"] = "domain"
_LONGEST_ADDRESSES = 6_000  # a prefix is spelled out each time it is used
_TOO_LONG = say("%(file)s has an address of thousands of characters, which no thesaurus needs.")
_TEXT_OF = (f"{_XL}literalForm", f"{_RDF}value")
_NOT_CONCEPTS = {f"{SKOS}ConceptScheme", f"{SKOS}Collection", f"{SKOS}OrderedCollection"}

Value = tuple[str, str | None]  # a text with its language, or an address with None


def read_skos(file: InputFile, kind: str) -> Iterator[Entry]:
    said: defaultdict[str, list[tuple[str, Value]]] = defaultdict(list)
    texts: dict[str, Value] = {}  # of labels and definitions that are resources of their own
    others = set()
    for quad in _statements(file, kind):
        subject, predicate, thing = getattr(quad.subject, "value", ""), quad.predicate.value, quad.object
        value = getattr(thing, "value", ""), (thing.language or "") if isinstance(thing, Literal) else None
        if len(subject) + len(predicate) + (0 if value[1] is not None else len(value[0])) > _LONGEST_ADDRESSES:
            raise file.error(_TOO_LONG)
        if predicate in _TEXT_OF:
            texts[subject] = value
        elif predicate != f"{_RDF}type":
            said[subject].append((predicate, value))
        elif value[0] in _NOT_CONCEPTS:
            others.add(subject)
    concepts = {key: found for key, found in said.items() if any(predicate in _STATUSES for predicate, _ in found)}
    if not concepts.keys() - others:
        raise file.error(say("%(file)s is RDF, but has no SKOS concepts with labels."))
    for subject, statements in concepts.items():
        if subject not in others:
            resolved = [(name, texts.get(value[0], value) if value[1] is None else value) for name, value in statements]
            yield _entry(file, subject, resolved)


def _statements(file: InputFile, kind: str) -> Iterator[Quad]:
    if kind == "turtle":
        text = file.text()
        # The parser would run out of memory or of stack, and take the whole process with it.
        if re.search(rf"<[^<>\s]{{{_LONGEST_ADDRESSES}}}", text):
            raise file.error(_TOO_LONG)
        if text.count("<<") > 1_000:
            raise file.error(
                say("%(file)s has too many statements about statements (RDF-star); save it as plain SKOS.")
            )
        sources, syntax = iter([text.encode()]), RdfFormat.TURTLE
    else:  # our own XML reader bounds what entities may grow to, and takes any encoding
        roots = (root for root in records(file, "RDF") if root.getparent() is None)
        sources, syntax = (etree.tostring(root, encoding="utf-8") for root in roots), RdfFormat.RDF_XML
    try:
        for source in sources:
            yield from parse(source, syntax, base_iri=_BASE, lenient=True)
    except (SyntaxError, ValueError, MemoryError) as error:
        cause = re.sub(r"^Parser error .*?: ", "", clean(str(getattr(error, "msg", error))))[:200]
        line = getattr(error, "lineno", None) if kind == "turtle" else None
        raise file.error(
            (say("the RDF is broken (%(cause)s)") if line else say("%(file)s is broken RDF (%(cause)s)."))
            % {"cause": cause},
            line,
        ) from error


def _id(address: str) -> str:
    """A node with no address gets a new name at each reading, which is no id."""
    if address.startswith(OWN):
        return clean(unquote(address.removeprefix(OWN)))
    return clean(address.removeprefix(_BASE)) if ":" in address else ""


def _entry(file: InputFile, subject: str, statements: list[tuple[str, Value]]) -> Entry:
    entry = Entry([], _id(subject))
    tagged = any(tag for predicate, (_, tag) in statements if predicate in _STATUSES)
    examples = []
    for predicate, (text, tag) in statements:
        name, language = re.split("[#/]", predicate)[-1], declared_language(tag)
        if tag is None and predicate in _RELATIONS:
            entry.links[_id(text)] = _RELATIONS[predicate]
        elif predicate == DEPICTION:
            entry.pictures[clean(text)] = ""
        elif predicate in _STATUSES:
            if language or (tag == "" and not tagged):
                entry.terms += [Term(language or SOURCE, clean(text), _STATUSES[predicate])] if clean(text) else []
            else:
                file.note(
                    say("Labels in no known language, such as %(text)s, are set aside.", text=quoted(tag or "none"))
                )
        elif predicate == f"{SKOS}example" and language:
            examples.append((language, text))
        elif tag is not None or name.endswith("Match"):
            field = _FIELDS.get(predicate, "extra")
            set_field(section_of(entry, language) if language and field != "domain" else entry, name, text, field)
    order = list(LABELS)
    entry.terms.sort(key=lambda term: order.index(term.status))
    for language, text in examples:
        term = next((term for term in entry.terms if term.language == language), None)
        set_field(term or section_of(entry, language), "example", text)
    entry.links.pop("", None)
    return entry
