"""Approve, correct, reject and undo, for members and guests alike."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import F

from aligner.errors import UserError
from termbank.approval.lineage import drafters, families
from termbank.approval.models import MAX_NOTE_LENGTH, Note, Verdict
from termbank.approval.reviewers import Reviewer
from termbank.banks import signing
from termbank.banks.locking import locked
from termbank.banks.models import Change, Term
from termbank.banks.signing import Seen
from termbank.banks.undo import Left, undo_batch
from termbank.glossary.fields import clean_prose
from termbank.jobs.models import Job
from termbank.jobs.services import enqueue
from termbank.wording import gettext as _

MAX_TERMS = 1000  # in one request. More are a job's work
SIGN_ALL, UNDO_ALL = "sign-off", "undo-sign-off"


@dataclass
class Outcome:
    verdict: Verdict | None = None  # None if nothing was done
    done: list[int] = field(default_factory=list)
    stale: list[int] = field(default_factory=list)
    refused: dict[int, str] = field(default_factory=dict)
    homes: dict[int, int] = field(default_factory=dict)  # each term's entry


def new_verdict(reviewer: Reviewer, action: str, reason: str = "") -> Verdict:
    """Not saved until it has done something."""
    reason = clean_prose(reason) if action == Verdict.Action.REJECT else ""
    if action == Verdict.Action.REJECT and reviewer.link:
        raise UserError(_("A review link cannot reject a term. Correct it, or leave a comment."))
    if action == Verdict.Action.REJECT and not reason:
        raise UserError(_("Say why, so that its author can do better."))
    if len(reason) > MAX_NOTE_LENGTH:
        raise UserError(_("A reason can have at most %(count)s characters.") % {"count": MAX_NOTE_LENGTH})
    who = {"user": reviewer.user, "link": reviewer.link, "username": reviewer.signer.name}
    return Verdict(bank=reviewer.bank, action=action, reason=reason, batch=uuid.uuid4(), **who)


def decide(reviewer: Reviewer, verdict: Verdict, terms: Sequence[Seen], corrections: Mapping[int, str] = {}) -> Outcome:
    """A term that is not theirs to see is passed over like one that has gone."""
    if len(terms) > MAX_TERMS:
        raise UserError(_("Choose at most %(count)s terms at once.") % {"count": MAX_TERMS})
    bank, asked = reviewer.bank, {seen.term: seen for seen in terms}
    with locked(bank):
        found = Term.objects.filter(pk__in=asked).values_list(
            "pk", "concept_id", "language", "text", "proposed", named=True
        )
        own = set(reviewer.own_entries({row.concept_id for row in found}))
        rows = {row.pk: row for row in found if row.concept_id in own and reviewer.sees(row.language)}
        known = [seen for seen in asked.values() if seen.term in rows]
        how = {"signer": reviewer.signer, "user": reviewer.user, "batch": verdict.batch}
        if verdict.action == Verdict.Action.REJECT:
            signed = signing.reject(bank, known, reason=verdict.reason, **how)  # type: ignore[arg-type]
        else:
            signed = signing.approve(bank, known, corrections=corrections, **how)  # type: ignore[arg-type]
        texts = {pk: corrections.get(pk) or rows[pk].proposed.get("text", rows[pk].text) for pk in signed.done}
        done = [Term(pk=pk, concept_id=rows[pk].concept_id, language=rows[pk].language) for pk in signed.done]
        is_recorded = bool(done) and _record(verdict, done, texts)
    stale = [*signed.stale, *(pk for pk in asked if pk not in rows)]
    homes = {pk: row.concept_id for pk, row in rows.items()}
    return Outcome(verdict if is_recorded else None, signed.done, stale, signed.refused, homes)


def _record(verdict: Verdict, terms: list[Term], texts: Mapping[int, str]) -> bool:
    entries = {term.concept_id for term in terms}
    steps = Change.objects.filter(concept__in=entries).values_list("concept", "pk", "batch")
    changes = {concept: pk for concept, pk, batch in steps if batch == verdict.batch}
    if not changes:  # a correction to the very text that is in force
        return False
    if not verdict.count:
        verdict.language, verdict.text = terms[0].language, texts[terms[0].pk][:500]
        verdict.save()
    Verdict.objects.filter(pk=verdict.pk).update(count=F("count") + len(terms))
    verdict.count += len(terms)
    if verdict.action == Verdict.Action.REJECT:
        authors = {term: step.user_id for term, step in drafters(families(entries)).items()}
        shared = {"bank": verdict.bank, "author": verdict.user, "username": verdict.username, "text": verdict.reason}
        Note.objects.bulk_create(
            Note(
                kind=Note.Kind.REJECTION,
                concept_id=term.concept_id,
                language=term.language,
                wording=texts[term.pk],
                drafter_id=authors.get(term.pk),
                change_id=changes[term.concept_id],
                **shared,
            )
            for term in terms
        )
    return True


def decide_all(reviewer: Reviewer, verdict: Verdict, *, language: str, query: str, as_of: datetime) -> Job:
    """All that waits for them and matches, except entries that others have changed after `as_of`."""
    if reviewer.link or not (reviewer.signer.approves(language) if language else reviewer.languages):
        raise UserError(_("You are not named to approve these terms."))
    with locked(reviewer.bank):
        _refuse_while_busy(reviewer)
        verdict.save()
        payload = {"verdict": verdict.pk, "language": language, "query": query, "as_of": as_of.isoformat()}
        return enqueue(SIGN_ALL, reviewer.bank, reviewer.user, payload)


def latest_job(reviewer: Reviewer) -> Job | None:
    if reviewer.link:
        return None
    return reviewer.bank.jobs.filter(kind__in=(SIGN_ALL, UNDO_ALL), user=reviewer.user).order_by("pk").last()


def _refuse_while_busy(reviewer: Reviewer) -> None:
    if (job := latest_job(reviewer)) and job.active:
        raise UserError(_("Your last bulk step is still under way. Wait for it, or cancel it."))


def undo(reviewer: Reviewer, verdict: Verdict) -> list[Left] | Job:
    """Gives what had to stay, or the job that undoes a large verdict. Safe to repeat."""
    with locked(reviewer.bank):
        _refuse_while_busy(reviewer)
        if verdict.count > MAX_TERMS:
            return enqueue(UNDO_ALL, reviewer.bank, reviewer.user, {"verdict": verdict.pk})
    return undo_batch(bank=reviewer.bank, user=reviewer.user, batch=verdict.batch, signer=reviewer.signer)
