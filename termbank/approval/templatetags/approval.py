"""What other apps' pages say about sign-off."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django import template
from django.db.models import Exists, OuterRef
from django.utils import timezone

from termbank.approval.forms import NoteForm
from termbank.approval.lineage import drafters, families
from termbank.approval.models import Note, Verdict
from termbank.approval.notes import notes_on
from termbank.approval.reviewers import Reviewer
from termbank.approval.rows import Item
from termbank.banks.models import Change, Concept, Term

register = template.Library()


def _reviewer(context: template.Context) -> Reviewer:
    request = context["request"]
    if "reviewer" not in vars(request):
        request.reviewer = Reviewer.member(context["bank"], request.user)
    return request.reviewer


@dataclass
class SignOff:
    notes: Sequence[Note]
    waiting: dict[int, Item]  # by term
    last: Verdict | None  # this person's, on this entry, if it is recent

    @property
    def mine(self) -> list[Item]:
        return [item for item in self.waiting.values() if item.is_mine]

    @property
    def is_going(self) -> bool:
        return any(item.is_going for item in self.waiting.values())


@register.simple_tag(takes_context=True)
def sign_off_of(context: template.Context, concept: Concept) -> SignOff:
    reviewer = _reviewer(context)
    terms, family = [term for term in concept.terms.all() if term.waits], families([concept.pk])
    steps = drafters(family) if terms else {}
    here = Exists(Change.objects.filter(concept=concept, batch=OuterRef("batch"), undone=False))
    last = reviewer.verdicts().filter(created_at__gt=timezone.now() - timedelta(minutes=10)).filter(here).first()
    items = {term.pk: Item(term, reviewer.signer.approves(term.language), steps.get(term.pk)) for term in terms}
    return SignOff(notes_on(reviewer, family).get(concept.pk, ()), items, last)


@register.filter
def waiting_item(sign_off: SignOff, term: Term) -> Item | None:
    return sign_off.waiting.get(term.pk)


@register.simple_tag
def note_form_for(concept: Concept) -> NoteForm | None:
    return None if concept.deleted_at else NoteForm(None, concept.bank, list(concept.terms.all()))


@register.simple_tag(takes_context=True)
def drafted_languages(context: template.Context) -> list[str]:
    """Those in which this person's changes wait for someone else."""
    bank = context["bank"]
    return [code for code in bank.languages if not _reviewer(context).signer.approves(code)] if bank.sign_off else []


@register.simple_tag(takes_context=True)
def waiting_from(context: template.Context, batch: UUID) -> int:
    """How many terms wait in the entries that a batch changed."""
    waiting = list(context["bank"].terms.filter(waits=True).values_list("concept", flat=True))
    changed = set(Change.objects.filter(batch=batch).values_list("concept", flat=True)) if waiting else set()
    return sum(concept in changed for concept in waiting)
