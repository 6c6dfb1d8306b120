"""The ranker: a small network over named signals, with its weights as plain JSON."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from aligner.evidence.pairs import Evidence

WEIGHTS = Path(__file__).with_name("weights")


def table(evidence: Evidence, names: list[str]) -> np.ndarray:
    return np.stack([evidence[name] for name in names], axis=1, dtype=np.float32, casting="unsafe")


@dataclass
class Model:
    """Log odds as a weighted sum of the signals, plus one hidden layer for how they qualify each other."""

    signals: list[str]
    direct: np.ndarray
    bias: float
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray

    def __call__(self, evidence: Evidence) -> np.ndarray:
        values = table(evidence, self.signals)
        return values @ self.direct + np.tanh(values @ self.hidden + self.hidden_bias) @ self.output + self.bias

    def save(self, path: Path) -> None:
        numbers = {
            name: np.round(np.float64(value), 4).tolist() for name, value in vars(self).items() if name != "signals"
        }
        lines = (
            f" {json.dumps(name)}: {json.dumps(value)}" for name, value in {"signals": self.signals, **numbers}.items()
        )
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@cache
def shipped(name: str) -> Model:
    data = json.loads((WEIGHTS / f"{name}.json").read_text(encoding="utf-8"))
    signals, bias = data.pop("signals"), data.pop("bias")
    return Model(signals, bias=bias, **{part: np.array(value, np.float32) for part, value in data.items()})


def choice_odds(sources: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Log odds when each source takes one of its targets, or none, which scores zero."""
    odds = np.exp(scores.astype(np.float64).clip(-25, 25))
    return np.log(odds) - np.log1p((np.bincount(sources, odds)[sources] - odds).clip(0))
