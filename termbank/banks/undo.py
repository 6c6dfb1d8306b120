"""Take steps of the history back, and keep what has been done since."""

import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile
from operator import itemgetter
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Max

from aligner.messages import in_quotes, verbatim
from termbank.banks.differences import label
from termbank.banks.editing import ConflictError
from termbank.banks.keys import heading
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank, Change
from termbank.banks.renaming import Renamings
from termbank.banks.store import Revision, in_portions, open_entries, save
from termbank.database import give_way, listed
from termbank.glossary.approval import REMOVED, Signer
from termbank.glossary.cells import EXISTS, HOME, cells_from_json
from termbank.glossary.entries import Entry
from termbank.glossary.merging import PREFERRED, Clash
from termbank.glossary.undo import Step, take_back
from termbank.wording import gettext as _

# What an entry's history offers to undo. Acceptances and imports are undone with their decision or their import.
UNDOABLE = (Action.EDIT, Action.APPROVE, Action.REJECT, Action.MERGE, Action.SPLIT, Action.REVERT)

_MOVING = (Action.MERGE, Action.SPLIT)
_CHUNK = 1000  # entries to a transaction, so that undoing an import does not hold up reviewers
_COLUMNS = ("pk", "concept_id", "action", "batch", "undone", "before", "after", "vouched", "created_at")


class Left(NamedTuple):
    """A term that an undo left as it is, or the one that names such an entry."""

    entry: int
    language: str
    text: str
    fields: tuple[str, ...] = ()  # their labels, where only some of its values stay


class _Plan(NamedTuple):
    steps: Collection[int]
    revisions: dict[int, Revision]
    left: list[Left]


@dataclass(eq=False)
class _Recorded:
    """A step as the history has it: one row, or the two of a merge or a split."""

    rows: list[Any]
    revisions: dict[int, Revision]

    @cached_property
    def step(self) -> Step:
        first = self.rows[0]
        return Step(
            {self.revisions[row.concept_id].entry.id: (row.before, row.after) for row in self.rows},
            cells_from_json(first.vouched),
            by_worker=first.action == Action.ENRICH,
            all_or_nothing=first.action in (Action.IMPORT, Action.ADD),
        )


def undo_batch(*, bank: Bank, user: User | None, batch: uuid.UUID, signer: Signer | None = None) -> list[Left]:
    """Take back one action, however many entries it changed. Safe to repeat."""
    waiting = Change.objects.filter(batch=batch, undone=False).order_by("-pk").values_list("pk", "concept_id")
    undoing, left = uuid.uuid4(), []
    written = 0.0
    for steps in in_portions(list(waiting), _CHUNK, itemgetter(1)):
        # The merge takes longest, so it is tried before the lock is taken.
        epoch, last = _epoch(bank), bank.changes.aggregate(last=Max("pk", default=0))["last"]
        plan = _planned(bank, dict(steps))
        if written:
            give_way(since=written)
        with locked(bank):
            since = bank.changes.filter(pk__gt=last).values_list("concept_id", flat=True)
            if epoch != _epoch(bank) or not plan.revisions.keys().isdisjoint(since):
                plan = _planned(bank, dict(steps))
            left += _carry_out(plan, bank, user=user, batch=undoing, signer=signer)
        written = time.monotonic()
    return list(dict.fromkeys(left))


def undo_changes(
    bank: Bank,
    ids: Iterable[int],
    *,
    user: User | None,
    batch: uuid.UUID | None = None,
    spare: Collection[int] = (),
    signer: Signer | None = None,
) -> list[Left]:
    """Gives what had to stay. Call it when `locked`.

    What an earlier undo had to leave goes too, once nothing holds it any more, unless its step is in `spare`, and
    so about to stand again.
    """
    return _carry_out(_planned(bank, ids, spare), bank, user=user, batch=batch, signer=signer)


def _epoch(bank: Bank) -> int:
    return Bank.objects.values_list("epoch", flat=True).get(pk=bank.pk)


def _planned(bank: Bank, ids: Iterable[int], spare: Collection[int] = ()) -> _Plan:
    asked = Change.objects.filter(pk__in=listed(ids), undone=False).values_list("pk", "concept_id", "bank_id")
    targets = {pk: concept for pk, concept, own in asked if own == bank.pk}
    untouched = _untouched(targets)
    rows = _with_todays_names(bank, _histories(set(targets.values()) - untouched))
    revisions = open_entries(bank, untouched.union(row.concept_id for row in rows))
    for concept in untouched:
        revisions[concept].entry = Entry([], revisions[concept].entry.id)
    left = [one for family in _families(rows, revisions) for one in _undo_in(family, targets, spare, bank)]
    for concept in targets.values():
        revisions[concept].vouched = {}
    return _Plan(targets, revisions, list(dict.fromkeys(left)))


def _carry_out(plan: _Plan, bank: Bank, **options: Any) -> list[Left]:
    save(bank, plan.revisions.values(), action=Action.UNDO, **options)
    Change.objects.filter(pk__in=listed(plan.steps)).update(undone=True)
    return plan.left


def _untouched(targets: dict[int, int]) -> set[int]:
    """The entries that these steps imported and only a worker has since changed. They go whole."""
    steps = Change.objects.filter(concept_id__in=listed(targets.values())).exclude(action=Action.ENRICH)
    rows = list(steps.values_list("pk", "concept_id", "action", "version"))
    touched = {concept for pk, concept, *rest in rows if pk not in targets or rest != [Action.IMPORT, 1]}
    counts = Counter(concept for _pk, concept, *_rest in rows)
    return {concept for concept, count in counts.items() if count == 1 and concept not in touched}


