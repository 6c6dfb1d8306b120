"""Who may put a term in force, and what becomes of the changes of those who may not."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from termbank.glossary.derived import guessed
from termbank.glossary.entries import DESCRIPTION, OF_LANGUAGE, TERM_FIELDS, Approval, Entry, Section, Status, Term
from termbank.glossary.languages import same_language
from termbank.glossary.respelling import drop_stale
from termbank.glossary.status import in_force, is_usable, rank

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
    source: str = ""  # the bank's first language, whose approvers answer for an entry's own definition and domains


def waits(term: Term) -> bool:
    return not in_force(term) or bool(term.proposed)


def as_proposed(term: Term) -> Term | None:
    """What approving it would make of the term. None if it would go."""
    if REMOVED in term.proposed:
        return None
    own = {name: value for name, value in term.proposed.items() if name not in DESCRIPTION}
    derived = {name: how for name, how in term.derived.items() if name not in own}
    return replace(term, **own, proposed={}, derived=derived, approval=Approval.APPROVED.value)


def described(entry: Entry, language: str, name: str) -> str:
    """One value of the `DESCRIPTION`, beside a term in that language."""
    if name.startswith(OF_LANGUAGE):
        return getattr(entry.sections.get(language), name.removeprefix(OF_LANGUAGE), "")
    return getattr(entry, name)


def _describe(entry: Entry, language: str, name: str, value: str) -> None:
    if name.startswith(OF_LANGUAGE):  # anew, as copies of the entry may share its sections
        values: dict[str, Any] = {name.removeprefix(OF_LANGUAGE): value}
        entry.sections = entry.sections | {language: replace(entry.sections.get(language, Section()), **values)}
    else:
        setattr(entry, name, value)


def take_description(entry: Entry, term: Term) -> None:
    """The entry's part of approving a term."""
    for name in DESCRIPTION.keys() & term.proposed.keys():
        _describe(entry, term.language, name, term.proposed[name])


def proposals(term: Term) -> dict[tuple[str, str], Any]:
    """Its drafted values, by field and key. Only own fields have a key, as each is a value of its own."""
    found = {(name, ""): value for name, value in term.proposed.items() if name != "extra"}
    drafted = term.proposed.get("extra", term.extra)
    return found | {("extra", key): text for key, text in _changed_texts(term.extra, drafted).items()}


def value_at(entry: Entry, term: Term, place: tuple[str, str]) -> Any:
    """What stands in the place of one of the term's `proposals`."""
    name, key = place
    if name in DESCRIPTION:
        return described(entry, term.language, name)
    return term.extra.get(key) if name == "extra" else getattr(term, name, None)


def without_proposal(term: Term, place: tuple[str, str]) -> dict[str, Any]:
    """What is still proposed once one of its `proposals` is withdrawn."""
    name, key = place
    if name == "extra":
        return _redrafted(term.proposed, term.extra, {key: term.extra.get(key)})
    return {other: value for other, value in term.proposed.items() if other != name}


def _changed_texts(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str | None]:
    return {key: new.get(key) for key in {**old, **new} if old.get(key) != new.get(key)}


def _redrafted(proposed: dict[str, Any], extra: dict[str, str], changes: Mapping[str, str | None]) -> dict[str, Any]:
    """A proposal holds all of a term's own fields, so a change to some is made within it. `extra` is in force."""
    texts = {key: text for key, text in {**proposed.get("extra", extra), **changes}.items() if text is not None}
    rest = {name: value for name, value in proposed.items() if name != "extra"}
    return rest if texts == extra else rest | {"extra": texts}


def stated(term: Term) -> tuple[object, ...]:
    """What a signature is for. A term that became preferred because another went is still the same."""
    values = [None if name in term.derived else getattr(term, name) or None for name in GUARDED if name != "status"]
    return *values, is_usable(term) or term.status, term.proposed


def signed_for(entry: Entry, term: Term) -> tuple[object, ...]:
    """To approve a draft is also to publish what the entry says beside it."""
    return *stated(term), *(described(entry, term.language, name) for name in DESCRIPTION if not in_force(term))


def drafted(before: Entry, after: Entry) -> list[Term]:
    """The terms that one step left waiting for sign-off, or changed while they waited."""
    earlier = {term.id: term for term in before.terms if waits(term)}

    def is_new(term: Term, was: Term) -> bool:
        return not term.proposed.items() <= was.proposed.items() if in_force(term) else stated(term) != stated(was)

    return [term for term in after.terms if waits(term) and (term.id not in earlier or is_new(term, earlier[term.id]))]


def hold_back(entry: Entry, earlier: Mapping[int | None, Term], signer: Signer, *, from_file: bool = False) -> set[str]:
    """In the languages that the signer does not approve, keep what is in force, and draft what they changed.

    Gives the languages in which that made a difference. A file is taken at its word when it says that a new term is
    approved.
    """
    _part_moves(entry, earlier, signer)
    held, present = set(), {term.id for term in entry.terms}
    for was in earlier.values():
        if was.id not in present and in_force(was) and not signer.approves(was.language):
            held.add(was.language)
            entry.terms.append(replace(was, proposed=was.proposed | {REMOVED: True}))
    if held:
        places = {term_id: place for place, term_id in enumerate(earlier)}
        entry.terms.sort(key=lambda term: places.get(term.id, len(places)))
    led = {was.language for was in earlier.values() if was.status == Status.PREFERRED and in_force(was)}
    rising = {term.language for term in entry.terms if _rises(term, earlier.get(term.id))}
    for term in entry.terms:
        old = earlier.get(term.id)
        if signer.approves(term.language):
            continue
        if old and in_force(old):
            if _draft_changes(term, old, displaced=old.language in rising):
                held.add(old.language)
            continue
        if in_force(term) and not (from_file and term.approval == Approval.APPROVED and old is None):
            held.add(term.language)
            term.approval, term.approved_by, term.approved_on = Approval.DRAFT.value, "", ""
        if old and term.status != old.status:
            term.proposed = {name: value for name, value in term.proposed.items() if name != "status"}
        if term.language in led and _rises(term, old):
            _propose_to_lead(term)
    return held


