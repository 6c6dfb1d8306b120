"""MultiTerm XML. Its fields are named by the user, so they take the names of our spreadsheet columns."""

from collections.abc import Callable
from functools import lru_cache
from typing import BinaryIO

from termbank.formats.writers.fields import ENTRY_FIELDS, EXTRA, TERM_FIELDS, as_text
from termbank.formats.writers.markup import attribute, escape, legal_entry
from termbank.formats.writers.profile import Glossary, Profile
from termbank.glossary.entries import Entry, Term
from termbank.glossary.status import by_language


def write(glossary: Glossary, out: BinaryIO) -> None:
    from termbank.glossary.languages import language_name

    languages = {
        code: f'<language lang="{attribute(code.upper())}" type="{attribute(language_name(code))}"/>'
        for code in glossary.languages
    }
    field = lru_cache(maxsize=4096, typed=True)(_field)
    out.write("\ufeff<?xml version='1.0' encoding='UTF-16' ?>\n<mtf>\n".encode("utf-16-le"))
    for number, entry in enumerate(glossary.entries, 1):
        parts = [f"<conceptGrp><concept>{number}</concept>", *_fields(entry, ENTRY_FIELDS, field)]
        for language, terms in by_language(entry).items():
            parts.append(f"<languageGrp>{languages[language]}")
            for term in terms:
                parts += [
                    f"<termGrp><term>{escape(term.text)}</term>",
                    *_fields(term, TERM_FIELDS, field),
                    "</termGrp>",
                ]
            parts.append("</languageGrp>")
        parts.append("</conceptGrp>\n")
        out.write(legal_entry("".join(parts), entry, glossary).encode("utf-16-le"))
    out.write("</mtf>\n".encode("utf-16-le"))


def _fields(item: Entry | Term, labels: dict[str, str], field: Callable[[str, object], str]) -> list[str]:
    own = [field(label, getattr(item, name)) for name, label in labels.items()]
    return own + [field(EXTRA + name, value) for name, value in item.extra.items()]


def _field(label: str, value: object) -> str:
    text = as_text(value)
    return text and f'<descripGrp><descrip type="{attribute(label)}">{escape(text)}</descrip></descripGrp>'


MULTITERM = Profile(
    name="multiterm",
    label="MultiTerm XML",
    holds="concepts",
    suffix=".xml",
    media_type="application/xml",
    summary="For Trados MultiTerm, with every field.",
    write=write,
)
