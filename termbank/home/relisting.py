"""Bring entries in line with a change to the bank's fields or domains: at once if they are few, or else as a job."""

from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User

from termbank.banks import lists
from termbank.banks.editing import ConflictError
from termbank.banks.locking import locked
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
    if not change.undone:
        _rescope(change, change.before, change.after)
    if max(len(lists.concerned(change)), Change.objects.filter(batch=change.batch).count()) > AT_ONCE:
        return Outcome(change, enqueue(RENAME, change.bank, user, {"change": change.pk}))
    return Outcome(change, left=lists.carry_out(change, user))


def undo(change: ListChange, user: User) -> Outcome:
    """Safe to repeat."""
    if change.undone:
        return Outcome(change)
    require_calm(change.bank)
    with locked(change.bank):
        change.bank.refresh_from_db(fields=["domains"])
        if change.renames and change.before and change.before["name"] not in change.bank.domains:
            _rescope(change, change.after, change.before)
        lists.revoke(change)
    return follow(change, user)


def _rescope(change: ListChange, old: Any, new: Any) -> None:
    """What was made for one domain takes its new name. Not another domain's, which a key was never meant to open."""
    if change.level == ListChange.DOMAIN and not change.joins:
        for rows in (change.bank.keys, change.bank.outputs, change.bank.rulings):
            rows.filter(domain=old["name"]).update(domain=new["name"])
