"""A glossary seen in one direction: each source term with every target that any entry gives it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from termbank.formats.writers.profile import Notice, Pair
from termbank.glossary.entries import Entry, Term
from termbank.glossary.languages import language_name
from termbank.glossary.status import rank

BANNED = ("deprecated", "forbidden")


@dataclass(slots=True, eq=False)
class Source:
    key: str  # what rulings are filed under
    term: Term
    entry: Entry
    pairs: list[Pair] = field(default_factory=list)  # one for each usable target, best first
    leaders: list[Pair] = field(default_factory=list)  # the pairs that their own entry puts first
    banned: list[Term] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.term.text


@dataclass
class Direction:
    source_language: str
    target_language: str
    sources: list[Source]
    notices: list[Notice]  # the pairs that no export in this direction may hold


def terms_in(entry: Entry, language: str, other: str = "") -> list[Term]:
    """An entry's terms in a language: those with the same code, or else those of any region but `other`."""
    if exact := [term for term in entry.terms if term.language == language]:
        return exact
    base = language.partition("-")[0]
    return [term for term in entry.terms if term.language.partition("-")[0] == base and term.language != other]


def one_direction(entries: Iterable[Entry], source_language: str, target_language: str) -> Direction:
    sides = [(entry, *_sides(entry, source_language, target_language)) for entry in entries]
    cased = {term.text for _, terms, _ in sides for term in terms if term.case_sensitive or term.text.isupper()}
    sources: dict[str, Source] = {}
    notices: list[Notice] = []
    for entry, terms, targets in sides:
        if not terms:
            text = (targets or entry.terms)[0].text
            notices.append(Notice("", text, "untranslated", _lacks(source_language)))
        for term in terms:
            # A deprecated source still turns up in texts. A forbidden one does not name this concept at all.
            if term.status == "forbidden":
                notices.append(Notice(term.text, "", "status", "The source term is forbidden."))
                continue
            key = term.text if term.text in cased else term.text.lower()
            if key not in sources:
                sources[key] = Source(key, term, entry)
            _add(sources[key], term, entry, targets)
    for source in sources.values():
        if len(source.pairs) != 1 or source.banned:
            notices += _settle(source, target_language)
    return Direction(source_language, target_language, list(sources.values()), notices)


def _sides(entry: Entry, source_language: str, target_language: str) -> tuple[list[Term], list[Term]]:
    terms = terms_in(entry, source_language, target_language)
    if entry.do_not_translate and not terms:
        terms = sorted(entry.terms, key=rank)[:1]
    return terms, terms_in(entry, target_language, source_language)


def _add(source: Source, term: Term, entry: Entry, targets: list[Term]) -> None:
    source.banned += [target for target in targets if target.status in BANNED]
    usable = [term] if entry.do_not_translate else [target for target in targets if target.status not in BANNED]
    pairs = [Pair(term, target, entry) for target in usable]
    source.pairs += pairs
    if len(pairs) > 1:
        best = min(map(_standing, pairs))
        pairs = [pair for pair in pairs if _standing(pair) == best]
    source.leaders += pairs


def _standing(pair: Pair) -> int:
    return {"preferred": 0, "admitted": 2}.get(pair.target.status, 1)


def _settle(source: Source, target_language: str) -> list[Notice]:
    """Keep each target once, and none that any entry bans for this source."""
    notices = [Notice(source.text, term.text, "status", f"The target is {term.status}.") for term in source.banned]
    if not source.pairs and not source.banned:
        notices.append(Notice(source.text, "", "untranslated", _lacks(target_language)))
    banned = {term.text for term in source.banned}
    kept: dict[str, Pair] = {}
    for pair in sorted(source.pairs, key=_standing):
        if pair.target.text in banned:
            continue
        first = kept.setdefault(pair.target.text.lower(), pair)
        if first is not pair:
            reason = f"It repeats “{first.source.text}” → “{first.target.text}”."
            notices.append(Notice(pair.source.text, pair.target.text, "duplicate", reason))
    leading = {pair.target.text.lower() for pair in source.leaders}
    source.pairs = list(kept.values())
    source.leaders = [pair for text, pair in kept.items() if text in leading] or source.pairs
    return notices


@cache
def _lacks(language: str) -> str:
    return f"The entry has no term in {language_name(language)}."
