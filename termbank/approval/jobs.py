"""Signing off all that matches, and undoing that."""

import time
from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from termbank.approval import verdicts
from termbank.approval.reviewers import Reviewer
from termbank.banks.locking import locked
from termbank.banks.models import Action, Change, Term
from termbank.banks.signing import Seen
from termbank.banks.undo import undo_batch
from termbank.database import batches, give_way, in_bulk
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.registry import handler
from termbank.wording import gettext

_CHUNK = 150  # entries to a transaction, so that nobody's decision waits long


def _reviewer(job: Job) -> Reviewer:
    if not (job.user and job.user.is_active):
        raise UserError(gettext("The person who started this no longer has an account."))
    return Reviewer.member(job.bank, job.user)


@handler(verdicts.SIGN_ALL, title=_("Signing off"), in_steps=True)
@in_bulk()
def sign_all(job: Job, monitor: JobMonitor) -> dict[str, int]:
    verdict, reviewer = job.bank.verdicts.get(pk=job.payload["verdict"]), _reviewer(job)
    language, as_of = job.payload["language"], datetime.fromisoformat(job.payload["as_of"])
    ids = reviewer.waiting_entries(language, job.payload["query"])
    wanted, passed = set(reviewer.waiting_terms(language).values_list("pk", flat=True)), 0
    for number, chunk in enumerate(batches(ids, _CHUNK)):
        since = time.monotonic()
        monitor.progress(gettext("Signing off"), number * _CHUNK / len(ids))
        found = Term.objects.filter(concept__in=chunk).values_list("pk", "concept", "concept__version")
        rows = [row for row in found if row[0] in wanted]
        # Their own steps since then are no news to them, and nobody signs what a worker derives.
        later = Change.objects.filter(concept__in=chunk, created_at__gt=as_of).exclude(
            Q(user=job.user) | Q(action=Action.ENRICH)
        )
        changed = set(later.values_list("concept", flat=True))
        terms = [Seen(pk, version) for pk, concept, version in rows if concept not in changed]
        passed += len(rows)
        give_way(since)
        with locked(job.bank):
            monitor.confirm()
            for some in batches(terms, verdicts.MAX_TERMS):
                passed -= len(verdicts.decide(_reviewer(job), verdict, some).done)
    return {"terms": verdict.count, "passed_over": passed}


@handler(verdicts.UNDO_ALL, title=_("Undoing a sign-off"), in_steps=True)
@in_bulk()
def undo_all(job: Job, monitor: JobMonitor) -> dict[str, int]:
    monitor.progress(gettext("Undoing"))
    batch = job.bank.verdicts.get(pk=job.payload["verdict"]).batch
    return {"left": len(undo_batch(bank=job.bank, user=_reviewer(job).user, batch=batch))}
