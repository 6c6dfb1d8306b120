"""The one way entries are written: open drafts, change them in memory, save them with their history.

    with writing(bank):
        drafts = open_drafts(bank, ids)
        ...
        save_drafts(drafts.values(), user=user, action=Action.EDIT)

The number of queries does not grow with the number of new entries.
"""

import uuid
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.banks.keys import KEY_FIELDS, folded, set_keys
from termbank.banks.models import Bank, Change, Concept, Term
from termbank.database import create, update
from termbank.glossary import entries
from termbank.glossary.entries import MAX_TERM_LENGTH, Status
from termbank.glossary.identity import same_term
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first

Snapshot = dict[str, Any]

CONCEPT_FIELDS = ("domain", "definition", "note", "do_not_translate", "extra")
TERM_FIELDS = (
    *("language", "text", "lemma", "pos", "gender", "type", "status", "case_sensitive"),
    *("frequency", "corpus_idf", "general_idf", "example", "note", "origin", "extra"),
)


def is_blank(value: object) -> bool:
    return value is None or value is False or value == "" or value == {}


def filled_fields(row: object, names: Iterable[str]) -> Snapshot:
    return {
        name: dict(value) if isinstance(value, dict) else value
        for name in names
        if (value := getattr(row, name, None)) or not is_blank(value)
    }


def set_fields(row: models.Model, names: Iterable[str], values: Snapshot) -> None:
    """The inverse of `filled_fields`: a field that `values` lacks becomes blank."""
    for name in names:
        setattr(row, name, values[name] if name in values else row._meta.get_field(name).get_default())  # type: ignore[union-attr]


def fill_blanks(row: models.Model, values: Snapshot) -> None:
    for name, value in values.items():
        if is_blank(getattr(row, name)):
            setattr(row, name, value)


def terms_by_id(snapshot: Snapshot | None) -> dict[int, Snapshot]:
    return {term["id"]: term for term in snapshot["terms"]} if snapshot else {}


@dataclass(eq=False)
class Draft:
    """An entry being changed. One that is left without terms is saved as deleted."""

    concept: Concept
    terms: list[Term] = field(default_factory=list)
    before: Snapshot | None = None
    pair: list[Term] = field(default_factory=list)  # the terms that an acceptance vouches for

    def snapshot(self) -> Snapshot | None:
        if not self.terms:
            return None
        terms = sorted(self.terms, key=lambda term: term.pk or 0)
        return filled_fields(self.concept, CONCEPT_FIELDS) | {
            "terms": [{"id": term.pk} | filled_fields(term, TERM_FIELDS) for term in terms]
        }

    def add_term(self, **fields: Any) -> Term:
        term = Term(**fields)
        self.terms.append(term)
        return term

    def remove_terms(self, ids: Container[int]) -> None:
        """Where the preferred term goes, the oldest admitted one takes its place."""
        leaderless = {term.language for term in self.terms if term.pk in ids and term.status == Status.PREFERRED}
        self.terms = [term for term in self.terms if term.pk not in ids]
        for term in best_first(self.terms):
            if term.language in leaderless and term.status in (Status.PREFERRED, Status.ADMITTED):
                term.status = Status.PREFERRED.value
                leaderless.remove(term.language)

    def find(self, wanted: Term | entries.Term) -> Term | None:
        return next((term for term in self.terms if same_term(term, wanted)), None)


def new_draft(bank: Bank, **fields: Any) -> Draft:
    return Draft(Concept(bank=bank, **fields))


@contextmanager
def writing(bank: Bank) -> Iterator[None]:
    """A transaction in which nobody else writes to this bank's entries. Keep it short."""
    with transaction.atomic():
        Bank.objects.filter(pk=bank.pk).update(revision=models.F("revision") + 1)
        yield


def open_drafts(bank: Bank, concept_ids: Iterable[int]) -> dict[int, Draft]:
    """Drafts by concept id, deleted entries included. Call it inside `writing`."""
    # Given the bank as well as many ids, SQLite would read the whole bank.
    concepts = Concept.with_deleted.filter(pk__in=set(concept_ids)).order_by("pk")
    drafts = {concept.pk: Draft(concept) for concept in concepts if concept.bank_id == bank.pk}
    for term in Term.objects.filter(concept_id__in=list(drafts)).order_by("pk"):
        drafts[term.concept_id].terms.append(term)
    for draft in drafts.values():
        draft.concept.bank = bank
        draft.before = draft.snapshot()
    return drafts


