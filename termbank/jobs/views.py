from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from termbank.banks.access import get_bank
from termbank.banks.models import Role
from termbank.jobs import services
from termbank.jobs.models import Job


def get_own_job(request: HttpRequest, slug: str, pk: int) -> Job:
    """People steer the jobs that they started; admins steer all."""
    job = get_object_or_404(get_bank(request.user, slug).jobs, pk=pk)
    if job.user_id != request.user.pk:
        get_bank(request.user, slug, Role.ADMIN)
    return job


@require_GET
def progress(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug)
    if "HX-Request" not in request.headers:
        return render(request, "jobs/detail.html", {"bank": bank, "job": get_object_or_404(bank.jobs, pk=pk)})
    job = bank.jobs.active().filter(pk=pk).first()
    if job is None:
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html#status", {"bank": bank, "job": job})


@require_POST
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    services.cancel(get_own_job(request, slug, pk))
    return back(request, slug, pk)


@require_POST
def retry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    services.retry(get_own_job(request, slug, pk))
    return back(request, slug, pk)


def back(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return HttpResponseClientRefresh() if "HX-Request" in request.headers else redirect("jobs:progress", slug, pk)
