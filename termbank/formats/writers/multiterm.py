"""MultiTerm XML. Its fields are named by the user, so they take the names of our spreadsheet columns."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import BinaryIO

from aligner.messages import say
from termbank.formats.bundles import Writers, write_bundle
from termbank.formats.writers.fields import CARRIED, EXTRA, HEADINGS, Part, headed
from termbank.formats.writers.markup import attribute, escape, legal_entry
from termbank.formats.writers.profile import Glossary, Profile
from termbank.formats.writers.xdt import Fields, definition
from termbank.glossary.entries import Entry, Section, Term
from termbank.glossary.languages import english_name
from termbank.glossary.own_fields import LEVELS, at_level
from termbank.glossary.status import by_language

Naming = Callable[[str], str]  # of the fields in `extra`


def write(glossary: Glossary, out: BinaryIO, named: Naming = EXTRA.__add__) -> None:
    out.write("\ufeff<?xml version='1.0' encoding='UTF-16' ?>\n<mtf>\n".encode("utf-16-le"))
    for number, entry in enumerate(glossary.entries, 1):
        parts = [f"<conceptGrp><concept>{number}</concept>", _field("id", entry.id), *_fields(entry, named)]
        groups = by_language(entry)
        for language in groups | entry.sections:
            parts.append(f"<languageGrp>{_language(language)}")
            if language in entry.sections:
                parts += _fields(entry.sections[language], named)
            for term in groups.get(language, ()):
                parts += [f"<termGrp><term>{escape(term.text)}</term>", *_fields(term, named), "</termGrp>"]
            parts.append("</languageGrp>")
        parts.append("</conceptGrp>\n")
        out.write(legal_entry("".join(parts), entry, glossary).encode("utf-16-le"))
    out.write("</mtf>\n".encode("utf-16-le"))


def write_with_definition(glossary: Glossary, out: BinaryIO) -> None:
    languages = [*glossary.languages, *(code for entry in glossary.entries for code in entry.sections)]
    described = definition(glossary.title, dict.fromkeys(languages), list(_levels(glossary)))

    def write_definition(part: BinaryIO) -> None:
        part.write(described.encode())

    files: Writers = {"termbase.xml": partial(write, glossary, named=_plain_name), "termbase.xdt": write_definition}
    write_bundle(files, glossary.pictures, out)


@lru_cache(maxsize=4096)
def _plain_name(name: str) -> str:
    """A field goes by its own name, unless an import would take that for one of ours."""
    from termbank.formats.readers.fields import field_named

    return EXTRA + name if field_named(name) or name.lower() == "source" or name.startswith(EXTRA) else name


def _levels(glossary: Glossary) -> Iterator[Fields]:
    """Our fields and the bank's own, and any others that an entry fills."""
    entries = glossary.entries
    parts: dict[type[Part], Iterable[Part]] = {
        Entry: entries,
        Section: (section for entry in entries for section in entry.sections.values()),
        Term: (term for entry in entries for term in entry.terms),
    }
    for level, (kind, found) in zip(LEVELS, parts.items(), strict=True):
        own = {name: dict.fromkeys(choices) for name, choices in at_level(glossary.own_fields, level).items()}
        for part in found:
            for name, value in part.extra.items():
                if own.setdefault(name, {}) and value:
                    own[name][value] = None  # MultiTerm refuses a value that its list lacks
        ours = {HEADINGS[kind][name]: list(field.choices) for name, field in CARRIED[kind].items()}
        yield ({"id": []} if kind is Entry else {}) | ours | {_plain_name(name): list(own[name]) for name in own}


@lru_cache(maxsize=256)
def _language(code: str) -> str:
    return f'<language lang="{attribute(code.upper())}" type="{attribute(english_name(code))}"/>'


def _fields(part: Part, named: Naming) -> list[str]:
    own = [_field(heading, text) for heading, text in headed(part)]
    return own + [_field(named(name), text) for name, text in part.extra.items()]


@lru_cache(maxsize=4096)
def _field(heading: str, text: str) -> str:
    return text and f'<descripGrp><descrip type="{attribute(heading)}">{escape(text)}</descrip></descripGrp>'


MULTITERM = Profile(
    name="multiterm",
    label="MultiTerm XML",
    holds="concepts",
    suffix=".xml",
    media_type="application/xml",
    summary=say("The entries alone, for a termbase that already has their fields."),
    write=write,
)
MULTITERM_ZIP = Profile(
    name="multiterm-zip",
    label=say("MultiTerm XML with its definition"),
    holds="concepts",
    suffix=".zip",
    media_type="application/zip",
    summary=say("For Trados MultiTerm: make a termbase from the .xdt file, then import the XML. Pictures come along."),
    write=write_with_definition,
)
