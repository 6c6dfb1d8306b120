"""Parallel text: project each term through the word links, then weigh where it landed."""

import numpy as np
from threadpoolctl import threadpool_limits

from aligner.encoder import Encoder
from aligner.errors import UserError
from aligner.evidence.links import Links, word_links
from aligner.evidence.meaning import sketched
from aligner.evidence.pairs import Pairs, group_max, group_ranks
from aligner.evidence.phrases import readable
from aligner.evidence.projection import Landings, Projection
from aligner.evidence.search import products
from aligner.lessons.lesson import NO_SEEDS, Seeds
from aligner.messages import say
from aligner.monitor import Monitor
from aligner.proposers import verdicts
from aligner.proposers.sources import Located, analyzed, examples, found, source_terms
from aligner.ranking.cards import Shortlist
from aligner.ranking.copies import copy_evidence, in_code
from aligner.ranking.doubts import scored
from aligner.ranking.importance import with_importance
from aligner.ranking.learning import finished
from aligner.ranking.model import choice_odds
from aligner.ranking.rivals import owned_by_others, translations_first, wholes_first
from aligner.records import Card, Proposal, Request, Term
from aligner.terms import Counterpart, candidates, counterparts, describe
from aligner.text.corpus import AnalyzedText, analyze
from aligner.text.lemmas import term_key

MOST_TERMS = 6000
CONTENDERS = 6
LONG_RUN = 8000  # segments
FIRST_TERMS = 200
SHARES = ("best_share", "link_share")
OFFCUT = -3.0


@threadpool_limits.wrap(1, "blas")  # its products are small, and idle BLAS threads spin on the cores that others need
def propose(request: Request, encoder: Encoder, monitor: Monitor) -> list[Card]:
    if len(request.source.texts) != len(request.target.texts):
        raise UserError(say("Parallel text needs as many source segments as target segments."))
    if request.terms is None and len(request.source.texts) > LONG_RUN:
        monitor.preview(lambda: _first_cards(request, encoder, monitor))
    source = analyzed("source", request.source, encoder, monitor, sparing=True)
    target = analyzed("target", request.target, encoder, monitor, sparing=True)
    seeds = verdicts.studied(request, encoder, monitor)
    links = monitor.stage("word links", lambda: word_links(source, target, monitor, encoder, seeds.lesson))
    terms = source_terms(request, source, encoder, monitor, MOST_TERMS)
    return _cards(request, terms, links, source, target, encoder, monitor, seeds)


def _first_cards(request: Request, encoder: Encoder, monitor: Monitor) -> list[Card]:
    """The best few terms, which are frequent enough to need no help from the encoder in tagging or linking."""
    source, target = analyze(request.source, None, monitor), analyze(request.target, None, monitor)
    terms = found(source, request, encoder, monitor, FIRST_TERMS)
    links, seeds = word_links(source, target, monitor), Seeds(verdicts.seeds(request))
    cards = _cards(request, terms, links, source, target, encoder, monitor, seeds)
    return finished(cards, request)


def _cards(
    request: Request,
    terms: Located,
    links: Links,
    source: AnalyzedText,
    target: AnalyzedText,
    encoder: Encoder,
    monitor: Monitor,
    seeds: Seeds,
) -> list[Card]:
    code = in_code(source)
    terms = terms.outside(code)  # `--prune` says nothing of how `prune` is translated
    shortlist, spans = gather(request, terms, links, source, target, encoder, monitor, seeds)
    scores = np.zeros(0)
    if spans:
        scores = scored(shortlist, verdicts.languages(request), encoder, monitor, seeds)
        scores = _corrected(shortlist, scores, spans, target, request)
    odds = choice_odds(shortlist.pairs.source, scores)
    cards = shortlist.cards(odds, CONTENDERS, lambda pair: examples(target, spans[pair], request))
    for card in cards:
        card.proposals = _without_offcuts(card.proposals, target.language)
    if request.terms is None:
        cards = with_importance(cards, shortlist, terms.spans, source, code)
    return [card for card in terms.with_examples(cards, source, request) if card.proposals or request.terms]


def _corrected(
    shortlist: Shortlist, scores: np.ndarray, spans: list[np.ndarray], target: AnalyzedText, request: Request
) -> np.ndarray:
    def segments(pair: int) -> set[int]:
        return set(target.text_number[spans[pair][:, 0]].tolist())

    if request.terms is None:
        scores = scores - owned_by_others(shortlist, scores)
    return wholes_first(shortlist, translations_first(shortlist, scores, segments), segments, target.language)


