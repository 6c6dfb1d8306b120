"""Going back: restore an entry, revert it to an earlier version, or undo a whole action."""

import uuid

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from termbank.banks.accepting import undo_accepts
from termbank.banks.drafts import open_drafts, save_drafts, writing
from termbank.banks.editing import ConflictError, snapshot_at
from termbank.banks.models import Action, Bank, Change, Concept
from termbank.banks.rebasing import clashes, rebase
from termbank.database import give_way

_CHUNK = 500  # entries to a transaction, so that undoing an import does not hold up reviewers


def restore_entry(concept: Concept, *, user: User) -> None:
    with writing(concept.bank):
        draft = open_drafts(concept.bank, [concept.pk])[concept.pk]
        if not draft.terms:
            rebase(draft, None, concept.changes.latest("pk").before)
            save_drafts([draft], user=user, action=Action.RESTORE)


def revert_entry(concept: Concept, *, user: User, to_version: int, version: int | None = None) -> None:
    """Make the entry what it was at `to_version`, as a new step in its history."""
    with writing(concept.bank):
        draft = open_drafts(concept.bank, [concept.pk])[concept.pk]
        if version is not None and version != draft.concept.version:
            raise ConflictError(_("Someone else has just changed this entry. Look at it again first."))
        rebase(draft, draft.before, snapshot_at(concept, to_version))
        save_drafts([draft], user=user, action=Action.REVERT)


def undo_batch(*, bank: Bank, user: User | None, batch: uuid.UUID) -> int:
    """Take back one action and keep what was done since. Safe to repeat.

    An entry is left alone where someone has since changed the very thing to be undone. Gives the number of those.
    """
    waiting = Change.objects.filter(bank=bank, batch=batch, undone=False).order_by("-pk")
    undo_accepts(bank=bank, user=user, change_ids=waiting.filter(action=Action.ACCEPT).values_list("pk", flat=True))
    ids = list(waiting.values_list("pk", flat=True))
    undoing = uuid.uuid4()
    left_alone = set()
    for start in range(0, len(ids), _CHUNK):
        with writing(bank):
            changes = list(Change.objects.filter(pk__in=ids[start : start + _CHUNK], undone=False).order_by("-pk"))
            drafts = open_drafts(bank, (change.concept_id for change in changes))
            undone = []
            for change in changes:
                draft = drafts[change.concept_id]
                if not clashes(draft, change.after, change.before):
                    rebase(draft, change.after, change.before)
                    undone.append(change.pk)
                elif change.action in (Action.MERGE, Action.SPLIT):
                    raise ConflictError(_("This cannot be undone, as the entries have been changed since."))
                else:
                    left_alone.add(change.concept_id)
            save_drafts(drafts.values(), user=user, action=Action.UNDO, batch=undoing)
            Change.objects.filter(pk__in=undone).update(undone=True)
        if start + _CHUNK < len(ids):
            give_way()
    return len(left_alone)
