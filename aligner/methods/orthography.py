"""Severini et al.'s methods that go by spelling alone."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from rapidfuzz import fuzz, process

from aligner.evidence.pairs import Pairs
from aligner.evidence.search import row_pairs
from aligner.messages import say
from aligner.methods.task import Scores, Task
from aligner.methods.transliterator import Transliterator

SOURCES_AT_ONCE = 1000


def translit(task: Task) -> Scores:
    model, sources, targets = trained(task, task.seeds), task.spellings(0), task.spellings(1)
    found, values = [], []
    remarks: dict[int, str] = {}
    for start in range(0, len(sources), SOURCES_AT_ONCE):
        task.monitor.progress(say("Transliterating"), start / len(sources))
        written = model.transliterate(sources[start : start + SOURCES_AT_ONCE])
        near = spelled_like(written, targets, max(task.count, 10))
        found.append(Pairs(near.source + start, near.target))
        values.append(likelihoods(model, sources, targets, found[-1]))
        remarks |= {
            start + place: say("transliterated as %(word)s", word=word) for place, word in enumerate(written) if word
        }
    return Scores(Pairs.joined(*found), np.concatenate(values), say("probability for each letter"), remarks=remarks)


def mining(task: Task) -> Scores:
    model = trained(task, task.seeds)
    return task.nearest(model.embeddings(task.spellings(0), 0), model.embeddings(task.spellings(1), 1))


def trained(task: Task, seeds: Sequence[tuple[str, str]]) -> Transliterator:
    report = partial(task.monitor.progress, say("Training the transliterator"))
    return task.monitor.stage(f"transliterator from {len(seeds)} seeds", lambda: Transliterator(seeds, report))


def spelled_like(words: Sequence[str], targets: Sequence[str], count: int) -> Pairs:
    """Each word with the targets that are fewest edits away."""
    alike = process.cdist(words, targets, scorer=fuzz.ratio, dtype=np.uint8)
    return row_pairs(np.argsort(100 - alike, axis=1, kind="stable")[:, :count])


def likelihoods(model: Transliterator, sources: Sequence[str], targets: Sequence[str], pairs: Pairs) -> np.ndarray:
    return model.likelihoods([sources[n] for n in pairs.source], [targets[n] for n in pairs.target])
