"""A SKOS thesaurus, in Turtle or RDF/XML."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import quote

from aligner.messages import say
from termbank.formats.writers.markup import legal_entry
from termbank.formats.writers.profile import Glossary, Profile, leave_out_drafts
from termbank.glossary.entries import Entry, Section, domains_of
from termbank.glossary.status import by_language, is_usable

if TYPE_CHECKING:
    from pyoxigraph import Triple

SKOS = "http://www.w3.org/2004/02/skos/core#"
OWN = "urn:termbank:"  # before an id that is no address
DEPICTION = "http://xmlns.com/foaf/0.1/depiction"
LABELS = {"preferred": "prefLabel", "admitted": "altLabel", "deprecated": "hiddenLabel"}
RELATIONS = {"broader": "broader", "narrower": "narrower", "see-also": "related"}

_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_PREFIXES = {"skos": SKOS, "dct": "http://purl.org/dc/terms/", "foaf": "http://xmlns.com/foaf/0.1/"}
_SCHEME = OWN + "scheme:glossary"


def write(syntax: str, glossary: Glossary, out: BinaryIO) -> None:
    from pyoxigraph import RdfFormat, serialize

    leave_out_drafts(glossary, "SKOS")
    serialize(_statements(glossary), out, getattr(RdfFormat, syntax), prefixes=_PREFIXES)


def _statements(glossary: Glossary) -> Iterator["Triple"]:
    from pyoxigraph import Literal, NamedNode, Triple

    yield Triple(NamedNode(_SCHEME), NamedNode(_TYPE), NamedNode(f"{SKOS}ConceptScheme"))
    addresses: dict[str, None] = {}
    for number, entry in enumerate(glossary.entries, 1):
        address = _address(entry)
        addresses[address if entry.id and address not in addresses else f"{OWN}entry:{number}"] = None
    by_id = {entry.id: address for entry, address in zip(glossary.entries, addresses, strict=True)}
    for entry, address in zip(glossary.entries, addresses, strict=True):
        concept = NamedNode(address)
        links = [(SKOS + RELATIONS[how], by_id[other]) for other, how in entry.links.items() if other in by_id]
        pictures = [(DEPICTION, picture) for picture in entry.pictures if _is_address(picture)]
        for predicate, other in [(_TYPE, f"{SKOS}Concept"), (f"{SKOS}inScheme", _SCHEME), *links, *pictures]:
            yield Triple(concept, NamedNode(predicate), NamedNode(other))
        for predicate, text, language in _texts(entry):
            if text:
                literal = Literal(legal_entry(text, entry, glossary), language=language or None)
                yield Triple(concept, NamedNode(predicate), literal)


def _texts(entry: Entry) -> Iterator[tuple[str, str, str]]:
    for language, terms in by_language(entry).items():
        for term in terms:
            status = "deprecated" if not is_usable(term) else "preferred" if term is terms[0] else "admitted"
            yield SKOS + LABELS[status], term.text, language
            yield f"{SKOS}example", term.example, language
    parts: dict[str, Entry | Section] = {"": entry, **entry.sections}
    for language, part in parts.items():
        yield f"{SKOS}definition", part.definition, language
        yield f"{SKOS}scopeNote", part.note, language
    yield from ((_PREFIXES["dct"] + "subject", domain, "") for domain in domains_of(entry.domain))


def _address(entry: Entry) -> str:
    """A concept that came from a thesaurus keeps its address."""
    return next(filter(_is_address, (entry.id, entry.extra.get("original id", ""))), OWN + quote(entry.id, safe=""))


def _is_address(text: str) -> bool:
    from pyoxigraph import NamedNode

    try:
        return bool(re.match("https?://|urn:", text) and NamedNode(text))
    except ValueError:
        return False


_SUMMARY = say("Approved terms, definitions, notes, examples, domains, links and pictures, as a thesaurus.")
TURTLE = Profile(
    name="skos",
    label=say("SKOS in Turtle"),
    holds="concepts",
    suffix=".ttl",
    media_type="text/turtle; charset=utf-8",
    summary=_SUMMARY,
    write=partial(write, "TURTLE"),
)
RDF_XML = Profile(
    name="skos-xml",
    label=say("SKOS in RDF/XML"),
    holds="concepts",
    suffix=".rdf",
    media_type="application/rdf+xml",
    summary=_SUMMARY,
    write=partial(write, "RDF_XML"),
)
