"""Measure a bank's runs against an uploaded reference or the bank's own decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from io import BytesIO

from django.core.cache import cache
from django.core.files import File
from django.utils.translation import gettext as _

from aligner.errors import UserError
from aligner.evaluation import Link, Report, Strength, evaluate
from aligner.records import Verdict
from termbank.banks.models import Bank
from termbank.corpora.uploads import shown_name
from termbank.evaluation.files import read_links, read_rows
from termbank.evaluation.models import Reference
from termbank.formats.files import InputFile
from termbank.review.learning import decisions_for, standing_decisions
from termbank.runs.models import Run

MAX_SIZE = 10 << 20
MAX_LINKS = 50_000
KEPT_SECONDS = 600  # so that paging through the errors does not measure again


def add_reference(*, bank: Bank, file: File, source_language: str, target_language: str) -> Reference:
    if file.size > MAX_SIZE:
        raise UserError(_("A reference can have at most 10 MB."))
    content, name = file.read(), shown_name(file.name)
    links = read_links(InputFile(name, len(content), partial(BytesIO, content)), [source_language, target_language])
    if len(links) > MAX_LINKS:
        raise UserError(_("A reference can have at most %s pairs.") % f"{MAX_LINKS:,}")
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


def measure(bank: Bank, runs: Sequence[Run], reference: Reference | None, complete: bool) -> list[Measured]:
    """The runs have one language pair. With no reference, the decisions are one, and never a complete one."""
    languages = runs[0].source_language, runs[0].target_language
    links = [Link(*link) for link in reference.links] if reference else decided_links(bank, *languages)
    if not any(link.strength == Strength.SURE for link in links):
        raise UserError(_("No pair has been accepted yet. Review some cards, or upload a reference."))
    times = [] if reference else list(standing_decisions(bank, *languages).values_list("created_at", flat=True))
    complete = complete and reference is not None
    digest = sha256(repr((links, languages, complete)).encode()).hexdigest()

    def report(run: Run) -> Report:
        key = f"evaluation:{run.pk}:{run.created_at.timestamp()}:{digest}"
        if (found := cache.get(key)) is None:
            file = InputFile(
                run.results.name or "", run.results.size, partial(run.results.storage.open, run.results.name)
            )
            cache.set(key, found := evaluate(read_rows(file), links, languages, complete), KEPT_SECONDS)
        return found

    return [Measured(run, report(run), sum(time < run.created_at for time in times)) for run in runs]
