"""Propose pairs of documents from a few of their sentences, their lengths and their names."""

from collections.abc import Sequence

import numpy as np

from aligner.encoder import Encoder
from aligner.messages import say
from aligner.monitor import SILENT, Monitor

Excerpt = tuple[str, list[str]]  # a name with no language in it, and some sentences

_RUN = 10
_SHORTLIST = 8
_SAME_NAME_BONUS = 0.2
# Different texts on one subject reach 0.6, and one name for both is little more proof than that.
_LEAST_SIMILARITY, _LEAST_FOR_NAMESAKES = 0.65, 0.6


def excerpt(sentences: Sequence[str]) -> list[str]:
    """Unbroken runs from the start, the middle and the end, so that a translation's excerpt has the same ones."""
    if len(sentences) <= 3 * _RUN:
        return list(sentences)
    middle = (len(sentences) - _RUN) // 2
    return [*sentences[:_RUN], *sentences[middle : middle + _RUN], *sentences[-_RUN:]]


def pair_documents(
    sources: Sequence[Excerpt], targets: Sequence[Excerpt], encoder: Encoder, monitor: Monitor = SILENT
) -> list[tuple[int, int, float]]:
    """The places of each pair's documents, and their similarity from 0 to 1. Some may find no partner."""
    if not sources or not targets:
        return []
    documents = [sentences for _, sentences in (*sources, *targets)]
    vectors = encoder.encode(
        [text for sentences in documents for text in sentences], monitor, say("Comparing documents")
    )
    parts = np.split(vectors, np.cumsum([len(sentences) for sentences in documents])[:-1])
    firsts, seconds = parts[: len(sources)], parts[len(sources) :]
    topics = np.array([part.mean(axis=0) for part in seconds])
    topics /= np.linalg.norm(topics, axis=1, keepdims=True)
    scored = []
    for first, (name, _) in enumerate(sources):
        namesakes = {second for second, (other, _) in enumerate(targets) if other == name}
        nearest = np.argsort(-(topics @ firsts[first].mean(axis=0)))[:_SHORTLIST].tolist()
        for second in {*nearest, *sorted(namesakes)[:_SHORTLIST]}:
            similarity = _similarity(firsts[first], seconds[second])
            if similarity >= (_LEAST_FOR_NAMESAKES if second in namesakes else _LEAST_SIMILARITY):
                scored.append((similarity + _SAME_NAME_BONUS * (second in namesakes), first, second, similarity))
    pairs: dict[int, tuple[int, int, float]] = {}
    taken = set()
    for _, first, second, similarity in sorted(scored, reverse=True):
        if first not in pairs and second not in taken:
            pairs[first] = first, second, similarity
            taken.add(second)
    return sorted(pairs.values())


def _similarity(first: np.ndarray, second: np.ndarray) -> float:
    """How well the better half of the sentences are matched: on one topic that is far less than in translation."""
    cosines = first @ second.T
    best = np.sort(np.concatenate([cosines.max(axis=0), cosines.max(axis=1)]))
    return float(np.clip(best[len(best) // 2 :].mean(), 0, 1))
