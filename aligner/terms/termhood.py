"""Signals to the probability that a candidate is a term. scripts/fit_termhood.py writes the weights."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).with_name("termhood.json")


@cache
def weights() -> dict:
    """`bias`, and for each signal its `weight` and its usual `spread`."""
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))


def log_odds(signals: Mapping[str, np.ndarray]) -> np.ndarray:
    return weights()["bias"] + sum(own["weight"] * signals[name] for name, own in weights()["signals"].items())
