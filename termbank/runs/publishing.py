"""How a run's cards enter the review queue."""

from collections import Counter

from django.db.models import Max, Q, QuerySet

from termbank.database import batches, update
from termbank.glossary.identity import Spellings
from termbank.review.models import Card, Decision, Priority, Proposal
from termbank.review.precedents import Precedents, Settled
from termbank.review.queue import Queue, live_leases
from termbank.runs import shelving
from termbank.runs.models import Run, Withheld
from termbank.runs.shelving import CHUNK, Held, by_spelling, held, ids_of, without

State = Card.State


def publish(run: Run) -> int:
    """Show those of a run's hidden cards that are new or have changed, and give their number.

    They replace the run's own earlier cards, and send other runs' waiting cards of the same terms to the shelf. A card
    that is flagged, was sent by hand, fills an entry or is on someone's screen stays as it is.
    """
    queue = Queue(run.bank, run.source_language, run.target_language)
    fresh = held(run.cards.filter(state=State.HIDDEN, shelved=False))
    if not fresh:
        shelving.sweep(queue)
        return 0
    last_decision = Decision.objects.aggregate(last=Max("pk", default=0))["last"]
    precedents = Precedents(queue)
    worth, found = ids_of(_worth_showing(fresh, precedents)), by_spelling(fresh)
    new, own_standing = ids_of(fresh), shelving.standing(run.kind, run.method)
    withheld = Counter({Withheld.SETTLED: len(new) - len(worth)})

    def let_in(alike: QuerySet[Card]) -> int:
        now = held(alike)
        wanted = [card for card in now if card.pk in worth]
        waiting = [card for card in now if card.state == State.PENDING and (card.run == run.pk or card.text in found)]
        better = by_spelling(card for card in waiting if card.run and card.rank[0] < own_standing)
        in_use = _in_use(queue, alike, last_decision)
        outranked = [card for card in wanted if card.text in better]
        blocked = [card for card in without(wanted, outranked) if card.text in in_use]
        shown = without(wanted, outranked + blocked)
        replaced = [card for card in waiting if card.text not in better and card.text not in in_use]
        own = [card for card in replaced if card.run == run.pk]
        coming = shown + _uncovered(queue, run, [card for card in own if card.text not in found], precedents)

        leaving = shelving.successors_of(queue, replaced, coming)
        shelving.hand_over(queue, leaving)
        shelving.scrap(ids_of(card for card in now if card.shelved and card.run == run.pk))
        shelving.scrap(((ids_of(now) & new) - worth) | (leaving.keys() & ids_of(own)))
        shelving.shelve(ids_of(outranked + blocked) | (leaving.keys() - ids_of(own)))
        shelving.show(ids_of(coming))
        withheld.update({Withheld.OUTRANKED: len(outranked), Withheld.IN_USE: len(blocked)})
        return len(shown)

    count = shelving.term_by_term(queue, run.cards.order_by("pk").values_list("text", flat=True), let_in)
    run.withheld = {reason.value: number for reason, number in withheld.items() if number}
    run.save(update_fields=["withheld"])
    shelving.trim(queue)
    return count


def _uncovered(queue: Queue, run: Run, dropped: list[Held], precedents: Precedents) -> list[Held]:
    """The cards that an early card had replaced, where the finished run lacks its term."""
    due = []
    for keys in batches({card.key for card in dropped}, CHUNK):
        shelved = held(shelving.shelf(queue).filter(key__in=keys).exclude(run=run))
        due += shelving.next_in_line(shelved, without(held(queue.cards().filter(key__in=keys)), dropped), precedents)
    terms = by_spelling(dropped)
    return [card for card in due if card.text in terms]


def _in_use(queue: Queue, cards: QuerySet[Card], last_decision: int) -> Spellings[None]:
    taken = Q(pk__in=live_leases().values("card_id")) | Q(pk__in=Priority.objects.values("pk")) | Q(fills__isnull=False)
    just_decided = Decision.objects.filter(**queue.fields, pk__gt=last_decision).standing()
    texts = [
        *cards.filter(Q(taken, state=State.PENDING) | Q(state=State.FLAGGED)).values_list("text", flat=True),
        *just_decided.values_list("proposed_source", flat=True),
    ]
    return Spellings((text, None) for text in texts)


def _worth_showing(fresh: list[Held], precedents: Precedents) -> list[Held]:
    """The cards of terms that are not settled, and of those that deserve another look. Each gets its remark."""
    settled = {card.pk: found for card in fresh if (found := precedents.settled(card.text))}
    remarks = {
        card.pk: precedents.rejections.remark_on(card.text, card.key) for card in fresh if card.pk not in settled
    }
    for ids in batches([pk for pk, term in settled.items() if not term.closed], CHUNK):
        for card in Card.objects.filter(pk__in=ids).only("pk").prefetch_related("proposals"):
            if _reopen(card, settled[card.pk]):
                remarks[card.pk] = settled[card.pk].remark
    for rows in batches([(remark, pk) for pk, remark in remarks.items() if remark], CHUNK):
        update(Card, ["remark"], rows)
    return [card for card in fresh if card.pk in remarks]


def _reopen(card: Card, term: Settled) -> bool:
    """Whether the card has a likely target that nobody has seen. If so, the targets that were rejected go."""
    proposals = card.proposals.all()
    if not term.is_reopened_by(proposals):
        return False
    if wrong := {row.pk for row in proposals if term.is_wrong(row.text)}:
        Proposal.objects.filter(pk__in=wrong).delete()
        Card.objects.filter(pk=card.pk).update(
            confidence=max(row.confidence for row in proposals if row.pk not in wrong)
        )
    return True
