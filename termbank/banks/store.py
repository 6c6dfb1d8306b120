"""The one way entries are written: open them, change them in memory, and save them with their history.

    with locked(bank):
        revisions = open_entries(bank, ids)
        ...
        save(bank, revisions.values(), user=user, action=Action.EDIT)

The number of queries does not grow with the number of entries.
"""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import Count, F
from django.utils import timezone

from aligner.errors import UserError
from aligner.messages import language_name
from aligner.text.normalize import clean
from termbank.banks.approvers import signer_for
from termbank.banks.domains import list_domains
from termbank.banks.history import count_step
from termbank.banks.keys import KEY_FIELDS, Keys, folded, heading, keys_of
from termbank.banks.links import index_links, refuse_circles
from termbank.banks.models import Action, Bank, Change, Concept, Term, new_uid
from termbank.banks.rows import read_entries
from termbank.database import batches, insert, listed, new_ids, portions, update
from termbank.glossary.approval import (
    Signer,
    end_described_proposals,
    hold_back,
    hold_back_description,
    let_approved_lead,
    sign,
    waits,
)
from termbank.glossary.cells import Cells, cells_as_json, is_saved
from termbank.glossary.entries import CONCEPT_FIELDS, MAX_TERM_LENGTH, TERM_FIELDS, Entry
from termbank.glossary.respelling import drop_stale
from termbank.glossary.snapshots import Snapshot, entry_of, sections_snapshot, snapshot_of
from termbank.glossary.status import in_force, settle
from termbank.wording import gettext as _

_TERM_COLUMNS = [*TERM_FIELDS, "waits"]
_MOVING = (Action.MERGE, Action.SPLIT)
_SIGNED = (Action.ADD, Action.EDIT, Action.ACCEPT, Action.APPROVE)
_GOING_BACK = (Action.UNDO, Action.REVERT, Action.RESTORE)
_concept_values, _term_values = attrgetter(*CONCEPT_FIELDS), attrgetter(*TERM_FIELDS)

TERMS_AT_ONCE = 2000  # in a job's transaction, which keeps every other writer of an SQLite database waiting

T = TypeVar("T")
KnownKeys = Mapping[tuple[str, str], Keys]  # by language and text


@dataclass(eq=False, slots=True)
class Revision:
    """An entry being changed. One that is left without terms is saved as deleted."""

    entry: Entry
    pk: int = 0  # 0 until a new entry is saved
    version: int = 0
    before: Snapshot | None = None
    vouched: Cells | None = None  # what this step relies on. With it, the step is recorded even if it changes nothing
    change: int = 0  # the id of its step in the history, once saved
    held: bool = False  # once saved: some of it was only drafted


def open_entries(bank: Bank, ids: Iterable[int]) -> dict[int, Revision]:
    """By row id, deleted entries included."""
    # Given the bank as well as many ids, SQLite would read the whole bank.
    rows = Concept.with_deleted.filter(pk__in=listed(ids)).order_by("pk").values_list("pk", "bank", "uid", "version")
    revisions = {pk: Revision(Entry([], uid), pk, version) for pk, own, uid, version in rows if own == bank.pk}
    for pk, entry in read_entries(Term.objects.filter(concept_id__in=listed(revisions))):
        revisions[pk].entry, revisions[pk].before = entry, snapshot_of(entry)
    return revisions


def in_portions(items: Iterable[T], size: int, entry: Callable[[Any], int] = int) -> Iterator[list[T]]:
    """For a job's transactions: `size` stored entries at a time, or fewer if they have many terms."""
    for some in batches(items, size):
        terms = Term.objects.filter(concept_id__in=listed(map(entry, some))).order_by()
        counts = dict(terms.values_list("concept_id").annotate(count=Count("*")))
        yield from portions(some, size, lambda item: counts.get(entry(item), 0), TERMS_AT_ONCE)  # noqa: B023


