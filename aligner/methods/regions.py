"""Morozova: a term is a vector over the aligned segments that hold it, in a space that both languages share."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse

from aligner.evidence.pairs import Pairs, group_ranks
from aligner.evidence.search import sparse_nearest, sparse_products, unit_rows
from aligner.messages import say
from aligner.methods.task import Scores, Task
from aligner.ranking.reasons import shift, shifts_category

CONTENDERS = 60
TIE_BREAK = 1e-6


def cosine(task: Task) -> Scores:
    return _same_category(task, _cosines(task))


def dice(task: Task) -> Scores:
    source, target = (sparse.csr_array(counts > 0, dtype=np.float32) for counts in _vectors(task))
    # Dice never exceeds the cosine, and comes close to it wherever it is high.
    pairs, _ = sparse_nearest(unit_rows(source), unit_rows(target), CONTENDERS)
    sizes = source.sum(axis=1)[pairs.source] + target.sum(axis=1)[pairs.target]
    return _same_category(
        task, _untied(task, Scores(pairs, 2 * sparse_products(source, target, pairs) / sizes, "Dice"))
    )


def shifts(task: Task) -> Scores:
    """The words whose closest match is of another part of speech, with how common each kind of shift is."""
    scores = _cosines(task)
    repeated = np.array([len(spans) > 1 for spans in task.terms[0].spans])[scores.pairs.source]
    chosen = _shifted(task, scores.pairs) & (group_ranks(scores.pairs.source, scores.values) == 0) & repeated
    pairs = scores.pairs[chosen]
    kinds = {source: _kind(task, source, target) for source, target in zip(pairs.source, pairs.target, strict=True)}
    counts = Counter(kinds.values())
    remarks = {
        int(source): say("%(shift)s: %(number)s of %(count)s shifts", shift=kind, number=counts[kind], count=len(kinds))
        for source, kind in kinds.items()
    }
    return Scores(pairs, scores.values[chosen], remarks=remarks)


def _vectors(task: Task) -> list[sparse.csr_array]:
    """Absolute frequencies, with a column for each segment."""
    task.monitor.progress(say("Counting the terms in each segment"))
    vectors = []
    for terms, text in zip(task.terms, task.texts, strict=True):
        spans, starts = terms.flat()
        cells = Pairs(np.repeat(np.arange(len(terms)), np.diff(starts)), text.text_number[spans[:, 0]])
        vectors.append(cells.matrix(np.ones(len(cells)), (len(terms), len(text.texts))))
    return vectors


def _cosines(task: Task) -> Scores:
    source, target = map(unit_rows, _vectors(task))
    return _untied(task, Scores(*sparse_nearest(source, target, CONTENDERS)))


def _untied(task: Task, scores: Scores) -> Scores:
    """Of targets that stand in the very same segments, the one nearest the source's length comes first."""
    source, target = (np.array([len(term.text.split()) for term in side.terms]) for side in task.terms)
    gaps = np.abs(source[scores.pairs.source] - target[scores.pairs.target])
    return replace(scores, values=scores.values.astype(np.float64).round(5) - TIE_BREAK * gaps)


def _same_category(task: Task, scores: Scores) -> Scores:
    shifted = _shifted(task, scores.pairs)
    lost = scores.pairs[shifted & (group_ranks(scores.pairs.source, scores.values) == 0)]
    remarks = {
        source: say(
            "closer, but %(shift)s: %(term)s", shift=_kind(task, source, target), term=task.terms[1].terms[target].text
        )
        for source, target in zip(lost.source.tolist(), lost.target.tolist(), strict=True)
    }
    return Scores(scores.pairs[~shifted], scores.values[~shifted], scores.measure, remarks=remarks)


def _shifted(task: Task, pairs: Pairs) -> np.ndarray:
    sources, targets = (side.terms for side in task.terms)
    places = zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
    return np.array([shifts_category(sources[source], targets[target]) for source, target in places], bool)


def _kind(task: Task, source: int, target: int) -> str:
    return shift(task.terms[0].terms[source], task.terms[1].terms[target])
