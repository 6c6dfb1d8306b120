"""Cards for the entries that lack a language, with proposals from every corpus that links it to one of theirs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import prod
from typing import Any, NamedTuple

from aligner import records
from aligner.encoder import Encoder
from aligner.messages import language_name
from aligner.monitor import Monitor
from aligner.pipeline import align
from aligner.records import Kind, Request
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Term
from termbank.banks.selection import Selection
from termbank.corpora.texts import columns_for, load_sides
from termbank.database import batches, give_way
from termbank.glossary.identity import same_spelling
from termbank.glossary.languages import closest, same_language
from termbank.glossary.status import best_first, is_usable
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.review.keys import key_of, search_key
from termbank.review.learning import decisions_for
from termbank.review.models import Action, Card, Decision, Proposal
from termbank.review.precedents import WORTH_ANOTHER_LOOK
from termbank.review.queue import live_leases
from termbank.review.showing import MAX_TARGETS
from termbank.runs.cards import proposal_rows
from termbank.runs.fills import release_cards
from termbank.runs.seeds import seeds_for
from termbank.wording import gettext as _

ENTRIES_IN_BATCH = 100
FAINTEST = 0.02
Row = dict[str, Any]  # a proposal, as `proposal_rows` gives it
State = Card.State


class Held(NamedTuple):
    """A term of an entry."""

    pk: int
    language: str
    text: str
    pos: str
    gender: str


@dataclass
class Found:
    """What one language's corpora say of a term."""

    targets: list[Row] = field(default_factory=list)
    segments: list[int] = field(default_factory=list)
    frequency: int = 0


class _Part(Monitor):
    """Several alignments share the job, so the stages of one are not saved under names that the next would find."""

    def __init__(self, monitor: JobMonitor, label: str) -> None:
        self.monitor, self.label = monitor, label

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        self.monitor.progress(_("%(language)s: %(stage)s") % {"language": self.label, "stage": stage}, fraction)


def fill_language(job: Job, monitor: JobMonitor) -> dict[str, Any]:
    bank, target = job.bank, job.payload["language"]
    monitor.progress(_("Reading the entries"))
    ids = Selection.from_json(job.payload["selection"]).ids(bank)
    entries = monitor.stage("entries", lambda: list(_lacking(bank, ids, target).values()))
    found: dict[str, dict[str, Found]] = {}
    for language in sorted({term.language for terms in entries for term in terms}):
        texts = sorted({term.text for terms in entries for term in terms if term.language == language})
        found[language] = monitor.stage(f"through {language}", partial(_through, job, texts, language, monitor))
    _drop_needless(bank, target)
    made: list[Card] = []
    for number, some in enumerate(batches(entries, ENTRIES_IN_BATCH)):
        monitor.progress(_("Saving the cards"), number * ENTRIES_IN_BATCH / len(entries))
        prepared = [(_card(bank, terms, target, found), _merged(terms, found)) for terms in some]
        with locked(bank):
            monitor.confirm()
            made += _save(bank, target, prepared)
        give_way()
    return {
        "cards": len(made),
        "with_proposals": sum(card.confidence > 0 for card in made),
        "left_out": len(ids) - len(made),
        "sources": sorted({card.source_language for card in made}),
    }


def _lacking(bank: Bank, ids: Sequence[int], target: str) -> dict[int, list[Held]]:
    """The usable terms of those entries that want a translation. The first is the one that a card asks about."""
    places, entries = {code: place for place, code in enumerate(bank.languages)}, {}
    for some in batches(ids, 2000):
        terms = defaultdict(list)
        rows = Term.objects.filter(concept__in=some, concept__do_not_translate=False).order_by("pk")
        for row in best_first(rows.values_list("concept_id", "status", "approval", *Held._fields, named=True)):
            terms[row.concept_id].append(row)
        for pk in some:
            usable = [
                Held(*row[3:])._replace(language=closest(row.language, bank.languages))
                for row in terms[pk]
                if is_usable(row)
            ]
            if usable and not any(same_language(term.language, target) for term in usable):
                entries[pk] = sorted(usable, key=lambda term: places.get(term.language, len(places)))
    return entries


def _through(job: Job, texts: list[str], language: str, monitor: JobMonitor) -> dict[str, Found]:
    bank, target = job.bank, job.payload["language"]
    linking = [corpus for corpus in bank.corpora.visible() if all(columns_for(corpus, language, target))]
    found: defaultdict[str, Found] = defaultdict(Found)
    if not linking:
        return {}
    seeds, watch = seeds_for(bank, job.user, language, target), _Part(monitor, language_name(language))
    for kind in (Kind.PARALLEL, Kind.COMPARABLE, Kind.LISTS):
        source, other = load_sides([corpus for corpus in linking if corpus.kind == kind], language, target)
        if not other.texts or not (source.texts or kind == Kind.LISTS):
            continue
        request = Request(kind, source, other, texts, seeds.all, decisions_for(bank, language, target))
        request.own_seeds, request.shelf = seeds.own, seeds.shelf
        for card in align(request, Encoder(), watch):
            if card.source.frequency or kind == Kind.LISTS:  # a text that lacks the term links it to nothing
                _note(found[card.source.text], card, proposal_rows(card, target, other.segment_ids), source.segment_ids)
    return dict(found)


def _note(found: Found, card: records.Card, rows: list[Row], source_ids: Sequence[int]) -> None:
    found.targets += [row for row in rows if row["confidence"] >= FAINTEST]
    found.segments += [source_ids[place] for place in card.segments]
    found.frequency += card.source.frequency