def save_drafts(
    drafts: Iterable[Draft], *, user: User | None, action: str, batch: uuid.UUID | None = None
) -> list[Change]:
    """Write what changed, with one Change for each draft that did. Call it inside `writing`."""
    changed = [draft for draft in drafts if draft.pair or draft.snapshot() != draft.before]
    for draft in changed:
        tidy(draft)
    _save_concepts(changed)
    _save_terms(changed)
    batch = batch or uuid.uuid4()
    changes = [
        Change(
            bank_id=draft.concept.bank_id,
            concept=draft.concept,
            user=user,
            username=user.username if user else "",
            action=action,
            batch=batch,
            version=draft.concept.version,
            before=draft.before,
            after=draft.snapshot(),
            pair=[term.pk for term in draft.pair],
        )
        for draft in changed
    ]
    create(Change, changes)
    return changes


def tidy(draft: Draft) -> None:
    """Clean the terms, and give those without a status one: the first of a language is the preferred one."""
    led = {term.language for term in draft.terms if term.status == Status.PREFERRED}
    for term in draft.terms:
        term.text = clean(term.text)
        if not term.text:
            raise UserError(_("A term cannot be empty."))
        if len(term.text) > MAX_TERM_LENGTH:
            raise UserError(
                _("The term “%(start)s…” is longer than %(limit)d characters.")
                % {"start": term.text[:40], "limit": MAX_TERM_LENGTH}
            )
        term.approval = getattr(term, "approval", "") or "approved"
        if not term.status:
            term.status = Status.ADMITTED.value if term.language in led else Status.PREFERRED.value
            led.add(term.language)


def _save_concepts(drafts: list[Draft]) -> None:
    now = timezone.now()
    new: list[Concept] = []
    edited = []
    touched: dict[bool, list[int]] = {True: [], False: []}
    for draft in drafts:
        concept = draft.concept
        if concept.pk and draft.snapshot() == draft.before:
            continue
        concept.version += 1
        concept.updated_at = now
        concept.deleted_at = None if draft.terms else now
        stored_heading, concept.heading = concept.heading, heading(draft)
        if concept.pk is None:
            new.append(concept)
            continue
        touched[bool(draft.terms)].append(concept.pk)
        stored = {name: value for name, value in (draft.before or {}).items() if name != "terms"}
        if draft.terms and (stored_heading != concept.heading or filled_fields(concept, CONCEPT_FIELDS) != stored):
            edited.append(concept)
    for alive, ids in touched.items():
        Concept.with_deleted.filter(pk__in=ids).update(
            version=models.F("version") + 1, updated_at=now, deleted_at=None if alive else now
        )
    _update(Concept, [*CONCEPT_FIELDS, "heading"], edited)
    create(Concept, new)


def _update(model: type[models.Model], names: Sequence[str], rows: Sequence[models.Model]) -> None:
    update(model, names, list(map(attrgetter(*names, "pk"), rows)))


def heading(draft: Draft) -> str:
    source = draft.concept.bank.source_language
    terms = sorted(best_first(draft.terms), key=lambda term: not same_language(term.language, source))
    return folded(terms[0].text) if terms else draft.concept.heading


def _save_terms(drafts: list[Draft]) -> None:
    stored = {pk: values for draft in drafts for pk, values in terms_by_id(draft.before).items()}
    kept = {term.pk for draft in drafts for term in draft.terms}
    Term.objects.filter(pk__in=stored.keys() - kept).delete()
    new, rewritten, described = [], [], []
    for draft in drafts:
        for term in draft.terms:
            moved = term.concept_id != draft.concept.pk
            term.bank_id, term.concept = draft.concept.bank_id, draft.concept
            if (before := stored.get(term.pk)) is None:
                new.append(term)
            elif moved or (term.language, term.text) != (before["language"], before["text"]):
                rewritten.append(term)
            elif {"id": term.pk} | filled_fields(term, TERM_FIELDS) != before:
                described.append(term)
    for term in (*new, *rewritten):
        set_keys(term)
    _update(Term, ["concept_id", *TERM_FIELDS, *KEY_FIELDS], rewritten)
    _update(Term, [name for name in TERM_FIELDS if name not in ("language", "text")], described)
    # A term that comes back keeps its id, unless a merge has left that id in another entry.
    in_use = set(Term.objects.filter(pk__in=[term.pk for term in new if term.pk]).values_list("pk", flat=True))
    Term.objects.bulk_create(term for term in new if term.pk and term.pk not in in_use)
    create(Term, [term for term in new if not term.pk or term.pk in in_use])
