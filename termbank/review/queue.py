"""How cards enter the queue: from a run, or sent by hand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from aligner.terms import describe_terms
from aligner.text.lemmas import term_key
from aligner.text.normalize import fold
from termbank.banks.models import MAX_TERM_LENGTH, Bank, Term
from termbank.corpora.rows import batches
from termbank.database import give_way
from termbank.review.counting import count_in_corpora
from termbank.review.decisions import standing_decisions
from termbank.review.handout import Queue, live_leases, taking_turns
from termbank.review.models import Action, Comment, Decision, Priority, Skip
from termbank.review.rulings import checked
from termbank.runs.models import SEARCH_LENGTH, Candidate, Proposal, Run

WORTH_ANOTHER_LOOK = 0.5  # the confidence at which a new target brings a settled term back
_CHUNK = 500
State = Candidate.State


def key_of(text: str, language: str) -> str:
    return term_key(text, language)[:MAX_TERM_LENGTH]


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
    fresh = dict(run.candidates.filter(state=State.HIDDEN).values_list("pk", "key"))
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

    with taking_turns(queue.bank):
        in_use = queue.cards(State.PENDING).filter(pk__in=live_leases().values("candidate_id"))
        just_decided = Decision.objects.filter(**queue.fields, pk__gt=last_decision).standing()
        kept = {
            *in_use.values_list("key", flat=True),
            *queue.cards(State.PENDING).filter(pk__in=Priority.objects.values("pk")).values_list("key", flat=True),
            *queue.cards(State.FLAGGED).values_list("key", flat=True),
            *just_decided.values_list("candidate__key", flat=True),
        }
        shown = {pk: key for pk, key in wanted.items() if key not in kept}
        replaced = {pk: key for pk, key in older.items() if key not in kept}
        _carry_remarks_over(queue, replaced, shown)
        for ids in batches(replaced, _CHUNK):
            Candidate.objects.filter(pk__in=ids, state=State.PENDING).update(state=State.HIDDEN, run=None)
        for ids in batches(fresh.keys() - shown.keys(), _CHUNK):
            Candidate.objects.filter(pk__in=ids).update(run=None)
        for ids in batches(shown, _CHUNK):
            Candidate.objects.filter(pk__in=ids).update(state=State.PENDING)
    _delete_hidden(queue.cards(State.HIDDEN).filter(run=None))
    return len(shown)


def _changed(ids: list[int], settled: dict[str, _Settled]) -> set[int]:
    """Of the cards for settled terms, those with a likely target that nobody has seen. Rejected targets go."""
    changed = set()
    for chunk in batches(ids, _CHUNK):
        for card in Candidate.objects.filter(pk__in=chunk).only("key").prefetch_related("proposals"):
            term, proposals = settled[card.key], card.proposals.all()
            if term.closed or not any(
                row.key not in term.seen and row.confidence >= WORTH_ANOTHER_LOOK for row in proposals
            ):
                continue
            changed.add(card.pk)
            Proposal.objects.filter(pk__in=[row.pk for row in proposals if row.key in term.wrong]).delete()
            Candidate.objects.filter(pk=card.pk).update(
                confidence=max(row.confidence for row in proposals if row.key not in term.wrong),
                note=_("This term is in the bank, and the text suggests another translation.")
                if term.in_bank
                else _("This term was reviewed before, and now has a new proposal."),
            )
    return changed


def _carry_remarks_over(queue: Queue, replaced: dict[int, str], shown: dict[int, str]) -> None:
    """Comments and skips follow a term to its new card. A commented card without a successor stays."""
    successors = {key: pk for pk, key in shown.items()}
    commented = Comment.objects.filter(candidate__bank=queue.bank).values_list("candidate_id", flat=True)
    for pk in replaced.keys() & set(commented):
        if replaced[pk] in successors:
            Comment.objects.filter(candidate_id=pk).update(candidate_id=successors[replaced[pk]])
        else:
            del replaced[pk]
    skips = Skip.objects.filter(candidate__bank=queue.bank).values_list("candidate_id", "user_id")
    Skip.objects.bulk_create(
        [
            Skip(candidate_id=successors[replaced[pk]], user_id=user)
            for pk, user in skips
            if replaced.get(pk) in successors
        ],
        ignore_conflicts=True,
    )


def _delete_hidden(cards: QuerySet[Candidate]) -> None:
    for ids in batches(list(cards.values_list("pk", flat=True)), _CHUNK // 5):
        Candidate.objects.filter(pk__in=ids, state=State.HIDDEN).only("pk").delete()
        give_way()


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
        with taking_turns(bank):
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
        Proposal(candidate=card, rank=rank, text=text, key=key_of(text, queue.target))
        for rank, text in enumerate(targets, len(offered))
    )
    search = fold(" ".join([card.text, *offered, *targets]))[:SEARCH_LENGTH]
    Candidate.objects.filter(pk=card.pk).update(folded=search, note=item.note or card.note)
    Priority.objects.get_or_create(candidate=card)
    return bool(targets) or not waiting


def _cards_for(queue: Queue, text: str) -> QuerySet[Candidate]:
    return queue.cards().filter(key=key_of(text, queue.source)).order_by("-pk")


def _new_card(queue: Queue, text: str, **fields: Any) -> Candidate:
    return Candidate.objects.create(
        **queue.fields,
        text=text,
        key=key_of(text, queue.source),
        folded=fold(text)[:SEARCH_LENGTH],
        words=len(text.split()),
        state=State.PENDING,
        **fields,
    )


def card_for(queue: Queue, text: str) -> Candidate:
    """The latest card for a term, made now if no run found it."""
    text = checked(text)
    if card := _latest_card(queue, text):
        return card
    term, counts = (
        describe_terms([text], queue.source)[0],
        count_in_corpora(queue.bank, text, queue.source, queue.target),
    )
    fields = {name: getattr(term, name) for name in ("lemma", "pos", "gender", "general_idf")} | asdict(counts)
    with taking_turns(queue.bank):
        return _latest_card(queue, text) or _new_card(queue, text, **fields)


def _latest_card(queue: Queue, text: str) -> Candidate | None:
    cards = list(_cards_for(queue, text))
    return next((card for card in cards if card.text == text), cards[0] if cards else None)
