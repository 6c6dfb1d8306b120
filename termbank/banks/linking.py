"""Link two entries, or part them, from either end."""

from django.contrib.auth.models import User

from aligner.errors import UserError
from termbank.banks.editing import ConflictError
from termbank.banks.links import INVERSE, names_of, resolved
from termbank.banks.locking import locked
from termbank.banks.models import Action, Concept, Link
from termbank.banks.store import open_entries, save
from termbank.wording import gettext as _


def link(concept: Concept, other: Concept, relation: str, *, user: User) -> None:
    """`relation` is what `other` is to `concept`. It replaces any link between the two."""
    if concept.pk == other.pk:
        raise UserError(_("An entry cannot be linked to itself."))
    with locked(concept.bank):
        revisions = open_entries(concept.bank, [concept.pk, other.pk])
        if len(revisions) < 2 or not all(revision.before for revision in revisions.values()):
            raise ConflictError(_("One of the two entries has been deleted."))
        mine, theirs = revisions[concept.pk].entry, revisions[other.pk].entry
        their_links = _without(theirs.links, names_of(concept))
        mine.links = _without(mine.links, names_of(other))
        if their_links == theirs.links:
            mine.links[other.uid] = relation
        else:  # the link stays with the entry that holds it
            theirs.links = their_links | {concept.uid: INVERSE.get(relation, relation)}
        save(concept.bank, revisions.values(), user=user, action=Action.EDIT)


def unlink(concept: Concept, uid: str, *, user: User) -> None:
    """Safe to repeat. A link that a deleted entry holds comes back if that entry does."""
    with locked(concept.bank):
        other = resolved(concept.bank, [uid]).get(uid)
        revisions = open_entries(concept.bank, [concept.pk, *([other.pk] if other else [])])
        mine = revisions[concept.pk].entry
        mine.links = _without(mine.links, names_of(other) if other else {uid})
        if other:
            theirs, own = revisions[other.pk].entry, names_of(concept)
            theirs.links = _without(theirs.links, own)
            if other.deleted_at:
                Link.objects.filter(concept=other, target__in=own).delete()
        save(concept.bank, revisions.values(), user=user, action=Action.EDIT)


def _without(links: dict[str, str], uids: set[str]) -> dict[str, str]:
    return {uid: relation for uid, relation in links.items() if uid not in uids}
