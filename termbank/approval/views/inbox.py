"""What waits for a person, and writing and answering notes."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from aligner.errors import UserError
from termbank.approval import notes
from termbank.approval.forms import AnswerForm, NoteForm, RequestForm
from termbank.approval.models import OPEN, Note
from termbank.approval.policy import waiting_by_code
from termbank.approval.reviewers import Reviewer
from termbank.approval.views.queue import member
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import errors_into, number_from, submitted
from termbank.banks.models import Bank, Role
from termbank.banks.search import load_entries, search_entries, written_in
from termbank.banks.views.browse import by_language, entry_rows, get_concept, headword
from termbank.glossary.languages import closest
from termbank.wording import gettext as _


def _named(bank: Bank, found: Any) -> list[Note]:
    """Each with its entry, and the term that names it."""
    placed = notes.placed(found)
    concepts = load_entries(bank, list({note.entry for note in placed if note.entry}))
    names = {concept.pk: headword(by_language(bank, concept)) for concept in concepts}
    for note in placed:
        note.name = names.get(note.entry or 0)
    return placed


def _listed(request: HttpRequest, bank: Bank, rows: QuerySet[Note]) -> dict[str, Any]:
    page = Paginator(rows, 30).get_page(request.GET.get("page"))
    return {"bank": bank, "page": page, "notes": _named(bank, page)}


def waiting(request: HttpRequest, slug: str) -> HttpResponse:
    reviewer = member(request, slug)
    bank, rows = reviewer.bank, notes.waiting_for(reviewer)
    if request.method == "POST":
        # "All" means as far as the newest one that the page showed.
        if "up_to" in request.POST:
            rows = rows.filter(pk__lte=number_from(request.POST.get("up_to")))
        else:
            rows = rows.filter(pk=number_from(request.POST.get("read")))
        notes.mark_read(rows.exclude(OPEN), signed_in(request))
        return redirect("approval:waiting", slug)
    drafts = Counter[str]()
    for code, count in waiting_by_code(bank).items():
        if reviewer.signer.approves(code):
            drafts[closest(code, bank.languages)] += count
    return render(request, "approval/waiting.html", {"drafts": list(drafts.items()), **_listed(request, bank, rows)})


@require_safe
def every_note(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    return render(request, "approval/notes.html", _listed(request, bank, notes.standing(bank).order_by("-pk")))


def ask(request: HttpRequest, slug: str) -> HttpResponse:
    reviewer = member(request, slug)
    bank, text = reviewer.bank, request.GET.get("text", "")[:500]
    language = next(iter(written_in(text, bank.languages)), bank.source_language)
    form = RequestForm(submitted(request), bank, {"wording": text, "language": language})
    if form.is_valid():
        with errors_into(form):
            notes.request_term(reviewer, **form.cleaned_data)
            messages.success(request, _("Your request is with the translators. Their answer will wait for you here."))
            return redirect("approval:waiting", slug)
    return render(request, "approval/ask.html", {"bank": bank, "form": form})


def comment(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The entry's page has the same form. This one shows it again when it is refused."""
    reviewer = member(request, slug)
    bank, concept = reviewer.bank, get_concept(reviewer.bank, pk)
    form = NoteForm(submitted(request), bank, list(concept.terms.order_by("pk")))
    if form.is_valid():
        with errors_into(form):
            if "suggest" in request.POST or form.cleaned_data["wording"]:
                note = notes.suggest(reviewer, pk, **form.suggestion())
                messages.success(request, _("Your suggestion is with the translators."))
            else:
                note = notes.comment(reviewer, pk, form.cleaned_data["text"])
            return redirect(f"{get_concept(bank, note.concept_id or pk).get_absolute_url()}#note-{note.pk}")
    return render(request, "approval/comment.html", {"bank": bank, "concept": concept, "note_form": form})


def answer(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank, user = get_bank(request.user, slug, Role.TRANSLATOR), signed_in(request)
    (note,) = _named(bank, [get_object_or_404(notes.standing(bank), pk=pk)])
    is_request = note.kind == Note.Kind.REQUEST
    languages = [note.language, *bank.languages[:6]] if is_request else [note.language] * bool(note.wording)
    form = AnswerForm(submitted(request), list(dict.fromkeys(languages)), {note.language: note.wording})
    if form.is_valid():
        with errors_into(form):
            said = form.cleaned_data["answer"]
            if "decline" in request.POST:
                notes.decline(bank, note, user=user, answer=said)
                return redirect("approval:waiting", slug)
            entry = number_from(request.POST.get("entry"))
            taken = notes.take_up(Reviewer.member(bank, user), note, terms=form.terms(), entry=entry, answer=said)
            return redirect("banks:entry", slug, notes.placed([taken])[0].entry)
    held = load_entries(bank, list(search_entries(bank, note.wording)[:5])) if is_request and note.is_open else []
    context = {"bank": bank, "note": note, "form": form, "rows": entry_rows(bank, held, bank.languages[:2])}
    return render(request, "approval/answer.html", context)


@require_POST
def change_note(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Delete it, or open it again."""
    bank = get_bank(request.user, slug, Role.TRANSLATOR if "reopen" in request.POST else Role.VIEWER)
    (note,) = notes.placed([get_object_or_404(bank.notes, pk=pk)])
    try:
        if "reopen" in request.POST:
            notes.reopen(note)
        elif "delete" in request.POST:
            notes.withdraw(bank, note, signed_in(request))
    except UserError as error:
        messages.error(request, str(error))
    if "on-entry" in request.POST and note.entry:
        return redirect("banks:entry", slug, note.entry)
    return redirect("approval:notes", slug)
