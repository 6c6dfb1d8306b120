"""The export page, its results, and releases."""

from collections import Counter
from tempfile import TemporaryFile

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import selection_address
from termbank.banks.models import Role
from termbank.banks.selection import Selection
from termbank.exports import exporting
from termbank.exports.differences import comparable, differences, predecessor
from termbank.exports.forms import ExportForm, ReleaseForm, SearchForm
from termbank.exports.models import Output
from termbank.exports.views.lookup import PAGE_SIZE, get_output
from termbank.formats.writers import PROFILES
from termbank.readiness.findings import BLOCKING, REASONS
from termbank.wording import gettext as _


@require_GET
def index(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    form = SearchForm(bank, request.GET)
    count = form.scope().count() if form.is_valid() else 0
    context = {
        "bank": bank,
        "section": "exports:index",
        "form": form,
        "count": count,
        "is_empty": not count and not bank.concepts.exists(),
        "for_people": [profile for profile in PROFILES.values() if profile.holds != "mt"],
        "for_machines": [profile for profile in PROFILES.values() if profile.holds == "mt"],
    }
    return render(request, "exports/index.html", context)


@require_GET
def download(request: HttpRequest, slug: str) -> HttpResponseBase:
    """The formats that hold everything, at once. Those that choose among terms go through `prepare`."""
    bank = get_bank(request.user, slug)
    form = ExportForm(bank, request.GET)
    if not form.is_valid() or (profile := PROFILES[form.cleaned_data["format"]]).holds != "concepts":
        return redirect("exports:index", slug)
    buffer = TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        glossary = exporting.write_export(form.scope(), profile.name, buffer)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("exports:index", slug)
    if glossary.notices and "anyway" not in request.GET:
        context = {"bank": bank, "section": "exports:index", "notices": glossary.notices, "profile": profile}
        return render(request, "exports/changed.html", context)
    buffer.seek(0)
    profile = exporting.packaged(profile.name, glossary)
    name = exporting.file_name(form.scope(), profile)
    return FileResponse(buffer, as_attachment=True, filename=name, content_type=profile.media_type)


@require_POST
def prepare(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    form = ExportForm(bank, request.POST)
    url = reverse("exports:index", args=[slug])
    if form.is_valid():
        output = exporting.start_export(scope=form.scope(), user=signed_in(request), format=form.cleaned_data["format"])
        url = output.get_absolute_url()
    else:
        messages.error(request, _("The bank's languages or domains have changed. Choose again."))
    return HttpResponseClientRedirect(url) if "HX-Request" in request.headers else redirect(url)


def result(request: HttpRequest, output: Output) -> HttpResponse:
    rule, rules = request.GET.get("rule", ""), output.summary["rules"]
    notices = [notice for notice in exporting.notices_of(output) if not rule or notice.rule == rule]
    is_release = output.kind == Output.Kind.RELEASE
    context = {
        "bank": output.bank,
        "section": "exports:releases" if is_release else "exports:index",
        "output": output,
        "is_release": is_release,
        "selection": output.selection and selection_address(Selection.from_json(output.selection)),
        "profile": PROFILES[output.format],
        "page": Paginator(notices, PAGE_SIZE).get_page(request.GET.get("page")),
        "rule": rule,
        "rules": [(name, _(label), rules[name]) for name, label in REASONS.items() if name in rules],
        "held_back": PROFILES[output.format].holds == "mt" and bool(BLOCKING.keys() & rules.keys()),
        "has_earlier": is_release and comparable(output).exists(),
    }
    return render(request, "exports/result.html", context)


@require_http_methods(["GET", "POST"])
def releases(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN if request.method == "POST" else Role.VIEWER)
    form = ReleaseForm(bank, request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        chosen = {name: form.cleaned_data[name] for name in ("format", "name")}
        try:
            return redirect(exporting.start_release(scope=form.scope(), user=signed_in(request), **chosen))
        except UserError as error:
            form.add_error("name", str(error))
    listed = bank.outputs.filter(kind=Output.Kind.RELEASE).select_related("job")
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"bank": bank, "section": "exports:releases", "form": form, "page": page}
    return render(request, "exports/releases.html", context)


@require_GET
def compare(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    release = get_output(request, slug, pk, finished=Output.Kind.RELEASE)
    choices = list(comparable(release))
    if not choices:
        return redirect(release)
    asked = [one for one in choices if str(one.pk) == request.GET.get("earlier")]
    earlier = asked[0] if asked else predecessor(release, choices)
    found = differences(release, earlier)
    context = {
        "bank": release.bank,
        "section": "exports:releases",
        "output": release,
        "earlier": earlier,
        "choices": choices,
        "limited": [one for one in (earlier, release) if one.domain or one.search or one.selection],
        "same_part": all(
            getattr(earlier, name) == getattr(release, name) for name in ("domain", "search", "selection")
        ),
        "counts": {"added": 0, "removed": 0, "changed": 0} | Counter(difference.change for difference in found),
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "exports/differences.html", context)
