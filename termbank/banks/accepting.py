"""Pairs accepted in review become entries, and leave again when the decision is undone."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User

from termbank.banks.drafts import (
    TERM_FIELDS,
    Draft,
    fill_blanks,
    filled_fields,
    new_draft,
    open_drafts,
    save_drafts,
    terms_by_id,
    writing,
)
from termbank.banks.keys import folded
from termbank.banks.models import Action, Bank, Change, Term
from termbank.glossary import entries
from termbank.glossary.identity import same_term
from termbank.glossary.status import best_first


@dataclass
class Pair:
    source: entries.Term
    targets: Sequence[entries.Term]  # best first
    new_sense: bool = False  # make an entry even if one holds the source term
    do_not_translate: bool = False


def accept_pair(
    *,
    bank: Bank,
    user: User | None,
    source: entries.Term,
    targets: Sequence[entries.Term],
    new_sense: bool = False,
    do_not_translate: bool = False,
    batch: uuid.UUID | None = None,
) -> Change:
    pair = Pair(source, targets, new_sense, do_not_translate)
    return accept_pairs(bank=bank, user=user, pairs=[pair], batch=batch)[0]


def accept_pairs(
    *, bank: Bank, user: User | None, pairs: Sequence[Pair], batch: uuid.UUID | None = None
) -> list[Change]:
    """One Change for each pair, in order. A pair joins the entry that holds its source term, or makes one."""
    batch = batch or uuid.uuid4()
    changes: dict[int, Change] = {}
    waiting = dict(enumerate(pairs))
    with writing(bank):
        while waiting:
            drafts = _draft_pairs(bank, waiting)
            saved = save_drafts(drafts.values(), user=user, action=Action.ACCEPT, batch=batch)
            changes.update(zip(drafts, saved, strict=True))
            waiting = {place: pair for place, pair in waiting.items() if place not in drafts}
    return [changes[place] for place in range(len(pairs))]


def _draft_pairs(bank: Bank, pairs: dict[int, Pair]) -> dict[int, Draft]:
    """Drafts by the pair's place. Of pairs that share a source or an entry, only the first gets one."""
    keys = {place: folded(pair.source.text) for place, pair in pairs.items()}
    holders = defaultdict(list)
    for term in best_first(bank.terms.filter(folded__in=set(keys.values())).order_by("pk")):
        holders[term.folded].append(term)
    existing = open_drafts(bank, (term.concept_id for terms in holders.values() for term in terms))
    drafts, taken = {}, set()
    for place, pair in pairs.items():
        if keys[place] in taken:
            continue
        taken.add(keys[place])
        senses = [existing[term.concept_id] for term in holders[keys[place]] if same_term(term, pair.source)]
        complete = [sense for sense in senses if all(sense.find(target) for target in pair.targets)]
        draft = next(iter(complete or ([] if pair.new_sense else senses)), None) or new_draft(bank, domain=bank.domain)
        if not draft.pair:
            draft.pair = [_join(draft, term) for term in (pair.source, *pair.targets)]
            draft.concept.do_not_translate |= pair.do_not_translate
            drafts[place] = draft
    return drafts


def _join(draft: Draft, given: entries.Term) -> Term:
    values = filled_fields(given, TERM_FIELDS)
    if term := draft.find(given):
        fill_blanks(term, values)
        return term
    return draft.add_term(**{"text": ""} | values)


def undo_accepts(*, bank: Bank, user: User | None, change_ids: Iterable[int]) -> None:
    """Take accepted pairs out again. A term stays if it was there before review, or another acceptance needs it."""
    with writing(bank):
        asked = Change.objects.filter(pk__in=list(change_ids), action=Action.ACCEPT, undone=False)
        undone = [change for change in asked if change.bank_id == bank.pk]  # as in `open_drafts`
        Change.objects.filter(pk__in=[change.pk for change in undone]).update(undone=True)
        released = {pk for change in undone for pk in change.pair}
        # A merge or a split may have moved the terms since.
        homes = set(Term.objects.filter(pk__in=released).values_list("concept_id", flat=True))
        origins = {change.concept_id for change in undone}
        acceptances = list(Change.objects.filter(concept_id__in=homes | origins, action=Action.ACCEPT))
        added = {pk for change in acceptances for pk in change.pair if pk not in terms_by_id(change.before)}
        needed = {pk for change in acceptances if not change.undone for pk in change.pair}
        flagged = {change.concept_id for change in undone if _set_do_not_translate(change)}
        leaving = (released & added) - needed
        drafts = open_drafts(bank, homes)
        for draft in drafts.values():
            draft.remove_terms(leaving)
            if draft.concept.pk in flagged:
                draft.concept.do_not_translate = False
        save_drafts(drafts.values(), user=user, action=Action.UNDO)


def _set_do_not_translate(change: Change) -> bool:
    was, became = ((snapshot or {}).get("do_not_translate") for snapshot in (change.before, change.after))
    return bool(became and not was)
