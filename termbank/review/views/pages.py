"""What the review pages have in common."""

from collections import Counter
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from termbank.banks.models import Bank
from termbank.glossary.languages import closest, same_language
from termbank.review.language_model import named_server
from termbank.review.models import Batch, Card
from termbank.review.queue import Queue
from termbank.review.stats import queue_counts


def named_queue(request: HttpRequest, bank: Bank) -> Queue:
    """The queue that a page's own requests name."""
    source, _, target = request.GET.get("pair", "").partition(":")
    if not all(len(code) <= 35 and code.replace("-", "").isalnum() for code in (source, target or source)):
        raise Http404
    target = target or next((code for code in bank.languages if code != source), "")  # it may have gained one since
    queue = Queue(bank, source, target)
    of_bank = all(any(same_language(code, known) for known in bank.languages) for code in (source, target) if code)
    # A bank that has dropped a language may still have cards in it.
    if not (of_bank or queue.cards().exists()):
        raise Http404
    # A page that was opened before `fr` became `fr-FR`.
    current = Queue(bank, closest(source, bank.languages), closest(target, bank.languages))
    return current if current.pair == queue.pair or not queue.cards().exists() else queue


def page_context(request: HttpRequest, bank: Bank) -> dict[str, Any]:
    """Without a choice of language pair, a page opens on the one with most cards waiting."""
    counts = queue_counts(bank)
    queues = [Queue(bank, *pair) for pair in sorted(counts, key=lambda pair: -counts[pair][Card.State.PENDING])]
    usual = queues[0] if queues else Queue(bank, bank.source_language, bank.target_language)
    queue = next((each for each in queues if each.pair == request.GET.get("pair")), usual)
    return {"bank": bank, "queue": queue, "queues": queues, "has_model": bool(named_server())} | progress(
        counts.get((queue.source, queue.target))
    )


def progress(counts: Counter[str] | None) -> dict[str, Any]:
    counts = counts or Counter()
    decided = counts[Card.State.ACCEPTED] + counts[Card.State.REJECTED]
    return {"counts": counts, "decided": decided, "total": counts.total()}


def recent_steps(queue: Queue, user: User) -> QuerySet[Batch]:
    return Batch.objects.filter(**queue.fields, user=user, undone_at=None).order_by("-id")