def save(
    bank: Bank,
    revisions: Iterable[Revision],
    *,
    user: User | None,
    action: str,
    batch: uuid.UUID | None = None,
    keys: KnownKeys | None = None,
    signer: Signer | None = None,
    reason: str = "",
) -> list[Revision]:
    """Write what changed, with one step of history for each entry, and give those revisions. Call it when `locked`.

    Where the bank requires sign-off, what the user may not approve is saved as a draft. `signer` stands for someone
    who has no account.
    """
    signer = signer or signer_for(bank, user)
    recorded, changed, stored = [], [], {}
    for revision in revisions:
        before = entry_of(revision.before) if revision.before else None
        tidy(revision, action, signer, before)
        differs = snapshot_of(revision.entry) != revision.before if revision.before else bool(revision.entry.terms)
        if differs:
            changed.append(revision)
            stored.update({term.id or 0: (revision.pk, term) for term in before.terms} if before else {})
        if differs or revision.vouched is not None:
            recorded.append(revision)
    if changed:
        Bank.objects.filter(pk=bank.pk).update(revision=F("revision") + 1)
        _write_concepts(bank, changed, keys or {}, action)
        _write_terms(bank, changed, stored, keys or {})
        _write_links(bank, changed, action)
        list_domains(bank, {one.entry.domain for one in changed if one.entry.terms})
    batch = batch or uuid.uuid4()
    shared = {
        "bank_id": bank.pk,
        "user_id": user and user.pk,
        "username": signer.name,
        "reason": reason,
        "action": str(action),
        "batch": batch,
        "undone": False,
        "created_at": timezone.now(),
    }
    rows = []
    for revision, pk in zip(recorded, new_ids(Change, len(recorded)), strict=True):
        revision.change = pk
        versions = revision.before, snapshot_of(revision.entry)
        rows.append(
            (pk, revision.pk, revision.version, *versions, cells_as_json(revision.vouched or {}), *shared.values())
        )
    insert(Change, ["id", "concept_id", "version", "before", "after", "vouched", *shared], rows)
    count_step(bank, batch, action, [revision.change for revision in recorded])
    return recorded


def tidy(revision: Revision, action: str, signer: Signer, before: Entry | None = None) -> None:
    """Apply the rules that hold after every write. `before` spares reading the revision's snapshot again."""
    entry = revision.entry
    before = before or (entry_of(revision.before) if revision.before else None)
    earlier = {term.id: term for term in before.terms} if before else {}
    for term in entry.terms:
        if term.id not in earlier or term.text != earlier[term.id].text:
            term.text = checked(term.text)
    if signer.is_limited:
        revision.held = _keep_what_is_approved(entry, before, action, signer)
    for term in entry.terms if earlier and action not in _GOING_BACK else ():
        if (was := earlier.get(term.id)) and (term.language, term.text) != (was.language, was.text):
            drop_stale(term, was)
    if action in _SIGNED or (action == Action.IMPORT and signer.is_limited):
        sign(entry, earlier, signer, from_file=action == Action.IMPORT)
        if before:
            end_described_proposals(entry, before)
    if signer.is_limited:
        let_approved_lead(entry)
    settle(entry, earlier)


def _keep_what_is_approved(entry: Entry, before: Entry | None, action: str, signer: Signer) -> bool:
    """Gives whether anything was drafted.

    What cannot be drafted is left to admins, and to those who approve all of the entry's languages.
    """
    if signer.is_admin and action in (*_MOVING, Action.UNDO):
        return False
    guarded = before and any(in_force(term) and not signer.approves(term.language) for term in before.terms)
    if action in _MOVING:
        if guarded:
            raise UserError(
                _("This entry has approved terms, so only an admin or its approvers can merge or split it.")
            )
        return False
    if before and not entry.terms and guarded:  # its terms are about to be drafted for removal, so it stays
        for name in (*CONCEPT_FIELDS, "sections"):
            setattr(entry, name, getattr(before, name))
    if before and guarded and entry.do_not_translate != before.do_not_translate and not signer.is_admin:
        raise UserError(
            _("This entry has approved terms, so only an admin or its approvers can change “do not translate”.")
        )
    earlier = {term.id: term for term in before.terms} if before else {}
    held = hold_back(entry, earlier, signer, from_file=action == Action.IMPORT)
    if before and guarded:
        held |= hold_back_description(entry, before, signer)
    if held and action == Action.UNDO:  # the history would call the step undone while it stayed in force
        raise UserError(
            _("This would change what is approved in %(language)s, so only an admin or its approvers can undo it.")
            % {"language": language_name(min(held))}
        )
    return bool(held)


def checked(text: str) -> str:
    """A term's text as it is stored."""
    text = clean(text)
    if not text:
        raise UserError(_("A term cannot be empty."))
    if len(text) > MAX_TERM_LENGTH:
        raise UserError(
            _("The term “%(start)s…” is longer than %(count)s characters.")
            % {"start": text[:40], "count": MAX_TERM_LENGTH}
        )
    return text


