"""Fit the weights of the termhood signals. No word is learned.

python scripts/fit_termhood.py FOLDER

Each subfolder is a set: text files under `source/`, its terms in `gold.txt`, and its language as `source` in
`set.json`. Also prints each set's figures with weights fitted on the other subjects (the name up to its last hyphen).
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from aligner.arithmetic import sigmoid
from aligner.encoder import Encoder
from aligner.monitor import SILENT
from aligner.terms import candidates, locate
from aligner.terms.domain import domain_signals
from aligner.terms.signals import count_signals
from aligner.terms.termhood import WEIGHTS
from aligner.text.corpus import analyze
from aligner.text.lemmas import term_key
from termbank.formats.sides import text_side

# Set from reading the output on larger and messier corpora. Small, clean sets hold too few such cases to fit them,
# and count every free combination of terms as a term.
FIXED = {
    "rarity": -1.0,
    "boilerplate": -0.8,
    "adjective": -0.8,
    "tailless": -2.5,
    "debris": -2.5,
    "capitals": -1.5,
    "mutual information": 0.1,
    "log-likelihood": 0.25,
}
# Added after the fit, which undervalues common words and French "de"; the figures hardly move.
NUDGED = {"lone word frequency": 0.15, "closeness": -0.4, "links": 0.2}


@dataclass
class Set:
    name: str
    names: list[str]
    signals: np.ndarray
    is_term: np.ndarray
    wanted: int


def read_set(folder: Path, encoder: Encoder) -> Set:
    language = json.loads((folder / "set.json").read_text())["source"]
    text = analyze(text_side([folder / "source"], language), encoder)
    found = candidates(text)
    signals, words = count_signals(text, found)
    signals |= domain_signals(text, words, encoder, SILENT)[0]
    gold = (folder / "gold.txt").read_text(encoding="utf-8").splitlines()
    spans = {tuple(span) for spans in locate(text, gold) for span in spans.tolist()}
    hits = [span in spans for span in zip(found.first.tolist(), found.last.tolist(), strict=True)]
    is_term = np.bincount(found.group, hits) > found.frequency / 2
    wanted = len({term_key(term, language) for term in gold})
    return Set(folder.name, list(signals), np.column_stack(list(signals.values())), is_term, wanted)


def fit(sets: list[Set]) -> tuple[np.ndarray, float]:
    """Reference lists leave out many terms that a translator would take, so 0.5 is moved to where F1 peaks."""
    signals = np.vstack([s.signals for s in sets]).astype(float)
    inputs, is_term = np.column_stack([signals, np.ones(len(signals))]), np.concatenate([s.is_term for s in sets])
    names = [*sets[0].names, "bias"]
    weights = np.array([FIXED.get(name, 0.0) for name in names])
    free = np.array([name not in FIXED for name in names])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights[free] = values
        scores = inputs @ weights
        gradient = (sigmoid(scores) - is_term) @ inputs[:, free] + 0.3 * values
        return (np.logaddexp(0, scores) - is_term * scores).sum() + 0.15 * values @ values, gradient

    weights[free] = minimize(loss, weights[free], jac=True, method="BFGS").x
    weights += [NUDGED.get(name, 0.0) for name in names]
    biases = weights[-1] + np.linspace(-1, 2, 31)
    return weights[:-1], max(biases, key=lambda bias: sum(f1(s, s.signals @ weights[:-1] + bias > 0) for s in sets))


def f1(gold: Set, kept: np.ndarray) -> float:
    return 200 * gold.is_term[kept].sum() / (kept.sum() + gold.wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sets = [read_set(path.parent, Encoder()) for path in sorted(parser.parse_args().folder.glob("*/set.json"))]
    for held_out in sets:
        if others := [s for s in sets if s.name.rpartition("-")[0] != held_out.name.rpartition("-")[0]]:
            weights, bias = fit(others)
            scores = held_out.signals @ weights + bias
            first = held_out.is_term[np.argsort(-scores)[:100]].sum()
            best = max(f1(held_out, scores > cut) for cut in np.linspace(-2, 2, 41))
            print(f"{held_out.name}: p100 {first}, f1 {f1(held_out, scores > 0):.1f}, best f1 {best:.1f}")
    weights, bias = fit(sets)
    signals = np.vstack([s.signals for s in sets])
    spreads = signals[signals @ weights + bias > -1].std(0).clip(0.05)
    described = {
        name: {"weight": round(float(weight), 3), "spread": round(float(spread), 3)}
        for name, weight, spread in zip(sets[0].names, weights, spreads, strict=True)
    }
    WEIGHTS.write_text(json.dumps({"bias": round(float(bias), 3), "signals": described}, indent=1) + "\n")


if __name__ == "__main__":
    main()
