"""A glossary as the rows of a spreadsheet."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from termbank.formats.writers.fields import ENTRY_FIELDS, EXTRA, TERM_FIELDS
from termbank.formats.writers.profile import Glossary
from termbank.glossary.entries import Entry
from termbank.glossary.status import by_language

_entry_values = attrgetter(*ENTRY_FIELDS)
_term_values = attrgetter(*TERM_FIELDS)


class Table:
    """A column of terms for each language, then the entry's fields, then each language's.

    Synonyms take further rows with the same id. A language that has run out of synonyms repeats its first term, so
    that every row reads as a translation.
    """

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.entry_extras = list(dict.fromkeys(name for entry in glossary.entries for name in entry.extra))
        self.term_extras: dict[str, dict[str, str]] = {language: {} for language in glossary.languages}
        for entry in glossary.entries:
            for term in entry.terms:
                if term.extra:
                    self.term_extras[term.language].update(term.extra)
        self.header = [*glossary.languages, *ENTRY_FIELDS.values(), *(EXTRA + name for name in self.entry_extras)]
        for language, extras in self.term_extras.items():
            labels = [*TERM_FIELDS.values(), *(EXTRA + name for name in extras)]
            self.header += [f"{language} {label}" for label in labels]

    def rows(self) -> Iterator[tuple[Entry, list[Any]]]:
        used: set[str] = set()
        for number, entry in enumerate(self.glossary.entries, 1):
            groups = by_language(entry)
            height = max(map(len, groups.values()))
            shared = [*_entry_values(entry), *(entry.extra.get(name) for name in self.entry_extras)]
            # The id is what joins an entry's rows, so two entries cannot share one.
            if entry.id in used or (height > 1 and not entry.id):
                shared[0] = f"{entry.id or 'entry'}-{number}"
            if shared[0]:
                used.add(shared[0])
            for line in range(height):
                texts: list[Any] = []
                details: list[Any] = []
                for language, extras in self.term_extras.items():
                    if terms := groups.get(language):
                        term = terms[line if line < len(terms) else 0]
                        texts.append(term.text)
                        details += _term_values(term)
                        details += map(term.extra.get, extras)
                    else:
                        texts.append(None)
                        details += [None] * (len(TERM_FIELDS) + len(extras))
                yield entry, texts + shared + details