def _histories(concepts: set[int]) -> list[Any]:
    """Every step of these entries, and of those that they have traded terms with."""
    rows: list[Any] = []
    seen: set[int] = set()
    while concepts:
        found = list(Change.objects.filter(concept_id__in=listed(concepts)).values_list(*_COLUMNS, named=True))
        rows, seen = rows + found, seen | concepts
        moves = Change.objects.filter(batch__in={row.batch for row in found if row.action in _MOVING})
        concepts = set(moves.values_list("concept_id", flat=True)) - seen
    return sorted(rows, key=lambda row: row.pk)


def _with_todays_names(bank: Bank, rows: list[Any]) -> list[Any]:
    """Or an undo would bring back a field or a domain that has been renamed. The renaming itself stays as it was."""
    if not rows or not (renamings := Renamings(bank)).steps:
        return rows
    return [
        row
        if row.action == Action.RENAME
        else row._replace(
            **{side: renamings.applied(getattr(row, side), row.created_at) for side in ("before", "after")}
        )
        for row in rows
    ]


def _families(rows: list[Any], revisions: dict[int, Revision]) -> Iterator[list[_Recorded]]:
    """The steps, oldest first, of each group of entries that merges and splits connect."""
    steps: dict[object, _Recorded] = {}
    for row in rows:
        steps.setdefault(row.batch if row.action in _MOVING else row.pk, _Recorded([], revisions)).rows.append(row)
    kin = {pk: {pk} for pk in revisions}
    for recorded in steps.values():
        if len(recorded.rows) > 1:
            group = set.union(*(kin[row.concept_id] for row in recorded.rows))
            kin.update(dict.fromkeys(group, group))
    families: dict[int, list[_Recorded]] = {}
    for recorded in steps.values():
        families.setdefault(min(kin[recorded.rows[0].concept_id]), []).append(recorded)
    return iter(families.values())


def _undo_in(family: list[_Recorded], targets: Collection[int], spare: Collection[int], bank: Bank) -> list[Left]:
    revisions = {one.entry.id: one for step in family for one in (step.revisions[row.concept_id] for row in step.rows)}
    entries = {uid: revision.entry for uid, revision in revisions.items() if revision.entry.terms}
    # These steps can be the last to hold what an undo had to leave only if it came after them, or if they put it back.
    since = list(dropwhile(lambda row: row.pk not in targets, (recorded.rows[0] for recorded in family)))
    renewed = dict(cells_from_json(since[0].vouched)) if since[0].action == Action.REINSTATE else {}
    again = bool(renewed) or any(row.action == Action.UNDO for row in since[1:])
    later: list[Step] = []
    clashes: list[Clash] = []
    for recorded in reversed(family):
        row = recorded.rows[0]
        if row.pk in targets:
            merged = take_back(recorded.step, list(entries.values()), later)
            if merged.clashes and row.action in _MOVING:
                raise ConflictError(_("This cannot be undone, as the entries have been changed since."))
            entries, clashes = merged.entries, clashes + merged.clashes
        elif row.action == Action.UNDO:
            continue
        elif not row.undone or row.pk in spare:
            later.append(recorded.step)
        elif again and row.action not in _MOVING:
            merged = take_back(recorded.step, list(entries.values()), later)
            entries = merged.entries
            clashes += [clash for clash in merged.clashes if clash.owner in renewed]
    for uid, revision in revisions.items():
        revision.entry = entries.get(uid) or Entry([], uid)
    return _left(clashes, revisions, bank)


def _left(clashes: list[Clash], revisions: dict[str, Revision], bank: Bank) -> list[Left]:
    def fields(found: list[Clash]) -> tuple[str, ...]:
        if any(clash.name in (EXISTS, HOME) for clash in found):
            return ()
        return tuple(dict.fromkeys(label(one.owner, "status" if one.name == PREFERRED else one.name) for one in found))

    gone = [one for one in clashes if one.name == REMOVED]
    left = [Left(revisions[one.entry].pk, one.language, one.text, (_("its removal"),)) for one in gone]
    removed = {one.owner for one in gone}
    clashes = [one for one in clashes if one.owner not in removed]
    by_owner = defaultdict(list)
    for one in clashes:
        by_owner[one.owner].append(one)
    for uid in dict.fromkeys(clash.entry for clash in clashes):
        pk, terms = revisions[uid].pk, revisions[uid].entry.terms
        named = [(term, found) for term in terms if (found := by_owner.get(term.id or 0))]
        if terms and not named:
            named = [(heading(terms, bank.source_language), [one for one in clashes if one.entry == uid])]
        left += [Left(pk, term.language, term.text, fields(found)) for term, found in named]
    return left


def undo_step(change: Change, *, bank: Bank, user: User) -> list[Left]:
    """Undo a step of one entry's history. Of a change to many entries, that is this entry's part."""
    if change.action not in UNDOABLE:
        raise ConflictError(_("This step is undone where it was made: with its decision, its import, or by Restore."))
    if change.action in _MOVING:
        return undo_batch(bank=bank, user=user, batch=change.batch)
    with locked(bank):
        return undo_changes(bank, [change.pk], user=user)


def in_words(left: Sequence[Left]) -> str:
    """For the person who asked for the undo."""
    texts = [
        _("“%(term)s” (%(fields)s)") % {"term": term, "fields": list(one.fields)} if one.fields else in_quotes(term)
        for one in left[:10]
        for term in [f"\u2068{one.text}\u2069"]
    ] + [verbatim("…")] * (len(left) > 10)
    return _("Left in the bank, because other work has changed or relied on it since: %(terms)s.") % {"terms": texts}
