"""The page on which an admin reads what a language model would be sent, and turns its drafts on."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.models import Role
from termbank.review import drafts
from termbank.review.language_model import named_server
from termbank.review.models import Consent
from termbank.review.views.pages import page_context


@require_http_methods(["GET", "POST"])
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    bank, user = get_bank(request.user, slug, Role.ADMIN), signed_in(request)
    context = page_context(request, bank)
    if request.method == "POST":
        try:
            if "on" in request.POST:
                drafts.turn_on(bank, user=user, recipient=request.POST["on"])
            elif "off" in request.POST:
                drafts.turn_off(bank)
            elif "draft" in request.POST:
                drafts.request_drafts(context["queue"], user=user)
        except UserError as error:
            messages.error(request, str(error))
        return redirect(request.get_full_path())
    server, consent = named_server(), Consent.objects.filter(bank=bank).first()
    context |= {
        "server": server and {"url": server.url, "model": server.model, "recipient": server.recipient},
        "consent": consent,
        "is_on": server and consent and consent.recipient == server.recipient,
        "job": drafts.draft_jobs(bank).filter(payload__card=0).last(),
        "at_once": drafts.CARDS_AT_ONCE,
    }
    return render(request, "review/drafts.html", context)
