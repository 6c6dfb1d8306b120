"""A bank's history as people read it: one line for each action, however many entries that changed."""

from collections.abc import Iterable
from itertools import pairwise
from uuid import UUID

from django.db.models import F, QuerySet

from termbank.banks.links import entry_names
from termbank.banks.models import Action, Bank, Change, Step


def count_step(bank: Bank, batch: UUID, action: str, changes: list[int]) -> None:
    """Call it with the ids of changes that were just saved. A large batch comes in several parts."""
    if changes and not Step.objects.filter(batch=batch, action=action).update(size=F("size") + len(changes)):
        Step.objects.create(bank=bank, batch=batch, action=action, first_id=changes[0], size=len(changes))


def steps(bank: Bank) -> QuerySet[Step]:
    """Newest first."""
    return bank.steps.select_related("first").order_by("-pk")


def summarized(rows: Iterable[Step]) -> list[Change]:
    """Each step's first change, with `size` set."""
    changes = []
    for step in rows:
        step.first.size = step.size
        changes.append(step.first)
    return with_merges(changes)


def with_merges(rows: Iterable[Change]) -> list[Change]:
    """Set `partner` on each half of a merge. The entry that goes is saved just before the one that stays."""
    changes = list(rows)
    batches = {change.batch for change in changes if change.action == Action.MERGE}
    halves = Change.objects.filter(batch__in=batches).order_by("batch", "pk")
    partners: dict[int, Change] = {}
    for gone, kept in pairwise(halves):
        if gone.batch == kept.batch and kept.after and not gone.after:
            partners |= {gone.pk: kept, kept.pk: gone}
    for change in changes:
        change.partner = partners.get(change.pk)
    _name_links(changes)
    return changes


def _name_links(changes: list[Change]) -> None:
    versions = (snapshot for change in changes for snapshot in (change.before, change.after) if snapshot)
    if uids := {uid for snapshot in versions for uid in snapshot.get("links", ())}:
        names = entry_names(changes[0].bank_id, uids)
        for change in changes:
            change.linked = names
