"""Cards that people put into the queue by hand."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from aligner.terms import describe_terms
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.banks.store import checked
from termbank.database import batches, give_way
from termbank.glossary.identity import same_spelling
from termbank.review.counting import count_in_corpora
from termbank.review.keys import key_of, search_key
from termbank.review.models import Card, Priority, Proposal
from termbank.review.precedents import Precedents
from termbank.review.queue import Queue
from termbank.review.remarks import Code, remark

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
    said = Precedents(queue, about=text).remark_on(text, key)
    if not said and (waiting := [card for card in _related_cards(queue, text) if card.state in _OPEN]):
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
    term, counts = (
        describe_terms([text], queue.source)[0],
        count_in_corpora(queue.bank, text, queue.source, queue.target),
    )
    fields = {name: getattr(term, name) for name in ("lemma", "pos", "gender", "general_idf")} | asdict(counts)
    with locked(queue.bank):
        return _latest_card(queue, text) or _new_card(queue, text, **fields)


def _latest_card(queue: Queue, text: str) -> Card | None:
    """An open card comes first: one that is back from the shelf may be older than a decided one."""
    return min(_cards_for(queue, text), key=lambda card: (card.state not in _OPEN, card.text != text), default=None)
