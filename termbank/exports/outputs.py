"""Ask a worker for an output, and clear old ones away."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from aligner.errors import UserError
from termbank.exports import files
from termbank.exports.models import Output
from termbank.exports.scope import Scope
from termbank.formats.files import InputFile
from termbank.formats.writers import get_profile
from termbank.jobs.models import Job
from termbank.jobs.services import cancel, enqueue
from termbank.wording import gettext as _

KEPT = 10  # of each kind in a bank. Releases stay until someone deletes them.


def start(
    kind: str,
    scope: Scope,
    user: User,
    *,
    name: str = "",
    format: str = "",
    options: dict[str, Any] | None = None,
    uploads: Sequence[File] = (),
) -> Output:
    if not scope.target_language and not (format and get_profile(format).holds == "concepts"):
        raise UserError(_("That needs two languages. Add another in the bank's settings."))
    output = Output(
        bank=scope.bank,
        kind=kind,
        name=name[:255],
        format=format,
        **scope.pair,
        domain=scope.domain,
        search=scope.search,
        selection=scope.selection and scope.selection.as_json(),
        options=(options or {}) | ({"drafts": True} if scope.drafts else {}),
        uploads=[upload.name for upload in uploads],
        username=user.username,
    )
    for upload in uploads:
        InputFile(upload.name or "", upload.size, upload.open).check_size()
    for number, upload in enumerate(uploads):
        files.save(output, files.upload_name(number), upload)
    with transaction.atomic():
        output.save()
        output.job = enqueue(kind, scope.bank, user, {"output": output.pk})
        output.save(update_fields=["job"])
    if kind != Output.Kind.RELEASE:
        old = scope.bank.outputs.filter(kind=kind).values_list("pk", flat=True)[KEPT:]
        Output.objects.filter(pk__in=list(old)).exclude(job__in=Job.objects.active()).delete()
    return output


def finish(output: Output, summary: dict[str, Any]) -> None:
    output.summary, output.finished_at = summary, timezone.now()
    output.save(update_fields=["summary", "finished_at"])


def delete(output: Output) -> None:
    if output.job and output.job.active:
        cancel(output.job)
    output.delete()
