"""Make a bank's stored keys again. Only rows that differ are written, so it is safe to repeat and to interrupt."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet

from termbank.banks.analysis import current_analysis
from termbank.banks.keys import KEY_FIELDS, folded, heading, keys_of
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Concept, Term
from termbank.corpora.indexing import renew_index
from termbank.corpora.models import Corpus
from termbank.database import batches, give_way, update
from termbank.jobs.monitor import JobMonitor
from termbank.review.keys import key_of, search_key
from termbank.review.models import Card, Decision, Proposal
from termbank.wording import gettext as _

BATCH = 300  # entries or cards to a transaction

# A batch is analysed before the lock is taken, and read again under it.
_keys_of, _key_of = lru_cache(20 * BATCH)(keys_of), lru_cache(20 * BATCH)(key_of)


class Stale(NamedTuple):
    model: type[Model]
    fields: tuple[str, ...]
    rows: list[tuple[Any, ...]]  # the right values, then the id


def rebuild(bank: Bank, monitor: JobMonitor) -> dict[str, int]:
    """Gives the numbers of rows that changed."""
    changed = {
        "entry_rows": _renew(bank, bank.concepts.all(), _stale_entries, _("Renewing the entries' keys"), monitor),
        "card_rows": _renew(bank, bank.cards.all(), _stale_cards, _("Renewing the cards' keys"), monitor),
        "index_rows": sum(renew_index(corpus, monitor) for corpus in Corpus.objects.visible().filter(bank=bank)),
    }
    monitor.confirm()
    Bank.objects.filter(pk=bank.pk).update(analysis=current_analysis())
    return changed


def _renew(
    bank: Bank, rows: QuerySet, find: Callable[[Bank, list[int]], list[Stale]], stage: str, monitor: JobMonitor
) -> int:
    """Rows that are added meanwhile get the new keys as they are written."""
    ids, changed = sorted(rows.values_list("pk", flat=True)), 0
    for number, some in enumerate(batches(ids, BATCH)):
        monitor.progress(stage, number * BATCH / len(ids))
        if any(stale.rows for stale in find(bank, some)):
            with locked(bank):
                for stale in find(bank, some):
                    update(*stale)
                    changed += len(stale.rows)
            give_way()
    return changed


def _stale_entries(bank: Bank, ids: list[int]) -> list[Stale]:
    bank.refresh_from_db(fields=["languages"])
    columns = "pk", "concept_id", "language", "text", "status", *KEY_FIELDS
    terms: defaultdict[int, list[Any]] = defaultdict(list)
    keys = []
    for term in Term.objects.filter(concept__in=ids).order_by("pk").values_list(*columns, named=True):
        terms[term.concept_id].append(term)
        if (right := _keys_of(term.language, term.text)) != term[-len(KEY_FIELDS) :]:
            keys.append((*right, term.pk))
    headings = [
        (place, pk)
        for pk, stored in Concept.with_deleted.filter(pk__in=list(terms)).values_list("pk", "heading")
        if (place := folded(heading(terms[pk], bank.source_language).text)) != stored
    ]
    return [Stale(Term, KEY_FIELDS, keys), Stale(Concept, ("heading",), headings)]


def _stale_cards(bank: Bank, ids: list[int]) -> list[Stale]:
    targets = defaultdict(list)
    for row in (
        Proposal.objects.filter(card__in=ids).order_by("pk").values_list("pk", "card_id", "text", "key", named=True)
    ):
        targets[row.card_id].append(row)
    cards, proposals = [], []
    columns = "pk", "text", "source_language", "target_language", "key", "folded"
    for pk, text, source, target, *stored in Card.objects.filter(pk__in=ids).values_list(*columns):
        right = [_key_of(text, source), search_key(text, *(row.text for row in targets[pk]))]
        if right != stored:
            cards.append((*right, pk))
        proposals += [(key, row.pk) for row in targets[pk] if (key := _key_of(row.text, target)) != row.key]
    said = Decision.objects.filter(card__in=ids).values_list("pk", "source", "target", "folded")
    decisions = [(key, pk) for pk, source, target, held in said if (key := search_key(source, target)) != held]
    return [
        Stale(Card, ("key", "folded"), cards),
        Stale(Proposal, ("key",), proposals),
        Stale(Decision, ("folded",), decisions),
    ]
