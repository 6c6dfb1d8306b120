"""The page and the files of any output."""

from io import BytesIO

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from termbank.banks.models import Role
from termbank.exports import files, outputs
from termbank.exports.exporting import notices_of
from termbank.exports.models import Output
from termbank.exports.views import exporting, readiness, using
from termbank.exports.views.lookup import get_output
from termbank.readiness.prepare import write_notices
from termbank.wording import gettext as _

Kind = Output.Kind
PAGES = {
    Kind.EXPORT.value: ("exports:index", exporting.result),
    Kind.RELEASE.value: ("exports:releases", exporting.result),
    Kind.READINESS.value: ("exports:readiness", readiness.report),
    Kind.CHECK.value: ("exports:check", using.check_result),
    Kind.ANNOTATION.value: ("exports:annotate", using.annotation_result),
}


@require_GET
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    output = get_output(request, slug, pk)
    section, page = PAGES[output.kind]
    if output.finished_at:
        return page(request, output)
    context = {"bank": output.bank, "output": output, "job": output.job, "section": section}
    return render(request, "exports/waiting.html", context)


@require_GET
def file(request: HttpRequest, slug: str, pk: int) -> FileResponse:
    output = get_output(request, slug, pk)
    if output.kind == Kind.ANNOTATION:
        _require_sentences(output)
    if "file_name" not in output.summary:
        raise Http404
    name, media_type = output.summary["file_name"], output.summary["media_type"]
    return FileResponse(files.read(output, files.RESULT), as_attachment=True, filename=name, content_type=media_type)


@require_GET
def listing(request: HttpRequest, slug: str, pk: int) -> FileResponse:
    """What an export left out, or every alarm of a check."""
    output = get_output(request, slug, pk)
    if not output.finished_at or output.kind in (Kind.READINESS, Kind.ANNOTATION):
        raise Http404
    if output.kind == Kind.CHECK:
        _require_sentences(output)
        return FileResponse(files.read(output, files.ALARMS), as_attachment=True, filename=f"{slug}-alarms.csv")
    buffer = BytesIO()
    write_notices(notices_of(output), buffer)
    buffer.seek(0)
    return FileResponse(buffer, as_attachment=True, filename=f"{slug}-left-out.csv")


def _require_sentences(output: Output) -> None:
    """A file that was uploaded only to be checked or annotated is no part of the bank."""
    if not output.bank.can_edit:
        raise PermissionDenied(_("Only translators and admins can read the sentences of a check or an annotation."))


@require_POST
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    output = get_output(request, slug, pk, Role.ADMIN)
    outputs.delete(output)
    messages.success(request, _("“%(name)s” was deleted.") % {"name": output})
    return redirect(PAGES[output.kind][0], slug)