def _write_concepts(bank: Bank, revisions: list[Revision], keys: KnownKeys, action: str) -> None:
    now = timezone.now()
    if action == Action.ENRICH:  # it only describes terms, which leaves the entry's own row as it is
        Concept.objects.filter(pk__in=listed(one.pk for one in revisions)).update(
            version=F("version") + 1, updated_at=now
        )
        for revision in revisions:
            revision.version += 1
        return
    ids = iter(new_ids(Concept, sum(not revision.pk for revision in revisions)))
    new, kept, deleted = [], [], []
    for revision in revisions:
        entry = revision.entry
        revision.version += 1
        if not entry.terms:
            deleted.append(revision.pk)
            continue
        lead = heading(entry.terms, bank.source_language)
        known = keys.get((lead.language, lead.text))
        place = known[0] if known else folded(lead.text)
        values = (*_concept_values(entry), sections_snapshot(entry), place, revision.version, now, None)
        if revision.pk:
            kept.append((*values, revision.pk))
        else:
            revision.pk, entry.id = next(ids), entry.id or new_uid()
            new.append((*values, revision.pk, bank.pk, entry.id, now))
    names = [*CONCEPT_FIELDS, "sections", "heading", "version", "updated_at", "deleted_at"]
    if deleted:
        rows = Concept.with_deleted.filter(pk__in=listed(deleted))
        rows.update(version=F("version") + 1, updated_at=now, deleted_at=now, merged_into=None)
    update(Concept, names, kept)
    insert(Concept, [*names, "id", "bank_id", "uid", "created_at"], new)


def _write_links(bank: Bank, revisions: list[Revision], action: str) -> None:
    """The links of an entry that someone deleted stay in the index, so that their other ends can say so."""
    held = {
        revision.pk: revision.entry.links if revision.entry.terms else {}
        for revision in revisions
        if revision.entry.terms or action in (Action.MERGE, Action.UNDO)
    }
    before = {revision.pk: (revision.before or {}).get("links", {}) for revision in revisions}
    changed = {pk: links for pk, links in held.items() if links != before[pk]}
    placed = index_links(bank, changed) if changed else set()
    if action == Action.MERGE and len(kept := [one.pk for one in revisions if one.entry.terms]) == 1:
        Concept.with_deleted.filter(pk__in=before.keys() - kept).update(merged_into=kept[0])
        placed.update(kept)
    if placed and action != Action.IMPORT:  # an import has left out the links that close one
        refuse_circles(bank, placed)


def _write_terms(bank: Bank, revisions: list[Revision], stored: Mapping[int, tuple[int, Any]], keys: KnownKeys) -> None:
    """`stored` has the terms as they were, by id, each with its entry's row id."""
    terms = [(revision.pk, term) for revision in revisions for term in revision.entry.terms]
    if gone := stored.keys() - {term.id or 0 for _pk, term in terms}:
        Term.objects.filter(pk__in=listed(gone)).delete()

    # A term that comes back keeps its id, unless a merge has left that id in another entry.
    returning = [term.id or 0 for _pk, term in terms if is_saved(term) and term.id not in stored]
    taken = set(Term.objects.filter(pk__in=returning).values_list("pk", flat=True))
    unnumbered = [term for _pk, term in terms if not is_saved(term) or term.id in taken]
    for term, term_id in zip(unnumbered, new_ids(Term, len(unnumbered)), strict=True):
        term.id = term_id

    new, rewritten, described = [], [], []
    for pk, term in terms:
        home, was = stored.get(term.id or 0, (0, None))
        spelling = term.language, term.text
        if was is None:
            new.append(
                (*_term_values(term), waits(term), *(keys.get(spelling) or keys_of(*spelling)), pk, term.id, bank.pk)
            )
        elif (home, was.language, was.text) != (pk, *spelling):
            rewritten.append(
                (*_term_values(term), waits(term), *(keys.get(spelling) or keys_of(*spelling)), pk, term.id)
            )
        elif term != was:
            described.append((term, was))
    # Only the columns that differ, so that the indexes on the others are left alone.
    names = [name for name in TERM_FIELDS if any(getattr(one, name) != getattr(was, name) for one, was in described)]
    update(
        Term,
        ["waits", *names],
        [(waits(one), *(getattr(one, name) for name in names), one.id) for one, _was in described],
    )
    update(Term, [*_TERM_COLUMNS, *KEY_FIELDS, "concept_id"], rewritten)
    insert(Term, [*_TERM_COLUMNS, *KEY_FIELDS, "concept_id", "id", "bank_id"], new)
    for revision in revisions:
        revision.entry.terms.sort(key=attrgetter("id"))
