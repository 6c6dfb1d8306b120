"""A term waits on one card. The cards that other runs made for it lie on a shelf, hidden, in case its run goes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from aligner.records import Kind
from aligner.text.normalize import fold
from termbank.banks.locking import locked
from termbank.database import batches, give_way, listed, update
from termbank.glossary.identity import Spellings
from termbank.review.learning import decisions_for, request_rerank
from termbank.review.models import Batch, Card, CardQuerySet, Comment, Lease, Proposal, Skip
from termbank.review.precedents import Precedents
from termbank.review.queue import Queue
from termbank.review.remarks import Code, Remark
from termbank.runs.models import Run

SHELF_DEPTH = 2  # cards for a term; the last of them also stands in for the runs before it
CHUNK = 500
TERMS_AT_ONCE = 1000  # under the bank's lock
State = Card.State
_OPEN = State.PENDING, State.FLAGGED


class Held(NamedTuple):
    """Enough of a card to place it."""

    pk: int
    text: str
    key: str
    state: str
    run: int | None
    method: str | None
    stands_for: list[int]
    remark: Remark
    kind: str | None
    shelved: bool

    @property
    def rank(self) -> tuple[int, int]:
        return standing(self.kind, self.method), -self.pk


def standing(kind: str | None, method: str | None) -> int:
    """The lower leads. A published method is run to compare, and a run on source text proposes nothing itself."""
    return 2 if kind == Kind.SOURCE else int(method not in ("auto", None))


def held(cards: QuerySet[Card]) -> list[Held]:
    columns = "pk", "text", "key", "state", "run", "run__method", "stands_for", "remark", "run__kind", "shelved"
    return sorted(map(Held._make, cards.values_list(*columns)), key=lambda card: card.rank)


def by_spelling(cards: Iterable[Held]) -> Spellings[Held]:
    return Spellings((card.text, card) for card in cards)


def shelf(queue: Queue) -> QuerySet[Card]:
    return queue.cards(State.HIDDEN).filter(shelved=True)


def term_by_term(queue: Queue, texts: Iterable[str], act: Callable[[CardQuerySet], int]) -> int:
    """Call `act` under the bank's lock on all the cards of a few of these terms at a time, and add up its answers."""
    everything = Card.objects.filter(**queue.fields)
    known: set[int] = set()
    alike = defaultdict(list)

    def read_new() -> None:
        for ids in batches(set(everything.values_list("pk", flat=True)) - known, TERMS_AT_ONCE):
            known.update(ids)
            for pk, text in Card.objects.filter(pk__in=listed(ids)).values_list("pk", "text"):
                alike[fold(text)].append(pk)

    read_new()
    total = 0
    for terms in batches(dict.fromkeys(map(fold, texts)), TERMS_AT_ONCE):
        with locked(queue.bank):
            read_new()
            total += act(Card.objects.filter(pk__in=listed(pk for term in terms for pk in alike[term])))
        give_way()
    return total


def show(ids: Collection[int]) -> None:
    for some in batches(ids, CHUNK):
        Card.objects.filter(pk__in=some, state=State.HIDDEN).update(state=State.PENDING, shelved=False)


def shelve(ids: Collection[int]) -> None:
    _hide(ids, shelved=True)


def scrap(ids: Collection[int]) -> None:
    """Quick enough for the bank's lock. `sweep` then deletes the rows."""
    _hide(ids, shelved=False, run=None)


def _hide(ids: Collection[int], **fields: object) -> None:
    for some in batches(ids, CHUNK):
        cards = Card.objects.filter(pk__in=some, state__in=[State.PENDING, State.HIDDEN])
        cards.update(state=State.HIDDEN, **fields)


def sweep(queue: Queue) -> None:
    delete_unshown(queue.cards(State.HIDDEN).filter(run=None))


