"""Hold one text, with or without its translation, against a bank as it is now. Nothing of the text is kept."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING

from aligner.errors import UserError
from termbank.banks.models import Bank
from termbank.banks.recognition import Sense, senses_of, vocabulary_of
from termbank.formats import identify
from termbank.glossary.derived import drop_guesses
from termbank.glossary.entries import Entry, Status, Term
from termbank.glossary.status import is_usable, with_drafts
from termbank.usage.direction import one_direction, terms_in
from termbank.usage.proofing import MAX_REPLACEMENTS, Meant, in_place_of, misused, replacements
from termbank.wording import gettext as _

if TYPE_CHECKING:
    from termbank.usage.check import Alarm, Use
    from termbank.usage.vocabulary import Found

MAX_CHARACTERS = 200_000  # in one request, for every way in
MAX_SENTENCE_ENDS = 5000  # a side, where there is a translation to align
KINDS = ("forbidden", "deprecated", "missing", "fewer")

_BLOCK = re.compile(r"\S(?:.|\n(?![^\S\n]*\n))*+")  # up to an empty line: a term may be wrapped over two lines
_SENTENCE_END = re.compile(r"[.!?…؟。！？।\n]+\s*")

Span = tuple[int, int]


@dataclass
class Problem:
    start: int
    end: int
    text: str
    kind: str
    entry: int
    # What to write in its place; or for a term that is `missing` or used `fewer` times, what the translation needs.
    replacements: list[str]
    note: str = ""  # why the term is not to be used
    within: Span | None = None  # for a source term: the stretch of the translation that should have its target

    @property
    def message(self) -> str:
        values = {"term": self.text, "right": next(iter(self.replacements), "")}
        first = {
            "forbidden": _("“%(term)s” is forbidden."),
            "deprecated": _("“%(term)s” is deprecated."),
            "missing": _("“%(term)s” should be translated as “%(right)s”."),
            "fewer": _("“%(term)s” is not always translated as “%(right)s”."),
        }[self.kind]
        advice = _("Write “%(right)s”.") if self.replacements and not self.within else ""
        return " ".join(filter(None, (first % values, advice % values, self.note[:500])))


@dataclass
class Side:
    text: str
    language: str
    found: list["Found"]
    senses: dict[int, Sense]  # by term
    problems: list[Problem] = field(default_factory=list)

    def senses_at(self, found: "Found") -> list[Sense]:
        return [self.senses[term.id] for term in found.terms if term.id in self.senses]

    def within(self, span: Span) -> list["Found"]:
        first, last = (bisect_left(self.found, at, key=lambda found: found.start) for at in span)
        return self.found[first:last]

    def entries_in(self, span: Span) -> set[int]:
        return {term.entry for found in self.within(span) for term in found.terms}


@dataclass
class Proof:
    text: Side
    translation: Side | None = None
    untranslated: list[Span] = field(default_factory=list)  # sentences that have no counterpart, and go unchecked


def require_size(*texts: str) -> None:
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise UserError(_("Send at most %(count)s characters at once.") % {"count": MAX_CHARACTERS})


def likely_language(text: str, languages: Sequence[str]) -> str:
    sample = identify.sample(text.split("\n"))
    return identify.best_language(sample, languages) or max(
        languages, key=lambda code: identify.script_share(sample, code) >= 0.5
    )


def wrong_terms(bank: Bank, text: str, language: str) -> list[Problem]:
    """What `proof` finds wrong in a text alone, without reading the entries of the terms that are right."""
    require_size(text)
    found = [hit for hit in _find(bank, text, language, False) if not all(map(is_usable, hit.terms))]
    return list(_misuses(Side(text, language, found, senses_of(bank, found, language, language)), False))


def proof(bank: Bank, text: str, translation: str, languages: Sequence[str], *, drafts: bool = False) -> Proof:
    require_size(text, translation)
    source = _read(bank, text, languages[0], languages[1], drafts)
    if not translation.strip():
        return Proof(source)
    if not languages[1]:
        raise UserError(_("This bank has one language, so it cannot check a translation."))
    if max(len(_SENTENCE_END.findall(side)) for side in (text, translation)) > MAX_SENTENCE_ENDS:
        raise UserError(
            _("Check at most %(count)s sentences with their translation at once.") % {"count": MAX_SENTENCE_ENDS}
        )
    target = _read(bank, translation, languages[1], languages[0], drafts)
    return Proof(source, target, _compare(source, target, drafts))


def _find(bank: Bank, text: str, language: str, drafts: bool) -> list["Found"]:
    blocks = list(_BLOCK.finditer(text))
    found = vocabulary_of(bank, language).find([block[0] for block in blocks], drafts=drafts)
    return [
        hit._replace(start=block.start() + hit.start, end=block.start() + hit.end)
        for block, hits in zip(blocks, found, strict=True)
        for hit in hits
    ]


def _read(bank: Bank, text: str, language: str, other: str, drafts: bool) -> Side:
    found = _find(bank, text, language, drafts)
    side = Side(text, language, found, senses_of(bank, found, language, other, drafts))
    side.problems = list(_misuses(side, drafts))
    return side


def _misuses(side: Side, drafts: bool) -> Iterator[Problem]:
    judged: dict[tuple[str, int], Problem | None] = {}
    for found in side.found:
        if not all(map(is_usable, found.terms)):
            seen = side.text[found.start : found.end]
            if (key := (seen, found.terms[0].id)) not in judged:
                judged[key] = _misuse(seen, side.senses_at(found), side.language, drafts)
            if problem := judged[key]:
                yield replace(problem, start=found.start, end=found.end)


def _misuse(seen: str, senses: list[Sense], language: str, drafts: bool) -> Problem | None:
    if not (wrong := misused(seen, [Meant(sense.term, sense.entry) for sense in senses], language, drafts)):
        return None
    term, instead = wrong[0].term, in_place_of(seen, wrong, language, drafts)
    entry = next(sense.entry_id for sense in senses if sense.term is term)
    return Problem(0, 0, seen, term.status, entry, instead, term.note)


def _compare(source: Side, target: Side, drafts: bool) -> list[Span]:
    """Add what only both sides together show, and give the sentences that were not translated."""
    # NumPy and the tagger, which most pages do without.
    from termbank.usage.check import check
    from termbank.usage.pairing import paired

    sides = source, target
    links = paired(source.text, target.text, [source.language, target.language], lambda n, at: sides[n].entries_in(at))
    pairs = [(first, second) for first, second in links if first and second]
    held = {sense.entry_id: sense.entry for sense in source.senses.values()}
    ids = {entry.id: pk for pk, entry in held.items()}
    entries: Iterable[Entry] = (_without_guesses(held[pk]) for pk in sorted(held))
    direction = one_direction(with_drafts(entries) if drafts else entries, source.language, target.language)
    segments = [(source.text[slice(*first)], target.text[slice(*second)]) for first, second in pairs]
    compared: list[Problem] = []
    for use in check(direction, segments, rivals=False):
        for alarm in use.alarms:
            problem = _problem(use, alarm, segments[alarm.segment], pairs[alarm.segment], ids)
            (source.problems if problem.within else compared).append(problem)
    # The source says which sense is meant, so what it shows stands over what the translation alone suggests.
    taken = set(chain.from_iterable(range(problem.start, problem.end) for problem in compared))
    alone = [one for one in target.problems if taken.isdisjoint(range(one.start, one.end))]
    target.problems = compared + _still_wrong(alone, source, target, pairs)
    for side in sides:
        side.problems.sort(key=lambda problem: problem.start)
    return [first for first, second in links if first and not second]


def _without_guesses(entry: Entry) -> Entry:
    return replace(entry, terms=[drop_guesses(replace(term)) if term.derived else term for term in entry.terms])


def _problem(
    use: "Use", alarm: "Alarm", segment: tuple[str, str], spans: tuple[Span, Span], ids: dict[str, int]
) -> Problem:
    right: list[Term] = [pair.target for pair in use.source.pairs]
    if alarm.found and alarm.target_span:
        seen, (start, end) = segment[1][slice(*alarm.target_span)], (spans[1][0] + at for at in alarm.target_span)
        term = next(term for term in use.source.banned if term.text == alarm.found)
        entry = next((one for one in use.source.entries if term in one.terms), use.source.entry)
        return Problem(start, end, seen, alarm.kind, ids[entry.id], replacements(seen, term, right), term.note)
    seen, (start, end) = segment[0][slice(*alarm.source_span)], (spans[0][0] + at for at in alarm.source_span)
    needed = [term.text for term in right[:MAX_REPLACEMENTS]]
    return Problem(start, end, seen, alarm.kind, ids[use.source.pairs[0].entry.id], needed, within=spans[1])


def _still_wrong(problems: list[Problem], source: Side, target: Side, pairs: list[tuple[Span, Span]]) -> list[Problem]:
    """A word that is forbidden for one source term may well translate another."""
    entries = {sense.entry_id: sense.entry for sense in target.senses.values()}
    kept = []
    for problem in problems:
        place = bisect_left(pairs, problem.end, key=lambda pair: pair[1][1])
        is_translated = place < len(pairs) and pairs[place][1][0] <= problem.start
        if (
            problem.kind != Status.FORBIDDEN
            or not is_translated
            or not terms_in(entries[problem.entry], source.language, target.language)
            or problem.entry in source.entries_in(pairs[place][0])
        ):
            kept.append(problem)
    return kept
