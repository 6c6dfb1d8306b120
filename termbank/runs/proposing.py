"""Proposals for a term that someone added. It is the aligner on one term, and leaves no run behind."""

from dataclasses import replace

from aligner.encoder import Encoder
from aligner.monitor import Monitor
from aligner.pipeline import align
from aligner.records import Kind, Request
from termbank.banks.entries import usable_pairs
from termbank.banks.locking import locked
from termbank.corpora.concordance import MAX_PAGE, concordance
from termbank.corpora.models import Corpus, Segment
from termbank.corpora.texts import StoredSide, columns_for, load_sides
from termbank.jobs.monitor import JobMonitor
from termbank.review.counting import count_in_corpora
from termbank.review.keys import search_key
from termbank.review.learning import decisions_for
from termbank.review.models import Card, Proposal
from termbank.review.queue import Queue
from termbank.review.seeking import lacks_proposals
from termbank.runs.cards import proposal_rows
from termbank.runs.lessons import BankShelf

BACKGROUND = (
    1000  # segments of parallel text besides the term's own, so that a search takes no longer in a large corpus
)


class _NoLongerWanted(BaseException):
    """The card has been decided or removed."""


class _Watch(Monitor):
    """Saves no stages, and frees the worker once nobody waits for the result."""

    def __init__(self, pk: int, monitor: JobMonitor) -> None:
        self.pk, self.monitor = pk, monitor

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        reported = self.monitor.reported
        self.monitor.progress(stage, fraction)
        if self.monitor.reported != reported and not _waiting(self.pk):
            raise _NoLongerWanted


def _waiting(pk: int) -> Card | None:
    card = Card.objects.filter(pk=pk).first()
    return card if card and lacks_proposals(card) else None


def propose_for(pk: int, monitor: JobMonitor) -> None:
    if not (card := _waiting(pk)):
        return
    queue = Queue.of(card, card.bank)
    if not (text := _text_for(queue, card.text)):
        return
    kind, source, target = text
    languages = queue.source, queue.target
    request = Request(kind, source, target, [card.text], usable_pairs(queue.bank, *languages))
    request.decisions = decisions_for(queue.bank, *languages)
    request.shelf, request.hurried = BankShelf(*languages, (queue.bank.pk,)), True
    try:
        found = align(request, Encoder(), _Watch(pk, monitor))
    except _NoLongerWanted:
        return
    if not found or not found[0].proposals:
        return
    for proposal in found[0].proposals if kind == Kind.PARALLEL else ():  # the aligner has counted in an excerpt
        counts = count_in_corpora(queue.bank, proposal.target.text, queue.target, queue.source)
        proposal.target = replace(proposal.target, frequency=counts.frequency, corpus_idf=counts.corpus_idf)
    rows = proposal_rows(found[0], queue.target, target.segment_ids)
    with locked(queue.bank):
        monitor.confirm()
        if _waiting(pk):
            Proposal.objects.bulk_create(Proposal(card_id=pk, **row) for row in rows)
            search = search_key(card.text, *(row["text"] for row in rows))
            Card.objects.filter(pk=pk).update(confidence=found[0].confidence, folded=search)


def _text_for(queue: Queue, term: str) -> tuple[Kind, StoredSide, StoredSide] | None:
    """Parallel text that has the term, or else comparable text that has it, or else the term lists."""
    hits = [hit.segment_id for hit in concordance(queue.bank, term, queue.source, queue.target, limit=MAX_PAGE).hits]
    holders = set(Segment.objects.filter(pk__in=hits).values_list("document__corpus__kind", flat=True))
    kind = next((kind for kind in (Kind.PARALLEL, Kind.COMPARABLE) if kind in holders), Kind.LISTS)
    corpora = Corpus.objects.visible().filter(bank=queue.bank, kind=kind)
    of_pair = [corpus for corpus in corpora if all(columns_for(corpus, queue.source, queue.target))]
    source, target = load_sides(of_pair, queue.source, queue.target)
    if kind == Kind.PARALLEL:
        step, own = max(len(source.texts) // BACKGROUND, 1), set(hits)
        places = [place for place, pk in enumerate(source.segment_ids) if pk in own or not place % step]
        source, target = _excerpt(source, places), _excerpt(target, places)
    return (kind, source, target) if target.texts else None


def _excerpt(side: StoredSide, places: list[int]) -> StoredSide:
    documents = side.documents and [side.documents[place] for place in places]
    return StoredSide(
        side.language, [side.texts[place] for place in places], documents, [side.segment_ids[place] for place in places]
    )
