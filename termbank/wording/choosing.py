"""Which language a request gets: the one chosen in the menu, or else the browser's."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseRedirect
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.utils.encoding import escape_uri_path
from django.utils.http import escape_leading_slashes

from termbank.wording import catalogues

PARAMETER = "interface"
_FOR_PROGRAMS = re.compile(r"/(api/(?!$|tokens/)|v2/|check/|glossary/)")


class LanguageMiddleware(LocaleMiddleware):
    def __init__(self, get_response: Callable[..., Any]) -> None:
        super().__init__(get_response)
        for language, _name in settings.LANGUAGES[1:]:
            catalogues.load(language)

    def process_request(self, request: HttpRequest) -> Any:
        # The menu is made of links, since guests' and published pages may have no token for a form.
        if request.method == "GET" and request.GET.get(PARAMETER) in dict(settings.LANGUAGES):
            return _choose(request)
        super().process_request(request)
        if _is_for_programs(request):
            translation.activate(settings.LANGUAGE_CODE)
        return None

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        response = super().process_response(request, response)
        translation.deactivate()  # what this thread does next, such as streaming a file, is not for this reader
        return response


def _choose(request: HttpRequest) -> HttpResponseRedirect:
    query = request.GET.copy()
    language = query.pop(PARAMETER)[-1]
    path = escape_leading_slashes(escape_uri_path(request.path))
    response = HttpResponseRedirect(f"{path}?{query.urlencode()}" if query else path)
    age, secure = settings.LANGUAGE_COOKIE_AGE, request.is_secure()
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, age, secure=secure, httponly=True, samesite="Lax")
    return response


def _is_for_programs(request: HttpRequest) -> bool:
    """The API answers in English, except to our own pages' scripts."""
    return bool(_FOR_PROGRAMS.match(request.path_info)) and "Termbank-Interface" not in request.headers
