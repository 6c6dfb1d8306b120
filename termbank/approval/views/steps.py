"""The list of entries to sign off, and the steps taken on it. The queue and a review link share both."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from aligner.errors import UserError
from termbank.approval import notes, verdicts
from termbank.approval.models import MAX_NOTE_LENGTH, Verdict
from termbank.approval.reviewers import Reviewer
from termbank.approval.rows import rows_for
from termbank.banks.forms import number_from
from termbank.banks.models import Change
from termbank.banks.signing import Seen
from termbank.banks.undo import in_words
from termbank.jobs.models import Job
from termbank.wording import gettext as _
from termbank.wording import ngettext

PAGE_SIZE = 15


@dataclass
class Step:
    entries: list[int] = field(default_factory=list)  # to draw again
    outcomes: dict[int, str] = field(default_factory=dict)  # by entry
    warning: str = ""
    verdict: Verdict | None = None
    job: Job | None = None


def take_step(reviewer: Reviewer, sent: QueryDict) -> Step:
    entries = reviewer.own_entries([number_from(pk) for pk in sent.getlist("entry")[: verdicts.MAX_TERMS]])
    if any("\0" in value for _name, values in sent.lists() for value in values):
        raise UserError(_("That text holds a character that cannot be stored."))
    match sent.get("do"):
        case "approve" | "reject" as action:
            return _decide(reviewer, str(action), sent, entries)
        case "comment":
            notes.comment(reviewer, number_from(sent.get("entry")), sent.get("text", ""))
            return Step(entries)
        case "undo" if verdict := reviewer.verdicts().filter(pk=number_from(sent.get("verdict"))).first():
            return _undo(reviewer, verdict)
    raise UserError(_("There is nothing to do. Reload the page."))


def _decide(reviewer: Reviewer, action: str, sent: QueryDict, entries: list[int]) -> Step:
    terms = [Seen(number_from(term), number_from(version)) for term, _colon, version in _split(sent.getlist("term"))]
    corrections = {one.term: sent[name] for one in terms if (name := f"text-{one.term}") in sent}
    if not terms:
        raise UserError(_("Choose at least one term."))
    verdict = verdicts.new_verdict(reviewer, action, sent.get("reason", ""))
    outcome = verdicts.decide(reviewer, verdict, terms, corrections if action == "approve" else {})  # type: ignore[arg-type]
    warnings = list(dict.fromkeys(outcome.refused.values()))[:3]
    if outcome.refused and not outcome.done:
        raise UserError(" ".join(warnings))
    if count := len(outcome.stale):
        text = ngettext(
            "%(count)s term has changed since you saw it, and was left as it is. Look at it again.",
            "%(count)s terms have changed since you saw them, and were left as they are. Look at them again.",
            count,
        )
        warnings.append(text % {"count": count})
    outcomes = {outcome.homes[term]: action for term in outcome.done} if outcome.verdict else {}
    return Step(sorted({*entries, *outcome.homes.values()}), outcomes, " ".join(warnings), outcome.verdict)


def _split(values: Iterable[str]) -> Iterable[tuple[str, str, str]]:
    return (value.partition(":") for value in values)


def _undo(reviewer: Reviewer, verdict: Verdict) -> Step:
    left = verdicts.undo(reviewer, verdict)
    if isinstance(left, Job):
        return Step(job=left)
    step = Step(
        reviewer.own_entries(list(Change.objects.filter(batch=verdict.batch).values_list("concept", flat=True)))
    )
    if left:
        step.warning = _("Some of it stays, as it has been changed since.") if reviewer.link else in_words(left)
    return step


def refusal(message: str, status: int = 422) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


def _status(reviewer: Reviewer, waiting: Sequence[int]) -> dict[str, Any]:
    return {
        "reviewer": reviewer,
        "waiting_count": len(waiting),
        "last": reviewer.verdicts().standing().first(),
        "max_terms": verdicts.MAX_TERMS,
        "max_note": MAX_NOTE_LENGTH,
    }


def answer(request: HttpRequest, reviewer: Reviewer, step: Step, waiting: Sequence[int]) -> HttpResponse:
    """What the step changed, for the page's script to put in place. After a large one, the page is loaded anew."""
    if step.job or len(step.entries) > 10 * PAGE_SIZE:
        step = Step(warning=step.warning)
        return render(request, "approval/_answer.html", {"step": step, "reload": True, **_status(reviewer, waiting)})
    rows = {row.concept.pk: row for row in rows_for(reviewer, step.entries)}
    drawn = [(pk, rows.get(pk), step.outcomes.get(pk, "")) for pk in step.entries]
    return render(request, "approval/_answer.html", {"step": step, "drawn": drawn, **_status(reviewer, waiting)})


def page(request: HttpRequest, reviewer: Reviewer, listed: Sequence[int], waiting: Sequence[int]) -> dict[str, Any]:
    """The next rows go by the last id, since those that are signed off leave the list."""
    start = bisect_right(listed, number_from(request.GET.get("after")))
    ids = listed[start : start + PAGE_SIZE]
    return {
        "drawn": [(row.concept.pk, row, "") for row in rows_for(reviewer, ids)],
        "after": ids[-1] if start + PAGE_SIZE < len(listed) else "",
        **_status(reviewer, waiting),
    }
