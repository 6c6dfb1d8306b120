"""Keep a finished report true while people rule on it: its findings' states, and its count of ready terms."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from aligner.errors import UserError
from termbank.database import batches, update
from termbank.exports.models import Finding, Output
from termbank.exports.scope import IDS_AT_ONCE, Scope, evidence_stamp
from termbank.formats.writers import get_profile
from termbank.readiness import findings
from termbank.readiness.blocking import WORD_RULES
from termbank.readiness.rulings import Ruling, Rulings
from termbank.readiness.selection import Verdict, judge
from termbank.usage.direction import Source

State = Finding.State


def ready_terms(report: Output) -> int | None:
    """The number of pairs that an export of the report's scope, for its engine, would hold now. None if not known."""
    now = Output.objects.select_related("bank").get(pk=report.pk)
    return now.summary["ready"] if now.summary["stamp"] == evidence_stamp(now.bank) else None


def finding_row(report: Output, found: findings.Finding) -> Finding:
    return Finding(report=report, term=found.terms[0], **findings.row_of(found))


def follow_rulings(report: Output, before: Sequence[Ruling], after: Sequence[Ruling], texts: Iterable[str]) -> None:
    """Judge the terms spelled like `texts` again, as an export would. Call it with the bank locked."""
    try:
        scope = Scope.of(report)
    except UserError:  # the bank has dropped one of its languages
        return
    sources = [source for source in scope.sources_like(texts) if source.pairs]
    old, new, engine = Rulings(before, scope.domain), Rulings(after, scope.domain), get_profile(report.format)
    ready = ready_terms(report)
    differ = before != after
    if report.summary["could_overflow"] and differ:
        ready = None
    changed = []
    for source, rows in _findings_of(report, sources).items():
        rulings = new.on(source)
        faults = {row.rule: row.reason for row in rows if row.rule in WORD_RULES}
        verdict = judge(source, faults, rulings, engine)
        if ready is not None and differ:
            ready += bool(judge(source, faults, old.on(source), engine).held) - bool(verdict.held)
            rows = _with_present_limit(report, rows, verdict)
        if any(rule == "limit" for rule, _ in verdict.held):  # a choice for another engine may not fit this one
            rulings = {rule: one for rule, one in rulings.items() if rule != "limit" or one.action == "exclude"}
        changed += [row for row in rows if _restate(row, source, rulings)]
    update(Finding, ["state", "target", "ruling_id"], [(r.state, r.target, r.ruling_id, r.pk) for r in changed])
    report.summary["ready"] = ready
    report.save(update_fields=["summary"])


def _findings_of(report: Output, sources: list[Source]) -> dict[Source, list[Finding]]:
    owners = defaultdict(list)
    for source in sources:
        for term in source.terms:
            for pk in (term.id, *map(int, term.joined)):
                owners[pk].append(source)
    found: dict[Source, list[Finding]] = {source: [] for source in sources}
    for some in batches(list(owners), IDS_AT_ONCE):
        for row in report.findings.filter(term__in=some):
            found[owners[row.term][0]].append(row)
    return found


def _with_present_limit(report: Output, rows: list[Finding], verdict: Verdict) -> list[Finding]:
    """Whether a term is over a limit depends on the target that was chosen for it."""
    excess = next((found for found in verdict.findings if found.rule == "limit"), None)
    listed = next((row for row in rows if row.rule == "limit"), None)
    if excess and not listed:
        rows.append(finding_row(report, excess))
        rows[-1].save()
    elif listed and not excess:
        rows.remove(listed)
        listed.delete()
    return rows


def _restate(row: Finding, source: Source, rulings: Mapping[str, Ruling]) -> bool:
    """True if the row has changed."""
    if row.state in (State.FIXED, State.ENRICHING):
        return False
    was = row.state, row.target, row.ruling_id
    if ruling := rulings.get(row.rule):
        chosen = ruling.choice(source)
        row.state, row.target, row.ruling_id = ruling.action, chosen.target.text if chosen else row.target, ruling.id
    elif row.state != State.DRAFTED:
        row.state, row.ruling_id = State.SENT if row.sent else State.OPEN, None
    return was != (row.state, row.target, row.ruling_id)
