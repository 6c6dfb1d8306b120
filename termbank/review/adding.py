"""Cards that people put into the queue by hand."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.contrib.auth.models import User

from aligner.errors import UserError
from aligner.terms import describe_terms
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.banks.store import checked
from termbank.database import batches, give_way
from termbank.glossary.identity import same_spelling
from termbank.review.counting import count_in_corpora
from termbank.review.keys import key_of, search_key
from termbank.review.models import ADD, Batch, Card, Priority, Proposal
from termbank.review.precedents import Rejections
from termbank.review.queue import Queue, lease_if_free, taken_by_others
from termbank.review.remarks import Code, remark
from termbank.review.seeking import request_proposals
from termbank.wording import gettext as _

State = Card.State
_OPEN = State.PENDING, State.FLAGGED


@dataclass(frozen=True)
class Item:
    source: str
    targets: Sequence[str] = ()
    note: str = ""  # why it needs a look
    frequency: int = 0


def send_to_review(*, bank: Bank, source_language: str, target_language: str, items: Sequence[Item]) -> int:
    """Put terms into the queue by hand, and give the number of cards that are new or gained a target."""
    queue, sent = Queue(bank, source_language, target_language), 0
    for some in batches(items, 20):
        with locked(bank):
            sent += sum(_send(queue, item) for item in some)
        give_way()
    return sent


def _send(queue: Queue, item: Item) -> bool:
    waiting = next((card for card in _cards_for(queue, checked(item.source)) if card.state in _OPEN), None)
    card = waiting or _new_card(queue, checked(item.source), frequency=item.frequency)
    offered = list(card.proposals.values_list("text", flat=True))
    targets = [text for text in dict.fromkeys(map(checked, item.targets)) if text not in offered]
    Proposal.objects.bulk_create(
        Proposal(card=card, rank=rank, text=text, key=key_of(text, queue.target))
        for rank, text in enumerate(targets, len(offered))
    )
    search = search_key(card.text, *offered, *targets)
    Card.objects.filter(pk=card.pk).update(folded=search, note=item.note or card.note)
    Priority.objects.get_or_create(card=card)
    return bool(targets) or not waiting


def _related_cards(queue: Queue, text: str) -> list[Card]:
    return sorted(queue.cards().filter(key=key_of(text, queue.source)), key=lambda card: -card.pk)


def _cards_for(queue: Queue, text: str) -> list[Card]:
    """Those of the same term, newest first."""
    return [card for card in _related_cards(queue, text) if same_spelling(card.text, text)]


def _new_card(queue: Queue, text: str, **fields: Any) -> Card:
    key = key_of(text, queue.source)
    related = _related_cards(queue, text)
    said = Rejections.of_cards(queue, [card.pk for card in related]).remark_on(text, key)
    if not said and (waiting := [card for card in related if card.state in _OPEN]):
        said = remark(Code.RELATIVE_WAITING, waiting[0].text)
    return Card.objects.create(
        **queue.fields,
        text=text,
        key=key,
        remark=said,
        folded=search_key(text),
        words=len(text.split()),
        state=State.PENDING,
        **fields,
    )


def card_for(queue: Queue, text: str) -> Card:
    """The latest card for a term, made now if no run found it."""
    text = checked(text)
    if card := _latest_card(queue, text):
        return card
    fields = _described(queue, text)
    with locked(queue.bank):
        return _latest_card(queue, text) or _new_card(queue, text, **fields)


def add_term(*, queue: Queue, user: User, token: uuid.UUID, text: str) -> tuple[Card | None, bool]:
    """The card of a term that someone asks for, and whether this step made it. There is none once it is undone."""
    text = checked(text)
    fields = {} if _latest_card(queue, text) else _described(queue, text)
    with locked(queue.bank):
        if done := Batch.objects.replayed(queue.bank, user, token):
            return done.card, True
        known = _latest_card(queue, text)
        card = known or _new_card(queue, text, **fields)
        if not known:
            Batch.objects.create(**queue.fields, user=user, token=token, action=ADD, card=card, source=text)
        lease_if_free(user, card.pk)
        request_proposals(queue, card, user)
        return card, not known


def remove_added(queue: Queue, card: Card, user: User) -> None:
    """Delete a card that this person added, unless something has come to depend on it. Call it inside `locked`."""
    if card.run_id or queue.cards(State.HIDDEN).filter(key=card.key, text=card.text, shelved=True).exists():
        raise UserError(_("A run has found this term since, so its card stays."))
    if (
        card.state != State.PENDING
        or Priority.objects.filter(card=card).exists()
        or card.comments.exclude(username=user.username).exists()
        or taken_by_others(user).filter(card=card).exists()
    ):
        raise UserError(_("This card has been taken up since, so it stays."))
    Card.objects.filter(pk=card.pk).delete()


def _described(queue: Queue, text: str) -> dict[str, Any]:
    term = describe_terms([text], queue.source)[0]
    counts = count_in_corpora(queue.bank, text, queue.source, queue.target)
    return {name: getattr(term, name) for name in ("lemma", "pos", "gender", "general_idf")} | asdict(counts)


def _latest_card(queue: Queue, text: str) -> Card | None:
    """An open card comes first: one that is back from the shelf may be older than a decided one."""
    return min(_cards_for(queue, text), key=lambda card: (card.state not in _OPEN, card.text != text), default=None)
