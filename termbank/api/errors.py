"""Every failure has one shape: {"error": {"code", "message", "fields"}}."""

import logging
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, views
from rest_framework.response import Response
from rest_framework.settings import api_settings

from aligner.errors import UserError
from termbank.banks.editing import ConflictError
from termbank.banks.recognition import TooManyMatchesError
from termbank.wording import gettext as _

log = logging.getLogger(__name__)

CODES = {
    400: "invalid",
    401: "not_authenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    406: "not_acceptable",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "throttled",
    500: "server_error",
}


def error_body(status: int, message: str, fields: dict[str, str] | None = None) -> dict[str, Any]:
    return {"error": {"code": CODES[status], "message": message, "fields": fields or {}}}


def _flattened(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Nested errors as ("terms.0.text", message)."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _flattened(inner, path if name == api_settings.NON_FIELD_ERRORS_KEY else (*path, str(name)))
    elif isinstance(detail, list):
        for place, inner in enumerate(detail):
            yield from _flattened(inner, path if isinstance(inner, str) else (*path, str(place)))
    else:
        # A message may quote what was sent, and JSON can spell half a character.
        yield _whole(".".join(path)), _whole(str(detail))


def _whole(text: str) -> str:
    return text.encode(errors="replace").decode()


def handle(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, UserError) and not isinstance(error, Http404):
        status = 409 if isinstance(error, ConflictError) else 413 if isinstance(error, TooManyMatchesError) else 400
        return Response(error_body(status, str(error)), status)
    if isinstance(error, RequestDataTooBig):
        return Response(error_body(413, _("The request is too large.")), 413)
    if isinstance(error, SuspiciousOperation | RecursionError):
        return Response(error_body(400, _("The request has too many parts, or is nested too deeply.")), 400)
    if isinstance(error, exceptions.ValidationError):
        problems = list(_flattened(error.detail))
        message = " ".join(f"{name}: {text}" if name else text for name, text in problems[:3])
        return Response(error_body(400, message, {name: text for name, text in problems if name}), 400)
    # One wording, so that an outsider learns nothing from which lookup failed.
    response = views.exception_handler(exceptions.NotFound() if isinstance(error, Http404) else error, context)
    if response is None:
        log.error("%s failed", type(context["view"]).__name__, exc_info=error)
        return Response(error_body(500, _("The server could not finish the request. Its log has the details.")), 500)
    response.data = error_body(response.status_code, str(response.data["detail"]))
    return response


@login_not_required
@csrf_exempt
def unknown_address(request: HttpRequest) -> JsonResponse:
    return JsonResponse(error_body(404, _("There is no such address. Every address ends with a slash.")), status=404)
