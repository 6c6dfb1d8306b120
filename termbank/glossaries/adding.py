"""Add many new entries at once: the rows that `drafts.save_drafts` would write, without a model object for each."""

from collections.abc import Iterator
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, cast
from uuid import UUID

from django.contrib.auth.models import User
from django.utils import timezone

from termbank.banks.drafts import CONCEPT_FIELDS, TERM_FIELDS, Draft, heading, tidy
from termbank.banks.models import Action, Bank, Change, Concept, Term, new_uid
from termbank.database import create
from termbank.glossary.entries import Entry

_concept_values, _term_values = attrgetter(*CONCEPT_FIELDS), attrgetter(*TERM_FIELDS)


def prepare(bank: Bank, entry: Entry, keys: Iterator[dict[str, str]]) -> Draft:
    """The part that needs no transaction. It takes one of `keys` a term. Plain objects stand in for the models."""
    concept: Any = SimpleNamespace(**dict(zip(CONCEPT_FIELDS, _concept_values(entry), strict=True)))
    terms = [SimpleNamespace(**dict(zip(TERM_FIELDS, _term_values(term), strict=True))) for term in entry.terms]
    draft = Draft(concept, cast(list[Term], terms))
    tidy(draft)
    for term in draft.terms:
        vars(term).update(next(keys))
    concept.bank, concept.heading = bank, ""
    concept.heading = heading(draft)
    return draft


def add_entries(bank: Bank, new: list[tuple[str, Draft]], user: User | None, batch: UUID) -> list[int]:
    """Takes each entry's id, if it has one, and its prepared draft. Call it inside `writing`."""
    drafts, now = [draft for _, draft in new], timezone.now()
    for uid, draft in new:
        draft.concept.uid = uid or new_uid()
    create(Concept, [draft.concept for draft in drafts], bank_id=bank.pk, version=1, created_at=now, updated_at=now)
    for draft in drafts:
        for term in draft.terms:
            term.concept_id = draft.concept.pk
    create(Term, [term for draft in drafts for term in draft.terms], bank_id=bank.pk)
    changes = [SimpleNamespace(concept_id=draft.concept.pk, after=draft.snapshot()) for draft in drafts]
    author = {"user_id": user.pk, "username": user.username} if user else {}
    create(Change, changes, bank_id=bank.pk, action=Action.IMPORT.value, batch=batch, version=1, **author)
    return [draft.concept.pk for draft in drafts]