def _merged(terms: list[Held], found: dict[str, dict[str, Found]]) -> list[Row]:
    """Each language counts once for a target, and a target is wrong only if all that give it are."""
    witnesses: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for term in terms:
        for row in found[term.language].get(term.text, Found()).targets:
            best = witnesses[row["key"]].setdefault(term.language, row)
            witnesses[row["key"]][term.language] = max(best, row, key=lambda row: row["confidence"])
    merged: list[Row] = []
    for by_language in witnesses.values():
        best = max(by_language.values(), key=lambda row: row["confidence"])
        own = by_language.get(terms[0].language, {})
        merged.append(
            best
            | {
                "confidence": min(1 - prod(1 - row["confidence"] for row in by_language.values()), 0.999),
                "through": " ".join(by_language),
                "segments": own.get("segments", []),  # a card shows text of its own pair
                "evidence": {},  # so that re-ranking, which knows one pair of languages, leaves it alone
            }
        )
    merged.sort(key=lambda row: -row["confidence"])
    return [row | {"rank": rank} for rank, row in enumerate(merged[:MAX_TARGETS])]


def _card(bank: Bank, terms: list[Held], target: str, found: dict[str, dict[str, Found]]) -> Card:
    term = terms[0]
    seen = found[term.language].get(term.text, Found())
    return Card(
        bank=bank,
        source_language=term.language,
        target_language=target,
        fills=term.pk,
        text=term.text,
        key=key_of(term.text, term.language),
        words=len(term.text.split()),
        pos=term.pos,
        gender=term.gender,
        frequency=seen.frequency,
        segments=seen.segments,
        state=State.PENDING,
    )


def _save(bank: Bank, target: str, prepared: list[tuple[Card, list[Row]]]) -> Iterator[Card]:
    """An entry waits on one card. One that is flagged or on someone's screen stays as it is."""
    homes = dict(
        Term.objects.filter(pk__in=[card.fills or 0 for card, _rows in prepared]).values_list("pk", "concept_id")
    )
    lacking = _lacking(bank, list(homes.values()), target)  # as they are by now
    alike = bank.cards.shown().filter(
        source_language__in={card.source_language for card, _rows in prepared},
        target_language=target,
        key__in=[card.key for card, _rows in prepared],
    )
    cards = list(alike.defer("vector", "signals").order_by("pk"))
    on_screen = set(live_leases().filter(card__in=cards).values_list("card_id", flat=True))
    refused = _refused([card for card in cards if card.fills and card.state == State.REJECTED])
    for fresh, rows in prepared:
        if homes.get(fresh.fills or 0, 0) not in lacking:
            continue
        if fresh.fills in refused:
            rows = [row for row in rows if not any(same_spelling(row["text"], text) for text in refused[fresh.fills])]
            if not rows or rows[0]["confidence"] < WORTH_ANOTHER_LOOK:
                continue
        card = _waiting(fresh, cards) or fresh
        is_in_use = card.pk in on_screen or card.state == State.FLAGGED
        card.fills = fresh.fills
        replaces = not is_in_use and (rows or not card.run_id)
        if replaces:
            card.confidence = rows[0]["confidence"] if rows else 0
            card.folded = search_key(card.text, *(row["text"] for row in rows))
        if card.pk:
            card.save(update_fields=["fills", "confidence", "folded"])
        else:
            card.save()
        if replaces:
            card.proposals.all().delete()
            Proposal.objects.bulk_create(Proposal(card=card, **row) for row in rows)
        yield card


def _waiting(fresh: Card, cards: list[Card]) -> Card | None:
    """The entry's own card, or else one that a run made for its term."""
    fitting = [
        card
        for card in cards
        if card.state in (State.PENDING, State.FLAGGED)
        and card.source_language == fresh.source_language
        and (card.fills == fresh.fills or (card.fills is None and same_spelling(card.text, fresh.text)))
    ]
    return min(fitting, key=lambda card: card.fills is None, default=None)


def _refused(cards: list[Card]) -> dict[int | None, list[str]]:
    """By term: the targets that its rejected cards showed."""
    refused: dict[int | None, list[str]] = {card.fills: [] for card in cards}
    said = Decision.objects.standing().filter(card__in=cards).exclude(verdict=Action.ACCEPT)
    for term, offered in said.values_list("card__fills", "offered"):
        refused[term] += offered
    return refused


def _drop_needless(bank: Bank, target: str) -> None:
    """The waiting cards of entries that have gained the language, or have been deleted or respelled.

    So is an entry's second card, which it has when the decision on its first is undone.
    """
    waiting = bank.cards.filter(target_language=target, fills__isnull=False, state=State.PENDING)
    rows = list(waiting.order_by("pk").values_list("pk", "fills", "text"))
    firsts = {(term, text): pk for pk, term, text in reversed(rows)}
    for some in batches(rows, 500):
        with locked(bank):
            homes = Term.objects.filter(pk__in=[term or 0 for _pk, term, _text in some]).values_list(
                "concept_id", flat=True
            )
            leads = {(terms[0].pk, terms[0].text) for terms in _lacking(bank, list(homes), target).values()}
            needed = {firsts.get(lead) for lead in leads}
            release_cards(bank.cards.filter(pk__in=[pk for pk, *_term in some if pk not in needed]))
        give_way()
