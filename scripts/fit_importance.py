"""Fit the weights that order the review queue. No word is learned.

    python scripts/fit_importance.py GOLD

Reads the sets in GOLD/parallel and GOLD/languages, and scores them with GOLD/score.py. Prints each set's figures with
the new weights, and with weights fitted on the other subjects (a set's name up to its first hyphen).
"""

import argparse
import json
import runpy
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import brentq, minimize

from aligner.arithmetic import sigmoid
from aligner.encoder import Encoder
from aligner.pipeline import align
from aligner.ranking.importance import FILE, weighed
from aligner.records import Card, Kind, Request
from termbank.formats.sides import parallel_sides

FITTED = [
    *("uses", "steady", "borrowing", "central", "set phrase", "extension", "series", "long"),
    *("keyness by frequency", "head frequency", "spread"),
]
# Set from reading the queue. The references do not charge for a date, a stock verb or a target that needs retyping.
FIXED = {"counted": -3.0, "verb": -1.0, "adjective": -1.0, "sure": 1.5}
CUTS = {300: 1.0, 1000: 0.5}  # how much the terms found within so many cards count
SHARPNESS = 5.0  # of a cut. The sharper it is, the smaller the weights, and the more confidence and decisions count
RESTRAINT = 0.05
KINDS = ("parallel", "languages")


@dataclass
class Set:
    folder: Path
    cards: list[Card]
    signals: np.ndarray  # like the next two, of the cards that translate their term
    given: np.ndarray  # the part of each card's log worth that is not fitted
    gain: np.ndarray  # the share of the reference that each card gives

    @property
    def subject(self) -> str:
        return self.folder.name.partition("-")[0]


def discovered(folder: Path, languages: tuple[str, str], encoder: Encoder) -> list[Card]:
    sides = parallel_sides([folder / "corpus.tsv"], *languages)
    return align(Request(Kind.PARALLEL, *sides, top=1, for_review=False), encoder)


def read_set(folder: Path, scorer: dict[str, Any], encoder: Encoder) -> Set:
    about = json.loads((folder / "set.json").read_text())
    a, b = languages = about["source"], about["target"]
    cards, key = discovered(folder, languages, encoder), scorer["key"]
    translated = [card for card in cards if not card.source.signals["untranslated"]]
    gold = {(key(source, a), key(target, b)) for source, target in scorer["gold_pairs"](folder)}
    pairs = [(key(card.source.text, a), key(card.proposals[0].target.text, b)) for card in translated]
    first_place = {pair: n for n, pair in reversed(list(enumerate(pairs)))}
    right = np.array([pair in gold and first_place[pair] == n for n, pair in enumerate(pairs)])
    table = np.array([[card.source.signals[name] for name in (*FITTED, *FIXED)] for card in translated])
    given = np.log([card.confidence for card in translated]) + table[:, len(FITTED) :] @ list(FIXED.values())
    return Set(folder, cards, table[:, : len(FITTED)], given, right / len({source for source, _ in gold}))


def found_within(scores: np.ndarray, gain: np.ndarray, cards: int) -> tuple[float, np.ndarray]:
    """The gain of the best cards, under a cut that is soft enough to have a gradient, and that gradient."""
    cut = brentq(lambda cut: sigmoid(scores - cut).sum() - cards, scores.min() - 30, scores.max() + 30)
    within = sigmoid(scores - cut)
    slope = within * (1 - within)
    return gain @ within, slope * (gain - gain @ slope / slope.sum())


def fit(sets: list[Set]) -> dict[str, float]:
    """A subject counts no more for having many sets."""
    sizes = Counter(each.subject for each in sets)
    # A signal that is seldom on must not get a large weight cheaply.
    spread = np.vstack([each.signals for each in sets]).std(0).clip(0.4)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = RESTRAINT * np.square(weights * spread).sum(), 2 * RESTRAINT * weights * spread**2
        for each in sets:
            say = 1 / sizes[each.subject]
            for cards, counts in CUTS.items():
                found, slope = found_within(SHARPNESS * (each.given + each.signals @ weights), each.gain, cards)
                total -= counts * say * found
                gradient -= counts * say * SHARPNESS * slope @ each.signals
        return total, gradient

    best = minimize(loss, np.zeros(len(FITTED)), jac=True, method="L-BFGS-B").x
    return dict(zip(FITTED, best.round(3).tolist(), strict=True)) | FIXED


def figures(each: Set, weights: dict[str, float], scorer: dict[str, Any]) -> dict[str, float]:
    cards = sorted(weighed(each.cards, weights), key=lambda card: -card.worth)
    rows = [(card.source.text, card.proposals[0].target.text, card.confidence) for card in cards]
    return {name: round(value, 1) for name, value in scorer["score"](each.folder, rows, discover=True).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    gold, encoder = parser.parse_args().gold, Encoder()
    scorer = runpy.run_path(str(gold / "score.py"))
    sets = [read_set(folder, scorer, encoder) for kind in KINDS for folder in sorted((gold / kind).iterdir())]
    weights = fit(sets)
    without = {
        subject: fit([each for each in sets if each.subject != subject]) for subject in {each.subject for each in sets}
    }
    for each in sets:
        print(
            each.folder.name, figures(each, weights, scorer), "held out:", figures(each, without[each.subject], scorer)
        )
    FILE.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
