"""The compiled word-link model against the same model written plainly: dictionaries, and whole transition matrices."""

import random
from collections import Counter

import numpy as np

from aligner.evidence.links import SMOOTHING, Links
from aligner.evidence.markov import NO_LINK, REACH, SURE
from aligner.records import Side
from aligner.text.corpus import analyze

FAR = 2 * REACH + 1  # the place, among the jumps, of all the long ones


def in_any_order(emission, alone):
    return emission / (emission.sum(1) + NO_LINK * alone * emission.shape[1])[:, None]


def in_order(emission, alone, jumps, taken):
    """Forward-backward. States 0 to n-1 link a word to that place; states n to 2n-1 link nothing, and remember one."""
    steps, n = emission.shape
    kinds = np.array([[i - p + REACH if abs(i - p) <= REACH else FAR for i in range(n)] for p in range(-1, n)])
    moves = (1 - NO_LINK) * jumps[kinds] / jumps[kinds].sum(1, keepdims=True)
    transition = np.tile(np.hstack([moves[1:], NO_LINK * np.eye(n)]), (2, 1))
    emitted = np.hstack([emission, np.repeat(alone[:, None], n, 1)])
    before, after = [np.append(moves[0], NO_LINK * np.eye(n)[0]) * emitted[0]], [np.ones(2 * n)]
    for t in range(1, steps):
        before.append(before[-1] @ transition * emitted[t])
        after.insert(0, transition @ (emitted[-t] * after[0]))
    total = before[-1].sum()
    for t in range(1, steps, 4):
        flow = before[t - 1][:, None] * transition * emitted[t] * after[t] / total
        np.add.at(taken, kinds[1:], flow[:n, :n] + flow[n:, :n])
    return (np.array(before) * after / total)[:, :n]


def plain_round(segments, tables, jumps, ordered):
    """New tables, source words by target words in both directions, and new jumps."""
    agreed = [np.sqrt(forward * backward) for forward, backward in tables]
    counts, linked, seen = Counter(), (Counter(), Counter()), (Counter(), Counter())
    for (source, target), links in zip(segments, agreed, strict=True):
        seen[0].update(source)
        seen[1].update(target)
        for (i, j), link in np.ndenumerate(links):
            counts[source[i], target[j]] += link
            linked[0][source[i]] += link
            linked[1][target[j]] += link
    unlinked = [{word: max(seen[s][word] - linked[s][word], 0) + 0.1 for word in seen[s]} for s in (0, 1)]
    taken, renewed = np.zeros_like(jumps), []
    for words, own in zip(segments, agreed, strict=True):
        pairs = np.array([[counts[a, b] + SMOOTHING for b in words[1]] for a in words[0]])
        elsewhere = (pairs - (0.9 if ordered else 0.5) * own).clip(1e-6)
        both = []
        for side, table in enumerate((elsewhere.T, elsewhere)):
            emission = table / [linked[side][word] + 3 for word in words[side]]
            alone = np.array([unlinked[1 - side][word] for word in words[1 - side]]) / sum(unlinked[1 - side].values())
            chances = in_order(emission, alone, jumps[side], taken[side]) if ordered else in_any_order(emission, alone)
            both.append(np.round(chances * SURE) / SURE)
        renewed.append((both[0].T, both[1]))
    if ordered:
        jumps = taken + 20 * jumps / jumps.sum(1, keepdims=True)
        jumps /= jumps.sum(1, keepdims=True)
        jumps[:, FAR] /= 12
    return renewed, jumps


def made_up_corpus():
    """Translations that drop, add and move words. The longest outgrow both the reach of a jump and a padded row."""
    draw = random.Random(0)
    words = ["".join(draw.choices("bdgklmnprtz", k=5)) for _ in range(120)]
    translation = dict(zip(words[:60], words[60:], strict=True))
    for size in [1, 2, 33, 40, *(draw.randint(3, 16) for _ in range(60))]:
        source = draw.choices(words[:60], k=size)
        target = [translation[word] for word in source if draw.random() < 0.9] + draw.choices(words[60:63], k=1)
        target.insert(draw.randrange(len(target)), target.pop(0))
        yield " ".join(source), " ".join(target)


def test_the_compiled_model_is_the_plain_one():
    links = Links(*(analyze(Side("und", list(texts)), None) for texts in zip(*made_up_corpus(), strict=True)))
    sides = (links.source_ids, links.source_bounds), (links.target_ids, links.target_bounds)
    segments = list(zip(*([part.tolist() for part in np.split(ids, at[1:-1])] for ids, at in sides), strict=True))
    tables = [(np.full((len(a), len(b)), SURE // 8 / SURE),) * 2 for a, b in segments]
    jumps = links.jumps.copy()
    for ordered in (False, False, True, True, True):
        links.train(1, ordered, lambda _: None)
        tables, jumps = plain_round(segments, tables, jumps, ordered)
        for compiled, plain in zip((links.forward, links.backward), zip(*tables, strict=True), strict=True):
            assert np.abs(compiled / SURE - np.concatenate([table.ravel() for table in plain])).max() < 0.02
        assert np.allclose(links.jumps, jumps, atol=1e-3)
    assert jumps[0].argmax() == REACH + 1  # it has learned that most words follow the one before
