"""Severini et al.'s classifier, which chooses between a word's translations by meaning and its transliterations."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import nn

from aligner.encoder.device import device
from aligner.evidence.pairs import Pairs, lead
from aligner.evidence.search import nearest, products, row_pairs
from aligner.messages import say
from aligner.methods import orthography
from aligner.methods.csls import hubness
from aligner.methods.mapping import SharedSpace, vecmap
from aligner.methods.task import Scores, Task
from aligner.methods.training import fit, repeatable, tensor
from aligner.methods.transliterator import Transliterator
from aligner.methods.vectors import Spaces
from aligner.text.idf import general_idf

CANDIDATES = 5  # from each of the two
HELD_OUT, MOST_HELD_OUT = 4, 1500  # one source in four
NEGATIVES = 2
STEPS, BATCH = 600, 32
SOURCES_AT_ONCE = 1000


def align(task: Task) -> Scores:
    spaces = Spaces(task)
    # The classifier learns from seeds that neither the map nor the transliterator saw, as they will not have seen
    # the terms either.
    held = set(list(dict.fromkeys(source for source, _ in spaces.seeds))[HELD_OUT - 1 :: HELD_OUT][:MOST_HELD_OUT])
    lessons = {pair for pair in spaces.seeds if pair[0] in held}
    space = SharedSpace(task, [spaces.fasttext()], [pair for pair in spaces.dictionary if pair[0] not in held], vecmap)
    model = orthography.trained(task, [pair for pair in task.seeds if pair[0] not in held])

    targets = task.spellings(1)
    more_targets = _Terms([*targets, *sorted({target for _, target in lessons} - set(targets))], 1, space, model)
    classifier = _taught(task, _Terms(sorted(held) or [""], 0, space, model), more_targets, lessons, model)
    offered, sources = _Terms(targets, 1, space, model), task.spellings(0)
    found, chances = [], []
    for start in range(0, len(sources), SOURCES_AT_ONCE):
        task.monitor.progress(say("Classifying the pairs"), start / len(sources))
        asked = _Terms(sources[start : start + SOURCES_AT_ONCE], 0, space, model)
        pairs = _candidates(asked, offered, model, max(CANDIDATES, task.count // 2 + 1))
        with torch.no_grad():
            chances.append(classifier(*_inputs(asked, offered, pairs, model)).sigmoid().cpu().numpy())
        found.append(Pairs(pairs.source + start, pairs.target))
    return Scores(Pairs.joined(*found), np.concatenate(chances), say("classifier"))


class _Terms:
    def __init__(self, texts: Sequence[str], side: int, space: SharedSpace, model: Transliterator) -> None:
        self.texts = texts
        self.meaning, self.spelling = space.mapped(texts, side), model.embeddings(texts, side)
        self.hubness = hubness(space, self.meaning, side)
        self.rarity = np.array([general_idf(text, space.task.languages[side]) or 0 for text in texts]) / 5


def _candidates(sources: _Terms, targets: _Terms, model: Transliterator, count: int) -> Pairs:
    by_meaning = row_pairs(nearest(sources.meaning, targets.meaning, count, targets.hubness / 2)[1])
    return Pairs.union(by_meaning, orthography.spelled_like(model.transliterate(sources.texts), targets.texts, count))


def _inputs(sources: _Terms, targets: _Terms, pairs: Pairs, model: Transliterator) -> tuple[torch.Tensor, torch.Tensor]:
    """The products of each pair's word and orthography embeddings, and its added features."""
    one, other = pairs.source, pairs.target
    embeddings = [sources.meaning[one] * targets.meaning[other], sources.spelling[one] * targets.spelling[other]]
    meaning = products(sources.meaning, targets.meaning, pairs)
    csls = 2 * meaning - sources.hubness[one] - targets.hubness[other]
    scores = [csls, embeddings[1].sum(axis=1), orthography.likelihoods(model, sources.texts, targets.texts, pairs)]
    leads = [lead(one, values, floor=-1.0) for values in scores]
    features = [meaning, *scores, *leads, np.abs(sources.rarity[one] - targets.rarity[other])]
    return tensor(np.hstack(embeddings)), tensor(np.column_stack(features).astype(np.float32))


class _Classifier(nn.Module):
    def __init__(self, embeddings: torch.Tensor, features: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.spread = features.mean(dim=0), features.std(dim=0, correction=0) + 1e-3
        self.embeddings = nn.Sequential(nn.Dropout(0.5), nn.Linear(embeddings.shape[1], 4), nn.Tanh())
        self.layers = nn.Sequential(nn.Linear(4 + features.shape[1], 16), nn.Tanh(), nn.Linear(16, 1))

    def forward(self, embeddings: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        return self.layers(torch.cat([self.embeddings(embeddings), (features - self.mean) / self.spread], dim=1))[:, 0]


def _taught(
    task: Task, sources: _Terms, targets: _Terms, lessons: set[tuple[str, str]], model: Transliterator
) -> _Classifier:
    pairs = _candidates(sources, targets, model, CANDIDATES)
    places = zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
    right = np.array([(sources.texts[one], targets.texts[other]) in lessons for one, other in places])
    embeddings, features = _inputs(sources, targets, pairs, model)
    labels = tensor(right.astype(np.float32))
    with repeatable() as random:
        classifier = _Classifier(embeddings, features).to(device())

        def loss(_step: int) -> torch.Tensor:
            groups = (np.flatnonzero(right), BATCH), (np.flatnonzero(~right), NEGATIVES * BATCH)
            batch = tensor(np.concatenate([random.choice(rows, count) for rows, count in groups if len(rows)]))
            odds = classifier(embeddings[batch], features[batch])
            return nn.functional.binary_cross_entropy_with_logits(odds, labels[batch])

        fit(classifier, loss, STEPS, 0.005, partial(task.monitor.progress, say("Training the classifier")), decay=0.5)
    return classifier
