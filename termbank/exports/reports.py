"""Readiness reports on a bank."""

import json

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import Count, Q

from aligner.messages import say
from aligner.monitor import Monitor
from termbank.banks.locking import locked
from termbank.database import create
from termbank.exports import files, outputs
from termbank.exports.evidence import corpus_evidence
from termbank.exports.following import finding_row, follow_rulings, ready_terms
from termbank.exports.keeping import file_name, keeping, kept
from termbank.exports.models import Finding, Output
from termbank.exports.rulings import read_rulings
from termbank.exports.scope import Scope, evidence_stamp
from termbank.formats.writers import get_profile
from termbank.readiness.findings import BLOCKING
from termbank.readiness.rulings import Rulings
from termbank.readiness.selection import could_overflow, select
from termbank.usage.direction import one_direction

ROWS_AT_ONCE = 1000
State = Finding.State
WANTS_ANSWER = Q(state=State.OPEN) | Q(state__in=[State.SENT, State.DRAFTED], rule__in=BLOCKING)


def start_report(*, scope: Scope, user: User, engine: str = "deepl", vocabulary: File | None = None) -> Output:
    uploads = [vocabulary] if vocabulary else []
    return outputs.start(Output.Kind.READINESS, scope, user, format=get_profile(engine).name, uploads=uploads)


def refresh_report(report: Output, user: User) -> Output:
    """The same report, with the same vocabulary, on the bank as it is now."""
    if not report.uploads:
        return start_report(scope=Scope.of(report), user=user, engine=report.format)
    with files.read(report, files.upload_name(0)) as file:
        vocabulary = File(file, report.uploads[0])
        return start_report(scope=Scope.of(report), user=user, engine=report.format, vocabulary=vocabulary)


def build_report(report: Output, monitor: Monitor) -> None:
    # The rules load NumPy and the tagger, which pages do without.
    from termbank.readiness.report import assess
    from termbank.readiness.vocabulary import read_vocabulary

    scope, stamp = Scope.of(report), evidence_stamp(report.bank)
    vocabulary = read_vocabulary(files.uploads(report)[0]) if report.uploads else None
    monitor.progress(say("Reading the entries"))
    entries = list(scope.entries())
    evidence, segments = corpus_evidence(scope, entries, monitor, report)
    direction = one_direction(entries, *scope.languages)
    engine = get_profile(report.format)
    monitor.progress(say("Judging the terms"))
    rulings = read_rulings(scope.bank, **scope.pair)
    selection = select(direction, engine, evidence=evidence, rulings=Rulings(rulings, scope.domain))
    name = file_name("advice", scope.languages, scope.domain)
    advice = None if vocabulary else kept(scope.bank, name, json.load) or {}
    found = assess(direction, vocabulary=vocabulary, selection=selection, earlier=advice, monitor=monitor)
    if advice:
        with keeping(report, name) as file:
            file.write(json.dumps(advice).encode())
    report.findings.all().delete()
    sent = _sent_earlier(report)
    for start in range(0, len(found), ROWS_AT_ONCE):
        monitor.progress(say("Saving the findings"), start / len(found))
        rows = [finding_row(report, one) for one in found[start : start + ROWS_AT_ONCE]]
        for row in rows:
            if (row.term, row.rule) in sent and _for_review(row) <= sent[row.term, row.rule]:
                row.state, row.sent = State.SENT, True
        with transaction.atomic():
            create(Finding, rows)
    summary = {
        "stamp": stamp,
        "segments": segments,
        "terms": sum(bool(source.pairs) for source in direction.sources),
        "ready": len(selection.pairs),
        "could_overflow": could_overflow(direction, engine),
    }
    with locked(scope.bank):
        outputs.finish(report, summary)
        now = read_rulings(scope.bank, **scope.pair)  # people may have ruled meanwhile
        follow_rulings(report, rulings, now, [term.text for ruling in (*rulings, *now) for term in ruling.sources])


def _sent_earlier(report: Output) -> dict[tuple[int | None, str], set[str]]:
    """What other reports in this direction have sent to review, by term and rule."""
    reports = report.bank.outputs.filter(kind=Output.Kind.READINESS, **Scope.of(report).pair)
    sent: dict[tuple[int | None, str], set[str]] = {}
    for row in Finding.objects.filter(report__in=reports, sent=True):
        sent.setdefault((row.term, row.rule), set()).update(_for_review(row))
    return sent


def _for_review(row: Finding) -> set[str]:
    return {text for fix in row.fixes if fix["action"] in ("review", "split") for text in fix["texts"]}


def totals(report: Output) -> dict[str, int | None]:
    """Counts of source terms, and of the findings that still want an answer. What is not known is None."""
    counts = report.findings.aggregate(
        blocking=Count("pk", filter=Q(rule__in=BLOCKING) & WANTS_ANSWER),
        advice=Count("pk", filter=~Q(rule__in=BLOCKING) & WANTS_ANSWER),
    )
    terms, ready = report.summary["terms"], ready_terms(report)
    return counts | {"terms": terms, "ready": ready, "held": None if ready is None else terms - ready}


def open_by_rule(report: Output) -> dict[str, int]:
    """For each rule that found something, how many of its findings are open."""
    rows = report.findings.order_by().values_list("rule").annotate(open=Count("pk", filter=WANTS_ANSWER))
    return dict(rows)
