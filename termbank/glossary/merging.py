"""The one merge of three versions. Concurrent edits, imports, joining entries and undo are all uses of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from aligner.text.normalize import clean, fold
from termbank.glossary.cells import (
    EXISTS,
    HOME,
    Cells,
    Derived,
    Owner,
    Parts,
    Values,
    bare,
    entries_of,
    home_of,
    parts_of,
    term_of,
    written,
)
from termbank.glossary.derived import strength
from termbank.glossary.entries import Derivation, Entry, Status
from termbank.glossary.identity import twin_of

PREFERRED = "preferred"  # the name of a clash over which term leads a language; its values are the two texts
_PLACE = (HOME, "language", "text")


@dataclass(frozen=True)
class Clash:
    """Both sides have a say on one value, or on whether a term or an entry exists. None is a blank."""

    entry: str
    owner: Owner
    name: str
    mine: Any
    theirs: Any
    language: str = ""
    text: str = ""  # of the term that it concerns


Resolve = Callable[[Clash], Any]  # gives the value to keep
keep_theirs: Resolve = attrgetter("theirs")
take_mine: Resolve = attrgetter("mine")


@dataclass
class Merged:
    entries: dict[str, Entry]  # by id, without those that are now deleted
    clashes: list[Clash] = field(default_factory=list)
    agreed: Cells = field(default_factory=dict)  # what mine gave that theirs already had


def merge(
    base: Iterable[Entry],
    mine: Iterable[Entry],
    theirs: Iterable[Entry],
    *,
    resolve: Resolve = keep_theirs,
    held: Cells | None = None,
) -> Merged:
    """Carry what changed from `base` to `mine` over to `theirs`, value by value.

    `held` is what the other side has written or relied on. By default, it is what differs from `base`.
    """
    old, new, now = parts_of(base), parts_of(mine), parts_of(theirs)
    return _Merge(old, new, now, written(old, now) if held is None else held, resolve).run()


class _Merge:
    def __init__(self, old: Parts, new: Parts, now: Parts, held: Cells, resolve: Resolve) -> None:
        self.old, self.new, self.now, self.held, self.resolve = old, new, now, held, resolve
        self.result: Parts = {owner: dict(values) for owner, values in now.items()}
        self.clashes: list[Clash] = []
        self.agreed: dict[Owner, set[str]] = {}

    def run(self) -> Merged:
        self._find_twins()
        for owner in self.old | self.new:
            was, wanted = self.old.get(owner), self.new.get(owner)
            if was == wanted:
                continue
            if wanted is not None and self._is_closed(home_of(owner, wanted)):
                self._note(owner, EXISTS, True, None)
            elif not isinstance(owner, int) or (wanted is not None and owner in self.now):
                self._merge_values(owner, was or {}, wanted or {})
            elif wanted is None:
                self._remove_term(owner)
            else:
                self._add_term(owner, was, wanted)
        self._make_no_twins()
        self._keep_one_preferred()
        entries = entries_of(self.result)
        for uid in self.old.keys() - self.new.keys():
            if isinstance(uid, str) and uid in self.now and (uid in entries or self._is_described(uid)):
                self._note(uid, EXISTS, None, True)
        return Merged(entries, self.clashes, self.agreed)

    def _find_twins(self) -> None:
        """A term that both sides added is one term."""
        added = [
            owner for owner in self.new if isinstance(owner, int) and owner not in self.old and owner not in self.now
        ]
        others: dict[tuple[str, str], list[Any]] = {}
        for owner, values in self.now.items() if added else ():
            if isinstance(owner, int) and owner not in self.old and owner not in self.new:
                others.setdefault((values[HOME], fold(values["text"])), []).append(term_of(values, owner))
        for owner in added:
            free = others.get((self.new[owner][HOME], fold(self.new[owner]["text"])), [])
            if free and not self._holds(owner, EXISTS) and (twin := twin_of(term_of(self.new[owner]), free)):
                free.remove(twin)
                self.new[twin.id] = self.new.pop(owner) | {"language": twin.language, "text": twin.text}

    def _holds(self, owner: Owner, name: str) -> bool:
        return name in self.held.get(owner, ())

    def _is_closed(self, uid: str) -> bool:
        """They have deleted the entry."""
        return uid not in self.now and (uid in self.old or self._holds(uid, EXISTS))

    def _is_described(self, uid: str) -> bool:
        own = (owner for owner in self.now if not isinstance(owner, int) and home_of(owner, {}) == uid)
        return any(self.held.get(owner, set()) & {EXISTS, *self.now[owner]} for owner in own)

    def _note(self, owner: Owner, name: str, mine: Any, theirs: Any) -> Clash:
        values = self.now.get(owner) or self.new.get(owner) or self.old.get(owner, {})
        language = owner[1] if isinstance(owner, tuple) else values.get("language", "")
        clash = Clash(home_of(owner, values), owner, name, bare(mine), bare(theirs), language, values.get("text", ""))
        self.clashes.append(clash)
        return clash

    def _merge_values(self, owner: Owner, was: Values, wanted: Values) -> None:
        if owner in self.now and owner not in self.old and not isinstance(owner, tuple):
            self.agreed[owner] = {EXISTS}
        values = self.result.setdefault(owner, {})
        for name in was | wanted:
            if was.get(name) != wanted.get(name):
                value = self._merged_value(owner, name, was.get(name), wanted.get(name), values.get(name))
                if value is None:
                    values.pop(name, None)
                else:
                    values[name] = value

    def _merged_value(self, owner: Owner, name: str, was: Any, wanted: Any, now: Any) -> Any:
        if now == was and not self._holds(owner, name):
            return wanted
        ours, theirs = (strength(value.derivation if isinstance(value, Derived) else None) for value in (wanted, now))
        if _alike(bare(wanted), bare(now)):
            # To state a guess confirms it. A count that comes back in a file is still a count.
            if isinstance(now, Derived) and now.derivation == Derivation.GUESS and ours > theirs:
                return wanted
            if ours == theirs and now is not None:
                self.agreed.setdefault(owner, set()).add(name)
            return now
        if isinstance(wanted, Derived) or isinstance(now, Derived):
            return wanted if wanted is not None and ours > theirs else now
        return self.resolve(self._note(owner, name, wanted, now))

    def _remove_term(self, owner: int) -> None:
        if (values := self.now.get(owner)) is None:
            return
        worked_on = any(name != HOME and not isinstance(values.get(name), Derived) for name in self.held.get(owner, ()))
        if not worked_on or not self.resolve(self._note(owner, EXISTS, None, True)):
            del self.result[owner]

    def _add_term(self, owner: int, was: Values | None, wanted: Values) -> None:
        if was is not None:  # they removed it, and mine changed it
            changed = written({owner: was}, {owner: wanted})[owner]
            if all(isinstance(wanted.get(name), Derived) for name in changed):
                return
        if (was is None and not self._holds(owner, EXISTS)) or self.resolve(self._note(owner, EXISTS, True, None)):
            self.result[owner] = dict(wanted)

    def _make_no_twins(self) -> None:
        """A term that mine moves or respells can land on one that they have added since."""
        terms = {owner: values for owner, values in self.result.items() if isinstance(owner, int)}
        for owner in terms.keys() & self.now.keys():
            values, now = terms[owner], self.now[owner]
            if not (changed := [name for name in _PLACE if values[name] != now[name]]):
                continue
            others = [
                term_of(other)
                for pk, other in terms.items()
                if pk != owner and other[HOME] == values[HOME] and not _same_place(other, self.new.get(pk))
            ]
            if twin_of(term_of(values), others):
                clash = self._note(owner, changed[0], values[changed[0]], now[changed[0]])
                if self.resolve(clash) != clash.mine:
                    self.result[owner] = dict(now)

    def _keep_one_preferred(self) -> None:
        """Of the term that mine made preferred and the one that was, the second wins if it is their own choice."""
        leaders: dict[tuple[str, str], list[Owner]] = {}
        for owner, values in self.result.items():
            if values.get("status") == Status.PREFERRED:
                leaders.setdefault((values[HOME], values["language"]), []).append(owner)
        asked = {clash.owner for clash in self.clashes if clash.name == "status"}
        for owners in leaders.values():
            sitting = [owner for owner in owners if self.now.get(owner, {}).get("status") == Status.PREFERRED]
            rising = [owner for owner in owners if owner not in sitting]
            if not (sitting and rising):
                continue
            losers = sitting
            if rising[0] not in asked and any(self._holds(owner, "status") for owner in sitting):
                clash = self._note(rising[0], PREFERRED, *(self.result[side[0]]["text"] for side in (rising, sitting)))
                losers = sitting if self.resolve(clash) == clash.mine else rising
            for owner in losers:
                self.result[owner]["status"] = Status.ADMITTED.value


def _same_place(one: Values, other: Values | None) -> bool:
    return other is not None and all(one[name] == other[name] for name in _PLACE)


def _alike(one: Any, other: Any) -> bool:
    """Files do not keep every space."""
    return one == other or (isinstance(one, str) and isinstance(other, str) and clean(one) == clean(other))
