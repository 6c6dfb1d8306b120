"""Finding entries, whatever the case, accents, vowel marks and inflection."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import and_, eq
from typing import Any

import numpy as np
import regex
from django.db.models import Prefetch, QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA

from aligner.text.lexicon import zipf
from aligner.text.normalize import base_language, clean, fold
from termbank.banks.index import START, Index, index_of
from termbank.banks.keys import folded, split_words, word_forms
from termbank.banks.models import Bank, Concept, Term
from termbank.banks.store import open_entries
from termbank.glossary.cells import parts_of
from termbank.glossary.entries import MAX_TERM_LENGTH, Entry, domains_of
from termbank.glossary.languages import same_language, script

_MAX_WORDS = 12
_SHORTEST_INFIX = 3  # fewer letters match only at the start of a word
_SHORTEST_INFIX_IN_PROSE = 4
_ONE_TYPO, _TWO_TYPOS = 4, 8  # are forgiven in a word of so many letters
_CORRECTIONS_TRIED = 8
_EXCERPT_KEY = 6  # letters of a word, which its inflected forms are likely to share
_COMMON_WORD = 5.7  # on the Zipf scale: "of", "de", "في"
_SCRIPTS = {code: regex.compile(rf"\p{{{code}}}") for code in ("Latn", "Arab", "Cyrl", "Grek", "Hebr", "Deva")}

Ids = Sequence[int] | QuerySet


@dataclass(frozen=True)
class Filters:
    """One term of an entry must fit the query and all that is asked of terms together."""

    language: str = ""
    status: str = ""
    pos: str = ""
    approval: str = ""  # an `Approval`, or `index.WAITING`
    domain: str = ""
    missing: str = ""  # entries with no term in this language
    do_not_translate: bool = False
    extra: Mapping[str, str] = field(default_factory=dict)  # the bank's own fields: a choice, or a part of the text
    terms_only: bool = False  # the query is not looked for in definitions, notes and own fields
    recent_first: bool = False

    @property
    def narrow(self) -> bool:
        return replace(self, terms_only=False, recent_first=False) != Filters()


def search_entries(bank: Bank, query: str = "", filters: Filters | None = None) -> Ids:
    """Concept ids, best match first, or in alphabetical order without a query. Paginate, then `load_entries`.

    No typo is forgiven here: see `corrected`.
    """
    query, filters = clean(query), filters or Filters()
    if not query and not filters.narrow:
        order = ("-updated_at", "-pk") if filters.recent_first else ("heading", "pk")
        return Concept.objects.filter(bank=bank).order_by(*order).values_list("pk", flat=True)
    with index_of(bank) as index:
        found = index.entries["id"][_Search(bank, index, filters).rows(query)]
    return found.tolist()


def forgiving_search(bank: Bank, query: str, filters: Filters | None = None) -> tuple[Ids, str]:
    """What the query finds. If that is nothing, what its correction finds, with the correction to tell the person."""
    found = search_entries(bank, query, filters)
    if clean(query) and not found and (meant := corrected(bank, query, filters)):
        return search_entries(bank, meant, filters), meant
    return found, ""


def corrected(bank: Bank, query: str, filters: Filters | None = None) -> str:
    """The query with each word that the bank lacks replaced by the nearest that it has, if that finds something."""
    with index_of(bank) as index:
        search = _Search(bank, index, filters or Filters())
        words = _words(clean(query))
        choices = [[word] if search.knows(word) else search.near(word) for word in words]
        if not all(choices) or choices == [[word] for word in words]:
            return ""
        for attempt in range(max(map(len, choices))):
            meant = [some[min(attempt, len(some) - 1)] for some in choices]
            if len(rows := search.rows(" ".join(meant))):
                best = int(index.entries["id"][rows[0]])
                break
        else:
            return ""
    # The index has keys and stems. The person is shown the word as the entry spells it.
    parts = parts_of(revision.entry for revision in open_entries(bank, [best]).values())
    texts = (value for values in reversed(parts.values()) for value in values.values() if isinstance(value, str))
    spellings = [word for text in texts for word in split_words(text)]
    return " ".join(
        word if word == key else _as_spelled(key, spellings) for word, key in zip(words, meant, strict=True)
    )


def _as_spelled(key: str, spellings: Iterable[str]) -> str:
    return min((word for word in spellings if folded(word).startswith(key)), key=len, default=key)


def _words(query: str) -> list[str]:
    words = [word for word in split_words(query) if folded(word)][:_MAX_WORDS]
    # "l’eau" should find "eau", but a last single letter is the start of a word being typed.
    return [word for word in words[:-1] if len(word) > 1] + words[-1:]


def _is_short(typed: str, least: int) -> bool:
    return len(typed) < least and typed[0] < "\u2e80"  # from there on, scripts are written without spaces


def _in_language(index: Index, language: str) -> np.ndarray:
    return index.of_terms["language"].where(partial(same_language, language))


class _Search:
    """`terms` and `entries` say which rows of the index fit the filters."""

    def __init__(self, bank: Bank, index: Index, filters: Filters) -> None:
        self.bank, self.index, self.filters = bank, index, filters
        self.terms, self.entries = np.ones(len(index.terms), bool), index.entries["live"].copy()
        for name in ("status", "pos", "approval"):
            if value := getattr(filters, name):
                self.terms &= index.of_terms[name].where(partial(eq, value))
        if filters.language:
            self.terms &= _in_language(index, filters.language)
        if filters.missing:
            self.entries &= ~index.entries_with(_in_language(index, filters.missing))
        if filters.domain:
            self.entries &= index.of_entries["domain"].holding([folded(filters.domain) or filters.domain])
        if filters.do_not_translate:
            self.entries &= index.of_entries["do_not_translate"].where(bool)
        for name, value in filters.extra.items():
            self._keep_own(name, value)
        if not self.terms.all():
            self.entries &= index.entries_with(self.terms)
        self.terms &= self.entries[index.terms["entry"]]

    def _keep_own(self, name: str, value: str) -> None:
        """A name may be a field at several levels, and then any of them will do. An unknown one fits nothing."""
        fitting = np.zeros(len(self.terms), bool)
        for own in (own for own in self.index.fields if own["name"] == name):
            values = self.index.own_values[own["level"], name]
            if own["choices"]:
                rows = values.where(lambda text: value == text or value in domains_of(text))
            else:
                rows = values.holding([folded(value) or value])
            fitting |= rows if own["level"] == "term" else rows[self.index.terms["entry"]]
        self.terms &= fitting

    def rows(self, query: str) -> np.ndarray:
        """Of `index.entries`, best first."""
        if not query:
            in_order = np.arange(len(self.entries))[::-1] if self.filters.recent_first else self.index.alphabetical()
            return in_order[self.entries[in_order]]
        named = Concept.objects.filter(bank=self.bank, uid=query).values_list("pk", flat=True).first()
        found = [np.flatnonzero(self.entries & (self.index.entries["id"] == named))] if named else []
        if words := _words(query):
            in_terms = [self._in_terms(word) for word in words]
            found.append(self._ranked(reduce(and_, in_terms), query))
            if not self.filters.terms_only and not all(_is_short(folded(word), _SHORTEST_INFIX) for word in words):
                found.append(self._described(words, in_terms))
        else:
            signs = Term.objects.filter(bank=self.bank, folded__contains=folded(query) or query)
            holders = np.isin(self.index.entries["id"], list(signs.values_list("concept_id", flat=True)))
            found.append(self._ranked(self.terms & holders[self.index.terms["entry"]], query))
        return _distinct(np.concatenate(found))

    def _ranked(self, matching: np.ndarray, query: str) -> np.ndarray:
        """Terms that start with the query come first, and the shorter before the longer."""
        terms = self.index.terms[matching]
        later = ~np.char.startswith(terms["start"], folded(query).encode()[:START])
        ages = self.index.entries["id"][terms["entry"]]
        return terms["entry"][np.lexsort((ages, later * MAX_TERM_LENGTH + terms["length"]))]

    def _described(self, words: list[str], in_terms: list[np.ndarray]) -> np.ndarray:
        """Entries that need a definition, a note or an own field to hold all the words, in alphabetical order."""
        in_prose = [self._in_prose(word) for word in words]
        anywhere = (prose | self.index.entries_with(terms) for prose, terms in zip(in_prose, in_terms, strict=True))
        found, in_order = reduce(and_, anywhere) & np.any(in_prose, axis=0), self.index.alphabetical()
        return in_order[found[in_order]]

    def _other_forms(self, word: str) -> set[str]:
        languages = [self.filters.language] if self.filters.language else self.bank.languages
        forms = {form for language in written_in(word, languages) for form in word_forms(word, language)}
        return {form for form in forms if folded(word) not in form}

    def _term_needles(self, word: str) -> list[str]:
        if _is_short(typed := folded(word), _SHORTEST_INFIX):
            return [f" {typed}"]
        return [typed, *(f" {form} " for form in self._other_forms(word))]

    def _prose_needles(self, word: str) -> list[str]:
        if _is_short(typed := folded(word), _SHORTEST_INFIX):
            return [f" {typed}"]
        whole = (f" {form} " if _is_short(form, 5) else f" {form}" for form in self._other_forms(word))
        return [f" {typed}" if _is_short(typed, _SHORTEST_INFIX_IN_PROSE) else typed, *whole]

    def _in_terms(self, word: str) -> np.ndarray:
        return self.terms & self.index.words.holding(self._term_needles(word))

    def _in_prose(self, word: str) -> np.ndarray:
        return self.entries & self.index.prose.holding(self._prose_needles(word))

    def knows(self, word: str) -> bool:
        """Whatever the filters: a word that they hide is no typo."""
        index, live = self.index, self.index.entries["live"]
        if (index.entries_with(index.words.holding(self._term_needles(word))) & live).any():
            return True
        return not self.filters.terms_only and bool((index.prose.holding(self._prose_needles(word)) & live).any())

    def near(self, word: str) -> list[str]:
        """The likeliest first: the nearest, then those of terms, then the longer, since stems are among them."""
        typed = folded(word)
        if len(typed) < _ONE_TYPO or any(map(str.isdigit, typed)):
            return []
        most = 1 if len(typed) < _TWO_TYPOS else 2
        sources = [self.index.words] if self.filters.terms_only else [self.index.words, self.index.prose]
        within: Any = partial(process.extract, scorer=OSA.distance, score_cutoff=most, limit=None)
        found = sorted(
            (distance, place, -len(key), key)
            for place, source in enumerate(sources)
            for key, distance, _ in within(typed, source.spellings())
            if len(key) >= _SHORTEST_INFIX
        )
        return list(dict.fromkeys(key for *_, key in found))[:_CORRECTIONS_TRIED]


def _distinct(rows: np.ndarray) -> np.ndarray:
    return rows[np.sort(np.unique(rows, return_index=True)[1])]


def written_in(word: str, languages: Sequence[str]) -> list[str]:
    return [code for code in languages if script(code) not in _SCRIPTS or _SCRIPTS[script(code)].search(word)]


def load_entries(bank: Bank, ids: Sequence[int]) -> list[Concept]:
    """Concepts in the order given, with their terms, in two queries."""
    found = Concept.objects.prefetch_related(Prefetch("terms", Term.objects.order_by("pk"))).in_bulk(list(ids))
    for concept in found.values():
        concept.bank = bank
    return [found[pk] for pk in ids if pk in found]


def related_entries(
    bank: Bank, text: str, language: str, *, exclude: int | None = None, limit: int = 6
) -> list[Concept]:
    """Entries with a term that shares a content word with `text`; those that share most come first."""
    words = [word for word in split_words(text) if len(word) > 1][:_MAX_WORDS]
    content = [word for word in words if zipf(word.lower(), base_language(language)) < _COMMON_WORD] or words
    wanted = [
        f" {min(forms, key=lambda form: (len(form), form))} "
        for word in content
        if (forms := word_forms(word, language))
    ]
    if not wanted:
        return []
    with index_of(bank) as index:
        shared = np.sum([index.words.holding([form]) for form in wanted], axis=0)
        rows = np.flatnonzero((shared > 0) & _in_language(index, language))
        rows = rows[index.entries["live"][index.terms["entry"][rows]]]
        ids = index.entries["id"][index.terms["entry"][rows]]
        best = _distinct(ids[np.lexsort((ids, index.terms["length"][rows], -shared[rows]))])
    return load_entries(bank, [pk for pk in best[: limit + 1].tolist() if pk != exclude][:limit])


@dataclass
class Hits:
    bank: Bank
    ids: Ids


def search_banks(banks: Sequence[Bank], query: str) -> tuple[list[Hits], str]:
    """The banks in which the query finds something. If there is none, those in which its correction does."""
    if not clean(query):
        return [], ""
    if hits := [Hits(bank, ids) for bank in banks if (ids := search_entries(bank, query))]:
        return hits, ""
    corrections = filter(None, (corrected(bank, query) for bank in banks))
    meant = min(corrections, key=lambda text: OSA.distance(folded(text), folded(query)), default="")
    return [Hits(bank, ids) for bank in banks if meant and (ids := search_entries(bank, meant))], meant


def excerpt(entry: Entry, query: str) -> str:
    """The words around the query in a definition, a note or another field, if no term shows why it was found."""
    wanted = sorted((folded(word)[:_EXCERPT_KEY] for word in _words(clean(query))), key=len, reverse=True)
    spelled = folded(" ".join(term.text for term in entry.terms))
    if not (key := next((key for key in wanted if key not in spelled), "")):
        return ""
    parts: list[Any] = [entry, *entry.sections.values(), *entry.terms]
    for text in (text for part in parts for text in (getattr(part, "definition", ""), part.note, *part.extra.values())):
        if key in fold(text):
            words = text.split()
            place = next((place for place, word in enumerate(words) if key in fold(word)), 0)
            start, end = max(place - 5, 0), place + 8
            return "…" * (start > 0) + " ".join(words[start:end])[:200] + "…" * (end < len(words))
    return ""
