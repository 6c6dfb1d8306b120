"""A glossary as the rows of a spreadsheet."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from termbank.formats.writers.fields import CARRIED, EXTRA, HEADINGS, SECTION_EXTRA, Part, as_lines
from termbank.formats.writers.profile import Glossary
from termbank.glossary.entries import Entry, Section, Term
from termbank.glossary.fields import Kind, is_blank
from termbank.glossary.status import by_language

# These have a column even when it is empty, for a client to fill in. Any other field has one when it is used.
_ALWAYS = {
    Entry: "domain definition note do_not_translate",
    Section: "",
    Term: "status lemma pos gender type case_sensitive frequency corpus_idf general_idf example note origin",
}


def _is_used(name: str, parts: Sequence[Part]) -> bool:
    values = list(map(attrgetter(name), parts))
    return any(values) or (0 in values and not all(map(is_blank, values)))


class _Columns:
    """The columns of one level, in one language."""

    def __init__(self, level: type[Part], parts: Sequence[Part], prefix: str = "") -> None:
        always = _ALWAYS[level].split()
        names = [name for name in CARRIED[level] if name in always or _is_used(name, parts)]
        self.values = attrgetter(*names) if len(names) > 1 else lambda part: [getattr(part, name) for name in names]
        self.maps = [(at, name) for at, name in enumerate(names) if CARRIED[level][name].kind is Kind.MAP]
        self.extras = list(dict.fromkeys(name for part in parts for name in part.extra))
        mark = SECTION_EXTRA if level is Section else EXTRA
        headings = [*(HEADINGS[level][name] for name in names), *(mark + name for name in self.extras)]
        self.header = [prefix + heading for heading in headings]
        self.blank: list[Any] = [None] * len(self.header)

    def cells(self, part: Part | None) -> list[Any]:
        if part is None:
            return self.blank
        cells = list(self.values(part))
        for at, name in self.maps:
            cells[at] = as_lines(name, cells[at])
        if self.extras:
            cells += map(part.extra.get, self.extras)
        return cells


class Table:
    """A column of terms for each language, then the entry's fields, then each language's.

    Synonyms take further rows with the same id. A language that has run out of synonyms repeats its first term, so
    that every row reads as a translation.
    """

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        terms: dict[str, list[Term]] = {language: [] for language in glossary.languages}
        sections: dict[str, list[Section]] = {}
        for entry in glossary.entries:
            for term in entry.terms:
                terms[term.language].append(term)
            for language, section in entry.sections.items():
                sections.setdefault(language, []).append(section)
        self.concept = _Columns(Entry, glossary.entries)
        self.sections = {code: _Columns(Section, parts, f"{code} ") for code, parts in sections.items()}
        self.terms = {code: _Columns(Term, parts, f"{code} ") for code, parts in terms.items()}
        groups = [self.concept, *self.sections.values(), *self.terms.values()]
        self.header = [*glossary.languages, "id", *(heading for group in groups for heading in group.header)]

    def rows(self) -> Iterator[tuple[Entry, list[Any]]]:
        used: set[str] = set()
        for number, entry in enumerate(self.glossary.entries, 1):
            groups = by_language(entry)
            height = max(map(len, groups.values()))
            shared = [entry.id, *self.concept.cells(entry)]
            for language, columns in self.sections.items():
                shared += columns.cells(entry.sections.get(language))
            # The id is what joins an entry's rows, so two entries cannot share one.
            if entry.id in used or (height > 1 and not entry.id):
                shared[0] = f"{entry.id or 'entry'}-{number}"
            if shared[0]:
                used.add(shared[0])
            for line in range(height):
                texts: list[Any] = []
                details: list[Any] = []
                for language, columns in self.terms.items():
                    terms = groups.get(language)
                    term = terms[line if line < len(terms) else 0] if terms else None
                    texts.append(term and term.text)
                    details += columns.cells(term)
                yield entry, texts + shared + details
