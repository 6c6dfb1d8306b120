"""The terms of one language, ready to be found in text, and cheap to keep up with a glossary that changes."""

from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from aligner.text.matcher import Match, Matcher
from termbank.glossary.status import in_force
from termbank.usage.occurrences import drop_strays
from termbank.usage.scanning import Scanner
from termbank.usage.words import is_acronym, written_in_capitals

RECENT = 1000  # spellings, of which a matcher is made in a few hundredths of a second
_aside = ThreadPoolExecutor(1)

Spelling = tuple[str, bool]  # a text, and whether its case counts


class Known(NamedTuple):
    id: int
    entry: int
    text: str
    pos: str  # not a guess
    type: str
    case_sensitive: bool
    status: str
    approval: str


class Found(NamedTuple):
    start: int
    end: int
    terms: list[Known]  # one for each entry that has it, oldest first


class _Kind(NamedTuple):
    text: str
    pos: str


class _Spellings:
    def __init__(self, spellings: Iterable[Spelling], language: str) -> None:
        self.held = frozenset(spellings)
        self.all = sorted(self.held, key=lambda spelling: (not spelling[1], spelling[0]))
        texts, cased = [text for text, _ in self.all], [cased for _, cased in self.all]
        self.matcher = Matcher(texts, language, case_sensitive=cased)

    def find(self, text: str, overlapping: bool = False) -> list[tuple[Spelling, int, int]]:
        return [(self.all[term], start, end) for term, start, end in self.matcher.find(text, overlapping)]

    def holders(self, texts: Sequence[str]) -> set[int]:
        """Which texts hold one. Quick when the spellings are few."""
        scanner = Scanner(self.matcher)
        return {number for number, text in enumerate(texts) if self.all and scanner.find(text)}


class Vocabulary:
    """A matcher cannot change. So a large one stays as it was made, and a small one has the spellings added since.

    When those grow many, a new large one is made aside. Any number of threads may `find` while one calls `replace`.
    """

    _matchers: tuple[_Spellings, _Spellings]
    _next: Future[_Spellings] | None

    def __init__(self, terms: Iterable[Known], language: str) -> None:
        self.language = language
        self._by_text: dict[str, tuple[Known, ...]] = {}
        self._by_entry: dict[int, tuple[str, ...]] = {}
        self._add(terms)
        self._make_matchers()

    def __len__(self) -> int:
        return len(self._by_text)

    def replace(self, entries: Collection[int], terms: Sequence[Known]) -> None:
        """These entries now have these terms."""
        changed = set(entries)
        texts = {text for entry in changed for text in self._by_entry.pop(entry, ())} | {term.text for term in terms}
        kept = {text: [term for term in self._by_text.get(text, ()) if term.entry not in changed] for text in texts}
        for term in terms:
            kept[term.text].append(term)
            self._by_entry[term.entry] = (*self._by_entry.get(term.entry, ()), term.text)
        for text, known in kept.items():
            if known:
                self._by_text[text] = tuple(sorted(known))
            else:
                del self._by_text[text]
        self._match({self._spelling(term) for term in terms})

    def _match(self, spellings: set[Spelling]) -> None:
        large, small = self._matchers
        if self._next and self._next.done():
            large, self._next = self._next.result(), None
        wanted = (small.held | spellings) - large.held
        if len(large.all) < 5 * len(wanted):  # a small glossary, or an import
            self._make_matchers()
            return
        self._matchers = large, small if wanted == small.held else _Spellings(wanted, self.language)
        if len(wanted) > RECENT and not self._next:
            self._next = _aside.submit(_Spellings, large.held | wanted, self.language)

    def find(self, texts: Sequence[str], *, drafts: bool = False) -> list[list[Found]]:
        """Each text's terms in order. Where two overlap, the longer wins."""
        large, small = self._matchers
        senses: dict[Spelling, list[Known]] = {}

        def terms_of(spelling: Spelling) -> list[Known]:
            if spelling not in senses:
                senses[spelling] = self._terms_of(spelling, drafts)
            return senses[spelling]

        found = [large.find(text) for text in texts]
        # Where a term that is gone has won, or a new one could, the contest is held again among those that count.
        again = small.holders(texts)
        again.update(number for number, hits in enumerate(found) if not all(terms_of(hit[0]) for hit in hits))
        met = {hit[0] for number in again for some in (large, small) for hit in some.find(texts[number], True)}
        rivals = _Spellings(filter(terms_of, met), self.language)
        for number in again:
            found[number] = rivals.find(texts[number])
        return self._in_their_senses(
            texts, [[Found(start, end, terms_of(one)) for one, start, end in hits] for hits in found]
        )

    def _in_their_senses(self, texts: Sequence[str], found: list[list[Found]]) -> list[list[Found]]:
        """Without the terms that are another part of speech than the word in the text."""
        kinds: dict[_Kind, int] = {}
        matches = [
            [
                Match(kinds.setdefault(_Kind(terms[0].text, pos), len(kinds)), start, end)
                for start, end, terms in hits
                for pos in {term.pos for term in terms}
            ]
            for hits in found
        ]
        words = list(kinds)
        strays = {(n, one.start, words[one.term].pos) for n, one in drop_strays(words, self.language, texts, matches)}
        for number in {stray[0] for stray in strays}:
            found[number] = [
                Found(start, end, kept)
                for start, end, terms in found[number]
                if (kept := [term for term in terms if (number, start, term.pos) not in strays])
            ]
        return found

    def _terms_of(self, spelling: Spelling, drafts: bool) -> list[Known]:
        """A text that is in the right case for one entry is also right for those in which case does not count."""
        terms = [term for term in self._by_text.get(spelling[0], ()) if drafts or in_force(term)]
        own = [term for term in terms if self._spelling(term) == spelling]
        return terms if own and spelling[1] else own

    def _spelling(self, term: Known) -> Spelling:
        return term.text, term.case_sensitive or is_acronym(term.text, term.type, self._in_capitals)

    def _add(self, terms: Iterable[Known]) -> None:
        for term in sorted(terms):
            self._by_text[term.text] = (*self._by_text.get(term.text, ()), term)
            self._by_entry[term.entry] = (*self._by_entry.get(term.entry, ()), term.text)

    def _make_matchers(self) -> None:
        self._in_capitals = written_in_capitals(self._by_text)
        spellings = {self._spelling(term) for terms in self._by_text.values() for term in terms}
        self._matchers = _Spellings(spellings, self.language), _Spellings((), self.language)
        self._next = None
