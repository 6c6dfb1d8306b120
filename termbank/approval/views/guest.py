"""The one page that a review link opens."""

from urllib.parse import quote, unquote

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from aligner.errors import UserError
from termbank.approval import links
from termbank.approval.forms import GuestForm
from termbank.approval.models import ReviewLink
from termbank.approval.reviewers import Reviewer
from termbank.approval.views import steps
from termbank.banks.forms import submitted
from termbank.wording import gettext as _

_COOKIE = "guest"


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def review(request: HttpRequest) -> HttpResponse:
    response = _review(request)
    # Not "no-referrer", with which a form has no origin and fails the CSRF check.
    response["Referrer-Policy"], response["X-Robots-Tag"] = "strict-origin", "noindex, nofollow"
    return response


def _closed(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if "HX-Request" in request.headers:
        return steps.refusal(message, status)
    return render(request, "approval/closed.html", {"message": message}, status=status)


def _review(request: HttpRequest) -> HttpResponse:
    key = request.GET.get("key", "")
    link = links.find_link(key)
    if link is None:
        return _closed(
            request, _("This link has expired, was revoked, or was not copied whole. Ask for a new one."), 404
        )
    if not links.allow_request(link):
        return _closed(request, _("This link has been used too often in the last minute. Try again shortly."), 429)
    address = f"{request.path}?{urlencode({'key': key})}"
    name = unquote(request.get_signed_cookie(f"{_COOKIE}-{link.pk}", "", salt=link.digest) or "")
    if "HX-Request" in request.headers and not name:
        return steps.refusal(_("Reload the page, and give your name again."))
    if not name or "rename" in request.GET or "name" in request.POST:
        return _ask_name(request, link, name, address)
    reviewer = Reviewer.guest(link, name)
    if request.method == "POST":
        try:
            step = steps.take_step(reviewer, request.POST)
        except UserError as error:
            return steps.refusal(str(error))
        return steps.answer(request, reviewer, step, reviewer.waiting_entries())
    waiting = reviewer.waiting_entries()
    whole = "all" in request.GET or not (waiting or "after" in request.GET)
    live = link.entries.filter(concept__deleted_at=None).order_by("concept").values_list("concept", flat=True)
    context = steps.page(request, reviewer, list(live) if whole else waiting, waiting) | {"whole": whole}
    if "HX-Request" in request.headers:
        return render(request, "approval/_answer.html", context)
    return render(request, "approval/guest.html", context | {"link": link, "name": name, "address": address})


def _ask_name(request: HttpRequest, link: ReviewLink, name: str, address: str) -> HttpResponse:
    form = GuestForm(submitted(request), initial={"name": name})
    if not form.is_valid():
        return render(request, "approval/guest.html", {"link": link, "form": form})
    response = redirect(address)
    response.set_signed_cookie(
        f"{_COOKIE}-{link.pk}",
        quote(form.cleaned_data["name"]),
        salt=link.digest,
        expires=link.expires_at,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
