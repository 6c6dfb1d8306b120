"""What waits for a person, in each of their banks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q
from django.urls import reverse

from termbank.approval.models import OPEN, Note, Reading
from termbank.approval.notes import waiting_for
from termbank.approval.reviewers import Reviewer
from termbank.banks.models import Bank, Term
from termbank.glossary.languages import closest
from termbank.jobs.models import Job
from termbank.review.models import Card
from termbank.wording import gettext as _


class Task(NamedTuple):
    bank: Bank
    label: str
    number: int
    languages: Sequence[str]
    url: str


def waiting_work(banks: Sequence[Bank], user: User) -> list[Task]:
    """The banks need their `role`. One in which nothing waits costs no query of its own."""
    cards, drafts = defaultdict(list), defaultdict(list)
    waiting = Card.objects.filter(bank__in=banks, state__in=[Card.State.PENDING, Card.State.FLAGGED])
    for pk, *row in waiting.values_list("bank", "state", "source_language", "target_language").annotate(Count("pk")):
        cards[pk].append(row)
    terms = Term.objects.filter(bank__in=banks, waits=True)
    for pk, *row in terms.values_list("bank", "language").annotate(Count("concept")):
        drafts[pk].append(row)
    unread = ~Exists(Reading.objects.filter(note=OuterRef("pk"), user=user)) & ~Q(author=user, state="")
    noted = set(Note.objects.filter(unread | OPEN, bank__in=banks).order_by().values_list("bank", flat=True).distinct())

    tasks: list[Task] = []
    for bank in banks:
        tasks += _cards(bank, cards[bank.pk])
        if drafts[bank.pk] or bank.pk in noted:
            reviewer = Reviewer.member(bank, user)
            tasks += _drafts(reviewer, drafts[bank.pk])
            if bank.pk in noted and (count := waiting_for(reviewer).count()):
                tasks.append(Task(bank, _("Requests and comments"), count, [], _url("approval:waiting", bank)))
    return tasks


def with_runs(banks: Sequence[Bank]) -> list[Bank]:
    """Those in which a run is under way, whose cards are still to come."""
    jobs = Job.objects.active().filter(bank__in=banks, kind__in=["start-run", "run"])
    running = set(jobs.values_list("bank", flat=True))
    return [bank for bank in banks if bank.pk in running]


def _url(name: str, bank: Bank, **query: str) -> str:
    return reverse(name, args=[bank.slug], query=query)


def _cards(bank: Bank, rows: list[list]) -> Iterator[Task]:
    for state, source, target, count in sorted(rows, key=lambda row: (row[0] == Card.State.FLAGGED, -row[-1])):
        pair, languages = f"{source}:{target}", list(filter(None, (source, target)))
        if state == Card.State.PENDING and bank.can_edit:
            yield Task(bank, _("Cards to review"), count, languages, _url("review:card", bank, pair=pair))
        elif state == Card.State.FLAGGED and bank.can_manage:
            yield Task(bank, _("Flagged cards to settle"), count, languages, _url("review:flagged", bank, pair=pair))


def _drafts(reviewer: Reviewer, rows: list[list]) -> Iterator[Task]:
    bank, counts = reviewer.bank, Counter[str]()
    for code, count in rows:
        if reviewer.signer.approves(code):
            counts[closest(code, bank.languages)] += count
    for code, count in counts.most_common():
        yield Task(bank, _("Terms to sign off"), count, [code], _url("approval:queue", bank, language=code))
