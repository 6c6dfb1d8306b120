"""Undo: a step's inverse, merged into the entries as they are now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from termbank.glossary.approval import REMOVED, proposals, value_at
from termbank.glossary.cells import EXISTS, Cells, Owner, parts_of, union, written
from termbank.glossary.entries import Entry, Term
from termbank.glossary.merging import Clash, Merged, merge
from termbank.glossary.snapshots import Snapshot, entry_of
from termbank.glossary.status import in_force, names_concept

_STAMPS = ("approved_by", "approved_on")  # any later edit renews them


@dataclass
class Step:
    """One step of the history. A merge or a split has two entries, and any other one."""

    versions: dict[str, tuple[Snapshot | None, Snapshot | None]]  # before and after, by the entry's id
    vouched: Cells = field(default_factory=dict)  # what it would have written, had that not been there
    by_worker: bool = False  # it only derived values, which is nobody's work
    all_or_nothing: bool = False  # an entry that it made stays whole once someone has worked on it

    @cached_property
    def before(self) -> list[Entry]:
        return [entry_of(before, uid) for uid, (before, _) in self.versions.items()]

    @cached_property
    def after(self) -> list[Entry]:
        return [entry_of(after, uid) for uid, (_, after) in self.versions.items()]

    @cached_property
    def claims(self) -> Cells:
        return union([written(parts_of(self.before), parts_of(self.after)), self.vouched])

    def claims_still_true(self, entry: Entry) -> Cells:
        """Without the values that others have replaced since."""
        then, now = parts_of(self.after), parts_of([entry])
        return {
            owner: {name for name in names if owner not in now or then[owner].get(name) == now[owner].get(name)}
            for owner, names in self.claims.items()
            if owner in then
        }

    @property
    def made(self) -> set[str]:
        return {uid for uid, (before, after) in self.versions.items() if after and not before}

    @property
    def by_hand(self) -> bool:
        """An acceptance or an import says what it relies on. A person may rely on anything that they saw."""
        return not (self.vouched or self.by_worker)


def take_back(step: Step, entries: Sequence[Entry], later: Sequence[Step]) -> Merged:
    """Take back what the step wrote and none of the `later` steps has changed or relied on. The rest are clashes."""
    if step.made == step.versions.keys() and all(other.by_worker for other in later):
        return Merged({entry.id: entry for entry in entries if entry.id not in step.made})
    built_on = any(other.by_hand for other in later)
    held = union(other.claims for other in later)
    if built_on and step.made and step.all_or_nothing:
        held = union([held, step.claims])
    merged = merge(step.after, step.before, entries, held=held)
    if anchors := _anchors(step, entries, merged, built_on=built_on):
        held = union([held, anchors])
        merged = merge(step.after, step.before, entries, held=held)
    # A status that changed only because another term came or went is nobody's.
    merged.clashes = [
        clash
        for clash in merged.clashes
        if clash.name not in _STAMPS and (clash.name != "status" or "status" in held[clash.owner])
    ]
    merged.clashes += _signed_since(step, entries)
    return merged


def _signed_since(step: Step, entries: Sequence[Entry]) -> Iterator[Clash]:
    """What the step drafted and is now in force. The merge sees only that the draft has gone."""
    was = {term.id: term for entry in step.before for term in entry.terms}
    now = {term.id: (entry, term) for entry in entries for term in entry.terms}
    for entry in step.after:
        for term in entry.terms:
            if not (term.proposed and term.id and term.id in was and in_force(term)):
                continue
            home, present = now.get(term.id, (entry, None))
            earlier = proposals(was[term.id]).items()
            for place, value in proposals(term).items():
                if (place, value) not in earlier and _is_in_force(place, value, home, present):
                    yield Clash(home.id, term.id, ":".join(filter(None, place)), None, value, term.language, term.text)


def _is_in_force(place: tuple[str, str], value: object, entry: Entry, term: Term | None) -> bool:
    if term is None:
        return place[0] == REMOVED
    return place not in proposals(term) and value_at(entry, term, place) == value


def _anchors(step: Step, entries: Sequence[Entry], merged: Merged, *, built_on: bool) -> Cells:
    """An entry that stays keeps its domain and a term, and its source term if a person has worked on it."""
    anchors: dict[Owner, set[str]] = {}
    kept = {clash.owner for clash in merged.clashes if clash.name == EXISTS}
    heads = {entry.id: entry.terms[0] for entry in step.after if entry.id in step.made}
    for entry in entries:
        head = heads.get(entry.id)
        if head and entry.id not in kept:
            continue
        left = merged.entries[entry.id].terms if entry.id in merged.entries else []
        needed = None if left else entry.terms[0]
        if head:
            anchors[entry.id] = {"domain"}
            named = any(term.language == head.language and names_concept(term) for term in left)
            if built_on and not named and any(term.id == head.id for term in entry.terms):
                needed = head
        if needed and needed.id:
            anchors[needed.id] = {EXISTS}
    return anchors
