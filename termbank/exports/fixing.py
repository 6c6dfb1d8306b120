"""Answer a finding: apply one of its fixes, or override it on the record."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.banks.locking import locked
from termbank.banks.models import Action, Bank
from termbank.banks.store import open_entries, save
from termbank.exports.models import Finding, Output, Ruling
from termbank.exports.scope import Scope
from termbank.glossary.respelling import BannedSpellingError, respell
from termbank.jobs.services import enqueue
from termbank.readiness.findings import Edit
from termbank.review.adding import Item, send_to_review
from termbank.runs.services import request_enrichment

State = Finding.State


def apply_fix(finding: Finding, *, user: User, fix: int = 0) -> None:
    """`fix` is a place in `finding.fixes`; the first is the suggested one. A repeated request does nothing."""
    if not 0 <= fix < len(finding.fixes):
        raise UserError(_("This finding has no such fix."))
    chosen, scope = finding.fixes[fix], Scope.of(finding.report)
    action, texts = chosen["action"], chosen["texts"]
    if action in Ruling.Action.values:
        _rule(finding, user, action, target=texts[0] if texts else "")
        return
    if finding.state != State.OPEN:
        return
    same = Finding.objects.filter(pk=finding.pk)
    if action == "edit":
        _edit(scope.bank, user, finding.entry, [Edit(**edit) for edit in chosen["edits"]])
        finding.state = State.FIXED
    elif action == "review":
        item = Item(finding.source, texts, " ".join([finding.reason, *finding.evidence[:1]]))
        send_to_review(bank=scope.bank, **scope.pair, items=[item])
        finding.state = State.SENT
    elif action == "split":
        payload: dict[str, Any] = {**scope.pair, "source": finding.source, "target": finding.target, "parts": texts}
        enqueue("split-term", scope.bank, user, payload)
        finding.state = State.SENT
    else:
        request_enrichment(scope.bank, user)
        same, finding.state = finding.report.findings.filter(rule=finding.rule, state=State.OPEN), State.ENRICHING
    same.update(state=finding.state)


def override(finding: Finding, *, user: User, reason: str = "") -> None:
    """Keep the term as it is, in this report and in every later one."""
    if not finding.can_override:
        raise UserError(_("This finding cannot be overridden: choose a target, or leave the term out."))
    _rule(finding, user, Ruling.Action.OVERRIDE, reason=clean(reason))


def withdraw(ruling: Ruling) -> None:
    with transaction.atomic():
        _findings(ruling).filter(state__in=Ruling.Action.values).update(state=State.OPEN)
        ruling.delete()


def reopen(finding: Finding) -> None:
    scope = Scope.of(finding.report)
    for ruling in scope.bank.rulings.filter(**scope.pair, key=finding.key, rule=finding.rule):
        withdraw(ruling)
    finding.refresh_from_db(fields=["state"])


def _rule(finding: Finding, user: User, action: str, *, target: str = "", reason: str = "") -> None:
    scope = Scope.of(finding.report)
    values = {"action": action, "source": finding.source, "target": target, "reason": reason}
    values_by = {"user": user, "username": user.username, "created_at": timezone.now()}
    with transaction.atomic():
        ruling, _created = scope.bank.rulings.update_or_create(
            source_language=scope.source_language,
            target_language=scope.target_language,
            key=finding.key,
            rule=finding.rule,
            defaults=values | values_by,
        )
        _findings(ruling).update(state=action, **({"target": target} if target else {}))
    finding.state, finding.target = action, target or finding.target


def _findings(ruling: Ruling) -> QuerySet[Finding]:
    """The finding that a ruling answers, in each report that has it."""
    reports = Output.objects.filter(
        bank=ruling.bank_id,
        kind=Output.Kind.READINESS,
        source_language=ruling.source_language,
        target_language=ruling.target_language,
    )
    return Finding.objects.filter(report__in=reports, rule=ruling.rule, key=ruling.key)


def _edit(bank: Bank, user: User, uid: str, edits: Sequence[Edit]) -> None:
    with locked(bank):
        revisions = list(open_entries(bank, bank.concepts.filter(uid=uid).values_list("pk", flat=True)).values())
        for edit in edits:
            terms = [term for revision in revisions for term in revision.entry.terms]
            term = next((term for term in terms if (term.language, term.text) == (edit.language, edit.text)), None)
            if term is None:
                raise UserError(
                    _("“%(term)s” has changed since this report. Run the report again.") % {"term": edit.text}
                )
            if edit.pos:
                term.pos = edit.pos
                term.derived.pop("pos", None)
            term.note = "\n".join(filter(None, (term.note, edit.note)))
            try:
                if edit.spellings:
                    respell(revisions[0].entry, term, edit.spellings)
            except BannedSpellingError as error:
                raise UserError(_("The entry bans “%(term)s”, so edit it by hand.") % {"term": error}) from error
        save(bank, revisions, user=user, action=Action.EDIT)
