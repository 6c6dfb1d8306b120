"""A form that is sent twice acts once, and gets the same answer twice.

Django masks the CSRF token afresh for each page that it draws, so the token names the page. A repeat is the same
token, address, fields and files as the last request of that page that wrote to the database. Later than a double
click it may be meant, so the person is asked.
"""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from termbank.accounts import unsent
from termbank.accounts.models import SentForm
from termbank.accounts.sealing import seal, unseal
from termbank.wording import gettext as _

DOUBLE_CLICK = timedelta(seconds=3)  # so soon after the first answer, nobody has read it
WAIT_SECONDS = 20  # for the answer to the first request


@dataclass
class Answer:
    status: int
    headers: dict[str, str]
    body: str
    cookies: list[str]
    browsers: list[list[str]]  # who may have it again: the sender, with or without the cookies that it sets


class ActOnceMiddleware:
    """Stands outside the session, CSRF and message middleware, so that the answer includes their cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST":
            return self.get_response(request)
        sending = vars(request)["sending"] = Sending(request)
        with connection.execute_wrapper(sending.watch):
            response = self.get_response(request)
        sending.finish(response)
        return response

    def process_view(self, request: HttpRequest, view: Callable, *args: Any) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        token = unsent.page_token(request)
        return vars(request)["sending"].start(token) if token else None


class Sending:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.key = ""  # only a request with the same content can make it, and so read the answer
        self.claim: SentForm | None = None
        self.wrote = False
        self.cookies: list[str] = []

    def watch(self, execute: Callable, sql: str, *args: Any) -> Any:
        self.wrote |= self.claim is not None and sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *args)

    def start(self, token: str) -> HttpResponse | None:
        """None lets the view act."""
        self.key = _content(self.request, token)
        digest, deadline = _hashed(self.key), time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            first = SentForm.objects.filter(digest=digest).first()
            if first and first.answer and _is_late(first) and "HX-Request" in self.request.headers:
                first.delete()  # no reload sends these, so the person has pressed the button again
                continue
            if first and first.answer:
                return self._answer_again(first)
            if first:
                time.sleep(0.05)
                continue
            try:
                with transaction.atomic():
                    self.claim = SentForm.objects.create(digest=digest, page=_hashed(token))
            except IntegrityError:
                continue
            return None
        return unsent.unfinished(self.request)

    def _answer_again(self, first: SentForm) -> HttpResponse:
        answer = Answer(**json.loads(unseal(first.answer, self.key)))
        ours, late = _browser(self.request.COOKIES) in answer.browsers, _is_late(first)
        if late and ours and self.request.user.is_authenticated and (form := unsent.Unsent.of(self.request)):
            return unsent.hand_back(
                self.request, form, status=409, repeated=True, led_to=answer.headers.get("Location")
            )
        if late or not ours:
            messages.info(self.request, _("You had already sent that form, so nothing was done a second time."))
        if not ours:
            return redirect(settings.LOGIN_REDIRECT_URL)
        self.cookies = [line for line in answer.cookies if not (late and line.startswith(CookieStorage.cookie_name))]
        if "Location" in answer.headers:
            return HttpResponseRedirect(answer.headers["Location"], status=answer.status, headers=answer.headers)
        return HttpResponse(answer.body.encode("latin-1"), status=answer.status, headers=answer.headers)

    def finish(self, response: HttpResponseBase) -> None:
        for line in self.cookies:
            response.cookies.load(line)
        if self.claim is None:
            return
        if not (self.wrote and isinstance(response, HttpResponse) and response.status_code < 400):
            self.claim.delete()  # a refusal is not final
            return
        afterwards = self.request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
        answer = Answer(
            response.status_code,
            dict(response.headers),
            response.content.decode("latin-1"),
            [cookie.OutputString() for cookie in response.cookies.values()],
            [_browser(self.request.COOKIES), _browser(afterwards)],
        )
        now = timezone.now()
        with transaction.atomic():
            SentForm.objects.filter(at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE)).delete()
            SentForm.objects.filter(page=self.claim.page).exclude(answer="").delete()
            SentForm.objects.filter(pk=self.claim.pk).update(answer=seal(json.dumps(asdict(answer)), self.key), at=now)


def _is_late(first: SentForm) -> bool:
    return timezone.now() - first.at > DOUBLE_CLICK


def _content(request: HttpRequest, token: str) -> str:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append([field, upload.name, digest.hexdigest()])
    return json.dumps([token, request.get_full_path(), sorted(request.POST.lists()), files])


def _hashed(text: str) -> str:
    return salted_hmac("sent-form", text, algorithm="sha256").hexdigest()


def _browser(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]
