"""Learn from seeds, or take what an earlier run learned from much the same ones."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from importlib.metadata import version

import numpy as np

from aligner.encoder import Encoder
from aligner.encoder.cache import fingerprint
from aligner.evidence.phrases import Phrases
from aligner.lessons.checking import check, held_back
from aligner.lessons.fitting import Fitting
from aligner.lessons.lesson import Lesson
from aligner.lessons.sample import closest
from aligner.lessons.skimming import READING, skimmed
from aligner.lessons.space import Reading
from aligner.lessons.words import WordPairs
from aligner.messages import say
from aligner.monitor import Monitor, PartMonitor
from aligner.records import Gain, Request

Glossary = Sequence[tuple[str, str]]

FORMAT = 2  # raise it when a kept lesson would be read or learned differently
FEWEST_SEEDS = 500  # for a space; with fewer, too few can be held back to tell a gain from chance
MOST_SEEDS = 100_000
MOST_IN_A_HURRY = 5000
TOLERANCE = 0.01  # the share of seeds that may come or go before a lesson is learned anew
LEARNING = say("Learning from the seeds")


def study(seeds: Glossary, request: Request, encoder: Encoder, monitor: Monitor) -> Lesson | None:
    """`seeds` are the request's, in readable form."""
    if not seeds:
        return None
    languages = request.source.language, request.target.language
    origin = repr((FORMAT, version("termbank"), fingerprint(encoder.name), languages))
    lesson = Lesson.unpacked(request.shelf.read(), origin) if request.shelf else None
    if request.hurried:
        if lesson and np.isin(lesson.seeds, digests(seeds)).mean() >= 1 - TOLERANCE:
            return lesson
        chosen = closest(seeds, request, MOST_IN_A_HURRY)
        return Lesson(Gain(len(chosen)), WordPairs.fitted(*_sides(chosen, languages)), (), digests(chosen))
    chosen = closest(seeds, request, MOST_SEEDS)
    if not lesson or len(np.setxor1d(lesson.seeds, digests(chosen))) > TOLERANCE * len(chosen):
        lesson = learn(chosen, languages, encoder, monitor)
        if request.shelf:
            request.shelf.write(lesson.packed(origin))
    monitor.learned(lesson.gain)
    return lesson


def digests(seeds: Glossary) -> np.ndarray:
    hashed = (blake2b(f"{source}\t{target}".encode(errors="replace"), digest_size=8) for source, target in seeds)
    return np.frombuffer(b"".join(each.digest() for each in hashed), np.uint64)


def _sides(seeds: Glossary, languages: tuple[str, str]) -> list[Phrases]:
    return [Phrases([pair[side] for pair in seeds], languages[side]) for side in (0, 1)]


def learn(seeds: Glossary, languages: tuple[str, str], encoder: Encoder, monitor: Monitor) -> Lesson:
    monitor.progress(READING)
    sides = _sides(sorted(seeds), languages)
    gain, readings = _space(sides, encoder, monitor) if len(seeds) >= FEWEST_SEEDS else (Gain(len(seeds)), ())
    return Lesson(gain, WordPairs.fitted(*sides), readings, digests(seeds))


def _space(sides: list[Phrases], encoder: Encoder, monitor: Monitor) -> tuple[Gain, tuple[Reading, ...]]:
    texts = [side.texts for side in sides]
    is_held = held_back(texts[0])
    held, others = np.flatnonzero(is_held), np.flatnonzero(~is_held)
    if not len(held):  # all are translations of one term
        return Gain(len(is_held)), ()
    meanings = [skimmed(sides[n], held, encoder, PartMonitor(monitor, READING, n / 2, 1 / 2)) for n in (0, 1)]
    monitor.progress(LEARNING)
    fitting = Fitting(texts, meanings, others)
    fitting.teach(others, lambda done: monitor.progress(LEARNING, 0.9 * done))

    plain, learned, places = [], [], []
    for side, vectors, reading in zip(texts, meanings, fitting.readings, strict=True):
        terms, firsts, place = np.unique([side[row] for row in held], return_index=True, return_inverse=True)
        plain.append(vectors[held[firsts]])
        learned.append(reading(terms.tolist(), plain[-1])[0])
        places.append(place)
    right = np.zeros((len(plain[0]), len(plain[1])), bool)
    right[places[0], places[1]] = True
    weight, before, after = check(plain[0] @ plain[1].T, learned[0] @ learned[1].T, right)
    gain = Gain(len(is_held), len(right), before, after, weight)
    if not weight:
        return gain, ()

    # The held-back seeds have their turn, among others so that nothing is forgotten.
    last = np.concatenate([held, fitting.random.permutation(others)[: 2 * len(held)]])
    fitting.teach(last, lambda done: monitor.progress(LEARNING, 0.9 + 0.1 * done), pace=0.7)
    return gain, tuple(replace(each, vectors=each.vectors.astype(np.float16)) for each in fitting.readings)
