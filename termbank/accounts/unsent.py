"""A form that arrives after its login has ended is handed back, to be sent again after signing in.

It is kept in the pages on the way, so the server stores nothing for someone who is not signed in.
"""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import Any

from django.contrib.auth import middleware
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH, REASON_BAD_ORIGIN
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from termbank.accounts.forms import SignInForm
from termbank.wording import gettext as _

_TOKEN = "csrfmiddlewaretoken"


def page_token(request: HttpRequest) -> str:
    """The CSRF token as a page was drawn with it. Scripts send the shorter one from the cookie."""
    token = request.POST.get(_TOKEN) or request.headers.get("Termbank-Page", "")
    return token if len(token) == CSRF_TOKEN_LENGTH else ""


@dataclass
class Unsent:
    address: str
    fields: list[tuple[str, str]]
    files: dict[str, list[str]]  # only their names

    @classmethod
    def of(cls, request: HttpRequest) -> "Unsent | None":
        """A password is never written into a page."""
        if (
            not page_token(request)
            or "HX-Request" in request.headers
            or any("password" in name for name in request.POST)
        ):
            return None
        return cls(
            request.get_full_path(),
            [(name, value) for name, values in request.POST.lists() if name != _TOKEN for value in values],
            {name: [file.name or "" for file in files] for name, files in request.FILES.lists()},
        )

    @classmethod
    def carried_by(cls, request: HttpRequest) -> "Unsent | None":
        try:
            return cls(*signing.loads(request.POST.get("unsent", ""), salt="unsent"))
        except signing.BadSignature:
            return None

    def packed(self) -> str:
        return signing.dumps(astuple(self), salt="unsent", compress=True)

    def texts(self) -> list[str]:
        """To copy, for someone who cannot sign in."""
        values = dict.fromkeys(value for _name, value in self.fields)
        return [value for value in values if any(map(str.isalpha, value)) and not value.startswith('{"')]


def hand_back(request: HttpRequest, unsent: Unsent, *, status: int, **context: Any) -> HttpResponse:
    if request.user.is_authenticated:
        response = render(request, "accounts/unsent.html", {"unsent": unsent, **context}, status=status)
    else:
        context = {"unsent": unsent, "form": SignInForm(request), "has_admin": True}
        response = render(request, "accounts/login.html", context, status=401)
    add_never_cache_headers(response)
    return response


def unfinished(request: HttpRequest) -> HttpResponse:
    """For a repeat whose first request is still at work, or was cut off."""
    if request.user.is_authenticated and (unsent := Unsent.of(request)):
        return hand_back(request, unsent, status=409, unfinished=True)
    message = _("This form was already sent, and the server has not finished with it.")
    return HttpResponse(message, status=409, content_type="text/plain; charset=utf-8")


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable) -> Any:
        checked = request.method == "POST" and not getattr(view_func, "csrf_exempt", False)
        if checked and (unsent := Unsent.of(request)):
            return hand_back(request, unsent, status=401)
        return super().handle_no_permission(request, view_func)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in, in any tab, outdates the token of each open page. Another site's form is never handed back."""
    ours = "Origin" in request.headers and reason != REASON_BAD_ORIGIN % request.headers["Origin"]
    if ours and (unsent := Unsent.of(request)):
        return hand_back(request, unsent, status=403)
    return render(request, "403_csrf.html", status=403)
