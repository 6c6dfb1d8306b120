"""The file behind a glossary address. A worker writes it again when it is asked for and the bank has changed."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryFile
from time import monotonic, sleep
from typing import IO, Any

from django.core.files import File
from django.db import transaction
from django.shortcuts import get_object_or_404

from aligner.errors import UserError
from termbank.banks.locking import locked
from termbank.exports import files
from termbank.exports.exporting import file_name, prepare_export
from termbank.exports.models import Output
from termbank.exports.scope import evidence_stamp
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.services import enqueue
from termbank.readiness.prepare import write
from termbank.tools.approved import ApprovedScope
from termbank.tools.keys import scope_of
from termbank.tools.models import Key
from termbank.wording import gettext as _

KIND = "glossary-address"
# Few clients try again, so they are kept waiting. Each holds one of the server's threads, so only two wait long.
LONG_WAIT, SHORT_WAIT = 50.0, 3.0
_long_waits = threading.BoundedSemaphore(2)


class NotReadyError(Exception):
    pass


@dataclass
class Download:
    name: str
    media_type: str
    sha256: str
    file: IO[bytes]


def newest(key: Key) -> Download:
    return _newest_release(key) if key.release else _newest_terms(key)


def _newest_release(key: Key) -> Download:
    """One that holds a selection or a search is not the glossary."""
    releases = key.bank.outputs.filter(kind=Output.Kind.RELEASE, format=key.format, domain=key.domain, search="")
    if key.profile.holds != "concepts":
        releases = releases.filter(**scope_of(key).pair)
    release = next((one for one in releases.exclude(finished_at=None).iterator() if not one.selection), None)
    if release is None:
        raise UserError(_("There is no release in this format yet."))
    summary = release.summary
    return Download(summary["file_name"], summary["media_type"], summary["sha256"], files.read(release, files.RESULT))


def _newest_terms(key: Key) -> Download:
    scope, profile = scope_of(key), key.profile
    stamp, is_lost = _stamp(key), key.file and not key.file.storage.exists(key.file.name)
    with _patience() as deadline:
        is_new = key.written.get("stamp") == stamp and not is_lost
        while not is_new:
            job = _job_for(key)
            # One that was under way may have read the bank before the last change.
            begins_later = job.state == Job.State.QUEUED
            _wait_for(job, deadline)
            key = get_object_or_404(Key.objects.select_related("bank", "user"), pk=key.pk)
            is_new = begins_later or key.written.get("stamp") == stamp
    if not key.file:
        raise UserError(key.written["problem"])
    try:
        return Download(file_name(scope, profile), profile.media_type, key.written["sha256"], key.file.open("rb"))
    except FileNotFoundError as error:  # a newer one took its place this moment
        raise NotReadyError from error


def _stamp(key: Key) -> str:
    """Changes whenever the file could."""
    bank = key.bank
    rulings = bank.rulings.order_by("pk").values_list("pk", "action", "chosen", "terms")
    for_machines = key.profile.holds == "mt"
    parts = [
        bank.name,
        bank.fields,
        bank.sign_off,
        key.domain,
        evidence_stamp(bank),
        list(rulings) if for_machines else [],
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _job_for(key: Key) -> Job:
    with locked(key.bank):
        job = Job.objects.active().filter(pk__in=Key.objects.filter(pk=key.pk).values("job")).first()
        if job is None:
            job = enqueue(KIND, key.bank, key.user, {"key": key.pk})
            Key.objects.filter(pk=key.pk).update(job=job)
            Job.objects.filter(pk=key.job_id or 0, state=Job.State.DONE).delete()  # or each change would leave one
    return job


@contextmanager
def _patience() -> Iterator[float]:
    is_long = _long_waits.acquire(blocking=False)
    try:
        yield monotonic() + (LONG_WAIT if is_long else SHORT_WAIT)
    finally:
        if is_long:
            _long_waits.release()


def _wait_for(job: Job, deadline: float) -> None:
    if job.lacks_worker:
        deadline = min(deadline, monotonic() + SHORT_WAIT)
    while Job.objects.active().filter(pk=job.pk).exists() and monotonic() < deadline:
        sleep(0.1)
    if Job.objects.filter(pk=job.pk).exclude(state=Job.State.DONE).exists():
        raise NotReadyError


def write_file(job: Job, monitor: JobMonitor) -> None:
    if (key := Key.objects.filter(pk=job.payload["key"]).select_related("bank").first()) is None:
        return
    written: dict[str, Any] = {"stamp": _stamp(key)}
    earlier, key.file = key.file.name, None
    with TemporaryFile() as file:
        try:
            scope = ApprovedScope(key.bank, key.source_language, key.target_language, key.domain)
            with monitor.between_steps():
                glossary = prepare_export(scope, key.format, monitor)
            write(glossary, key.profile, file)
        except UserError as error:
            written["problem"] = error.message
        else:
            file.seek(0)
            written["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()
            key.file.save("", File(file), save=False)
    with transaction.atomic():
        monitor.confirm()
        is_kept = Key.objects.filter(pk=key.pk).update(file=key.file.name or "", written=written)
        if unwanted := earlier if is_kept else key.file.name:
            transaction.on_commit(partial(key.file.storage.delete, unwanted))
