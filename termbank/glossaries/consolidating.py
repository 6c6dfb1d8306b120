"""Make a file's rows into entries, before any of them meets the bank."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from aligner.text.normalize import fold
from termbank.glossary.entries import Entry, Term
from termbank.glossary.identity import same_term
from termbank.glossary.joining import Joining
from termbank.glossary.snapshots import filled
from termbank.glossary.status import is_usable, names_concept
from termbank.glossary.updating import FOREIGN_ID

_OWN_ID = re.compile(r"c[0-9a-f]{15}")
_SENSES_TRIED = 20


def is_own_id(uid: str) -> bool:
    """Only our own ids name an entry: two clients' files may both have a "c1"."""
    return bool(_OWN_ID.fullmatch(uid))


def headwords(entry: Entry, languages: Sequence[str]) -> list[Term]:
    """The terms that an entry is known by: those that name it in the first of the bank's languages that it has."""
    naming = list(filter(names_concept, entry.terms)) or entry.terms
    present = [term.language for term in naming]
    language = next((code for code in languages if code in present), present[0])
    return [term for term in naming if term.language == language]


def consolidate(read: Iterable[Entry], languages: Sequence[str], *, are_rows: bool) -> list[Entry]:
    """Rows that repeat a source term give its synonyms, unless an id, domain or definition tells the senses apart."""
    found: list[Entry] = []
    rows: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in read:
        if not are_rows or entry.id:
            found.append(entry)
            continue
        head = min(
            entry.terms,
            key=lambda term: languages.index(term.language) if term.language in languages else len(languages),
        )
        earlier = rows[head.language, fold(head.text)]
        if twin := next((other for other in earlier[:_SENSES_TRIED] if _one_sense(other, entry, head)), None):
            _add_row(twin, entry, head)
        else:
            earlier.append(entry)
            found.append(entry)
    ids = set()
    for entry in found:
        if len({term.language for term in entry.terms}) < len(entry.terms):
            entry.terms = _distinct(entry.terms)
        if entry.id and (entry.id in ids or not is_own_id(entry.id)):
            entry.extra.setdefault(FOREIGN_ID, entry.id)
            entry.id = ""
        ids.add(entry.id)
    return found


def _one_sense(first: Entry, second: Entry, head: Term) -> bool:
    pairs = [(first.domain, second.domain), (first.definition, second.definition)]
    pairs += [
        (one.definition, second.sections[code].definition)
        for code, one in first.sections.items()
        if code in second.sections
    ]
    if any(one and other and one != other for one, other in pairs):
        return False
    return any(_repeats(term, head) for term in first.terms)


def _repeats(term: Term, head: Term) -> bool:
    return same_term(term, head) and not (term.pos and head.pos and term.pos != head.pos)


def _add_row(entry: Entry, row: Entry, head: Term) -> None:
    if filled(row) != filled(entry) or row.sections:
        flagged = entry.do_not_translate or row.do_not_translate
        both = (replace(one, terms=[replace(head)], do_not_translate=flagged) for one in (entry, row))
        joined = Joining().join(*both)
        for name in (*filled(joined), "sections"):
            setattr(entry, name, getattr(joined, name))
    first = next(term for term in entry.terms if _repeats(term, head))
    if is_usable(first) == is_usable(head):
        head.text = first.text
    entry.terms += row.terms


def _distinct(terms: list[Term]) -> list[Term]:
    kept: dict[tuple[str, str], Term] = {}
    for term in terms:
        first = kept.setdefault((term.language, term.text), term)
        if first != term:
            kept[term.language, term.text] = Joining().join(Entry([first]), Entry([term])).terms[0]
    return list(kept.values())
