"""A change to many entries: its preview, then the change itself, then perhaps its undo.

Each step of a job commits with the count of what it did, so a job that is cancelled or killed goes on where it stopped.
"""

import time
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from datetime import timedelta
from operator import itemgetter
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.http import Http404
from django.utils import timezone

from aligner.errors import UserError
from termbank.banks.access import get_bank
from termbank.banks.approvers import signer_for
from termbank.banks.editing import ConflictError
from termbank.banks.keys import heading, keys_of
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank, Change, Concept, Role
from termbank.banks.selection import Selection
from termbank.banks.store import KnownKeys, Revision, in_portions, open_entries, save
from termbank.banks.undo import Left, undo_changes
from termbank.database import batches, give_way, in_bulk
from termbank.glossary.snapshots import Snapshot, entry_of
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.services import enqueue
from termbank.upkeep.models import BulkChange, Plan
from termbank.upkeep.operations import Operation, Operator, Outcome, checked
from termbank.wording import gettext as _

State = BulkChange.State
PREVIEW_JOB, APPLY_JOB, UNDO_JOB = "preview-change", "apply-change", "undo-change"

_PREVIEWED_AT_ONCE = 500  # more are left to a job
_STEP, _UNDO_STEP = 100, 50  # entries to a transaction, which keeps reviewers waiting
_UNDO_GAP = 0.04  # seconds. An undo works wholly under the lock, and those who wait look in only now and then
_EXAMPLES = 50
_PREVIEWS_LAST = timedelta(days=7)


def start_preview(*, bank: Bank, user: User, operation: Operation, selection: Selection) -> BulkChange:
    """Nothing in the bank changes until `start_change`."""
    operation, ids = checked(bank, operation), selection.ids(bank)
    if not ids:
        raise UserError(_("No entry is selected."))
    unused = bank.bulk_changes.filter(state__in=[State.PREVIEWING, State.PREVIEW])
    with transaction.atomic():
        unused.filter(created_at__lt=timezone.now() - _PREVIEWS_LAST).delete()
        change = bank.bulk_changes.create(
            user=user, username=user.username, operation=asdict(operation), selection=selection.as_json()
        )
        Plan.objects.create(change=change, entries=[[pk, 0, False] for pk in ids])
        if len(ids) > _PREVIEWED_AT_ONCE:
            _queue(change, PREVIEW_JOB, user, State.PREVIEWING)
            return change
    preview(change, lambda fraction: None)
    return change


def preview(change: BulkChange, progress: Callable[[float], None]) -> None:
    if change.state != State.PREVIEWING:
        return
    operator, ids = _operator(change, change.user), [pk for pk, *_ in change.plan.entries]
    plan, refused = [], []
    for number, some in enumerate(batches(ids, _PREVIEWED_AT_ONCE)):
        progress(number * _PREVIEWED_AT_ONCE / len(ids))
        revisions = open_entries(change.bank, some)
        for outcome in (operator.outcome(revisions[pk]) for pk in some if revisions[pk].before):
            change.selected += 1
            if outcome.refusal:
                refused.append(_named(change.bank, outcome.revision))
            elif outcome.changes:
                plan.append((outcome.revision.pk, outcome.revision.version, outcome.drafted))
    change.planned, change.drafted = len(plan), sum(drafted for *_, drafted in plan)
    _note(change, "refused", refused)
    change.state, change.plan.entries = State.PREVIEW, plan
    with transaction.atomic():
        change.plan.save()
        change.save(update_fields=["state", "selected", "planned", "drafted", "refused", "examples"])


def _outcomes(change: BulkChange, planned: Sequence[Sequence[int]]) -> list[tuple[Revision, Outcome | None]]:
    """Each of these rows of the plan with what would now happen to it: nothing, if that is not what was previewed."""
    operator, revisions = _operator(change, change.user), open_entries(change.bank, (row[0] for row in planned))
    # Enrichment, which follows every import, is nobody's work.
    moved = [pk for pk, version, _drafted in planned if revisions[pk].version != version]
    by_people = Change.objects.filter(concept__in=moved).exclude(action=Action.ENRICH).order_by("pk")
    worked_on = dict(by_people.values_list("concept_id", "version"))
    found: list[tuple[Revision, Outcome | None]] = []
    for pk, version, drafted in planned:
        outcome = operator.outcome(revisions[pk]) if worked_on.get(pk, 0) <= version else None
        found.append((revisions[pk], outcome if outcome and outcome.changes and outcome.drafted == drafted else None))
    return found


