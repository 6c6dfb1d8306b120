"""How much a glossary gains from a term that was found in text, should it be accepted.

scripts/fit_importance.py writes the weights.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from aligner.arithmetic import sigmoid, unit
from aligner.ranking.cards import Shortlist
from aligner.ranking.copies import shares_a_word
from aligner.ranking.model import WEIGHTS
from aligner.records import Card
from aligner.terms.signals import Signals
from aligner.text.corpus import AnalyzedText
from aligner.text.grammar import grammar
from aligner.text.stream import offsets
from aligner.text.tags import CONTENT, NOMINAL, Tag

FILE = WEIGHTS / "importance.json"
FAR_OFF = -1.0  # standard deviations; farther from the subject than this is no worse


@cache
def shipped_weights() -> dict[str, float]:
    return json.loads(FILE.read_text(encoding="utf-8"))


def with_importance(
    cards: list[Card], shortlist: Shortlist, spans: Sequence[np.ndarray], text: AnalyzedText, code: np.ndarray
) -> list[Card]:
    """`cards` and `spans` go with the shortlist's sources, and `code` with the tokens.

    The signals join those of each source term.
    """
    places = [n for n, card in enumerate(cards) if card.proposals]
    if not places:
        return cards
    proposed = [cards[n] for n in places]
    spans = [spans[n] for n in places]
    signals = _pair_signals(proposed) | _use_signals(spans, text, code) | _phrase_signals(proposed, spans, text)
    signals["untranslated"] = np.maximum(signals["untranslated"], signals.pop("code"))
    target_place = {term.text: n for n, term in enumerate(shortlist.targets)}
    firsts = [target_place[card.proposals[0].target.text] for card in proposed]
    meanings = shortlist.vectors[0][places], shortlist.vectors[1][firsts]
    signals["central"] = _centrality(proposed, signals["untranslated"], meanings)
    table = np.column_stack(list(signals.values())).astype(float).round(3).tolist()
    for card, row in zip(proposed, table, strict=True):
        card.source = replace(card.source, signals=card.source.signals | dict(zip(signals, row, strict=True)))
    done = dict(zip(places, weighed(proposed, shipped_weights()), strict=True))
    return [done.get(n, card) for n, card in enumerate(cards)]


def weighed(cards: list[Card], weights: dict[str, float]) -> list[Card]:
    """A run's usual card gets an importance of one. What is left untranslated never gets more."""
    scores = np.array([[card.source.signals[name] for name in weights] for card in cards]) @ list(weights.values())
    values = np.exp(scores - np.average(scores, weights=[card.confidence + 1e-9 for card in cards])).tolist()
    return [
        replace(card, importance=min(value, 1.0) if card.source.signals["untranslated"] else value)
        for card, value in zip(cards, values, strict=True)
    ]


def _pair_signals(cards: list[Card]) -> Signals:
    def measured(card: Card) -> dict[str, float]:
        best, evidence = card.proposals[0], card.proposals[0].evidence
        if sentences := evidence.get("sentences"):
            uses = evidence.get("linked", 0)
        else:  # comparable text: a pair is used no more often than its rarer term
            sentences, uses = card.source.frequency, min(card.source.frequency, best.target.frequency)
        return {
            "uses": np.log1p(uses),
            "steady": uses / sentences,
            "sure": np.log(sigmoid(evidence["odds"])),
            "borrowing": shares_a_word(card.source, best.target),
            "untranslated": evidence.get("untranslated", 0),
        }

    rows = list(map(measured, cards))
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _use_signals(spans: Sequence[np.ndarray], text: AnalyzedText, code: np.ndarray) -> Signals:
    times = np.array(list(map(len, spans)))
    term, (first, last) = np.repeat(np.arange(len(spans)), times), np.concatenate(spans).T
    number, lone = text.text_number[first], last - first == 1

    def beside(flags: np.ndarray) -> np.ndarray:
        before = flags[first - 1] & (first > text.bounds[number])
        return before | (flags.take(last, mode="clip") & (last < text.bounds[number + 1]))

    return {
        "set phrase": np.log1p(np.bincount(term, ~lone & ~beside(np.isin(text.tag, (*NOMINAL, Tag.ADJ))))),
        # Months, units and "figure" live beside numbers.
        "counted": (np.bincount(term, lone & beside(text.per_token(str.isdigit))) / (times + 1)) ** 2,
        "code": np.bincount(term, code[first]) == times,
    }


def _phrase_signals(cards: list[Card], spans: Sequence[np.ndarray], text: AnalyzedText) -> Signals:
    """A phrase adds little if it is long, one of a series (`ZIP file`, `CSV file`), or extends a commoner phrase."""
    keys = [tuple(text.lemma[each[0, 0] : each[0, 1]].tolist()) for each in spans]
    frequency = dict(zip(keys, map(len, spans), strict=True))

    def extends(key: tuple[int, ...]) -> bool:
        parts = (key[start:end] for start in range(len(key)) for end in range(start + 2, len(key) + 1))
        return any(frequency.get(part, 0) > frequency[key] for part in parts)

    first, last = np.array([each[0] for each in spans]).T
    content = offsets(np.isin(text.tag, CONTENT))
    words, head = content[last] - content[first], text.lemma[first if grammar(text.language).head_first else last - 1]
    series = np.bincount(head, (words > 1) * np.array([card.confidence for card in cards]))[head]
    return {
        "extension": np.array(list(map(extends, keys))),
        "series": (words > 1) * np.log1p(series),
        "long": words > 2,
    }


def _centrality(cards: list[Card], untranslated: np.ndarray, meanings: Sequence[np.ndarray]) -> np.ndarray:
    """How near a pair is, in both languages, to the middle of the surest pairs, in standard deviations."""
    say = np.array([card.confidence**4 * card.source.frequency**0.5 for card in cards]) * (1 - untranslated)
    nearness = np.sum(
        [vectors @ unit((say / (say.sum() + 1e-30)).astype(np.float32) @ vectors) for vectors in meanings], axis=0
    )
    return ((nearness - nearness.mean()) / (nearness.std() + 1e-3)).clip(FAR_OFF)
