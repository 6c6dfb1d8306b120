"""A glossary seen in one direction: each source term with every target that any entry gives it."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from aligner.messages import language_name, say
from aligner.text.normalize import base_language, fold
from termbank.formats.writers.profile import Notice, Pair
from termbank.glossary.entries import Entry, Term
from termbank.glossary.identity import Spellings, same_term
from termbank.glossary.status import best_first, in_force, is_usable, names_concept, rank


@dataclass(slots=True, eq=False)
class Source:
    entries: list[Entry]  # those that hold it
    terms: list[Term]  # as each entry has it
    pairs: list[Pair] = field(default_factory=list)  # one for each usable target, best first
    leaders: list[Pair] = field(default_factory=list)  # the pairs that their own entry puts first
    banned: list[Term] = field(default_factory=list)

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    @property
    def term(self) -> Term:
        return self.terms[0]

    @property
    def text(self) -> str:
        """No other source of its direction has it."""
        return self.terms[0].text

    def spells(self, term: Term) -> bool:
        return any(own.text == term.text for own in self.terms)

    def stands_for(self, term: Term) -> bool:
        """A word without vowel marks is the same as two that have them, which does not make those two the same."""
        return self.spells(term) or all(_same(own, term) for own in self.terms)

    def pair_with(self, target: Term) -> Pair | None:
        twins = [pair for pair in self.pairs if _same(pair.target, target)]
        return min(twins, key=lambda pair: pair.target.text != target.text) if twins else None


@dataclass
class Direction:
    source_language: str
    target_language: str
    sources: list[Source]
    notices: list[Notice]  # what no export in this direction may hold

    @property
    def checked(self) -> list[Source]:
        """The sources that a translation can follow or break."""
        return [source for source in self.sources if source.pairs or source.banned]


def terms_in(entry: Entry, language: str, other: str = "") -> list[Term]:
    """An entry's terms in a language: those with the same code, or else those of any region but `other`."""
    if exact := [term for term in entry.terms if term.language == language]:
        return exact
    base = base_language(language)
    return [term for term in entry.terms if base_language(term.language) == base and term.language != other]


def one_direction(entries: Iterable[Entry], source_language: str, target_language: str) -> Direction:
    sides = [(entry, *_sides(entry, source_language, target_language)) for entry in entries]
    sources = _Sources({term.text for _, terms, _ in sides for term in terms if term.case_sensitive})
    barred: list[tuple[Term, Term | None, Notice]] = []
    for entry, terms, targets in sides:
        for term in terms:
            if names_concept(term) and in_force(term):
                offered = _kept_as(term, entry, terms, targets) if entry.do_not_translate else targets
                _add(sources.file(term, entry), term, entry, offered, targets)
                barred += [
                    (term, draft, _draft(term, draft, say("The target is a draft, not yet approved.")))
                    for draft in offered
                    if not in_force(draft)
                ]
            else:
                best = min(targets, key=rank, default=None)
                barred.append((term, best, _barred_source(term, best)))
    notices = []
    drafted = {sources.find(term) for term, _, notice in barred if notice.rule == "draft"}
    for source in sources.all:
        if len(source.pairs) != 1 or source.banned:
            notices += _settle(source)
            if not (source.pairs or source.banned or source in drafted):
                notices.append(Notice(source.text, "", "untranslated", _lacks(target_language)))
    # What another entry lets through is not left out.
    for term, target, notice in barred:
        twin = sources.find(term)
        if not (twin and (twin.pair_with(target) if target else twin.pairs)):
            notices.append(notice)
    sourceless = [(targets or entry.terms)[0].text for entry, terms, targets in sides if not terms]
    notices += _without_source(sourceless, sources.all, source_language)
    return Direction(source_language, target_language, sources.all, list(dict.fromkeys(notices)))


class _Sources:
    def __init__(self, cased: set[str]) -> None:
        self.all: list[Source] = []
        self._cased = cased  # where one entry says that a spelling's case counts, it counts
        self._by_fold: dict[str, list[Source]] = {}

    def find(self, term: Term) -> Source | None:
        return self._among(self._by_fold.get(fold(term.text), []), term)

    def file(self, term: Term, entry: Entry) -> Source:
        if term.text in self._cased and not term.case_sensitive:
            term = replace(term, case_sensitive=True)
        alike = self._by_fold.setdefault(fold(term.text), [])
        if source := alike and self._among(alike, term):
            source.entries.append(entry)
            source.terms.append(term)
            return source
        alike.append(Source([entry], [term]))
        self.all.append(alike[-1])
        return alike[-1]

    @staticmethod
    def _among(alike: list[Source], term: Term) -> Source | None:
        twins = [source for source in alike if source.stands_for(term)]
        return min(twins, key=lambda source: not source.spells(term), default=None)


