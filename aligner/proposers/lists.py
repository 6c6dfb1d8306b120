"""Two term lists."""

from dataclasses import replace

from aligner.encoder import Encoder
from aligner.evidence.phrases import readable
from aligner.messages import say
from aligner.monitor import Monitor
from aligner.proposers import verdicts
from aligner.ranking.cards import SPARE, Shortlist
from aligner.ranking.pool import Pool
from aligner.records import Card, Request, Side, Term
from aligner.terms import describe_terms


def listed(side: Side) -> dict[str, list[Term]]:
    """A list's terms by readable form. Spellings of one term must not compete with each other."""
    spellings: dict[str, list[Term]] = {}
    for term in describe_terms(list(dict.fromkeys(side.texts)), side.language):
        spellings.setdefault(readable(term.text, side.language).lower(), []).append(term)
    return spellings


def propose(request: Request, encoder: Encoder, monitor: Monitor) -> list[Card]:
    monitor.progress(say("Reading the lists"))
    sources, targets = monitor.stage("terms", lambda: (listed(request.source), listed(request.target)))
    source_terms, target_terms = ([terms[0] for terms in side.values()] for side in (sources, targets))
    known, refused = verdicts.studied(request, encoder, monitor), verdicts.refused(request)
    pool = Pool(source_terms, target_terms, verdicts.languages(request), encoder, monitor, known, refused)
    standing, odds = pool.match(monitor)
    evidence = pool.evidence | standing | {"known": pool.pairs.among(pool.known)}
    top = request.top + SPARE * bool(request.decisions)
    cards = Shortlist(source_terms, target_terms, pool.pairs, evidence).cards(odds, top)
    others = {terms[0].text: terms[1:] for terms in targets.values() if len(terms) > 1}
    for card in cards:
        card.proposals += [replace(p, target=term) for p in card.proposals for term in others.get(p.target.text, ())]
    return [replace(card, source=term) for card, terms in zip(cards, sources.values(), strict=True) for term in terms]
