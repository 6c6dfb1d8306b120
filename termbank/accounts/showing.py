"""Show a new link or token on a page that can be reloaded. It travels sealed in the address, and is stored nowhere."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode

from termbank.accounts.sealing import seal, unseal

SHOWN_SECONDS = 15 * 60


def _key(request: HttpRequest) -> str:
    return f"{request.session.session_key} {request.path}"


def show_secret(request: HttpRequest, secret: str) -> HttpResponse:
    return redirect(f"{request.path}?{urlencode({'shown': seal(secret, _key(request))})}")


def shown_secret(request: HttpRequest) -> str:
    return unseal(request.GET.get("shown", ""), _key(request), seconds=SHOWN_SECONDS)