def _without_offcuts(proposals: list[Proposal], language: str) -> list[Proposal]:
    """An unlikely part or extension of a better target is noise on a card, not a rival."""
    if len(proposals) < 2:
        return proposals
    kept: list[tuple[Proposal, set[str]]] = []
    for proposal in proposals:
        words = set(term_key(proposal.target.text, language).split())
        if proposal.evidence["odds"] > OFFCUT or not any(words <= other or other <= words for _, other in kept):
            kept.append((proposal, words))
    return [proposal for proposal, _ in kept]


def gather(
    request: Request,
    terms: Located,
    links: Links,
    source: AnalyzedText,
    target: AnalyzedText,
    encoder: Encoder,
    monitor: Monitor,
    seeds: Seeds = NO_SEEDS,
) -> tuple[Shortlist, list[np.ndarray]]:
    """The shortlist with its evidence, and for each pair the spans of the target text that show it."""
    monitor.progress(say("Following the links"))
    landings = Projection(links, source, target, candidates(target)).land(*terms.flat())
    promise = landings.evidence["link_share"] * (0.3 + landings.evidence["dice"]) * (1 + landings.evidence["shaped"])
    best = group_max(landings.pairs.source, promise)[landings.pairs.source]
    floor = 0.02 if request.terms else 0.2
    chosen = np.flatnonzero((group_ranks(landings.pairs.source, promise) < CONTENDERS) & (promise >= floor * best))
    likes = counterparts(source, terms.terms, terms.spans, terms.plural)
    chosen = chosen[np.argsort(-promise[chosen], kind="stable")]
    targets, pairs, merged = _cited(landings, chosen, likes, target, monitor)
    # Landings that come to one citation form add up their shares, and the first speaks for the rest.
    shares = {name: np.bincount(merged, landings.evidence[name][chosen]).clip(max=1) for name in SHARES}
    chosen = chosen[np.unique(merged, return_index=True)[1]]
    evidence = {name: values[chosen] for name, values in landings.evidence.items()} | shares
    if not len(pairs):
        return Shortlist(terms.terms, targets, pairs, {}), []
    sources = [readable(term.text, source.language) for term in terms.terms]
    texts = [readable(term.text, target.language) for term in targets]
    vectors = sketched((sources, texts), encoder, monitor)
    evidence["sketch"] = products(vectors[0], vectors[1], pairs)
    evidence["known"] = pairs.among(Pairs.named(seeds.all, sources, texts))
    source_pos, target_pos = (np.array([term.pos for term in side]) for side in (terms.terms, targets))
    evidence["same_pos"] = source_pos[pairs.source] == target_pos[pairs.target]
    evidence["log_share"] = np.log(evidence["link_share"] + 0.01)
    evidence["log_dice"] = np.log(evidence["dice"] + 0.01)
    evidence["rare_sketch"] = evidence["sketch"] / np.sqrt(evidence["sentences"])
    evidence["backing"] = np.log1p(evidence["linked"]) * evidence["dice"]
    evidence |= copy_evidence(terms.terms, targets, pairs, verdicts.languages(request))
    shortlist = Shortlist(terms.terms, targets, pairs, evidence, vectors)
    return shortlist, [landings.good_spans(pair) for pair in chosen.tolist()]


def _cited(
    landings: Landings, chosen: np.ndarray, likes: list[Counterpart], target: AnalyzedText, monitor: Monitor
) -> tuple[list[Term], Pairs, np.ndarray]:
    """The chosen landings in citation form, and the pair that each comes to."""
    targets: list[Term] = []
    places: dict[str, int] = {}
    kept: dict[tuple[int, int], int] = {}
    merged = []
    for done, pair in enumerate(chosen.tolist()):
        if not done % 500:
            monitor.progress(say("Putting terms in citation form"), done / len(chosen))
        source = int(landings.pairs.source[pair])
        term = describe(target, landings.good_spans(pair), likes[source])
        place = places.setdefault(readable(term.text, target.language), len(targets))
        if place == len(targets):
            targets.append(term)
        merged.append(kept.setdefault((source, place), len(kept)))
    return targets, Pairs.of(list(kept)), np.array(merged, np.int64)