def hold_back_description(entry: Entry, before: Entry, signer: Signer) -> set[str]:
    """As `hold_back`, and after it, for definitions and domains. Each is drafted on an approved term.

    What stands beside no approved term is not published, and is signed off with the first.
    """
    held, terms = set(), {term.id: term for term in entry.terms}
    approved = [term for term in before.terms if in_force(term)]
    for language, name in _redescribed(entry, before):
        keeper = min(
            (term for term in approved if language in ("", term.language)),
            key=lambda term: (not same_language(term.language, signer.source), term.language, rank(term)),
            default=None,
        )
        if keeper and not signer.approves(keeper.language):
            _end_proposal(entry, language, name)
            term = terms[keeper.id]
            term.proposed = term.proposed | {name: described(entry, language, name)}
            _describe(entry, language, name, described(before, language, name))
            held.add(keeper.language)
    return held


def end_described_proposals(entry: Entry, before: Entry) -> None:
    """An approver's own definition or domain ends the proposal for it."""
    if any(term.proposed for term in entry.terms):
        for language, name in _redescribed(entry, before):
            _end_proposal(entry, language, name)


def _redescribed(entry: Entry, before: Entry) -> list[tuple[str, str]]:
    """The values that differ, by language and name. The entry's own have no language."""
    languages = sorted({*entry.sections, *before.sections})
    return [
        (language, name)
        for name in DESCRIPTION
        for language in (languages if name.startswith(OF_LANGUAGE) else [""])
        if described(entry, language, name) != described(before, language, name)
    ]


def _end_proposal(entry: Entry, language: str, name: str) -> None:
    for term in entry.terms:
        if name in term.proposed and language in ("", term.language):
            term.proposed = without_proposal(term, (name, ""))


def _part_moves(entry: Entry, earlier: Mapping[int | None, Term], signer: Signer) -> None:
    """A term that changes language goes from one and is new in the other, so that each approver has their part."""
    for term in entry.terms:
        was = earlier.get(term.id)
        if not was or not in_force(was) or term.language == was.language:
            continue
        if not (signer.approves(was.language) and signer.approves(term.language)):
            drop_stale(term, was)
            term.id, term.proposed, term.joined = None, {}, {}
            term.status = "" if is_usable(term) else term.status


def _rises(term: Term, was: Term | None) -> bool:
    return term.status == Status.PREFERRED and (was is None or was.status != Status.PREFERRED)


def _draft_changes(term: Term, was: Term, *, displaced: bool) -> bool:
    """Gives whether anything was held back."""
    term.status = term.status or (was.status if is_usable(was) else Status.ADMITTED.value)
    changes: dict[str, Any] = {}
    for name in GUARDED:
        value, old = getattr(term, name), getattr(was, name)
        if name in term.derived or (value == old and name not in guessed(was.derived)):
            continue
        if not (displaced and _was_displaced(term, was, name)):
            changes[name] = value
        setattr(term, name, old)
        if name in was.derived:
            term.derived[name] = was.derived[name]
    withdrawn = not in_force(term)
    if "extra" in changes:
        term.proposed = _redrafted(term.proposed, was.extra, _changed_texts(was.extra, changes["extra"]))
    term.proposed = term.proposed | {name: value for name, value in changes.items() if name != "extra"}
    term.joined = was.joined
    term.approval, term.approved_by, term.approved_on = was.approval, was.approved_by, was.approved_on
    return bool(changes) or withdrawn


def let_approved_lead(entry: Entry) -> None:
    """A draft is not the preferred term while an approved one can be: that waits for sign-off with it."""
    served = {term.language for term in entry.terms if in_force(term) and is_usable(term)}
    for term in entry.terms:
        if term.status == Status.PREFERRED and term.language in served and not in_force(term):
            _propose_to_lead(term)


def _propose_to_lead(term: Term) -> None:
    term.status, term.proposed = Status.ADMITTED.value, term.proposed | {"status": term.status}


def sign(entry: Entry, earlier: Mapping[int | None, Term], signer: Signer, *, from_file: bool = False) -> None:
    """Record who put each new or changed term in force. Their own value ends a proposal for that field.

    Only a file can name someone else. One that changes a signed term and names nobody is signed by its importer.
    """
    for term in entry.terms:
        was = earlier.get(term.id)
        if from_file and not (was and was.approved_by and was.approved_by == term.approved_by):
            continue
        if not in_force(term):
            term.approved_by = term.approved_on = ""
        elif signer.approves(term.language):
            changed = [name for name in GUARDED if was and getattr(term, name) != getattr(was, name)]
            changed = [name for name in changed if name not in term.derived and not _was_displaced(term, was, name)]
            if was and "extra" in changed:
                term.proposed = _redrafted(term.proposed, term.extra, _changed_texts(was.extra, term.extra))
            term.proposed = {name: value for name, value in term.proposed.items() if name not in {*changed} - {"extra"}}
            if was is None or changed or not in_force(was):
                term.approved_by, term.approved_on = signer.name, signer.day
            else:
                term.approved_by, term.approved_on = was.approved_by, was.approved_on


def _was_displaced(term: Term, was: Term | None, name: str) -> bool:
    return name == "status" and was is not None and (was.status, term.status) == (Status.PREFERRED, Status.ADMITTED)
