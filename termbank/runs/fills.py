"""Ask for a language to be filled, and take that back. `filling` is the worker's side."""

from dataclasses import replace
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.banks.search import Filters, search_entries
from termbank.banks.selection import Selection
from termbank.database import batches, give_way
from termbank.jobs.models import Job
from termbank.jobs.services import enqueue
from termbank.review.models import Card, CardQuerySet
from termbank.wording import gettext as _

KIND = "fill"
MAX_ENTRIES = 20_000


class Gap(NamedTuple):
    language: str
    entries: int  # that lack it
    waiting: list[tuple[str, int]]  # their cards, by source language


def gaps(bank: Bank) -> list[Gap]:
    cards = bank.cards.filter(state=Card.State.PENDING, fills__isnull=False)
    counts = list(cards.values_list("target_language", "source_language").annotate(Count("pk")))
    return [
        Gap(code, len(search_entries(bank, "", Filters(missing=code))), [row[1:] for row in counts if row[0] == code])
        for code in bank.languages
    ]


def start_fill(*, bank: Bank, user: User, language: str, selection: Selection) -> Job:
    """Asking twice for the same gives the job under way."""
    if language not in bank.languages:
        raise UserError(_("Choose one of the bank's languages."))
    selection = replace(selection, filters=replace(selection.filters, missing=language))
    if not (count := len(selection.ids(bank))):
        raise UserError(_("None of these entries lacks %(language)s.") % {"language": language_name(language)})
    if count > MAX_ENTRIES:
        raise UserError(
            _("At most %(count)s entries are filled at a time. Narrow them down, as by domain.")
            % {"count": MAX_ENTRIES}
        )
    payload = {"language": language, "selection": selection.as_json()}
    with locked(bank):
        active = bank.jobs.active().filter(kind=KIND, cancel_requested=False)
        return next((job for job in active if job.payload == payload), None) or enqueue(KIND, bank, user, payload)


def withdraw_fill(bank: Bank, language: str) -> None:
    if bank.jobs.active().filter(kind=KIND).exists():
        raise UserError(_("A language is being filled. Cancel that, or let it finish first."))
    waiting = bank.cards.filter(target_language=language, fills__isnull=False, state=Card.State.PENDING)
    for ids in batches(list(waiting.values_list("pk", flat=True)), 200):
        with locked(bank):
            release_cards(bank.cards.filter(pk__in=ids))
        give_way()
    bank.jobs.filter(kind=KIND, payload__language=language, state=Job.State.DONE).delete()


def release_cards(cards: CardQuerySet) -> None:
    """Delete those that nobody has touched. One that a run or a person made goes back to being theirs."""
    idle = cards.unread()
    idle.filter(run=None, priority=None, comments=None).only("pk").delete()
    idle.exclude(run=None, priority=None).update(fills=None)
