"""Bring a file's entry into the bank's. A blank never erases, and no term is removed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rapidfuzz.distance import Indel

from aligner.text.normalize import fold, unvowelled
from termbank.glossary.cells import EXISTS, Cells, field_of, parts_of, written
from termbank.glossary.entries import TERM_FIELDS, Entry, Status, Term
from termbank.glossary.identity import same_term, spelled_alike
from termbank.glossary.languages import closest, same_language
from termbank.glossary.merging import PREFERRED, Clash, keep_theirs, merge, take_mine
from termbank.glossary.snapshots import copy_of
from termbank.glossary.status import by_language, is_usable

FOREIGN_ID = "original id"  # the other field that keeps another tool's id
SPELLING = "spelling"  # the name of a clash in which the file corrects how a term is written

_RETYPED = 0.6  # how alike two texts are when one was probably typed over the other
_MOST_RETYPED = 100  # a row that lacks more of its terms is another list, and not a correction


@dataclass
class Update:
    entry: Entry
    clashes: list[Clash]
    agreed: Cells


def update(held: Entry, given: Entry, *, by_id: bool, take_values: bool, take_spellings: bool) -> Update:
    """`by_id` says that `given` is this very entry come back, so a term that it lacks may have been retyped."""
    mine, clashes = copy_of(given), []
    mine.id, mine.denied = held.id, given.denied
    for copy, original in zip(mine.terms, given.terms, strict=True):
        copy.denied = original.denied
    twins = _pair_up(mine.terms, held.terms, by_id=by_id)
    general = list(dict.fromkeys(term.language for term in held.terms if "-" not in term.language))
    respelled: dict[int | None, str] = {}
    for term in mine.terms:
        term.id, twin = None, twins.get(id(term))
        if twin is None:
            term.language = closest(term.language, general)
            continue
        if _differs(term, twin):
            name = SPELLING if spelled_alike(term, twin) else "text"
            clashes.append(Clash(held.id, twin.id or 0, name, term.text, twin.text, twin.language, twin.text))
            if take_spellings if name == SPELLING else take_values:
                respelled[twin.id] = term.text
            elif not same_term(term, twin):
                _make_synonym(term, twin)
                continue
        term.id, term.language, term.text = twin.id, twin.language, twin.text
    _propose_preferred(mine, held, by_id=by_id)

    def resolve(clash: Clash) -> Any:
        if _is_incidental(clash) and not (by_id and clash.name == "lemma"):
            return clash.theirs
        clashes.append(clash)
        return clash.mine if take_values else clash.theirs

    merged = merge([], [mine], [held], resolve=resolve)
    entry = merged.entries[held.id]
    for term in entry.terms:
        term.text = respelled.get(term.id, term.text)
    for clash, part in _denials(mine, entry):
        setattr(part, clash.name, resolve(clash))
    return Update(entry, clashes, merged.agreed)


def update_from(past: Sequence[Entry], held: Entry, given: Entry, **policy: bool) -> Update | None:
    """For a file that was exported before the entry last changed, bring in only what was changed in the file.

    The file does not say which of the `past` versions, newest first, it was made from. It is the one that it differs
    from least. None if that is the present one.
    """

    def distance(version: Entry) -> int:
        taken = update(version, given, by_id=True, take_values=True, take_spellings=True).entry
        return sum(
            1 if EXISTS in names else len(names) for names in written(parts_of([version]), parts_of([taken])).values()
        )

    base = min([held, *past], key=distance)
    if base is held:
        return None
    edited = update(base, given, by_id=True, **policy)
    merged = merge([base], [edited.entry], [held], resolve=take_mine if policy["take_values"] else keep_theirs)
    both = [clash for clash in merged.clashes if clash.name != EXISTS]
    only_file = [
        one for one in edited.clashes if not any((one.owner, one.name) == (two.owner, two.name) for two in both)
    ]
    # A term that has since been removed or moved is not brought back by a change to it.
    entry = merged.entries[held.id]
    gone = {term.id for term in base.terms} - {term.id for term in held.terms}
    entry.terms = [term for term in entry.terms if term.id not in gone]
    return Update(entry, both + only_file, {})


def _denials(mine: Entry, entry: Entry) -> Iterator[tuple[Clash, Entry | Term]]:
    """A flag that is not set looks like a blank, so the merge does not see a file's "no"."""
    yield from ((Clash(entry.id, entry.id, name, False, True), entry) for name in mine.denied if getattr(entry, name))
    denied = {term.id: term.denied for term in mine.terms}
    for term in entry.terms:
        for name in filter(partial(getattr, term), denied.get(term.id, ())):
            yield Clash(entry.id, term.id or 0, name, False, True, term.language, term.text), term


