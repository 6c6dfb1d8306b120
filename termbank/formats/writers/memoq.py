"""A CSV file laid out like memoQ's own term base export: one entry a row, with columns repeated for synonyms."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from termbank.formats.writers.delimited import write_rows
from termbank.formats.writers.profile import Glossary, Profile
from termbank.glossary.entries import Term
from termbank.glossary.status import by_language


def write(glossary: Glossary, out: BinaryIO) -> None:
    write_rows(_rows(glossary), out, ";", "utf-8-sig")


def _rows(glossary: Glossary) -> Iterator[list[object]]:
    from termbank.glossary.languages import language_name

    groups = [by_language(entry) for entry in glossary.entries]
    widths = {code: max(len(group.get(code, ())) for group in groups) for code in glossary.languages}
    header: list[object] = ["Entry_ID", "Entry_Subject", "Entry_Domain", "Entry_Note"]
    for code, width in widths.items():
        name = "_".join(re.findall(r"\w+", language_name(code)))
        header += [f"{name}_Def", *[name, "Term_Info", "Term_Example"] * width]
    yield header
    for number, (entry, group) in enumerate(zip(glossary.entries, groups, strict=True)):
        row: list[object] = [number, "", entry.domain, entry.note]
        for code, width in widths.items():
            # memoQ shows a pair only, so a term that stays as it is stands in every language.
            terms = group.get(code) or (entry.terms[:1] if entry.do_not_translate else [])
            row.append(entry.definition if code == glossary.languages[0] else "")
            for term in terms[:width]:
                row += [term.text, _information(term), term.example]
            row += [""] * 3 * (width - len(terms))
        yield row


def _information(term: Term) -> str:
    case = "CaseSense" if term.case_sensitive else "CasePermissive"
    return f"{case};HalfPrefix" + (";NonTerm" if term.status in ("deprecated", "forbidden") else "")


MEMOQ = Profile(
    name="memoq",
    label="memoQ CSV",
    holds="concepts",
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    summary="Terms, domain, definition, note and examples, with deprecated and forbidden terms marked.",
    write=write,
)
