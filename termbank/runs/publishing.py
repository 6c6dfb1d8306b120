"""How a run's cards enter the review queue."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from termbank.banks.locking import locked
from termbank.banks.models import Term
from termbank.database import batches, give_way
from termbank.review.adding import key_of
from termbank.review.learning import standing_decisions
from termbank.review.models import Action, Card, Comment, Decision, Priority, Proposal, Skip
from termbank.review.queue import Queue, live_leases
from termbank.runs.models import Run

WORTH_ANOTHER_LOOK = 0.5  # the confidence at which a new target brings a settled term back
_CHUNK = 500
State = Card.State


@dataclass
class _Settled:
    """What the team already knows about a source term. Targets are held by key."""

    closed: bool = False  # not a term, or not to be translated
    seen: set[str] = field(default_factory=set)
    wrong: set[str] = field(default_factory=set)
    in_bank: bool = False


def _settled_terms(queue: Queue) -> dict[str, _Settled]:
    settled: dict[str, _Settled] = defaultdict(_Settled)
    decisions = standing_decisions(queue.bank, queue.source, queue.target)
    for proposed, source, target, offered, verdict in decisions.values_list(
        "proposed_source", "source", "target", "offered", "verdict"
    ):
        for text in {proposed, source}:
            term = settled[key_of(text, queue.source)]
            term.closed |= verdict in (Action.NOT_A_TERM, Action.DO_NOT_TRANSLATE)
            term.seen.update(key_of(seen, queue.target) for seen in (target, *offered))
            if verdict == Action.WRONG_TRANSLATION:
                term.wrong.add(key_of(target, queue.target))
    terms = Term.objects.filter(bank=queue.bank)
    targets = defaultdict(set)
    for concept, key in terms.in_language(queue.target).values_list("concept_id", "key"):
        targets[concept].add(key)
    sources = terms.in_language(queue.source).values_list("concept_id", "key", "concept__do_not_translate")
    for concept, key, do_not_translate in sources:
        if do_not_translate or concept in targets:
            term = settled[key]
            term.closed |= do_not_translate
            term.in_bank = True
            term.seen |= targets[concept]
    return dict(settled)


def publish(run: Run) -> int:
    """Show those of a run's hidden cards that are new or have changed, and give their number.

    They replace the waiting cards of the same terms, and the run's own earlier ones. A card that is flagged, was
    sent by hand or is on someone's screen stays as it is.
    """
    queue = Queue(run.bank, run.source_language, run.target_language)
    fresh = dict(run.cards.filter(state=State.HIDDEN).values_list("pk", "key"))
    if not fresh:
        _delete_hidden(queue.cards(State.HIDDEN).filter(run=None))
        return 0
    last_decision = Decision.objects.aggregate(last=Max("pk", default=0))["last"]
    settled = _settled_terms(queue)
    changed = _changed([pk for pk, key in fresh.items() if key in settled], settled)
    wanted = {pk: key for pk, key in fresh.items() if key not in settled or pk in changed}
    keys = set(fresh.values())
    waiting = queue.cards(State.PENDING).values_list("pk", "key", "run_id")
    if run.method != "auto":  # a published method is run to compare, and must not push out better cards
        keys -= set(queue.cards(State.PENDING).filter(run__method="auto").values_list("key", flat=True))
        wanted = {pk: key for pk, key in wanted.items() if key in keys}
    older = {pk: key for pk, key, run_id in waiting if key in keys or run_id == run.pk}

    with locked(queue.bank):
        in_use = queue.cards(State.PENDING).filter(pk__in=live_leases().values("card_id"))
        just_decided = Decision.objects.filter(**queue.fields, pk__gt=last_decision).standing()
        kept = {
            *in_use.values_list("key", flat=True),
            *queue.cards(State.PENDING).filter(pk__in=Priority.objects.values("pk")).values_list("key", flat=True),
            *queue.cards(State.FLAGGED).values_list("key", flat=True),
            *just_decided.values_list("card__key", flat=True),
        }
        shown = {pk: key for pk, key in wanted.items() if key not in kept}
        replaced = {pk: key for pk, key in older.items() if key not in kept}
        _carry_remarks_over(queue, replaced, shown)
        for ids in batches(replaced, _CHUNK):
            Card.objects.filter(pk__in=ids, state=State.PENDING).update(state=State.HIDDEN, run=None)
        for ids in batches(fresh.keys() - shown.keys(), _CHUNK):
            Card.objects.filter(pk__in=ids).update(run=None)
        for ids in batches(shown, _CHUNK):
            Card.objects.filter(pk__in=ids).update(state=State.PENDING)
    _delete_hidden(queue.cards(State.HIDDEN).filter(run=None))
    return len(shown)


def _changed(ids: list[int], settled: dict[str, _Settled]) -> set[int]:
    """Of the cards for settled terms, those with a likely target that nobody has seen. Rejected targets go."""
    changed = set()
    for chunk in batches(ids, _CHUNK):
        for card in Card.objects.filter(pk__in=chunk).only("key").prefetch_related("proposals"):
            term, proposals = settled[card.key], card.proposals.all()
            if term.closed or not any(
                row.key not in term.seen and row.confidence >= WORTH_ANOTHER_LOOK for row in proposals
            ):
                continue
            changed.add(card.pk)
            Proposal.objects.filter(pk__in=[row.pk for row in proposals if row.key in term.wrong]).delete()
            Card.objects.filter(pk=card.pk).update(
                confidence=max(row.confidence for row in proposals if row.key not in term.wrong),
                note=_("This term is in the bank, and the text suggests another translation.")
                if term.in_bank
                else _("This term was reviewed before, and now has a new proposal."),
            )
    return changed


def _carry_remarks_over(queue: Queue, replaced: dict[int, str], shown: dict[int, str]) -> None:
    """Comments and skips follow a term to its new card. A commented card without a successor stays."""
    successors = {key: pk for pk, key in shown.items()}
    commented = Comment.objects.filter(card__bank=queue.bank).values_list("card_id", flat=True)
    for pk in replaced.keys() & set(commented):
        if replaced[pk] in successors:
            Comment.objects.filter(card_id=pk).update(card_id=successors[replaced[pk]])
        else:
            del replaced[pk]
    skips = Skip.objects.filter(card__bank=queue.bank).values_list("card_id", "user_id")
    Skip.objects.bulk_create(
        [Skip(card_id=successors[replaced[pk]], user_id=user) for pk, user in skips if replaced.get(pk) in successors],
        ignore_conflicts=True,
    )


def _delete_hidden(cards: QuerySet[Card]) -> None:
    for ids in batches(list(cards.values_list("pk", flat=True)), _CHUNK // 5):
        Card.objects.filter(pk__in=ids, state=State.HIDDEN).only("pk").delete()
        give_way()