def _is_incidental(clash: Clash) -> bool:
    return clash.name == f"extra:{FOREIGN_ID}" or (
        clash.name != PREFERRED and field_of(clash.owner, clash.name).incidental
    )


def _differs(term: Term, twin: Term) -> bool:
    """A file in capitals, or without vowel marks, says less than the bank and not something else."""
    says_less = term.text == unvowelled(twin.text) or (term.text.isupper() and same_term(term, twin))
    return term.text != twin.text and not says_less


def _pair_up(given: list[Term], held: list[Term], *, by_id: bool) -> dict[int, Term]:
    """The bank's term for each of the file's that has one, by the object's id. Surer signs are tried first."""
    twins: dict[int, Term] = {}
    free: dict[str, list[Term]] = {}
    for term in held:
        free.setdefault(fold(term.text), []).append(term)
    tests: list[Callable[[Term, Term], bool]] = [
        lambda one, other: (one.language, one.text) == (other.language, other.text),
        same_term,
        spelled_alike,
    ]
    for test in tests:
        for term in given:
            alike = free.get(fold(term.text), []) if id(term) not in twins else []
            if (place := next((at for at, other in enumerate(alike) if test(term, other)), None)) is not None:
                twins[id(term)] = alike.pop(place)
    missing = [term for terms in free.values() for term in terms] if by_id else []
    if len(missing) > _MOST_RETYPED:
        return twins
    for term in (term for term in given if id(term) not in twins):
        if twin := _retyped(term, missing, given):
            twins[id(term)] = twin
            missing = [other for other in missing if other is not twin]
    return twins


def _retyped(term: Term, missing: list[Term], given: list[Term]) -> Term | None:
    """The term that a row was typed over. A synonym that the team added after the export must not pass for it."""
    rivals = [other for other in missing if same_language(other.language, term.language)]
    rivals = [other for other in rivals if is_usable(other) == is_usable(term)]
    if not rivals:
        return None
    likeness = {id(other): Indel.normalized_similarity(fold(term.text), fold(other.text)) for other in rivals}
    nearest = max(rivals, key=lambda other: likeness[id(other)])
    if likeness[id(nearest)] >= _RETYPED:
        return nearest
    first = next(other for other in given if other.language == term.language)
    leads = term.status == Status.PREFERRED or (not term.status and term is first)
    return next((other for other in rivals if leads and other.status == Status.PREFERRED), None)


def _make_synonym(term: Term, old: Term) -> None:
    """A row whose term was retyped still carries the old term's lemma, figures and rank."""
    for name, field in TERM_FIELDS.items():
        if field.incidental and name != "origin" and getattr(term, name) == getattr(old, name):
            setattr(term, name, field.blank())
    term.status = Status.ADMITTED.value if is_usable(term) and is_usable(old) else term.status or old.status


def _propose_preferred(mine: Entry, held: Entry, *, by_id: bool) -> None:
    """Leave the file at most one preferred term a language: the bank's, unless the file lacks it or names another."""
    leaders = {term.language: term.id for term in held.terms if term.status == Status.PREFERRED}
    for language, terms in by_language(replace(mine, terms=list(filter(is_usable, mine.terms)))).items():
        sitting = next((term for term in terms if term.id and term.id == leaders.get(language)), None)
        stated = [term for term in terms if term.status == Status.PREFERRED]
        if by_id and sitting and len(stated) > 1:  # someone marked another row, and left the old one as it was
            stated, sitting.status = [term for term in stated if term is not sitting], ""
        if sitting and (not stated or sitting.status == Status.PREFERRED):
            leader, sitting.status = sitting, sitting.status if stated else ""
        else:
            leader = next(iter(stated or [term for term in terms if not term.id and not term.status]), terms[0])
            if not leader.id and not leader.status:
                leader.status = Status.PREFERRED.value
        for term in stated:
            if term is not leader:
                term.status = Status.ADMITTED.value