def steps(change: BulkChange) -> Sequence[Any] | QuerySet:
    """One for each entry: of the preview until it is applied, and then of the history. Paginate, then `load_steps`."""
    if change.state == State.PREVIEW:
        return change.plan.entries
    return Change.objects.filter(batch=change.batch).order_by("pk").values_list("pk", flat=True)


def load_steps(change: BulkChange, some: Sequence[Any]) -> list[Change]:
    """A previewed step that would now be skipped changes nothing."""
    if change.state != State.PREVIEW:
        return list(Change.objects.filter(pk__in=some).order_by("pk"))
    return [
        Change(concept_id=one.pk, before=one.before, after=outcome.after if outcome else one.before)
        for one, outcome in _outcomes(change, some)
    ]


def refusals(change: BulkChange) -> list[tuple[Left, str]]:
    """The first entries that cannot take the change, each with the reason if that still holds."""
    examples, operator = examples_of(change, "refused"), _operator(change, change.user)
    revisions = open_entries(change.bank, (one.entry for one in examples))
    return [(one, operator.outcome(revisions[one.entry]).refusal) for one in examples]


def examples_of(change: BulkChange, name: str) -> list[Left]:
    return [Left(*one) for one in change.examples.get(name, ())]


def start_change(change: BulkChange, *, user: User) -> None:
    """Asking again does nothing."""
    if change.user_id != user.pk:
        raise UserError(_("A preview holds for the person who made it. Make one of your own."))
    with locked(change.bank):
        change.refresh_from_db(fields=["state", "planned", "job"])
        if change.state == State.PREVIEWING:
            raise ConflictError(_("The preview is not ready yet."))
        if change.state == State.PREVIEW:
            _queue(change, APPLY_JOB, user, State.APPLYING)


@in_bulk()
def apply(change: BulkChange, monitor: JobMonitor) -> None:
    if change.state == State.APPLIED:
        return
    _require(change, State.APPLYING)
    bank, action = change.bank, Operation(**change.operation).action
    written = time.monotonic()
    for planned in in_portions(change.plan.entries[change.changed + change.skipped :], _STEP, itemgetter(0)):
        monitor.progress(_("Changing entries"), (change.changed + change.skipped) / change.planned)
        user = _editor(bank, change.user)
        outcomes = _outcomes(change, planned)  # before the lock is taken, so the versions are checked under it
        keys = _new_keys(outcome for _one, outcome in outcomes if outcome)
        give_way(since=written)
        with locked(bank):
            monitor.confirm()
            moved = _moved_on({one.pk: one.version for one, _outcome in outcomes})
            ready = {one.pk: outcome.revision for one, outcome in outcomes if outcome and one.pk not in moved}
            _note(change, "skipped", [_named(bank, one) for one, _outcome in outcomes if one.pk not in ready])
            save(bank, ready.values(), user=user, action=action, batch=change.batch, keys=keys)
            change.changed += len(ready)
            change.drafted -= sum(drafted for pk, _version, drafted in planned if pk not in ready)
            change.save(update_fields=["changed", "drafted", "skipped", "examples"])
        written = time.monotonic()
    _finish(change, State.APPLIED, monitor)


def _moved_on(versions: dict[int, int]) -> set[int]:
    """Versions only rise, so one sum tells that none has."""
    rows = Concept.with_deleted.filter(pk__in=list(versions))
    if rows.aggregate(total=Sum("version"))["total"] == sum(versions.values()):
        return set()
    return {pk for pk, version in rows.values_list("pk", "version") if version != versions[pk]}


def _new_keys(outcomes: Iterable[Outcome]) -> KnownKeys:
    def spellings(snapshot: Snapshot | None) -> set[tuple[str, str]]:
        return {(term["language"], term["text"]) for term in (snapshot or {}).get("terms", ())}

    return {new: keys_of(*new) for one in outcomes for new in spellings(one.after) - spellings(one.revision.before)}


def may_undo(change: BulkChange, bank: Bank, user: User) -> bool:
    return bank.can_manage or (bank.can_edit and change.user_id == user.pk)


