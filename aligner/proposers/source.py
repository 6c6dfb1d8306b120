"""Text in the source language alone: terms with their sentences, and no targets."""

from aligner.encoder import Encoder
from aligner.monitor import Monitor
from aligner.proposers.sources import analyzed, source_terms
from aligner.records import Card, Request

MOST_TERMS = 3000


def propose(request: Request, encoder: Encoder, monitor: Monitor) -> list[Card]:
    text = analyzed("source", request.source, encoder, monitor)
    terms = source_terms(request, text, encoder, monitor, MOST_TERMS)
    cards = terms.with_examples([Card(term, []) for term in terms.terms], text, request)
    return sorted(cards, key=lambda card: -card.source.termhood)
