"""Each person's share of the web process's threads, for pages and the API alike."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse

from termbank.api.callers import key_in, token_holder
from termbank.api.errors import error_body
from termbank.wording import gettext as _

AT_WORK = 2  # more would only take the interpreter from other people
THREADS = 32  # a request that waits its turn holds one too


@dataclass
class _Share:
    turns: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(AT_WORK))
    requests: int = 0


class TakeTurnsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.shares: dict[object, _Share] = {}
        self.lock = threading.Lock()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # A person's keys have a share for each purpose. Those who are not signed in share by address.
        holder = key_in(request.path) or token_holder(request.headers.get("Authorization", ""))
        person = holder or request.user.pk or request.META.get("REMOTE_ADDR")
        with self.lock:
            share = self.shares.setdefault(person, _Share())
            # Nobody waits on more threads than are left free, so that a few heavy users cannot take them all.
            free = THREADS - sum(one.requests for one in self.shares.values())
            if share.requests >= max(free, AT_WORK):
                return _refusal(request)
            share.requests += 1
        try:
            with share.turns:
                return self.get_response(request)
        finally:
            with self.lock:
                share.requests -= 1
                if not share.requests:
                    del self.shares[person]


def _refusal(request: HttpRequest) -> HttpResponse:
    message = _("You have too many requests under way. Wait for their answers.")
    if "Authorization" in request.headers or request.path.startswith("/api/"):
        return JsonResponse(error_body(429, message), status=429, headers={"Retry-After": "1"})
    return HttpResponse(message, "text/plain; charset=utf-8", status=429, headers={"Retry-After": "1"})
