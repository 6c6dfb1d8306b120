"""Parallel text: project each term through the word links, then weigh where it landed."""

import numpy as np

from aligner.encoder import Encoder
from aligner.errors import UserError
from aligner.evidence.comparison import Comparison
from aligner.evidence.links import Links, word_links
from aligner.evidence.pairs import Pairs, group_max, group_ranks
from aligner.evidence.phrases import readable
from aligner.evidence.projection import Landings, Projection
from aligner.evidence.search import products
from aligner.monitor import Monitor
from aligner.proposers import verdicts
from aligner.proposers.sources import EXAMPLES, Located, analyzed, source_terms
from aligner.ranking.cards import Shortlist
from aligner.ranking.model import choice_odds, shipped
from aligner.records import Card, Request, Term
from aligner.terms import best_texts, candidates, describe
from aligner.text.corpus import AnalyzedText

MOST_TERMS = 6000
CONTENDERS = 6


def propose(request: Request, encoder: Encoder, monitor: Monitor) -> list[Card]:
    if len(request.source.texts) != len(request.target.texts):
        raise UserError("Parallel text needs as many source segments as target segments.")
    source = analyzed("source", request.source, encoder, monitor)
    target = analyzed("target", request.target, encoder, monitor)
    links = monitor.stage("word links", lambda: word_links(source, target, monitor, encoder, verdicts.seeds(request)))
    terms = source_terms(request, source, encoder, monitor, MOST_TERMS)
    shortlist, spans = gather(request, terms, links, source, target, encoder, monitor)
    scores = shipped("parallel")(shortlist.evidence) if spans else np.zeros(0)
    odds = choice_odds(shortlist.pairs.source, scores)
    cards = shortlist.cards(odds, CONTENDERS * 2, lambda pair: best_texts(target, spans[pair])[:EXAMPLES])
    return [card for card in terms.with_examples(cards, source) if card.proposals or request.terms]


def gather(
    request: Request,
    terms: Located,
    links: Links,
    source: AnalyzedText,
    target: AnalyzedText,
    encoder: Encoder,
    monitor: Monitor,
) -> tuple[Shortlist, list[np.ndarray]]:
    """The shortlist with its evidence, and for each pair the spans of the target text that show it."""
    monitor.progress("Following the links")
    landings = Projection(links, source, target, candidates(target)).land(*terms.flat())
    promise = landings.evidence["link_share"] * (0.3 + landings.evidence["dice"])
    best = group_max(landings.pairs.source, promise)[landings.pairs.source]
    floor = 0.03 if request.terms else 0.15
    chosen = np.flatnonzero((group_ranks(landings.pairs.source, promise) < CONTENDERS) & (promise >= floor * best))
    targets, pairs, chosen = _cited(
        landings, chosen[np.argsort(-promise[chosen], kind="stable")], terms, target, monitor
    )
    evidence = {name: values[chosen] for name, values in landings.evidence.items()}
    if not len(pairs):
        return Shortlist(terms.terms, targets, pairs, {}), []
    comparison = Comparison(terms.terms, targets, verdicts.languages(request), encoder, monitor)
    comparison.learn(pairs, evidence["link_share"] * evidence["dice"])
    evidence |= comparison.evidence(pairs)
    evidence["meaning"] = products(*comparison.vectors, pairs)
    evidence["known"] = pairs.among(comparison.placed(verdicts.seeds(request)))
    evidence["log_share"] = np.log(evidence["link_share"] + 0.01)
    evidence["log_dice"] = np.log(evidence["dice"] + 0.01)
    return Shortlist(terms.terms, targets, pairs, evidence), [landings.good_spans(pair) for pair in chosen]


def _cited(
    landings: Landings, chosen: np.ndarray, terms: Located, target: AnalyzedText, monitor: Monitor
) -> tuple[list[Term], Pairs, np.ndarray]:
    """The chosen landings in citation form. Of two that come to the same form, the first stays."""
    targets: list[Term] = []
    places: dict[str, int] = {}
    kept: dict[tuple[int, int], int] = {}
    for done, pair in enumerate(chosen.tolist()):
        if not done % 500:
            monitor.progress("Putting terms in citation form", done / len(chosen))
        source = int(landings.pairs.source[pair])
        term = describe(target, landings.good_spans(pair), terms.plural[source])
        place = places.setdefault(readable(term.text, target.language), len(targets))
        if place == len(targets):
            targets.append(term)
        kept.setdefault((source, place), pair)
    return targets, Pairs.of(list(kept)), np.array(list(kept.values()), np.int64)
