"""What the history says of drafts and merges. Nothing here is stored, so an undo needs no care."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any

from django.db.models import Q

from termbank.banks.models import WRITING, Action, Change
from termbank.glossary.approval import drafted
from termbank.glossary.snapshots import entry_of


def _merges(ids: Collection[int]) -> dict[int, int]:
    """For the standing merges that touch these entries: the entry that each one that went is now part of."""
    standing = Change.objects.filter(action=Action.MERGE, undone=False)
    batches = Change.objects.filter(concept__in=ids, action=Action.MERGE).values("batch")
    rows = standing.filter(batch__in=batches).annotate(stays=Q(after__isnull=False)).order_by("batch", "pk")
    found: Iterable[Any] = rows.values_list("batch", "concept", "stays", "concept__deleted_at", named=True)
    # The entry that goes is saved just before the one that stays.
    return {
        gone.concept: kept.concept
        for gone, kept in pairwise(found)
        if gone.batch == kept.batch and kept.stays and not gone.stays and gone.concept__deleted_at
    }


def families(ids: Collection[int]) -> dict[int, int]:
    """These entries and all that were merged into them, each with the one of `ids` that holds it."""
    homes = {pk: pk for pk in ids}
    fresh: Collection[int] = ids
    while fresh:
        fresh = {gone: homes[kept] for gone, kept in _merges(fresh).items() if kept in homes and gone not in homes}
        homes |= fresh
    return homes


def survivors(ids: Collection[int]) -> dict[int, int]:
    """Each entry, or the one that it has been merged into."""
    moves: dict[int, int] = {}
    fresh = set(ids)
    while fresh:
        found = {gone: kept for gone, kept in _merges(fresh).items() if gone in fresh}
        moves |= found
        fresh = set(found.values()) - moves.keys()

    def home(pk: int) -> int:
        passed = set()
        while pk in moves and pk not in passed:  # a restored entry can be merged back
            passed.add(pk)
            pk = moves[pk]
        return pk

    return {pk: home(pk) for pk in ids}


def drafters(family: Collection[int]) -> dict[int | None, Change]:
    """For the terms of these `families`, by id, the step that last drafted each."""
    steps = Change.objects.filter(concept__in=list(family), action__in=WRITING, undone=False).order_by("pk")
    return {term.id: step for step in steps for term in drafted(entry_of(step.before), entry_of(step.after))}
