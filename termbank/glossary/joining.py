"""Make one entry of two. Where nobody says otherwise, a ban wins and nothing is dropped."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from termbank.glossary.cells import Owner, field_of, is_saved
from termbank.glossary.entries import CONCEPT_FIELDS, STATUSES, TERM_FIELDS, Entry, Section, Term
from termbank.glossary.fields import Kind
from termbank.glossary.identity import twin_of
from termbank.glossary.merging import PREFERRED, Clash, merge
from termbank.glossary.snapshots import copy_of
from termbank.glossary.status import is_usable

KEPT, OTHER, BOTH = "kept", "other", "both"


@dataclass(frozen=True)
class Question:
    """`clash.theirs` is the kept entry's value."""

    clash: Clash
    options: tuple[str, ...]
    default: str

    @property
    def key(self) -> str:
        owner = self.clash.owner
        place = owner if isinstance(owner, int) else owner[1] if isinstance(owner, tuple) else "entry"
        return f"{place}/{self.clash.name}"

    @property
    def both(self) -> str | None:
        """The two values as one, where the field can hold that."""
        name, ours, theirs = self.clash.name, self.clash.theirs, self.clash.mine
        if name in (PREFERRED, "lemma") or name.startswith("links:"):
            return None
        kind = field_of(self.clash.owner, name).kind
        if joiner := {Kind.PROSE: "\n", Kind.LINE: "; ", Kind.MAP: "; "}.get(kind):
            return joiner.join(dict.fromkeys(filter(None, [*ours.split(joiner), *theirs.split(joiner)])))
        return None


@dataclass
class Joining:
    answers: Mapping[str, str] = field(default_factory=dict)  # by the question's key
    questions: list[Question] = field(default_factory=list)
    _displaced: list[Clash] = field(default_factory=list)

    def join(self, kept: Entry, other: Entry) -> Entry:
        kept, gone, other = copy_of(kept), other.id, copy_of(other)
        other.id = kept.id
        self._settle_flags(kept.id, kept, other, CONCEPT_FIELDS)
        for term, twin in _twins(kept, other):
            if is_saved(term):
                term.joined[str(term.id)] = term.text
            term.id, term.language, term.text = twin.id, twin.language, twin.text
            if is_usable(term) and is_usable(twin):
                term.status = twin.status
            self._settle_flags(twin.id or 0, twin, term, TERM_FIELDS)
        entry = merge([], [other], [kept], resolve=self._resolve).entries[kept.id]
        for clash in self._displaced:
            _keep_beside(entry, clash)
        entry.links = {uid: relation for uid, relation in entry.links.items() if uid not in (kept.id, gone)}
        return entry

    def _settle_flags(self, owner: Owner, kept: Entry | Term, other: Entry | Term, fields: Mapping[str, Any]) -> None:
        """A flag that is not set looks like a blank, so a merge would let the other's spread."""
        about = (kept.language, kept.text) if isinstance(kept, Term) else ()
        for name in (name for name, one in fields.items() if one.kind is Kind.FLAG):
            if getattr(kept, name) != getattr(other, name):
                value = self._resolve(Clash("", owner, name, getattr(other, name), getattr(kept, name), *about))
                setattr(kept, name, value)
                setattr(other, name, value)

    def _resolve(self, clash: Clash) -> Any:
        if clash.name == "status":
            stricter = max(clash.theirs, clash.mine, key=list(STATUSES).index)
            question = Question(clash, (KEPT, OTHER), KEPT if stricter == clash.theirs else OTHER)
        elif clash.name in (PREFERRED, "approval") or clash.name.startswith("proposed:") or not clash.mine:
            question = Question(clash, (KEPT, OTHER), KEPT)
        else:
            question = Question(clash, (KEPT, OTHER, BOTH), BOTH)
        self.questions.append(question)
        answer = self.answers.get(question.key)
        answer = answer if answer in question.options else question.default
        if answer == BOTH:
            if question.both is not None:
                return question.both
            self._displaced.append(clash)
        return clash.mine if answer == OTHER else clash.theirs


def _twins(kept: Entry, other: Entry) -> Iterator[tuple[Term, Term]]:
    """Each term of `other` that `kept` has too, with that one. The very spellings are paired first."""
    free, spellings = list(kept.terms), {term.text for term in kept.terms}
    for term in sorted(other.terms, key=lambda term: term.text not in spellings):
        if twin := twin_of(term, free):
            free = [one for one in free if one is not twin]
            yield term, twin


def _keep_beside(entry: Entry, clash: Clash) -> None:
    """A field that holds one value leaves the second among the other fields."""
    part: Entry | Section | Term = next((term for term in entry.terms if term.id == clash.owner), entry)
    name = f"other {field_of(clash.owner, clash.name).column or clash.name}"
    text = "yes" if clash.mine is True else str(clash.mine)
    part.extra[name] = "; ".join(dict.fromkeys([*filter(None, part.extra.get(name, "").split("; ")), text]))
