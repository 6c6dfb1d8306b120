"""Find a bank's terms in a text, as a CAT tool asks for them segment by segment."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain
from sys import intern
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from aligner.errors import UserError
from aligner.text.normalize import base_language
from termbank.banks.mirrors import Mirror, Mirrors
from termbank.banks.models import Bank, Term
from termbank.banks.rows import read_entries
from termbank.database import batches, listed
from termbank.glossary import entries
from termbank.glossary.entries import Derivation, Entry
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first, in_force
from termbank.wording import gettext as _

if TYPE_CHECKING:
    from termbank.usage.vocabulary import Found, Known, Vocabulary

_KEPT_TERMS = 500_000  # in all banks and languages
_KEPT_ENTRIES = 10_000  # whole ones, in each
_AT_ONCE = 5000
MAX_MATCHES = 100_000


class TooManyMatchesError(UserError):
    def __init__(self) -> None:
        super().__init__(_("The answer would be too large. Send less text at once."))


@dataclass(eq=False)
class Sense:
    """A term in one of the entries that have it. Requests share it until the entry changes, so it is only read."""

    term: entries.Term
    entry: Entry
    entry_id: int
    targets: list[entries.Term]  # best first


@dataclass(slots=True)
class Occurrence:
    start: int
    end: int
    text: str
    sense: Sense


class _Terms(Mirror):
    def __init__(self, bank: Bank, language: str) -> None:
        from termbank.usage.vocabulary import Vocabulary  # the tagger, which most pages do without

        super().__init__(bank)
        self.language = language
        self.vocabulary = Vocabulary(self._read(Term.objects.filter(bank=bank)), language)
        # Of the entries met lately: by entry, by what was asked, and by term.
        self._senses: dict[int, dict[tuple[str, bool], dict[int, Sense]]] = {}

    @property
    def size(self) -> int:
        return len(self.vocabulary)

    def read_again(self, ids: list[int]) -> bool:
        some = (Term.objects.filter(concept__in=listed(some)) for some in batches(ids, _AT_ONCE))
        self.vocabulary.replace(ids, [term for terms in some for term in self._read(terms)])
        for pk in ids:
            self._senses.pop(pk, None)
        return True

    def senses(self, ids: set[int], target_language: str, drafts: bool) -> dict[int, Sense]:
        asked = target_language, drafts
        if len(self._senses) > _KEPT_ENTRIES:
            self._senses = {pk: self._senses[pk] for pk in ids & self._senses.keys()}
        for some in batches([pk for pk in ids if asked not in self._senses.get(pk, ())], _AT_ONCE):
            for pk, entry in read_entries(Term.objects.filter(concept__in=listed(some))):
                self._senses.setdefault(pk, {})[asked] = dict(_senses_in(pk, entry, self.language, *asked))
        known = (self._senses.get(pk, {}).get(asked, {}) for pk in ids)
        return {term: sense for senses in known for term, sense in senses.items()}

    def _read(self, terms: QuerySet[Term]) -> Iterator["Known"]:
        from termbank.usage.vocabulary import Known

        names = "pk", "concept_id", "text", "pos", "type", "case_sensitive", "status", "approval", "derived__pos"
        rows = terms.in_language(self.language).values_list(*names)  # type: ignore[attr-defined]
        for pk, entry, text, pos, kind, cased, status, approval, source in rows.iterator(_AT_ONCE):
            pos = "" if source == Derivation.GUESS else pos
            yield Known(pk, entry, text, intern(pos), intern(kind), cased, intern(status), intern(approval))


def _senses_in(pk: int, entry: Entry, language: str, target: str, drafts: bool) -> Iterator[tuple[int, Sense]]:
    offered = best_first(
        one for one in entry.terms if same_language(one.language, target) and (drafts or in_force(one))
    )
    # Shared, since an entry may have thousands of synonyms.
    targets = {code: [one for one in offered if one.language != code] for code in {one.language for one in entry.terms}}
    for term in entry.terms:
        if base_language(term.language) == language:
            yield term.id or 0, Sense(term, entry, pk, targets[term.language])


_terms = Mirrors[_Terms](_KEPT_TERMS)


def _terms_of(bank: Bank, language: str) -> AbstractContextManager[_Terms]:
    language = base_language(language)
    return _terms.of(bank, lambda _fields: _Terms(bank, language), language)


def vocabulary_of(bank: Bank, language: str) -> "Vocabulary":
    """The bank's terms in a language, whatever their region, as they are now."""
    with _terms_of(bank, language) as terms:
        return terms.vocabulary


def senses_of(
    bank: Bank, found: Iterable["Found"], language: str, target_language: str, drafts: bool = False
) -> dict[int, Sense]:
    """By the term's id. One that was deleted this moment is missing."""
    if not (ids := {term.entry for hit in found for term in hit.terms}):
        return {}
    with _terms_of(bank, language) as terms:
        return terms.senses(ids, target_language, drafts)


def recognize(
    bank: Bank, texts: Sequence[str], source_language: str, target_language: str, *, drafts: bool = False
) -> list[list[Occurrence]]:
    """For each text, its terms in order. A term that is in several entries comes once for each."""
    found = vocabulary_of(bank, source_language).find(texts, drafts=drafts)
    if sum(len(hit.terms) for hits in found for hit in hits) > MAX_MATCHES:
        raise TooManyMatchesError
    senses = senses_of(bank, chain.from_iterable(found), source_language, target_language, drafts)
    return [
        [
            Occurrence(start, end, text[start:end], senses[term.id])
            for start, end, terms in hits
            for term in terms
            if term.id in senses
        ]
        for text, hits in zip(texts, found, strict=True)
    ]
