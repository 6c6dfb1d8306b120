"""Record decisions, and undo them. Each function is safe to call again with the same token."""

import uuid
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.banks.accepting import Pair, accept_pairs, holds_pair, reinstate, withdraw
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.review.adding import remove_added
from termbank.review.answers import Answer
from termbank.review.learning import request_rerank
from termbank.review.models import ACCEPTING, ADD, Action, Batch, Card, Comment, Decision, Lease, Skip
from termbank.review.queue import Queue, lease_if_free, taken_by_others
from termbank.wording import gettext as _

RERANK_EVERY = 20  # decisions
State = Card.State


@dataclass
class Step:
    """A ruling with all that can be worked out before the bank is locked."""

    action: str
    card: Card
    decisions: list[Decision]
    pair: Pair | None
    seen: int
    saw_flag: bool

    @classmethod
    def prepare(cls, action: str, answer: Answer) -> "Step":
        decisions = [] if action in (Action.SKIP, Action.FLAG) else answer.decisions(action)
        pair = answer.pair(action).with_keys() if action in ACCEPTING else None
        return cls(action, answer.card, decisions, pair, answer.seen, answer.saw_flag)


def decide(*, bank: Bank, user: User, token: uuid.UUID, step: Step, reason: str = "") -> Batch:
    """Apply one person's step on one card. Call it inside `locked`."""
    if done := Batch.objects.replayed(bank, user, token):
        return done
    card, queue = step.card, Queue.of(step.card, bank)
    batch = Batch(**queue.fields, user=user, token=token, action=step.action, card=card, source=card.text)
    if step.action == Action.SKIP:
        batch.save()
        Skip.objects.bulk_create([Skip(card=card, user=user)], ignore_conflicts=True)
    elif step.action == Action.FLAG:
        batch.save()
        Comment.objects.create(card=card, token=token, username=user.username, text=reason.strip(), flag=True)
        Card.objects.filter(pk=card.pk).update(state=State.FLAGGED)
    else:
        _rule(batch, user, step)
    Lease.objects.filter(card=card, user=user).delete()
    return batch


def _rule(batch: Batch, user: User, step: Step) -> None:
    card, bank = step.card, batch.bank
    batch.source = step.decisions[0].source
    if step.action == Action.ACCEPT:
        batch.target = " · ".join(decision.target for decision in step.decisions)
    if Card.objects.filter(pk=card.pk, state=State.PENDING).update(state=_state_after(step.action)):
        batch.save()
        _record(batch, user, step)
        return

    # Someone was here first.
    earlier = list(card.decisions.standing().order_by("pk"))
    own = [decision.user_id == user.pk for decision in earlier]
    defined = next((decision.definition for decision in earlier if decision.definition), "")
    defines = step.decisions[0].definition
    # A colleague who gives no definition does not contradict one.
    agrees = _agree(earlier, step.decisions) and (defined in ("", defines) or not (defines or all(own)))
    if step.pair:
        step.pair.repeats_definition = defined == defines
    informed = not earlier or step.seen >= earlier[-1].pk
    batch.disputed = not (agrees or all(own) or (informed and bank.can_manage))
    batch.withdrawal = None if agrees or batch.disputed else uuid.uuid4()
    batch.save()
    if bank.can_manage and step.saw_flag and not batch.disputed:
        card.comments.filter(flag=True, settled_by=None).update(settled_by=batch)
        card.decisions.filter(disputed=True, withdrawn_by=None, pk__lte=step.seen).update(withdrawn_by=batch)
    # A person has one say on a card, so what they disputed before is withdrawn.
    card.decisions.filter(disputed=True, withdrawn_by=None, user=user).update(withdrawn_by=batch)
    if batch.withdrawal:
        batch.left = withdraw(bank, _changes(earlier), step.pair, user=user, batch=batch.withdrawal)
        card.decisions.standing().update(withdrawn_by=batch)
    if not (agrees and any(own) and (step.pair is None or holds_pair(bank, step.pair))):
        step.decisions[0].leads = not agrees
        _record(batch, user, step)
    _settle_states([card.pk])


def _agree(earlier: Sequence[Decision], later: Sequence[Decision]) -> bool:
    """The order of the targets counts, since the first is the preferred one."""

    def outcome(rows: Sequence[Decision]) -> list[tuple[str, ...]]:
        said = ((row.verdict, row.source, row.target) if row.verdict in ACCEPTING else (row.verdict,) for row in rows)
        return list(dict.fromkeys(said))

    return outcome(earlier) == outcome(later) and earlier[0].new_sense >= later[0].new_sense


def _changes(decisions: Iterable[Decision]) -> set[int]:
    return {decision.change_id for decision in decisions if decision.change_id}


def _state_after(verdict: str) -> str:
    return State.ACCEPTED if verdict in ACCEPTING else State.REJECTED


