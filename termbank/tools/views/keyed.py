"""What a key opens. None of these views looks at a login."""

from collections.abc import Callable, Mapping
from functools import wraps
from math import ceil
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils.cache import get_conditional_response
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe
from rest_framework.throttling import UserRateThrottle

from aligner.errors import UserError
from termbank.banks.forms import typed_query
from termbank.tools import addresses, keys, languagetool, published
from termbank.tools.models import Key
from termbank.wording import gettext as _

ON_SCREEN, ON_PAPER = 100, 2000

View = Callable[..., HttpResponseBase]


class RefusalError(Exception):
    def __init__(self, message: str, status: int, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class _Allowance(UserRateThrottle):
    """The API's own count. A published glossary has its own, so that its readers do not use up its maker's."""

    def get_cache_key(self, key: Any, view: Any) -> str:
        who = f"key-{key.pk}" if key.purpose == Key.Purpose.PAGE else key.user_id
        return self.cache_format % {"scope": self.scope, "ident": who}


def _admit(secret: str, purpose: str, status: int = 404) -> Key:
    if (key := keys.find_key(secret, purpose)) is None:
        raise RefusalError(_("This key was revoked, or was not copied whole. Ask for a new one."), status)
    allowance: Any = _Allowance()
    if not allowance.allow_request(key, None):
        raise RefusalError(_("Too many requests. Try again in a minute."), 429, ceil(allowance.wait() or 60))
    return key


def keyed(view: View) -> View:
    """Refusals are plain text, which is what programs show."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        try:
            response = view(request, **arguments)
        except RefusalError as refusal:
            response = _plain(str(refusal), refusal.status)
            if refusal.retry_after:
                response["Retry-After"] = refusal.retry_after
        except UserError as error:
            response = _plain(str(error), 400)
        except RequestDataTooBig:
            response = _plain(_("The request is too large."), 413)
        response["Referrer-Policy"], response["X-Robots-Tag"] = "no-referrer", "noindex, nofollow"
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return login_not_required(csrf_exempt(guarded))


def _plain(message: str, status: int) -> HttpResponse:
    return HttpResponse(message + "\n", status=status, content_type="text/plain; charset=utf-8")


def _fields(request: HttpRequest) -> Mapping[str, str]:
    if request.content_type == "multipart/form-data":
        return request.GET.dict() | request.POST.dict()
    return languagetool.unescaped_fields(request.body) or request.GET.dict() | request.POST.dict()


def _for_editors(answer: Any) -> JsonResponse:
    # An editor in a browser calls from its own origin. No cookie counts here, so any origin may.
    headers = {"Access-Control-Allow-Origin": "*"}
    return JsonResponse(answer, safe=False, headers=headers, json_dumps_params={"ensure_ascii": False})


@keyed
@require_http_methods(["GET", "POST"])
def check(request: HttpRequest, secret: str = "") -> HttpResponse:
    key = _admit(secret or _fields(request).get("apiKey", ""), Key.Purpose.CHECKING, 401)
    return _for_editors(languagetool.check(key.bank, _fields(request)))


@keyed
@require_http_methods(["GET", "POST"])
def languages(request: HttpRequest, secret: str = "") -> HttpResponse:
    key = _admit(secret or _fields(request).get("apiKey", ""), Key.Purpose.CHECKING, 401)
    return _for_editors(languagetool.languages(key.bank))


@keyed
@require_safe
def file(request: HttpRequest, secret: str, name: str) -> HttpResponseBase:
    try:
        found = addresses.newest(_admit(secret, Key.Purpose.FILE))
    except addresses.NotReadyError as error:
        raise RefusalError(_("The file is not written yet. Try again shortly."), 503, 10) from error
    except UserError as error:
        raise RefusalError(str(error), 404) from error
    headers = {"ETag": f'"{found.sha256}"', "Cache-Control": "private, no-cache"}
    if unchanged := get_conditional_response(request, headers["ETag"]):
        found.file.close()
        return HttpResponse(status=unchanged.status_code, headers=headers)
    return FileResponse(
        found.file, as_attachment=True, filename=found.name, content_type=found.media_type, headers=headers
    )


@keyed
@require_safe
def page(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        key = _admit(secret, Key.Purpose.PAGE)
    except RefusalError as refusal:
        message = (
            str(refusal)
            if refusal.retry_after
            else _("This glossary is no longer published, or its link was not copied whole.")
        )
        return render(request, "approval/closed.html", {"message": message}, status=refusal.status)
    query, on_paper = typed_query(request.GET), "print" in request.GET
    shown = Paginator(published.listed(key, query), ON_PAPER if on_paper else ON_SCREEN).get_page(
        request.GET.get("page")
    )
    context = {
        "title": key.name,
        "languages": published.languages_of(key),
        "query": query,
        "on_paper": on_paper,
        "page": shown,
        "rows": published.rows(key, list(shown)),
    }
    return render(request, "tools/published.html", context)
