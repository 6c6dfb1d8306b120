"""What a card loads on demand: more sentences, and related entries of the bank."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from termbank.banks.access import get_bank
from termbank.banks.models import Role
from termbank.banks.search import related_entries
from termbank.corpora.concordance import concordance
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.glossary.languages import same_language
from termbank.glossary.status import best_first
from termbank.review.examples import Finder, Highlighter, Texts
from termbank.review.forms import id_field
from termbank.review.models import Proposal
from termbank.review.showing import MAX_TARGETS
from termbank.review.views.pages import named_queue

PAGE_SIZE = 8


class ContextForm(forms.Form):
    term = forms.CharField(max_length=MAX_TERM_LENGTH)
    card = id_field(required=False)
    offset = forms.IntegerField(min_value=0, max_value=10**9, required=False)
    fresh = forms.BooleanField(required=False)  # leave out the sentences that the card came with


@require_GET
def sentences(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    queue, form = named_queue(request, bank), ContextForm(request.GET)
    if not form.is_valid():
        raise Http404
    term, offset = form.cleaned_data["term"], form.cleaned_data["offset"] or 0
    proposals = Proposal.objects.filter(card__bank=bank, card_id=form.cleaned_data["card"] or 0)
    targets = list(proposals.values_list("text", "segments")[:MAX_TARGETS])
    shown = targets[0][1][:3] if targets and form.cleaned_data["fresh"] else []
    page = concordance(bank, term, queue.source, queue.target, offset=offset, limit=PAGE_SIZE)
    highlighter = Highlighter(Finder([term], queue.source), Finder([text for text, _ in targets], queue.target))
    hits = [hit for hit in page.hits if hit.segment_id not in shown]
    context = {
        "queue": queue,
        "examples": [highlighter.example(Texts(hit.text, hit.other_text)) for hit in hits],
        "total": page.total,
        "next": offset + PAGE_SIZE if offset + PAGE_SIZE < page.total else None,
    }
    return render(request, "review/sentences.html", context)


@require_GET
def related(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    queue, form = named_queue(request, bank), ContextForm(request.GET)
    entries = []
    for concept in related_entries(bank, form.cleaned_data["term"], queue.source) if form.is_valid() else []:
        terms = best_first(concept.terms.all())
        sides = [[row for row in terms if same_language(row.language, code)] for code in (queue.source, queue.target)]
        entries.append((concept, *sides))
    return render(request, "review/related.html", {"queue": queue, "entries": entries})
