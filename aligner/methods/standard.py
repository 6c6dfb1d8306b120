"""Hazem and Morin's standard approach: translate a term's context vector with the seeds, and find the closest."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from aligner.evidence.contexts import associations, neighbour_counts
from aligner.evidence.pairs import Pairs
from aligner.evidence.search import unit_rows
from aligner.messages import say
from aligner.methods.task import Scores, Task
from aligner.methods.words import spelled_alike, term_words, usable_seeds
from aligner.terms import locate
from aligner.text.corpus import AnalyzedText
from aligner.text.tags import CONTENT

FEWEST_USES = 5  # of a target in running text: rarer ones have too little context to compare


def sa(task: Task) -> Scores:
    return _compare(task, [_Contexts(task, side, [], selective=False) for side in (0, 1)])


def gsa(task: Task) -> Scores:
    """Global: the two corpora count as one."""
    return _compare(task, [_Contexts(task, side, [task.general[side]], selective=False) for side in (0, 1)])


def ssa(task: Task) -> Scores:
    """Selective: the general corpus adds only contexts that are words of the specialised one."""
    return _compare(task, [_Contexts(task, side, [task.general[side]], selective=True) for side in (0, 1)])


class _Contexts:
    """How often each word stands near each of one side's terms."""

    def __init__(self, task: Task, side: int, general: Sequence[AnalyzedText], selective: bool) -> None:
        task.monitor.progress(say("Counting contexts"), side / 2)
        texts = [task.texts[side], *general]
        spans = [task.spans(side), *(locate(text, task.spellings(side)) for text in general)]
        lemmas = dict.fromkeys(lemma for text in texts[: 1 if selective else None] for lemma in text.lemmas)
        self.columns = {lemma: column for column, lemma in enumerate(lemmas)}
        self.counts = sparse.csr_array((len(spans[0]), len(lemmas)), dtype=np.float32)
        self.frequency = np.zeros(len(lemmas))
        for text, places in zip(texts, spans, strict=True):
            columns = np.array([self.columns.get(lemma, -1) for lemma in text.lemmas], np.int64)[text.lemma]
            self.counts += neighbour_counts(text, places, columns, len(lemmas))
            self.frequency += np.bincount(columns[(columns >= 0) & np.isin(text.tag, CONTENT)], minlength=len(lemmas))
        self.known = {lemma for lemma, column in self.columns.items() if self.frequency[column] > 1}
        self.uses = np.sum([[len(each) for each in places] for places in spans], axis=0)


def _compare(task: Task, sides: list[_Contexts]) -> Scores:
    source, target = sides
    dictionary = _dictionary(task, sides)
    translatable = sparse.diags_array((dictionary.sum(axis=0) > 0).astype(np.float32))
    common = sparse.diags_array((target.uses >= (FEWEST_USES if task.terms[1].spans else 1)).astype(np.float32))
    return task.nearest(
        unit_rows(associations(source.counts) @ dictionary),
        unit_rows(common @ associations(target.counts) @ translatable),
    )


def _dictionary(task: Task, sides: list[_Contexts]) -> sparse.csr_array:
    """A word's translations share its weight by their frequency in the target text."""
    alike = spelled_alike(sides[0].known, sides[1].known)
    cells = {(sides[0].columns[one], sides[1].columns[other]) for one, other in alike}
    for pair in usable_seeds(task.seeds, task.languages, [side.known for side in sides]):
        source, target = (term_words(pair[n], task.languages[n], sides[n].known) for n in (0, 1))
        cells |= {(sides[0].columns[one], sides[1].columns[other]) for one in source for other in target}
    pairs = Pairs.of(sorted(cells))
    weights = sides[1].frequency[pairs.target]
    shares = weights / np.bincount(pairs.source, weights)[pairs.source]
    return pairs.matrix(shares, (len(sides[0].columns), len(sides[1].columns)))
