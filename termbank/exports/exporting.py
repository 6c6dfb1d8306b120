"""Export a bank, now or through a worker, and freeze releases."""

import hashlib
from collections import Counter
from dataclasses import replace
from typing import BinaryIO

from django.contrib.auth.models import User
from django.utils.text import slugify

from aligner.errors import UserError
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.text.normalize import clean
from termbank.banks.locking import locked
from termbank.banks.pictures import picture_files
from termbank.exports import files, outputs
from termbank.exports.differences import save_contents
from termbank.exports.evidence import corpus_evidence
from termbank.exports.models import Output
from termbank.exports.scope import Scope
from termbank.formats.writers import get_profile
from termbank.formats.writers.profile import Glossary, Notice, Profile, leave_out_drafts
from termbank.formats.writers.tbx import TBX2, TBX3, with_pictures
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.readiness.findings import REASONS
from termbank.readiness.prepare import prepare, write
from termbank.wording import gettext as _


def prepare_export(scope: Scope, format: str, monitor: Monitor = SILENT, output: Output | None = None) -> Glossary:
    """What the file would hold, and its `notices`: what is left out, and why."""
    profile = get_profile(format)
    monitor.progress(say("Reading the entries"))
    if profile.holds == "concepts":
        glossary = prepare(scope.entries(), profile, title=scope.bank.name, drafts=scope.drafts)
        if profile in (TBX2, TBX3):  # they mark a draft only in a note
            leave_out_drafts(glossary, "TBX-Basic")
        others = [code for code in glossary.languages if code not in scope.languages]
        glossary.own_fields, glossary.pictures = scope.bank.fields, picture_files(scope.bank, glossary.entries)
        return replace(glossary, languages=[*filter(None, scope.languages), *others])
    entries = list(scope.entries())
    evidence = corpus_evidence(scope, entries, monitor, output)[0] if profile.holds == "mt" else {}
    return prepare(
        entries,
        profile,
        scope.languages,
        evidence=evidence,
        rulings=scope.rulings(),
        drafts=scope.drafts,
        monitor=monitor,
    )


def write_export(scope: Scope, format: str, out: BinaryIO) -> Glossary:
    glossary = prepare_export(scope, format)
    write(glossary, packaged(format, glossary), out)
    return glossary


def packaged(format: str, glossary: Glossary) -> Profile:
    return with_pictures(get_profile(format), glossary)


def file_name(scope: Scope, profile: Profile, release: str = "") -> str:
    parts = [scope.bank.slug, release, scope.domain, *([] if profile.holds == "concepts" else scope.languages)]
    parts += [] if profile.suffix == f".{profile.name}" else [profile.name.removesuffix("-zip")]
    return slugify("-".join(filter(None, parts)).replace(".", "-"), allow_unicode=True)[:150] + profile.suffix


def start_export(*, scope: Scope, user: User, format: str) -> Output:
    return outputs.start(Output.Kind.EXPORT, scope, user, format=get_profile(format).name)


def start_release(*, scope: Scope, user: User, format: str, name: str) -> Output:
    if not (name := clean(name)):
        raise UserError(_("A release needs a name."))
    profile = get_profile(format)
    alike = scope.bank.outputs.filter(kind=Output.Kind.RELEASE, format=profile.name, domain=scope.domain)
    if profile.holds != "concepts":
        alike = alike.filter(**scope.pair)
    with locked(scope.bank):
        # Their files would have one name. SQLite compares only ASCII without case.
        names = [held for held in alike.values_list("name", flat=True) if held.casefold() == name.casefold()]
        alike = alike.filter(name__in=names)
        # One that failed gives way, and so cannot be tried again beside this one.
        alike.filter(finished_at=None).exclude(job__in=Job.objects.active()).delete()
        if taken := alike.first():
            raise UserError(_("There is already a release “%(name)s” in this format.") % {"name": taken.name})
        return outputs.start(Output.Kind.RELEASE, scope, user, name=name, format=profile.name)


def build_export(output: Output, monitor: JobMonitor) -> None:
    """An export that holds nothing still has its page, which lists why. A release must hold something."""
    scope = Scope.of(output)
    with monitor.between_steps():
        glossary = prepare_export(scope, output.format, monitor, output)
    profile = packaged(output.format, glossary)
    summary: dict[str, object] = {"count": glossary.size}
    if glossary.size or output.kind == Output.Kind.RELEASE or not glossary.notices:
        monitor.progress(say("Writing the file"))
        with files.writing(output, files.RESULT) as file:
            write(glossary, profile, file)
            summary["size"] = file.tell()
            file.seek(0)
            summary["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        summary |= {"file_name": file_name(scope, profile, output.name), "media_type": profile.media_type}
    order = list(REASONS)
    notices = sorted(glossary.notices, key=lambda notice: order.index(notice.rule))
    rows = [[notice.source, notice.target, notice.rule, notice.reason, notice.action] for notice in notices]
    files.save_json(output, files.DETAILS, rows)
    if output.kind == Output.Kind.RELEASE:
        save_contents(output, glossary)
    rules = Counter(notice.rule for notice in glossary.notices)
    outputs.finish(output, summary | {"notices": rules.total(), "rules": dict(rules)})


def notices_of(output: Output) -> list[Notice]:
    return [Notice(*row) for row in files.load_json(output, files.DETAILS)]
