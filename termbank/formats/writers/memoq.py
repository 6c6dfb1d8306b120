"""A CSV file laid out like memoQ's own term base export: one entry a row, with columns repeated for synonyms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from aligner.errors import UserError
from termbank.formats.writers.delimited import write_rows
from termbank.formats.writers.profile import Glossary, Notice, Profile
from termbank.glossary.entries import Entry, Section, Term
from termbank.glossary.languages import language_name
from termbank.glossary.status import best_first, by_language, in_force, is_usable


def write(glossary: Glossary, out: BinaryIO) -> None:
    _leave_out_drafts(glossary)
    write_rows(_rows(glossary), out, ";", "utf-8-sig")


def _leave_out_drafts(glossary: Glossary) -> None:
    reason = "The term is a draft, and memoQ would show it as approved."
    entries = []
    for entry in glossary.entries:
        if drafts := [term for term in entry.terms if not in_force(term)]:
            source = best_first(term for term in entry.terms if term.language == glossary.languages[0])[:1]
            for term in drafts:
                texts = (
                    (source[0].text, term.text) if source and term.language != source[0].language else (term.text, "")
                )
                glossary.notices.append(Notice(*texts, "status", reason))
            entry = replace(entry, terms=list(filter(in_force, entry.terms)))
        if entry.terms:
            entries.append(entry)
    if glossary.entries and not entries:
        raise UserError("Every term is a draft, and memoQ has no place for drafts.")
    glossary.entries = entries


def _terms(entry: Entry, languages: list[str]) -> dict[str, list[Term]]:
    groups = by_language(entry)
    if entry.do_not_translate:  # memoQ shows only pairs, so a term that stays as it is stands in every language
        kept = [term for code in languages for term in groups.get(code, ()) if is_usable(term)][:1]
        for code in languages:
            if not any(map(is_usable, own := groups.get(code, []))):
                groups[code] = [replace(term, example="") for term in kept] + own
    return groups


def _rows(glossary: Glossary) -> Iterator[list[object]]:
    groups = [_terms(entry, glossary.languages) for entry in glossary.entries]
    widths = {code: max([1, *(len(group.get(code, ())) for group in groups)]) for code in glossary.languages}
    header: list[object] = ["Entry_ID", "Entry_Subject", "Entry_Domain", "Entry_Note"]
    for code, width in widths.items():
        name = "_".join(re.findall(r"\w+", language_name(code)))
        header += [f"{name}_Def", *[name, "Term_Info", "Term_Example"] * width]
    yield header
    for number, (entry, group) in enumerate(zip(glossary.entries, groups, strict=True)):
        row: list[object] = [number, "", entry.domain, entry.note]
        for code, width in widths.items():
            terms = group.get(code, [])
            shared = entry.definition if code == glossary.languages[0] else ""
            row.append("\n".join(filter(None, (shared, entry.sections.get(code, Section()).definition))))
            for term in terms:
                row += [term.text, _information(term), term.example]
            row += [""] * 3 * (width - len(terms))
        yield row


def _information(term: Term) -> str:
    case = "CaseSense" if term.case_sensitive else "CasePermissive"
    return f"{case};HalfPrefix" + ("" if is_usable(term) else ";NonTerm")


MEMOQ = Profile(
    name="memoq",
    label="memoQ CSV",
    holds="concepts",
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    summary="Approved terms, domain, definitions, note and examples, with deprecated and forbidden terms marked.",
    write=write,
)