def _same(one: Term, other: Term) -> bool:
    """One side of a direction is one language, whatever regions its terms come from."""
    if one.text == other.text:
        return True
    return same_term(one, other if other.language == one.language else replace(other, language=one.language))


def _sides(entry: Entry, source_language: str, target_language: str) -> tuple[list[Term], list[Term]]:
    terms = terms_in(entry, source_language, target_language)
    if entry.do_not_translate and not terms and (name := _name(entry.terms)):
        terms = terms_in(entry, name.language)
    return terms, terms_in(entry, target_language, source_language)


def _kept_as(term: Term, entry: Entry, terms: list[Term], targets: list[Term]) -> list[Term]:
    """The target of a term that is not translated: itself, unless it transcribes or misspells the name."""
    name = _name([one for one in entry.terms if one in terms or one in targets])
    if name is None:
        return [term]
    return [term if name in terms and is_usable(term) else name]


def _name(terms: list[Term]) -> Term | None:
    """The spelling that is kept: the best in the first language, and in Latin letters where there is one."""
    usable = [term for term in terms if is_usable(term) and in_force(term)]
    if not (usable := [term for term in usable if _is_latin(term.text)] or usable):
        return None
    return best_first(term for term in usable if term.language == usable[0].language)[0]


def _is_latin(text: str) -> bool:
    return all("LATIN" in unicodedata.name(letter, "") for letter in text if letter.isalpha())


def _add(source: Source, term: Term, entry: Entry, offered: list[Term], targets: list[Term]) -> None:
    barring = [*targets, *offered] if entry.do_not_translate else targets
    source.banned += [target for target in barring if not is_usable(target) and in_force(target)]
    pairs = [Pair(term, target, entry) for target in offered if is_usable(target) and in_force(target)]
    source.pairs += pairs
    if len(pairs) > 1:
        if term.type == "acronym":  # it takes the other language's acronym, where the entry has one
            pairs = [pair for pair in pairs if pair.target.type == term.type] or pairs
        best = min(rank(pair.target) for pair in pairs)
        pairs = [pair for pair in pairs if rank(pair.target) == best]
    source.leaders += pairs


def _settle(source: Source) -> list[Notice]:
    """Keep each target once, and none that any entry bans for this source."""
    offered, leading, source.pairs = source.pairs, source.leaders, []
    leaders = []
    for pair in sorted(offered, key=lambda pair: rank(pair.target)):
        if _bans(source.banned, pair):
            continue
        if not (twin := source.pair_with(pair.target)):
            source.pairs.append(pair)
        if pair in leading:
            leaders.append(twin or pair)
    source.leaders = [pair for pair in source.pairs if pair in leaders] or source.pairs
    return [Notice(source.text, term.text, "status", _BANNED[term.status]) for term in source.banned]


_BANNED = {"deprecated": say("The target is deprecated."), "forbidden": say("The target is forbidden.")}


def _bans(banned: list[Term], pair: Pair) -> bool:
    """An entry that allows `Covid` and bans `covid` means the difference."""
    return any(
        _same(term, pair.target) and (term.text == pair.target.text or term not in pair.entry.terms) for term in banned
    )


def _barred_source(term: Term, target: Term | None) -> Notice:
    if names_concept(term):
        return _draft(term, target, say("The source term is a draft, not yet approved."))
    return Notice(term.text, target.text if target else "", "status", say("The source term is forbidden."))


def _draft(term: Term, target: Term | None, reason: str) -> Notice:
    return Notice(term.text, target.text if target else "", "draft", reason)


def _without_source(texts: list[str], sources: list[Source], language: str) -> Iterator[Notice]:
    if texts:
        paired = Spellings((pair.target.text, pair) for source in sources for pair in source.pairs)
        yield from (Notice("", text, "untranslated", _lacks(language)) for text in texts if text not in paired)


@cache
def _lacks(language: str) -> str:
    return say("The entry has no term in %(language)s.", language=language_name(language))