def start_undo(change: BulkChange, *, user: User) -> None:
    """Also of a change that was cancelled half way. Asking again does nothing."""
    if not may_undo(change, get_bank(user, change.bank.slug), user):
        raise PermissionDenied(_("Only the person who made a change, or an admin, can undo it."))
    with locked(change.bank):
        change.refresh_from_db(fields=["state", "job"])
        running = change.job is not None and change.job.active
        if change.state in (State.PREVIEWING, State.PREVIEW):
            raise ConflictError(_("This is only a preview, so there is nothing to undo."))
        if change.state == State.APPLYING and running:
            raise ConflictError(_("This change is still being made. Cancel it, or wait for its end."))
        if change.state != State.UNDONE and not (change.state == State.UNDOING and running):
            _queue(change, UNDO_JOB, user, State.UNDOING)


@in_bulk()
def undo(change: BulkChange, monitor: JobMonitor) -> None:
    if change.state == State.UNDONE:
        return
    made = list(Change.objects.filter(batch=change.batch, undone=False).order_by("-pk").values_list("pk", flat=True))
    batch, refused = uuid.uuid4(), list[UserError]()
    for number, ids in enumerate(batches(made, _UNDO_STEP)):
        monitor.progress(_("Undoing"), number * _UNDO_STEP / len(made))
        user = _editor(change.bank, monitor.job.user)
        give_way(gap=_UNDO_GAP)
        with locked(change.bank):
            monitor.confirm()
            left = _undo_what_may_be(change.bank, ids, user, batch, refused)
            change.refresh_from_db(fields=["left", "examples"])
            _note(change, "left", list({one.entry: one for one in left}.values()))
            change.save(update_fields=["left", "examples"])
    if refused:
        raise UserError(
            _("Entries in which the change still stands: %(count)s. %(reason)s")
            % {"count": len(refused), "reason": refused[0]}
        )
    _finish(change, State.UNDONE, monitor)


def _undo_what_may_be(bank: Bank, ids: list[int], user: User, batch: uuid.UUID, refused: list[UserError]) -> list[Left]:
    """An entry that this person may not undo, as it has been approved since, does not hold up the others."""
    try:
        with transaction.atomic():
            return undo_changes(bank, ids, user=user, batch=batch)
    except UserError as error:
        if len(ids) == 1:
            refused.append(error)
            return []
    return [one for pk in ids for one in _undo_what_may_be(bank, [pk], user, batch, refused)]


def _queue(change: BulkChange, kind: str, user: User, state: str) -> None:
    change.job, change.state = enqueue(kind, change.bank, user, {"change": change.pk}), state
    change.save(update_fields=["job", "state"])


def change_of(job: Job) -> BulkChange:
    change = job.bank.bulk_changes.filter(pk=job.payload["change"]).first()
    if change is None:
        raise UserError(_("This preview has expired. Select the entries again."))
    return change


def _require(change: BulkChange, state: str) -> None:
    if change.state != state:
        raise UserError(_("This change has been undone, so it cannot go on."))


def _finish(change: BulkChange, state: str, monitor: JobMonitor) -> None:
    with transaction.atomic():
        monitor.confirm()
        BulkChange.objects.filter(pk=change.pk).update(state=state)
        Plan.objects.filter(change=change).delete()


def _operator(change: BulkChange, user: User | None) -> Operator:
    return Operator(change.bank, Operation(**change.operation), signer_for(change.bank, user))


def _editor(bank: Bank, user: User | None) -> User:
    """A job may run long after it was asked for."""
    try:
        active = User.objects.get(pk=user.pk if user else 0, is_active=True)
        get_bank(active, bank.slug, Role.TRANSLATOR)
    except (User.DoesNotExist, Http404, PermissionDenied) as error:
        raise UserError(_("The person who asked for this may no longer edit the bank.")) from error
    return active


def _named(bank: Bank, revision: Revision) -> Left:
    if not revision.before:
        return Left(revision.pk, "", revision.entry.id)
    lead = heading(entry_of(revision.before).terms, bank.source_language)
    return Left(revision.pk, lead.language, lead.text)


def _note(change: BulkChange, name: str, entries: list[Left]) -> None:
    setattr(change, name, getattr(change, name) + len(entries))
    change.examples[name] = [*change.examples.get(name, ()), *entries][:_EXAMPLES]
