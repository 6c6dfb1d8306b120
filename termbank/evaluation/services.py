"""Measure a bank's runs against an uploaded reference or the bank's own decisions."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO

from django.contrib.auth.models import User
from django.core.files import File
from django.db.models import Count, Max, Q, QuerySet

from aligner.errors import UserError
from aligner.evaluation import Link, Outcome, Report, Strength, evaluate
from aligner.monitor import Monitor
from aligner.records import Verdict
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.corpora.uploads import shown_name
from termbank.evaluation.files import read_links, read_rows
from termbank.evaluation.models import Comparison, Reference
from termbank.formats.files import InputFile
from termbank.jobs.models import Job, seconds_ago
from termbank.jobs.services import cancel, enqueue
from termbank.review.learning import decisions_for, standing_decisions
from termbank.review.models import Action
from termbank.runs.models import Run
from termbank.wording import gettext as _

MAX_SIZE = 10 << 20
MAX_LINKS = 50_000
COMPARE = "compare-runs"
KEPT = 10  # comparisons in a bank


def add_reference(*, bank: Bank, file: File, source_language: str, target_language: str) -> Reference:
    if file.size > MAX_SIZE:
        raise UserError(_("A reference can have at most 10 MB."))
    content, name = file.read(), shown_name(file.name)
    links = read_links(InputFile(name, len(content), partial(BytesIO, content)), [source_language, target_language])
    if len(links) > MAX_LINKS:
        raise UserError(_("A reference can have at most %(count)s pairs.") % {"count": MAX_LINKS})
    languages = {"source_language": source_language, "target_language": target_language}
    return bank.references.create(name=name, links=links, size=len(links), **languages)


def decided_links(bank: Bank, source: str, target: str) -> list[Link]:
    """The latest decision on a pair counts."""
    latest = {
        (decision.source, "" if decision.verdict == Verdict.NOT_A_TERM else decision.target): decision.verdict
        for decision in decisions_for(bank, source, target)
    }
    return [
        Link(*pair, Strength.SURE if verdict == Verdict.ACCEPT else Strength.WRONG) for pair, verdict in latest.items()
    ]


@dataclass
class Measured:
    run: Run
    report: Report
    knew: int  # how many of the decisions that judge it were made before it started


def comparison_for(
    bank: Bank, user: User, runs: Sequence[Run], reference: Reference | None, complete: bool, after: int = 0
) -> Comparison:
    """The latest one `after` that id, or else a new one, whose job is queued.

    The runs have one language pair. With no reference, the decisions are one, and never a complete one.
    """
    accepted = _decisions(bank, runs).filter(bulk=False, verdict__in=[Verdict.ACCEPT, Action.DO_NOT_TRANSLATE])
    if not (reference or accepted.exists()):
        raise _nothing_accepted()
    asked = {"runs": [run.pk for run in runs], "reference": reference, "complete": complete and bool(reference)}
    made = bank.comparisons.filter(pk__gt=after, **asked)
    given_up = Q(job__state__in=[Job.State.FAILED, Job.State.CANCELLED], job__finished_at__lt=seconds_ago(60))
    if found := made.exclude(given_up).select_related("job").order_by("pk").last():
        return found
    for job in bank.jobs.active().filter(kind=COMPARE, user=user):  # so that nobody fills the workers
        cancel(job)
    with locked(bank):
        jobs = bank.jobs.filter(kind=COMPARE)
        jobs.filter(pk__in=list(jobs.order_by("-pk").values_list("pk", flat=True)[KEPT:])).delete()
        return bank.comparisons.create(job=enqueue(COMPARE, bank, user, {}), **asked)


def measure(comparison: Comparison, monitor: Monitor) -> None:
    bank, reference = comparison.bank, comparison.reference
    runs = list(bank.runs.filter(pk__in=comparison.runs).order_by("pk"))
    if len(runs) < len(comparison.runs):
        raise UserError(_("One of these runs has been deleted."))
    languages = runs[0].source_language, runs[0].target_language
    comparison.decisions = [] if reference else _stamp(bank, runs)
    links = [Link(*link) for link in reference.links] if reference else decided_links(bank, *languages)
    if not any(link.strength == Strength.SURE for link in links):
        raise _nothing_accepted()
    times = [] if reference else list(_decisions(bank, runs).values_list("created_at", flat=True))
    reports = []
    for number, run in enumerate(runs):
        monitor.progress(_("Measuring the runs"), number / len(runs))
        name = run.results.name or ""
        rows = read_rows(InputFile(name, run.results.size, partial(run.results.storage.open, name)))
        report = evaluate(rows, links, languages, comparison.complete)
        outcomes = {key: list(vars(outcome).values()) for key, outcome in report.outcomes.items()}
        reports.append([outcomes, report.outside, report.commonness, sum(time < run.created_at for time in times)])
    packed = zlib.compress(json.dumps(reports).encode(), 1)
    Comparison.objects.filter(pk=comparison.pk).update(reports=packed, decisions=comparison.decisions)


def measured(comparison: Comparison, runs: Sequence[Run]) -> list[Measured]:
    reports = json.loads(zlib.decompress(comparison.reports))
    return [
        Measured(run, Report({key: Outcome(*row) for key, row in outcomes.items()}, outside, commonness), knew)
        for run, (outcomes, outside, commonness, knew) in zip(runs, reports, strict=True)
    ]


def is_outdated(comparison: Comparison, runs: Sequence[Run]) -> bool:
    return not comparison.reference_id and comparison.decisions != _stamp(comparison.bank, runs)


def _decisions(bank: Bank, runs: Sequence[Run]) -> QuerySet:
    return standing_decisions(bank, runs[0].source_language, runs[0].target_language)


def _stamp(bank: Bank, runs: Sequence[Run]) -> list[int]:
    return list(_decisions(bank, runs).aggregate(Count("pk"), Max("pk")).values())


def _nothing_accepted() -> UserError:
    return UserError(_("No pair has been accepted yet. Review some cards, or upload a reference."))