def delete_unshown(cards: QuerySet[Card]) -> None:
    """Delete those that are neither in the queue nor on the shelf."""
    unshown = {"state": State.HIDDEN, "shelved": False}
    for ids in batches(list(cards.filter(**unshown).values_list("pk", flat=True)), CHUNK // 5):
        Card.objects.filter(pk__in=ids, **unshown).only("pk").delete()
        give_way()


def commented(queue: Queue) -> set[int]:
    return set(Comment.objects.filter(card__bank=queue.bank).values_list("card_id", flat=True))


def hand_over(queue: Queue, successors: Mapping[int, int | None]) -> None:
    """Comments and skips follow a term from a card that leaves the queue to the one that takes its place, if any."""
    of_bank = {"card__bank": queue.bank}
    leased = successors.keys() & set(Lease.objects.filter(**of_bank).values_list("pk", flat=True))
    for some in batches(leased, CHUNK):
        Lease.objects.filter(pk__in=some).delete()
    for pk in successors.keys() & commented(queue):
        if successors[pk]:
            Comment.objects.filter(card=pk).update(card=successors[pk])
    # Undoing a skip brings up its card, so that must never be a hidden one.
    steps = Batch.objects.filter(bank=queue.bank, card__state__in=[State.PENDING, State.HIDDEN], undone_at=None)
    update(
        Batch,
        ["card_id"],
        [(successors[card], pk) for pk, card in steps.values_list("pk", "card") if card in successors],
    )
    skips = [skip for skip in Skip.objects.filter(**of_bank) if successors.get(skip.card_id)]
    for some_skips in batches(skips, CHUNK):
        Skip.objects.filter(pk__in=[skip.pk for skip in some_skips]).delete()
    moved = [Skip(card_id=successors[skip.card_id], user_id=skip.user_id) for skip in skips]
    Skip.objects.bulk_create(moved, ignore_conflicts=True)


def next_in_line(shelved: list[Held], others: list[Held], precedents: Precedents) -> list[Held]:
    """The best shelved card of each term that has no open card among `others`, and is not decided or banked since."""
    cards, due = by_spelling(others), []
    for card in shelved:
        is_covered = any(other.state in _OPEN or other.pk > card.pk for other in cards.find(card.text))
        if not is_covered and _is_still_wanted(card, precedents):
            due.append(card)
            cards.add(card.text, card._replace(state=State.PENDING))
    return due


def _is_still_wanted(card: Held, precedents: Precedents) -> bool:
    if (settled := precedents.settled(card.text)) is None:
        return True
    was_second_look = card.remark.get("code") in (Code.IN_BANK, Code.REVIEWED)
    return was_second_look and settled.is_reopened_by(Proposal.objects.filter(card=card.pk).only("text", "confidence"))


def without(cards: Iterable[Held], others: Iterable[Held]) -> list[Held]:
    ids = ids_of(others)
    return [card for card in cards if card.pk not in ids]


def ids_of(cards: Iterable[Held]) -> set[int]:
    return {card.pk for card in cards}


def withdraw(run: Run) -> None:
    """Take a run's cards out of the queue and off the shelf, and let the cards that they had replaced wait again."""
    queue = Queue(run.bank, run.source_language, run.target_language)
    precedents = Precedents(queue)

    def take_out(alike: CardQuerySet) -> int:
        now = held(alike)
        untouched = alike.unread().filter(priority=None, decisions=None, fills=None)
        shelved = [card for card in now if card.shelved]
        cards = _pass_on(run, [card for card in held(untouched) + shelved if card.run == run.pk])
        shown = [card for card in now if card.state != State.HIDDEN]
        due = next_in_line(without(shelved, cards), without(shown, cards), precedents)
        leaving = successors_of(queue, cards, due)
        hand_over(queue, leaving)
        scrap(leaving)
        show(ids_of(due))
        return len(due)

    returned = term_by_term(queue, run.cards.values_list("text", flat=True), take_out)
    sweep(queue)
    if returned and decisions_for(queue.bank, queue.source, queue.target):
        request_rerank(queue.bank, queue.source, queue.target)


def successors_of(queue: Queue, leaving: Iterable[Held], coming: Iterable[Held]) -> dict[int, int | None]:
    """For each card that leaves, the one that takes its place. A commented card without one is left out, and stays."""
    found, stays = by_spelling(coming), commented(queue)
    successors = {card.pk: next((other.pk for other in found.find(card.text)), None) for card in leaving}
    return {pk: successor for pk, successor in successors.items() if successor or pk not in stays}


def _pass_on(run: Run, cards: list[Held]) -> list[Held]:
    """Give each card that stands for another run to that run, and return the rest."""
    others = set(run.bank.runs.exclude(pk=run.pk).values_list("pk", flat=True))
    heirs = {card.pk: max(runs) for card in cards if (runs := others.intersection(card.stands_for))}
    update(Card, ["run_id"], [(heir, pk) for pk, heir in heirs.items()])
    return [card for card in cards if card.pk not in heirs]


def trim(queue: Queue) -> None:
    """Keep the shelf from growing with every run."""
    runs = set(queue.bank.runs.values_list("pk", flat=True))
    kept: Spellings[Held] = Spellings()
    claims: defaultdict[int, set[int]] = defaultdict(set)
    surplus = []
    for card in held(shelf(queue)):
        before = list(kept.find(card.text))
        if len(before) < SHELF_DEPTH:
            kept.add(card.text, card)
        else:
            claims[before[-1].pk] |= runs & {card.run, *card.stands_for, *before[-1].stands_for}
            surplus.append(card.pk)
    for rows in batches([(sorted(claimed), pk) for pk, claimed in claims.items()], CHUNK):
        update(Card, ["stands_for"], rows)
        give_way()
    for ids in batches(surplus, CHUNK):
        Card.objects.filter(pk__in=ids, state=State.HIDDEN).update(shelved=False, run=None)
        give_way()
    sweep(queue)
