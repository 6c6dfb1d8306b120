"""Bring entries in line with a change to the bank's fields or domains: at once if they are few, or else as a job."""

from dataclasses import dataclass, field

from django.contrib.auth.models import User

from termbank.banks import lists
from termbank.banks.editing import ConflictError
from termbank.banks.models import Bank, Change, ListChange
from termbank.banks.undo import Left
from termbank.home.jobs import RENAME
from termbank.jobs.models import Job
from termbank.jobs.services import enqueue
from termbank.wording import gettext as _

AT_ONCE = 1000  # entries


@dataclass
class Outcome:
    change: ListChange | None
    job: Job | None = None
    left: list[Left] = field(default_factory=list)


def unfinished(bank: Bank) -> Job | None:
    job = bank.jobs.filter(kind=RENAME).order_by("pk").last()
    return job if job and job.state != Job.State.DONE else None


def require_calm(bank: Bank) -> None:
    if bank.jobs.active().filter(kind=RENAME).exists():
        raise ConflictError(_("Entries are still being renamed. Try again when that is done."))


def follow(change: ListChange | None, user: User) -> Outcome:
    if change is None or not change.renames:
        return Outcome(change)
    if max(len(lists.concerned(change)), Change.objects.filter(batch=change.batch).count()) > AT_ONCE:
        return Outcome(change, enqueue(RENAME, change.bank, user, {"change": change.pk}))
    return Outcome(change, left=lists.carry_out(change, user))


def undo(change: ListChange, user: User) -> Outcome:
    """Safe to repeat."""
    if change.undone:
        return Outcome(change)
    require_calm(change.bank)
    lists.revoke(change)
    return follow(change, user)
