"""Decisions reweigh cards from the evidence that the cards carry. No encoder runs, and repeating it changes nothing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aligner.arithmetic import sigmoid
from aligner.decided import Verdicts
from aligner.evidence.composition import Cells, Lexicon, strength
from aligner.evidence.pairs import Pairs
from aligner.evidence.phrases import Phrases, readable
from aligner.ranking.reasons import FROM_DECISIONS, reasons
from aligner.records import Card, Decision, Proposal, Request, Verdict
from aligner.terms import relearn
from aligner.text.lemmas import term_key
from aligner.text.normalize import fold
from aligner.text.spellings import Spellings

# Each signal with its usual spread.
REWEIGHED = {
    "odds": 3,
    "meaning": 0.15,
    "best_spelling": 5,
    "word_gap": 0.4,
    "dice": 0.3,
    "contexts": 0.15,
    "other_category": 0.5,
}
TRUST_IN_SHIPPED = 25.0
STRICTNESS = 5.0  # teams differ most in how much they accept overall, so that is learned soonest
SLIPS = 0.02  # of verdicts go against any evidence, and say nothing of other pairs
BY_CHANCE = 6.0  # the log likelihood that a correction may gain when the shipped odds were right
BUILT_FROM_ACCEPTED = 1.0  # log odds gained by a pair whose every word the accepted pairs vouch for
SURE = 0.999
PLAINLY = 2.2  # log odds


def rerank(
    cards: Sequence[Card], decisions: Sequence[Decision], source_language: str, target_language: str
) -> list[Card]:
    """Cards and proposals best first. A rejected pair stays, with a confidence of zero.

    A published method's cards carry no odds, and keep that method's own scores.
    """
    published = [card for card in cards if card.proposals and "odds" not in card.proposals[0].evidence]
    own = [card for card in cards if not card.proposals or "odds" in card.proposals[0].evidence]
    return sorted(
        [*_reweighed(own, decisions, source_language, target_language), *published], key=lambda card: -card.worth
    )


def finished(cards: list[Card], request: Request) -> list[Card]:
    """Cards as a request wants them: reweighed by its decisions, with the best targets that were not rejected."""
    cards = _known_only_if_own(cards, request)
    cards = rerank(cards, request.decisions, request.source.language, request.target.language)
    return [replace(card, proposals=[p for p in card.proposals if p.confidence > 0][: request.top]) for card in cards]


def _known_only_if_own(cards: list[Card], request: Request) -> list[Card]:
    """Evidence is gathered without case or vowels, but a known pair of `can` does not make one of `CAN` sure.

    Nor does another glossary's pair, which a card's reader may not be meant to learn of. Seeds that may be anyone's
    give way where the text plainly has another translation.
    """
    accepted = [(d.source, d.target) for d in request.decisions if d.verdict == Verdict.ACCEPT]
    seeds = request.seeds if request.own_seeds is None else [*accepted, *request.own_seeds]
    known = {fold(card.source.text) for card in cards if any(p.evidence.get("known") for p in card.proposals)}
    if not known:
        return cards
    seeds = [seed for seed in seeds if fold(seed[0]) in known]
    alike, same = {fold(source) for source, _ in seeds}, Spellings(seeds)

    def is_own(card: Card, target: str) -> bool:
        source = card.source.text
        if request.own_seeds is None:
            gainsaid = any(p.evidence["odds"] > PLAINLY and not p.evidence.get("known") for p in card.proposals)
            return not gainsaid and (source in same or fold(source) not in alike)
        language = request.target.language
        return term_key(target, language) in {term_key(text, language) for text in same.find(source)}

    def checked(card: Card, proposal: Proposal) -> Proposal:
        if not proposal.evidence.get("known") or is_own(card, proposal.target.text):
            return proposal
        evidence = {name: value for name, value in proposal.evidence.items() if name != "known"}
        return replace(proposal, evidence=evidence, reasons=reasons(card.source, proposal.target, evidence))

    return [replace(card, proposals=[checked(card, p) for p in card.proposals]) for card in cards]


def _reweighed(
    cards: list[Card], decisions: Sequence[Decision], source_language: str, target_language: str
) -> list[Card]:
    if decisions and cards:
        terms = relearn([card.source for card in cards], decisions, source_language)
        cards = [replace(card, source=term) for card, term in zip(cards, terms, strict=True)]
    rows = [(card, proposal) for card in cards for proposal in card.proposals]
    if not rows:
        return cards
    odds = np.array([proposal.evidence["odds"] for _, proposal in rows])
    built, verdicts = np.zeros(len(rows)), np.full(len(rows), np.nan)
    if decisions:
        odds, built, verdicts = _learned(rows, odds, decisions, (source_language, target_language))
    chances = sigmoid(odds).clip(1e-6, SURE - 0.001) * [card.source.termhood for card, _ in rows]
    known = np.array([bool(proposal.evidence.get("known")) for _, proposal in rows])
    chances = np.where(np.isnan(verdicts), np.where(known, SURE, chances), verdicts)
    weighed = (
        _weighed(proposal, chance, vouched > 0.4)
        for (_, proposal), chance, vouched in zip(rows, chances.tolist(), built.tolist(), strict=True)
    )
    return [
        replace(card, proposals=sorted((next(weighed) for _ in card.proposals), key=lambda p: -p.confidence))
        for card in cards
    ]


def _weighed(proposal: Proposal, confidence: float, vouched: bool) -> Proposal:
    why = [reason for reason in proposal.reasons if reason != FROM_DECISIONS] + [FROM_DECISIONS] * vouched
    return Proposal(proposal.target, confidence, why, proposal.evidence, proposal.segments)


def _learned(
    rows: list[tuple[Card, Proposal]], odds: np.ndarray, decisions: Sequence[Decision], languages: tuple[str, str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """New odds, how far accepted pairs vouch for each row, and each row's own verdict if it has one."""

    def keyed(source: str, target: str) -> tuple[str, str]:
        return readable(source, languages[0]).lower(), readable(target, languages[1]).lower()

    judged = {
        keyed(d.source, d.target): d.verdict == Verdict.ACCEPT for d in decisions if d.verdict != Verdict.NOT_A_TERM
    }
    keys = [keyed(card.source.text, proposal.target.text) for card, proposal in rows]
    own = Verdicts(decisions)
    verdicts = np.array([own.is_right(card.source.text, proposal.target.text) for card, proposal in rows], float)
    built = _built_from([pair for pair, accepted in judged.items() if accepted], keys, languages)
    signals = np.array([[proposal.evidence.get(name, 0.0) for name in REWEIGHED] for _, proposal in rows])
    signals[:, 0] = signals[:, 0].clip(-6, 6)
    signals = (signals - signals.mean(axis=0)) / list(REWEIGHED.values())
    signals = np.column_stack([signals, built * 3, np.full(len(rows), STRICTNESS)])
    odds = odds + BUILT_FROM_ACCEPTED * built
    # Targets that were passed over count too. Without them, a lucky second choice would make all others look better.
    settled = {card.source.text for (card, _), verdict in zip(rows, verdicts, strict=True) if verdict == 1}
    decided = ~np.isnan(verdicts) | [card.source.text in settled for card, _ in rows]
    odds += signals @ _correction(signals[decided], odds[decided], np.nan_to_num(verdicts[decided]))
    verdicts[[own.is_term(card.source.text) is False for card, _ in rows]] = 0
    return odds, built, verdicts


