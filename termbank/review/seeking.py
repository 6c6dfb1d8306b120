"""Ask a worker for the proposals of a term that someone added, and say how the search stands."""

from collections.abc import Collection

from django.contrib.auth.models import User

from termbank.corpora.models import Corpus
from termbank.jobs.models import Job
from termbank.jobs.services import enqueue
from termbank.review.models import Card
from termbank.review.queue import Queue

KIND = "propose"


def lacks_proposals(card: Card) -> bool:
    return card.state == Card.State.PENDING and not card.proposals.exists()


def request_proposals(queue: Queue, card: Card, user: User) -> None:
    jobs = queue.bank.jobs.filter(kind=KIND)
    if not lacks_proposals(card) or jobs.active().filter(payload__card=card.pk).exists():
        return
    if Corpus.objects.visible().filter(bank=queue.bank).exclude(kind=Corpus.Kind.SOURCE).exists():
        jobs.filter(state=Job.State.DONE).delete()
        enqueue(KIND, queue.bank, user, {"card": card.pk})


def searches(queue: Queue, ids: Collection[int]) -> dict[int, str]:
    """By card: "looking", "no-worker", "failed", or "done"."""

    def state(job: Job) -> str:
        if job.active:
            return "no-worker" if job.lacks_worker else "looking"
        return "failed" if job.can_retry else "done"

    jobs = queue.bank.jobs.filter(kind=KIND, payload__card__in=list(ids)).order_by("pk") if ids else ()
    return {job.payload["card"]: state(job) for job in jobs}
