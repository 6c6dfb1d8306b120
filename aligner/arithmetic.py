"""Small formulas that several parts share. NumPy is all that they need, so the web process may import them."""

import numpy as np


def unit(vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    return np.divide(vectors, np.sqrt(np.einsum("...i,...i", vectors, vectors)).clip(1e-6)[..., None], out=out)


def sigmoid(logits: np.ndarray | float) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def logit(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.clip(probabilities, 1e-5, 1 - 1e-5)
    return np.log(clipped / (1 - clipped))
