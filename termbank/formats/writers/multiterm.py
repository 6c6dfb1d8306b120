"""MultiTerm XML. Its fields are named by the user, so they take the names of our spreadsheet columns."""

from functools import lru_cache
from typing import BinaryIO

from termbank.formats.writers.fields import EXTRA, Part, headed
from termbank.formats.writers.markup import attribute, escape, legal_entry
from termbank.formats.writers.profile import Glossary, Profile
from termbank.glossary.languages import language_name
from termbank.glossary.status import by_language


def write(glossary: Glossary, out: BinaryIO) -> None:
    out.write("\ufeff<?xml version='1.0' encoding='UTF-16' ?>\n<mtf>\n".encode("utf-16-le"))
    for number, entry in enumerate(glossary.entries, 1):
        parts = [f"<conceptGrp><concept>{number}</concept>", _field("id", entry.id), *_fields(entry)]
        groups = by_language(entry)
        for language in groups | entry.sections:
            parts.append(f"<languageGrp>{_language(language)}")
            if language in entry.sections:
                parts += _fields(entry.sections[language])
            for term in groups.get(language, ()):
                parts += [f"<termGrp><term>{escape(term.text)}</term>", *_fields(term), "</termGrp>"]
            parts.append("</languageGrp>")
        parts.append("</conceptGrp>\n")
        out.write(legal_entry("".join(parts), entry, glossary).encode("utf-16-le"))
    out.write("</mtf>\n".encode("utf-16-le"))


@lru_cache(maxsize=256)
def _language(code: str) -> str:
    return f'<language lang="{attribute(code.upper())}" type="{attribute(language_name(code))}"/>'


def _fields(part: Part) -> list[str]:
    own = [_field(heading, text) for heading, text in headed(part)]
    return own + [_field(EXTRA + name, text) for name, text in part.extra.items()]


@lru_cache(maxsize=4096)
def _field(heading: str, text: str) -> str:
    return text and f'<descripGrp><descrip type="{attribute(heading)}">{escape(text)}</descrip></descripGrp>'


MULTITERM = Profile(
    name="multiterm",
    label="MultiTerm XML",
    holds="concepts",
    suffix=".xml",
    media_type="application/xml",
    summary="For Trados MultiTerm, with every field.",
    write=write,
)
