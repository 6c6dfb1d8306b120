"""A CSV file laid out like memoQ's own term base export: one entry a row, with columns repeated for synonyms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from aligner.messages import say
from termbank.formats.writers.delimited import write_rows
from termbank.formats.writers.profile import Glossary, Profile, leave_out_drafts
from termbank.glossary.entries import Entry, Section, Term
from termbank.glossary.languages import english_name
from termbank.glossary.status import by_language, is_usable

_NAMES = {"zh-CN": "Chinese_PRC", "zh-Hans": "Chinese_PRC", "zh-TW": "Chinese_Taiwan", "zh-Hant": "Chinese_Taiwan"}


def write(glossary: Glossary, out: BinaryIO) -> None:
    leave_out_drafts(glossary, "memoQ")
    write_rows(_rows(glossary), out, ";", "utf-8-sig")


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
        name = _NAMES.get(code) or "_".join(re.findall(r"\w+", english_name(code)))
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
    summary=say("Approved terms, domain, definitions, note and examples, with deprecated and forbidden terms marked."),
    write=write,
)
