"""Approve, correct or reject terms that wait for sign-off. Each call is one batch of the history, and so one undo."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks import models
from termbank.banks.editing import refuse_twins
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank
from termbank.banks.store import checked, open_entries, save
from termbank.glossary.approval import Signer, as_proposed, signed_for, take_description, waits
from termbank.glossary.entries import Entry, Term
from termbank.glossary.snapshots import entry_of
from termbank.glossary.status import in_force
from termbank.wording import gettext as _


@dataclass(frozen=True)
class Seen:
    """A term, with the version of its entry that the signer was shown. Without one, it is taken as it is now."""

    term: int
    version: int | None = None


@dataclass
class Signed:
    batch: uuid.UUID
    done: list[int] = field(default_factory=list)
    stale: list[int] = field(default_factory=list)  # changed, settled or removed since they were shown
    refused: dict[int, str] = field(default_factory=dict)  # why each must go on waiting


def approve(
    bank: Bank,
    terms: Sequence[Seen],
    *,
    signer: Signer,
    user: User | None,
    corrections: Mapping[int, str] = {},
    batch: uuid.UUID | None = None,
) -> Signed:
    """`corrections` has another text for some of the terms, which then need not be waiting."""

    def approved(term: Term) -> Term | None:
        if term.id and term.id in corrections:
            kept = as_proposed(term) or replace(term, proposed={})
            return replace(kept, text=checked(corrections[term.id]))
        return as_proposed(term)

    return _settle(bank, terms, approved, signer, user, Action.APPROVE, batch, also=corrections)


def reject(
    bank: Bank, terms: Sequence[Seen], *, signer: Signer, user: User | None, reason: str, batch: uuid.UUID | None = None
) -> Signed:
    """A draft term goes, and an approved one stays without its drafted change."""
    if not reason.strip():
        raise UserError(_("Say why, so that its author can do better."))

    def rejected(term: Term) -> Term | None:
        return replace(term, proposed={}) if in_force(term) else None

    return _settle(bank, terms, rejected, signer, user, Action.REJECT, batch, reason=reason.strip())


def _settle(
    bank: Bank,
    terms: Sequence[Seen],
    outcome: Callable[[Term], Term | None],
    signer: Signer,
    user: User | None,
    action: str,
    batch: uuid.UUID | None,
    *,
    also: Mapping[int, str] = {},
    reason: str = "",
) -> Signed:
    signed = Signed(batch or uuid.uuid4())
    with locked(bank):
        homes = dict(models.Term.objects.filter(pk__in=[seen.term for seen in terms]).values_list("pk", "concept_id"))
        revisions = open_entries(bank, homes.values())
        for seen in terms:
            revision = revisions.get(homes.get(seen.term, 0))
            term = revision and _find(revision.entry, seen.term)
            if not (revision and term and (waits(term) or term.id in also)) or (
                seen.version not in (None, revision.version)
                and _as_shown(revision.pk, seen) != signed_for(revision.entry, term)
            ):
                signed.stale.append(seen.term)
                continue
            if not signer.approves(term.language):
                raise UserError(
                    _("You are not named to approve %(language)s.") % {"language": language_name(term.language)}
                )
            settled = (outcome(one) if one is term else one for one in revision.entry.terms)
            entry = replace(revision.entry, terms=list(filter(None, settled)))
            try:
                refuse_twins(entry, revision.entry)
            except UserError as error:
                signed.refused[seen.term] = error.message
                continue
            if action == Action.APPROVE:
                take_description(entry, term)
            revision.entry = entry
            signed.done.append(seen.term)
        save(bank, revisions.values(), user=user, action=action, batch=signed.batch, signer=signer, reason=reason)
    return signed


def _find(entry: Entry, term_id: int) -> Term | None:
    return next((term for term in entry.terms if term.id == term_id), None)


def _as_shown(concept: int, seen: Seen) -> tuple[object, ...] | None:
    change = models.Change.objects.filter(concept=concept, version=seen.version or 0).first()
    entry = entry_of(change.after if change else None)
    term = _find(entry, seen.term)
    return signed_for(entry, term) if term else None
