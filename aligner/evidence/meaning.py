"""Closeness in the encoder's space, centred for each language and corrected for hubs."""

from collections.abc import Sequence

import numpy as np

from aligner.arithmetic import unit
from aligner.encoder import Encoder
from aligner.evidence.pairs import Evidence, Pairs
from aligner.evidence.search import nearest, products, row_pairs
from aligner.monitor import Monitor
from aligner.text.grammar import grammar

HUB_NEIGHBOURS = 10
FOLDS = 3
STIFFNESS = 3.0  # how firmly the learned map is held to the identity


def centred(vectors: np.ndarray) -> np.ndarray:
    """Take out, in place, what all of one language's terms share. A few terms give a poor mean, so less of it goes."""
    vectors -= vectors.sum(axis=0) / np.float32(len(vectors) + 10)
    return unit(vectors, out=vectors)


def unseen_rivals(size: int) -> float:
    """What a short list's neighbours fall short of a long one's. Without it, the last two terms left would pair up."""
    return 0.35 * max(0.0, 1 - size / 80)


def meanings(groups: Sequence[tuple[Sequence[str], str]], encoder: Encoder, monitor: Monitor) -> list[np.ndarray]:
    """Centred vectors for several groups of readable texts, each given with its language."""
    texts = [text for group, _ in groups for text in group]
    # Encoders know many nouns only with the article that is written onto them.
    others = [grammar(language).with_article(text) for group, language in groups for text in group]
    twice = [n for n, other in enumerate(others) if other]
    vectors = encoder.encode([*texts, *filter(None, others)], monitor)
    vectors[twice] = unit(vectors[twice] + vectors[len(texts) :])
    return [centred(part) for part in np.split(vectors, np.cumsum([len(group) for group, _ in groups]))[:-1]]


def sketched(sides: Sequence[Sequence[str]], encoder: Encoder, monitor: Monitor) -> list[np.ndarray]:
    """Rough centred vectors, for texts too many to encode. Translations have cosines of about 0.2."""
    return [centred(encoder.sketch(texts, monitor)) for texts in sides]


class Meaning:
    """Takes each side's centred vectors. Rows past `open_sizes` are seeds: they teach, and are never proposed."""

    def __init__(self, source: np.ndarray, target: np.ndarray, open_sizes: tuple[int, int], count: int) -> None:
        self.source, self.target, self.open_sizes, self.count = source, target, open_sizes, count
        sources, targets = source[: open_sizes[0]], target[: open_sizes[1]]
        back, back_places = nearest(targets, sources, HUB_NEIGHBOURS)
        self.target_hubs = back.mean(axis=1) + unseen_rivals(len(sources))
        _, places = nearest(sources, targets, count, self.target_hubs / 2)
        near = products(source, target, row_pairs(places)).reshape(places.shape)
        self.source_hubs = np.sort(near)[:, -HUB_NEIGHBOURS:].mean(axis=1) + unseen_rivals(len(targets))
        self.nearest = row_pairs(places)
        self.shortlist = Pairs.union(self.nearest, row_pairs(back_places[:, :3]).flipped)

    def evidence(self, pairs: Pairs) -> Evidence:
        cosines = products(self.source, self.target, pairs)
        return {
            "meaning": cosines,
            "source_hub": self.source_hubs[pairs.source],
            "target_hub": self.target_hubs[pairs.target],
        }

    def adapted(self, sure: Pairs, pairs: Pairs) -> np.ndarray:
        """Cosines in a space bent toward the sure pairs. No source is judged by a map that it helped to fit."""
        cosines = np.zeros(len(pairs), np.float32)
        sources, targets = self.source[sure.source], self.target[sure.target]
        for fold in range(FOLDS):
            taught = (sure.source % FOLDS != fold) | (sure.source >= self.open_sizes[0])
            forward, backward, metric = _maps(sources[taught], targets[taught])
            rows, columns = self.source[fold : self.open_sizes[0] : FOLDS], self.target[: self.open_sizes[1]]
            asked = pairs.source % FOLDS == fold
            places = Pairs(pairs.source[asked] // FOLDS, pairs.target[asked])
            there = products(unit(rows @ (forward @ metric)), unit(columns @ metric), places)
            back = products(unit(rows @ metric), unit(columns @ (backward @ metric)), places)
            cosines[asked] = (there + back) / 2
        return cosines


def _maps(sources: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Ridge maps both ways, and a metric that discounts the directions in which translations differ."""
    prior = STIFFNESS * np.eye(sources.shape[1], dtype=np.float32)
    own, other, shared = sources.T @ sources, targets.T @ targets, sources.T @ targets
    forward = np.linalg.solve(own + prior, shared + prior)
    backward = np.linalg.solve(other + prior, shared.T + prior)
    metric = np.linalg.inv(np.linalg.cholesky(own + other - shared - shared.T + prior)).T
    return forward, backward, metric
