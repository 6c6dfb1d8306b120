"""Who may put a term in force, and what becomes of the changes of those who may not."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from termbank.glossary.entries import TERM_FIELDS, Approval, Entry, Status, Term
from termbank.glossary.status import in_force

REMOVED = "removed"  # among a term's proposed values: that it should go

# The fields that an approval vouches for.
GUARDED = [
    name for name, field in TERM_FIELDS.items() if not (field.incidental or field.internal) and name != "approval"
]


@dataclass(frozen=True)
class Signer:
    name: str
    day: str
    approves: Callable[[str], bool]  # a language
    is_limited: bool = True  # false where the bank does not require sign-off
    is_admin: bool = False


def waits(term: Term) -> bool:
    return not in_force(term) or bool(term.proposed)


def as_proposed(term: Term) -> Term | None:
    """What approving it would make of the term. None if it would go."""
    if REMOVED in term.proposed:
        return None
    derived = {name: how for name, how in term.derived.items() if name not in term.proposed}
    return replace(term, **term.proposed, proposed={}, derived=derived, approval=Approval.APPROVED.value)


def hold_back(entry: Entry, earlier: Mapping[int | None, Term], signer: Signer, *, from_file: bool = False) -> None:
    """In the languages that the signer does not approve, keep what is in force, and draft what they changed.

    A file is taken at its word when it says that a new term is approved.
    """
    present = {term.id for term in entry.terms}
    for was in earlier.values():
        if was.id not in present and in_force(was) and not signer.approves(was.language):
            entry.terms.append(replace(was, proposed=was.proposed | {REMOVED: True}))
    led = {was.language for was in earlier.values() if was.status == Status.PREFERRED and in_force(was)}
    rising = {term.language for term in entry.terms if _rises(term, earlier.get(term.id))}
    for term in entry.terms:
        old = earlier.get(term.id)
        if signer.approves(term.language) and (old is None or signer.approves(old.language)):
            continue
        if old and in_force(old):
            _draft_changes(term, old, displaced=old.language in rising)
            continue
        if not (from_file and term.approval == Approval.APPROVED and old is None):
            term.approval = Approval.DRAFT.value
        if term.language in led and _rises(term, old):
            term.status, term.proposed = Status.ADMITTED.value, term.proposed | {"status": term.status}


def _rises(term: Term, was: Term | None) -> bool:
    return term.status == Status.PREFERRED and (was is None or was.status != Status.PREFERRED)


def _draft_changes(term: Term, was: Term, *, displaced: bool) -> None:
    proposed: dict[str, Any] = dict(term.proposed)
    for name in GUARDED:
        value, old = getattr(term, name), getattr(was, name)
        if name in term.derived or value == old:
            continue
        if not (name == "status" and displaced and (old, value) == (Status.PREFERRED, Status.ADMITTED)):
            proposed[name] = value
        setattr(term, name, old)
        if name in was.derived:
            term.derived[name] = was.derived[name]
    term.proposed = proposed
    term.approval, term.approved_by, term.approved_on = was.approval, was.approved_by, was.approved_on


def sign(entry: Entry, earlier: Mapping[int | None, Term], signer: Signer) -> None:
    """Record who put each new or changed term in force. Their own value ends a proposal for that field."""
    for term in entry.terms:
        was = earlier.get(term.id)
        if not in_force(term):
            term.approved_by = term.approved_on = ""
        elif signer.approves(term.language):
            changed = [name for name in GUARDED if was and getattr(term, name) != getattr(was, name)]
            changed = [name for name in changed if name not in term.derived and not _was_displaced(term, was, name)]
            term.proposed = {name: value for name, value in term.proposed.items() if name not in changed}
            if was is None or changed or not in_force(was):
                term.approved_by, term.approved_on = signer.name, signer.day


def _was_displaced(term: Term, was: Term | None, name: str) -> bool:
    return name == "status" and was is not None and (was.status, term.status) == (Status.PREFERRED, Status.ADMITTED)
