"""Health endpoints for a load balancer, a container engine or a monitor."""

from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse

from termbank.jobs.models import Worker
from termbank.jobs.registry import SLOTS


class HealthMiddleware:
    """Answers ahead of the host check, the TLS redirect and the login, none of which a probe can pass."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path == "/health/live":
            return JsonResponse({"web": True})
        if request.path not in ("/health/ready", "/health/workers"):
            return self.get_response(request)
        try:
            queues = list(Worker.objects.alive().values_list("queue", flat=True))
        except Error:
            return JsonResponse({"database": False}, status=503)
        if request.path == "/health/ready":
            return JsonResponse({"database": True})
        counts = {queue: queues.count(queue) for queue in SLOTS}
        return JsonResponse(counts, status=200 if all(counts.values()) else 503)
