"""An admin's leave for a language model to draft, the requests for drafts, and the drafts that cards have."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User

from aligner.errors import UserError
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.jobs.models import Job, JobQuerySet
from termbank.jobs.services import enqueue
from termbank.review.language_model import Server, named_server
from termbank.review.models import Card, Consent, Draft
from termbank.review.queue import Queue
from termbank.wording import gettext as _

KIND = "draft"
CARDS_AT_ONCE = 200
MOST_JOBS = 5  # of one bank at a time


def allowed_server(bank: Bank) -> Server | None:
    server = named_server()
    return server if server and Consent.objects.filter(bank=bank, recipient=server.recipient).exists() else None


def require_server(bank: Bank) -> Server:
    if not (server := allowed_server(bank)):
        raise UserError(_("Drafts from a language model are not turned on in this bank."))
    return server


def turn_on(bank: Bank, *, user: User, recipient: str) -> None:
    """`recipient` is the one that the person has read about."""
    if not (server := named_server()):
        raise UserError(_("The operator of this installation has named no language model."))
    if recipient != server.recipient:
        raise UserError(_("The server or the model has changed. Read again where the text would go."))
    Consent.objects.update_or_create(bank=bank, defaults={"recipient": recipient, "username": user.username})


def turn_off(bank: Bank) -> None:
    """A job at work sends nothing more. The drafts that were made stay."""
    Consent.objects.filter(bank=bank).delete()


def request_draft(bank: Bank, card: Card, kind: str, *, user: User) -> Job:
    if kind == Draft.Kind.DEFINITION and not (card.frequency or card.segments or card.fills):
        raise UserError(_("The corpora have no sentence with this term to draft a definition from."))
    return _request(Queue.of(card, bank), user, kind, card.pk)


def request_drafts(queue: Queue, *, user: User) -> Job:
    """Translations for the next cards that have no evidence and no draft."""
    return _request(queue, user, Draft.Kind.TRANSLATION, 0)


def _request(queue: Queue, user: User, kind: str, card: int) -> Job:
    require_server(queue.bank)
    if kind == Draft.Kind.TRANSLATION and not queue.target:
        raise UserError(_("This bank has one language. Add another in its settings first."))
    payload = {"source": queue.source, "target": queue.target, "kind": kind, "card": card}
    with locked(queue.bank):
        active = list(draft_jobs(queue.bank).active())
        if same := next((job for job in active if job.payload == payload), None):
            return same
        if len(active) >= MOST_JOBS:
            raise UserError(_("The language model is busy with other drafts. Try again in a moment."))
        draft_jobs(queue.bank).filter(payload__card=card).exclude(pk__in=[job.pk for job in active]).delete()
        return enqueue(KIND, queue.bank, user, payload)


def draft_jobs(bank: Bank) -> JobQuerySet:
    return bank.jobs.filter(kind=KIND).order_by("pk")


def unfinished_jobs(bank: Bank, ids: Collection[int]) -> dict[int, Job]:
    """By card."""
    jobs = draft_jobs(bank).filter(payload__card__in=list(ids)).exclude(state=Job.State.DONE)
    return {job.payload["card"]: job for job in jobs}


def drafts_of(cards: Sequence[Card]) -> dict[str, dict[int, Draft]]:
    """By kind, and then by card. The cards are of one bank."""
    found: dict[str, dict[int, Draft]] = {kind: {} for kind in Draft.Kind.values}
    ids = {(card.source_language, card.target_language, card.text, card.fills): card.pk for card in cards}
    for draft in Draft.objects.filter(bank=cards[0].bank_id, source__in=[card.text for card in cards]) if cards else ():
        if draft.text and (pk := ids.get((draft.source_language, draft.target_language, draft.source, draft.fills))):
            found[draft.kind][pk] = draft
    return found