def decide_many(*, queue: Queue, user: User, token: uuid.UUID, steps: Sequence[Step]) -> Batch:
    """Apply one action to many cards. Those decided by now, on someone's screen or refused by the bank are left out."""
    with locked(queue.bank):
        if done := Batch.objects.replayed(queue.bank, user, token):
            return done
        asked = Card.objects.filter(pk__in=[step.card.pk for step in steps]).exclude(pk__in=taken_by_others(user))
        free = {pk for pk, state in asked.values_list("pk", "state") if state == State.PENDING}
        steps = [step for step in steps if step.card.pk in free]
        if not steps:
            raise UserError(_("All of these cards have been decided, or are on someone else’s screen."))
        refusals = _enter_in_bank(queue.bank, user, token, steps)
        if not (steps := [step for step in steps if step.card.pk not in refusals]):
            raise next(iter(refusals.values()))
        action, ids = steps[0].action, [step.card.pk for step in steps]
        batch = Batch.objects.create(**queue.fields, user=user, token=token, action=action, bulk=True, size=len(steps))
        Card.objects.filter(pk__in=ids).update(state=_state_after(action))
        Lease.objects.filter(card_id__in=ids).delete()
        _save_decisions(batch, user, steps)
        return batch


def _record(batch: Batch, user: User, step: Step) -> None:
    if not batch.disputed and (refusals := _enter_in_bank(batch.bank, user, batch.token, [step])):
        raise refusals[step.card.pk]
    _save_decisions(batch, user, [step])
    # Going by ids spares a count of all decisions.
    if any(decision.pk % RERANK_EVERY == 0 for decision in step.decisions):
        request_rerank(batch.bank, batch.source_language, batch.target_language, user)


def _save_decisions(batch: Batch, user: User, steps: Sequence[Step]) -> None:
    decisions = [decision for step in steps for decision in step.decisions]
    for decision in decisions:
        decision.batch, decision.bulk, decision.disputed = batch, batch.bulk, batch.disputed
        decision.user, decision.username = user, user.username
    Decision.objects.bulk_create(decisions)


def _enter_in_bank(bank: Bank, user: User, token: uuid.UUID, steps: Sequence[Step]) -> dict[int, UserError]:
    """Gives why the bank refuses a pair, by its card."""
    accepted = [(step, step.pair) for step in steps if step.pair]
    outcomes = accept_pairs(bank, [pair for _step, pair in accepted], user=user, batch=token)
    refusals = {}
    for (step, _pair), outcome in zip(accepted, outcomes, strict=True):
        if isinstance(outcome, UserError):
            refusals[step.card.pk] = outcome
            continue
        for decision in step.decisions:
            decision.change_id = outcome
    return refusals


def undo(*, bank: Bank, user: User, token: uuid.UUID) -> Batch | None:
    """Take back one of a person's own steps. Gives None if it never reached the server."""
    with locked(bank):
        batch = Batch.objects.replayed(bank, user, token)
        if batch is None or batch.undone_at:
            return batch
        batch.bank = bank
        if batch.action == ADD and batch.card:
            remove_added(Queue.of(batch.card, bank), batch.card, user)
            batch.card = None
        live = batch.decisions.filter(withdrawn_by=None)
        if batch.decisions.exists() and not live.exists():
            raise UserError(_("A later ruling has replaced this decision, so it cannot be undone."))
        cards = {batch.card_id, *live.values_list("card_id", flat=True)}
        _reinstate(batch, user, after=live)
        batch.settled.update(settled_by=None)
        if batch.action == Action.SKIP and batch.card_id:
            Skip.objects.filter(card_id=batch.card_id, user=user).delete()
        if batch.action == Action.FLAG:
            Comment.objects.filter(token=token, text="").delete()
            Comment.objects.filter(token=token).update(flag=False)
        batch.undone_at = timezone.now()
        batch.save(update_fields=["undone_at"])
        _settle_states([pk for pk in cards if pk])
        if batch.card_id:
            lease_if_free(user, batch.card_id)
        return batch


def _reinstate(batch: Batch, user: User, *, after: QuerySet[Decision]) -> None:
    """Withdraw a batch's own decisions, and put back in force those that it overruled."""
    overruled = list(batch.withdrawn.filter(batch__undone_at=None))
    if overruled and Decision.objects.standing().filter(card=batch.card_id, batch__gt=batch.pk).exists():
        overruled = [decision for decision in overruled if decision.disputed]  # someone has since agreed with it
    renewed, batch.left = reinstate(
        batch.bank, _changes(overruled), _changes(after.only("change")), withdrawal=batch.withdrawal, user=user
    )
    after.update(withdrawn_by=batch)
    for decision in overruled:
        decision.withdrawn_by, decision.change_id = None, renewed.get(decision.change_id or 0)
    Decision.objects.bulk_update(overruled, ["withdrawn_by", "change"])


def _settle_states(ids: Collection[int]) -> None:
    """A card's state follows from its open flags and its decisions, whatever order they came in."""
    states: dict[int, str] = dict.fromkeys(ids, State.PENDING)
    live = Decision.objects.filter(card_id__in=ids, withdrawn_by=None).order_by("disputed")
    for pk, verdict, disputed in live.values_list("card_id", "verdict", "disputed"):
        states[pk] = State.FLAGGED if disputed else _state_after(verdict)
    flags = Comment.objects.filter(card_id__in=ids, flag=True, settled_by=None)
    states.update(dict.fromkeys(flags.values_list("card_id", flat=True), State.FLAGGED))
    for state in set(states.values()):
        Card.objects.filter(pk__in=[pk for pk in ids if states[pk] == state]).update(state=state)


def comment(*, card: Card, user: User, token: uuid.UUID, text: str) -> None:
    if not clean(text):
        raise UserError(_("A comment cannot be empty."))
    row = Comment(card=card, token=token, username=user.username, text=text.strip())
    Comment.objects.bulk_create([row], ignore_conflicts=True)