def _correction(signals: np.ndarray, odds: np.ndarray, accepted: np.ndarray) -> np.ndarray:
    """Logistic regression on top of the shipped odds, held near zero until the decisions say otherwise."""

    def likelihoods(weights: np.ndarray) -> np.ndarray:
        return sigmoid((2 * accepted - 1) * (odds + signals @ weights)) + SLIPS

    weights = np.zeros(signals.shape[1])
    for _ in range(30):
        expected, meant = sigmoid(odds + signals @ weights), 1 - SLIPS / likelihoods(weights)
        slope = np.maximum(expected * (1 - expected), 0.05)
        curvature = signals.T * slope @ signals + TRUST_IN_SHIPPED * np.eye(len(weights))
        weights += np.linalg.solve(curvature, signals.T @ (meant * (accepted - expected)) - TRUST_IN_SHIPPED * weights)
    # A few surprises come by chance, and following them would cost the other cards more than it gave.
    gained = np.log(likelihoods(weights) / likelihoods(0 * weights)).sum()
    return weights * (1 - BY_CHANCE / max(gained, BY_CHANCE))


def _built_from(
    accepted: list[tuple[str, str]], proposed: list[tuple[str, str]], languages: tuple[str, str]
) -> np.ndarray:
    if not accepted:
        return np.zeros(len(proposed))
    sides, places = [], []
    for texts, language in zip(zip(*accepted, *proposed, strict=True), languages, strict=True):
        numbers = {text: n for n, text in enumerate(dict.fromkeys(texts))}
        sides.append(Phrases(list(numbers), language))
        places.append(np.array([numbers[text] for text in texts]))
    pairs, is_accepted = Pairs(*places), np.arange(len(places[0])) < len(accepted)
    taught = Cells(sides[0], sides[1], pairs[is_accepted])
    lexicon = Lexicon.fitted(taught, np.full(len(taught.pair), 0.3), np.ones(len(accepted)))
    cells = Cells(sides[0], sides[1], pairs[~is_accepted])
    covered = cells.coverage("built", strength(*lexicon.support(cells)))
    return np.minimum(covered["built_source"], covered["built_target"])
