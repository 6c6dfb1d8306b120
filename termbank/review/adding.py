"""Cards that people put into the queue by hand."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import QuerySet

from aligner.terms import describe_terms
from aligner.text.lemmas import term_key
from aligner.text.normalize import fold
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.banks.store import checked
from termbank.database import batches, give_way
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.review.counting import count_in_corpora
from termbank.review.models import SEARCH_LENGTH, Card, Priority, Proposal
from termbank.review.queue import Queue

State = Card.State


def key_of(text: str, language: str) -> str:
    return term_key(text, language)[:MAX_TERM_LENGTH]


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
    open_cards = _cards_for(queue, checked(item.source)).filter(state__in=[State.PENDING, State.FLAGGED])
    waiting = open_cards.first()
    card = waiting or _new_card(queue, checked(item.source), frequency=item.frequency)
    offered = list(card.proposals.values_list("text", flat=True))
    targets = [text for text in dict.fromkeys(map(checked, item.targets)) if text not in offered]
    Proposal.objects.bulk_create(
        Proposal(card=card, rank=rank, text=text, key=key_of(text, queue.target))
        for rank, text in enumerate(targets, len(offered))
    )
    search = fold(" ".join([card.text, *offered, *targets]))[:SEARCH_LENGTH]
    Card.objects.filter(pk=card.pk).update(folded=search, note=item.note or card.note)
    Priority.objects.get_or_create(card=card)
    return bool(targets) or not waiting


def _cards_for(queue: Queue, text: str) -> QuerySet[Card]:
    return queue.cards().filter(key=key_of(text, queue.source)).order_by("-pk")


def _new_card(queue: Queue, text: str, **fields: Any) -> Card:
    return Card.objects.create(
        **queue.fields,
        text=text,
        key=key_of(text, queue.source),
        folded=fold(text)[:SEARCH_LENGTH],
        words=len(text.split()),
        state=State.PENDING,
        **fields,
    )


def card_for(queue: Queue, text: str) -> Card:
    """The latest card for a term, made now if no run found it."""
    text = checked(text)
    if card := _latest_card(queue, text):
        return card
    term, counts = (
        describe_terms([text], queue.source)[0],
        count_in_corpora(queue.bank, text, queue.source, queue.target),
    )
    fields = {name: getattr(term, name) for name in ("lemma", "pos", "gender", "general_idf")} | asdict(counts)
    with locked(queue.bank):
        return _latest_card(queue, text) or _new_card(queue, text, **fields)


def _latest_card(queue: Queue, text: str) -> Card | None:
    cards = list(_cards_for(queue, text))
    return next((card for card in cards if card.text == text), cards[0] if cards else None)
