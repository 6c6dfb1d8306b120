"""Every finding for a glossary in one direction."""

from collections.abc import Iterable, Iterator, Mapping

from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from termbank.formats.writers.profile import Profile
from termbank.readiness.advice import Advice, advise
from termbank.readiness.evidence import Evidence
from termbank.readiness.findings import RULES, Finding
from termbank.readiness.selection import Selection, select
from termbank.readiness.vocabulary import Vocabulary
from termbank.usage.direction import Direction


def assess(
    direction: Direction,
    engine: Profile | None = None,
    *,
    evidence: Mapping[str, Evidence] | None = None,
    vocabulary: Vocabulary | None = None,
    selection: Selection | None = None,
    earlier: Advice | None = None,
    monitor: Monitor = SILENT,
) -> list[Finding]:
    """Blocking findings first. Those that a ruling has settled are included.

    `selection` is the engine's, for a caller that has made it already. `earlier` goes to `advise`.
    """
    blocking = (selection or select(direction, engine, evidence=evidence)).findings
    monitor.progress(say("Looking at how the terms are written"))
    findings = [*blocking, *advise(direction, vocabulary, earlier)]
    order = list(RULES)
    return sorted(findings, key=lambda found: order.index(found.rule))


def finding_rows(findings: Iterable[Finding]) -> Iterator[list[object]]:
    yield ["source", "target", "rule", "blocking", "reason", "evidence"]
    for found in findings:
        yield [found.source, found.target, found.rule, found.blocking, found.reason, " ".join(found.evidence)]
