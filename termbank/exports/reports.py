"""Readiness reports on a bank."""

from dataclasses import asdict

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import Count, Q

from aligner.monitor import Monitor
from termbank.database import create
from termbank.exports import files, outputs
from termbank.exports.evidence import corpus_evidence
from termbank.exports.models import Finding, Output
from termbank.exports.scope import Scope, evidence_stamp
from termbank.formats.writers import get_profile
from termbank.readiness import findings
from termbank.readiness.findings import BLOCKING
from termbank.usage.direction import one_direction

ROWS_AT_ONCE = 1000
State = Finding.State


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


def is_stale(report: Output) -> bool:
    return bool(report.finished_at) and report.summary["stamp"] != evidence_stamp(report.bank)


def build_report(report: Output, monitor: Monitor) -> None:
    # The rules load NumPy and the tagger, which pages do without.
    from termbank.readiness.report import assess
    from termbank.readiness.vocabulary import read_vocabulary

    scope, stamp = Scope.of(report), evidence_stamp(report.bank)
    vocabulary = read_vocabulary(files.uploads(report)[0]) if report.uploads else None
    monitor.progress("Reading the entries")
    entries = list(scope.entries())
    evidence, segments = corpus_evidence(scope, entries, monitor, report)
    direction = one_direction(entries, *scope.languages)
    engine = get_profile(report.format)
    found = assess(
        direction, engine, evidence=evidence, vocabulary=vocabulary, rulings=scope.rulings(), monitor=monitor
    )
    rulings = scope.rulings()
    report.findings.all().delete()
    for start in range(0, len(found), ROWS_AT_ONCE):
        monitor.progress("Saving the findings", start / len(found))
        rows = [_row(report, one, rulings) for one in found[start : start + ROWS_AT_ONCE]]
        with transaction.atomic():
            create(Finding, rows)
    sources = [source.key for source in direction.sources if source.pairs]
    # A term stays out by its ruling even when the finding behind it is gone.
    excluded = {key for (key, rule), ruling in rulings.items() if ruling.action == "exclude" and rule != "limit"}
    unlisted = excluded.intersection(sources) - {one.key for one in found if (one.key, one.rule) in rulings}
    outputs.finish(report, {"stamp": stamp, "terms": len(sources), "unlisted": len(unlisted), "segments": segments})


def _row(report: Output, found: findings.Finding, rulings: findings.Rulings) -> Finding:
    ruling = rulings.get((found.key, found.rule))
    row = Finding(report=report, **asdict(found))
    if ruling and findings.settles(ruling, found):
        row.state, row.target = ruling.action, ruling.target or row.target
    return row


def totals(report: Output) -> dict[str, int]:
    """Counts of source terms, and of the findings that still want an answer."""
    holding = Q(rule__in=BLOCKING, state__in=[State.OPEN, State.SENT]) | Q(state=State.EXCLUDED)
    counts = report.findings.aggregate(
        held=Count("key", distinct=True, filter=holding),
        blocking=Count("pk", filter=Q(rule__in=BLOCKING, state__in=[State.OPEN, State.SENT])),
        advice=Count("pk", filter=~Q(rule__in=BLOCKING) & Q(state=State.OPEN)),
    )
    counts["held"] += report.summary["unlisted"]
    return counts | {"terms": report.summary["terms"], "ready": report.summary["terms"] - counts["held"]}


def open_by_rule(report: Output) -> dict[str, int]:
    """For each rule that found something, how many of its findings are open."""
    rows = report.findings.order_by().values_list("rule").annotate(open=Count("pk", filter=Q(state=State.OPEN)))
    return dict(rows)
