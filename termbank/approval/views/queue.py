"""A member's sign-off: the queue, all of it at once, and one entry from its own page."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.approval import links, verdicts
from termbank.approval.forms import AllForm
from termbank.approval.reviewers import Reviewer
from termbank.approval.views import steps
from termbank.banks.access import get_bank, signed_in
from termbank.banks.models import Bank
from termbank.banks.views.browse import get_concept
from termbank.wording import gettext as _


def member(request: HttpRequest, slug: str) -> Reviewer:
    return Reviewer.member(get_bank(request.user, slug), signed_in(request))


def _filter(request: HttpRequest, bank: Bank) -> tuple[str, str]:
    language = request.GET.get("language", "")
    return language if language in bank.languages else "", clean(request.GET.get("q", "")[:500])


@vary_on_headers("HX-Request")
def queue(request: HttpRequest, slug: str) -> HttpResponse:
    """Any member can see what waits in a language. The buttons are for those who approve it."""
    reviewer = member(request, slug)
    bank, (language, query) = reviewer.bank, _filter(request, reviewer.bank)
    if request.method == "POST":
        try:
            step = steps.take_step(reviewer, request.POST)
        except UserError as error:
            return steps.refusal(str(error))
        return steps.answer(request, reviewer, step, reviewer.waiting_entries(language, query))
    as_of, waiting = timezone.now(), reviewer.waiting_entries(language, query)
    context = steps.page(request, reviewer, waiting, waiting)
    if "HX-Request" in request.headers:
        return render(request, "approval/_answer.html", context)
    job = verdicts.latest_job(reviewer)
    is_news = job and (job.active or (job.finished_at and as_of - job.finished_at < timedelta(minutes=10)))
    context |= {
        "bank": bank,
        "language": language,
        "query": query,
        "as_of": as_of.isoformat(),
        "may_sign": reviewer.signer.approves(language) if language else bool(reviewer.languages),
        "may_link": bool(links.grantable(bank, reviewer.user)),
        "job": job if is_news else None,
    }
    return render(request, "approval/queue.html", context)


@require_POST
def sign_all(request: HttpRequest, slug: str) -> HttpResponse:
    reviewer, form = member(request, slug), AllForm(request.POST)
    language, query = _filter(request, reviewer.bank)
    try:
        if not form.is_valid():
            raise UserError(_("There is nothing to do. Reload the page."))
        verdict = verdicts.new_verdict(reviewer, form.cleaned_data["do"], form.cleaned_data["reason"])
        verdicts.decide_all(reviewer, verdict, language=language, query=query, as_of=form.cleaned_data["as_of"])
    except UserError as error:
        messages.error(request, str(error))
    return redirect(f"{reverse('approval:queue', args=[slug])}?{request.GET.urlencode()}")


@require_POST
def sign_entry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    reviewer = member(request, slug)
    concept = get_concept(reviewer.bank, pk)
    try:
        step = steps.take_step(reviewer, request.POST)
    except UserError as error:
        messages.error(request, str(error))
        return redirect(concept)
    if step.warning:
        messages.warning(request, step.warning)
    return redirect("approval:queue", slug) if step.job else redirect(concept)
