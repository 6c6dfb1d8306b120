"""Answer a finding: apply one of its fixes, or override it on the record.

A report may be older than the bank, so each answer first finds the finding's terms again by their ids.
"""

from typing import Any

from django.contrib.auth.models import User

from aligner.errors import UserError
from aligner.messages import in_a_row
from aligner.text.normalize import clean
from termbank.banks.locking import locked
from termbank.exports import editing, recording
from termbank.exports.models import Finding, Ruling
from termbank.exports.rulings import present_terms
from termbank.exports.scope import Scope
from termbank.formats.writers.profile import Pair
from termbank.glossary.entries import Term
from termbank.jobs.services import enqueue
from termbank.readiness.findings import Edit
from termbank.review.adding import Item, send_to_review
from termbank.runs.services import request_enrichment
from termbank.usage.direction import Source
from termbank.wording import gettext as _

State = Finding.State


def apply_fix(finding: Finding, *, user: User, fix: int = 0) -> None:
    """`fix` is a place in `finding.fixes`; the first is the suggested one. A repeated request does nothing."""
    if not 0 <= fix < len(finding.fixes):
        raise UserError(_("This finding has no such fix."))
    chosen, scope = finding.fixes[fix], Scope.of(finding.report)
    with locked(scope.bank):
        _reload(finding)
        if chosen["action"] == "exclude":
            recording.record(scope, _sources(finding), finding.rule, Ruling.Action.EXCLUDE, user)
        elif chosen["action"] == "commit":
            source, pair = _choice(finding, chosen)
            recording.record(scope, [source], finding.rule, Ruling.Action.COMMIT, user, target=pair.target)
        elif finding.wants_answer:
            _act(finding, chosen, user)
        elif finding.is_ruled:
            raise UserError(_("Someone has ruled on this finding meanwhile. Undo that first."))
        _reload(finding)


def override(finding: Finding, *, user: User, reason: str = "") -> None:
    """Keep the term as it is, in this report and in every later one."""
    if not finding.can_override:
        raise UserError(_("This finding cannot be overridden: choose a target, or leave the term out."))
    scope = Scope.of(finding.report)
    with locked(scope.bank):
        recording.record(scope, _sources(finding), finding.rule, Ruling.Action.OVERRIDE, user, reason=clean(reason))
        _reload(finding)


def reopen(finding: Finding) -> None:
    with locked(finding.report.bank):
        _reload(finding)
        if finding.is_ruled_elsewhere:
            raise UserError(_("This was ruled for other domains too. Withdraw it under “Overrides and choices”."))
        # Terms that were joined can have brought a ruling each.
        while finding.ruling and not finding.is_ruled_elsewhere:
            recording.withdraw(finding.ruling)
            _reload(finding)


def _reload(finding: Finding) -> None:
    try:
        finding.refresh_from_db(fields=["state", "target", "ruling", "sent"])
    except Finding.DoesNotExist:
        raise UserError(_("This finding is no longer in the report.")) from None


def _act(finding: Finding, chosen: dict[str, Any], user: User) -> None:
    """The fixes that do something once."""
    scope, action = Scope.of(finding.report), chosen["action"]
    row = Finding.objects.filter(pk=finding.pk)
    if action == "edit":
        drafted = editing.apply_edits(scope.bank, user, [Edit(**edit) for edit in chosen["edits"]])
        row.update(state=State.DRAFTED if drafted else State.FIXED)
    elif action == "prefer":
        source, pair = _choice(finding, chosen)
        if editing.prefer(scope.bank, user, pair.target):
            row.update(state=State.DRAFTED)
            return
        row.update(state=State.FIXED, target=pair.target.text)
        recording.record(scope, [source], finding.rule, Ruling.Action.COMMIT, user, target=pair.target)
    elif action == "enrich":
        request_enrichment(scope.bank, user)
        finding.report.findings.filter(rule=finding.rule, state=State.OPEN).update(state=State.ENRICHING)
    elif not finding.sent:
        text = _sources(finding)[0].text
        if action == "review":
            item = Item(text, chosen["texts"], in_a_row([finding.reason, *finding.evidence[:1]]))
            send_to_review(bank=scope.bank, **scope.pair, items=[item])
        elif text == finding.source:
            payload = {**scope.pair, "source": text, "target": finding.target, "parts": chosen["texts"]}
            enqueue("split-term", scope.bank, user, payload)
        else:
            raise editing.changed_since(finding.source)
        row.update(state=State.SENT, sent=True)


def _sources(finding: Finding) -> list[Source]:
    """The finding's term as the bank has it now. Where its entries have respelled it differently, there are several."""
    scope = Scope.of(finding.report)
    terms = present_terms(scope.bank, finding.terms).values()
    ids = {term.id for term in terms}
    alike = scope.sources_like(term.text for term in terms)
    sources = [source for source in alike if source.pairs and any(term.id in ids for term in source.terms)]
    if not sources:
        text = _("“%(term)s” has been deleted, or no longer belongs in this export. Run the report again.")
        raise UserError(text % {"term": finding.source})
    return sources


def _choice(finding: Finding, chosen: dict[str, Any]) -> tuple[Source, Pair]:
    report, (text,) = finding.report, chosen["texts"]
    present = present_terms(report.bank, [chosen["target"]])
    target = present.get(chosen["target"]) or Term(report.target_language, text)
    for source in _sources(finding):
        if pair := source.pair_with(target):
            return source, pair
    message = _("“%(target)s” is no longer a usable target of “%(term)s”. Run the report again.")
    raise UserError(message % {"target": text, "term": finding.source})
