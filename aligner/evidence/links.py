"""Word links in parallel text: a hidden Markov model in each direction, trained to agree.

A word pair is judged by its counts in the rest of the corpus, which stops a rare word from collecting every
unexplained word of its sentence. Meaning and spelling can be given as a prior for the words that counts say little of.
"""

from collections.abc import Callable

import numba
import numpy as np

from aligner.encoder import Encoder
from aligner.evidence.comparison import word_likeness
from aligner.evidence.markov import LONGEST_SEGMENT, REACH, SURE, expect
from aligner.evidence.meaning import sketched
from aligner.evidence.pairs import Pairs, group_max
from aligner.evidence.phrases import readable
from aligner.evidence.search import products
from aligner.evidence.spelling import Spelling
from aligner.lessons.lesson import Lesson
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.text.corpus import AnalyzedText
from aligner.text.lemmas import lemma, stem
from aligner.text.normalize import base_language
from aligner.text.stream import offsets
from aligner.text.tokens import is_word
from aligner.threads import in_parts

SMOOTHING = 0.002
LIKENESS_COUNTS = 3.0  # the links that a sure likeness is worth
SKETCH_TO_MEANING = 2.5  # between their cosines


def stem_ids(text: AnalyzedText) -> tuple[np.ndarray, list[str]]:
    """Each token's stem, and the lemma of each stem's commonest form."""
    numbers: dict[str, int] = {}
    ids = np.array([numbers.setdefault(stem(key, text.language), len(numbers)) for key in text.lemmas], np.int32)[
        text.lemma
    ]
    counts, spelling = np.bincount(text.form)[text.form], np.zeros(len(numbers), np.int64)
    commonest = counts == group_max(ids, counts)[ids]
    spelling[ids[commonest]] = text.form[commonest]
    return ids, [readable(lemma(text.forms[form], text.language), text.language) for form in spelling]


class Links:
    """For each segment, two tables of source words by target words, flattened into `forward` and `backward`.

    `forward` is the chance that the target word comes from the source word, and `backward` the reverse.
    """

    def __init__(self, source: AnalyzedText, target: AnalyzedText) -> None:
        (self.source_ids, self.source_words), (self.target_ids, self.target_words) = stem_ids(source), stem_ids(target)
        self.source_bounds, self.target_bounds = source.bounds, target.bounds
        heights, self.widths = np.diff(source.bounds), np.diff(target.bounds)
        self.starts = offsets(heights * self.widths * (np.maximum(heights, self.widths) <= LONGEST_SEGMENT))
        self.cell, keys = _number_cells(*self._layout())
        self.word_pairs = Pairs.from_keys(keys)
        self.forward, self.backward = (np.full(len(self.cell), SURE // 8, np.uint8) for _ in range(2))
        self.jumps = np.tile(1 / (1 + np.abs(np.arange(-REACH, REACH + 2) - 1.0)) ** 1.5, (2, 1))
        self.jumps[:, -1] = 0.03
        is_source_word, is_target_word = (
            np.array(list(map(is_word, side)), bool) for side in (self.source_words, self.target_words)
        )
        self.possible = is_source_word[self.word_pairs.source] == is_target_word[self.word_pairs.target]
        self.prior = np.full(len(keys), SMOOTHING)

    def _layout(self) -> tuple[np.ndarray, ...]:
        return self.starts, self.source_ids, self.source_bounds, self.target_ids, self.target_bounds

    def counts(self) -> np.ndarray:
        """How often each of `word_pairs` is linked."""
        return _count_links(self.cell, self.forward, self.backward, len(self.word_pairs))

    def train(self, rounds: int, ordered: bool, report: Callable[[float], None]) -> None:
        """Unless `ordered`, word order counts for nothing, which is the safe way to start."""
        sides = (self.word_pairs.source, self.source_ids), (self.word_pairs.target, self.target_ids)
        for done in range(rounds):
            report(done / rounds)
            counts = self.counts()
            linked = [np.bincount(words, counts, ids.max(initial=0) + 1) for words, ids in sides]
            seen = [np.bincount(ids, minlength=1) for _, ids in sides]
            unlinked = [(total - some).clip(0) + 0.1 for total, some in zip(seen, linked, strict=True)]
            model = ((counts + self.prior) * self.possible, *linked, *(alone / alone.sum() for alone in unlinked))

            tables = self.cell, self.forward, self.backward, *(part.astype(np.float32) for part in (*model, self.jumps))
            jumps = np.sum(in_parts(expect, len(self.widths), *self._layout(), *tables, ordered), axis=0)
            if ordered:
                jumps = jumps + 20 * self.jumps / self.jumps.sum(axis=1, keepdims=True)
                self.jumps = jumps / jumps.sum(axis=1, keepdims=True)
                self.jumps[:, -1] /= 12  # the last count is spread over all far places

    def of(self, segment: int) -> list[tuple[int, int]]:
        """A segment's likely links, as places among its source and its target tokens."""
        cells = slice(self.starts[segment], self.starts[segment + 1])
        likely = np.flatnonzero(self.forward[cells].astype(np.int32) + self.backward[cells] > SURE * 0.9)
        return [divmod(place, int(self.widths[segment])) for place in likely.tolist()]


def word_links(
    source: AnalyzedText,
    target: AnalyzedText,
    monitor: Monitor = SILENT,
    encoder: Encoder | None = None,
    lesson: Lesson | None = None,
) -> Links:
    links, languages = Links(source, target), (source.language, target.language)
    if encoder and len(links.word_pairs):
        links.prior += LIKENESS_COUNTS * _likeness(links, encoder, monitor) ** 2
    if lesson:
        links.prior += LIKENESS_COUNTS * _seeded(links, languages, lesson) ** 2
    links.train(2, False, lambda done: monitor.progress(say("Linking words"), done * 0.3))
    links.train(3, True, lambda done: monitor.progress(say("Linking words"), 0.3 + done * 0.7))
    del links.cell  # two thirds of the memory, and only training reads it
    return links


def _likeness(links: Links, encoder: Encoder, monitor: Monitor) -> np.ndarray:
    words = links.source_words, links.target_words
    source, target = sketched(words, encoder, monitor)
    spelling = Spelling(*words).look_alike_scores(links.word_pairs)
    return word_likeness(SKETCH_TO_MEANING * products(source, target, links.word_pairs), spelling)


def _seeded(links: Links, languages: tuple[str, str], lesson: Lesson) -> np.ndarray:
    """For each word pair, how surely the seeds pair its words."""
    sides = zip((links.source_words, links.target_words), map(base_language, languages), strict=True)
    stems = ([stem(word, language) for word in words] for words, language in sides)
    return links.word_pairs.look_up(lesson.words.among(*stems)[0])


@numba.njit(cache=True, nogil=True)
def _number_cells(
    starts: np.ndarray, source: np.ndarray, source_bounds: np.ndarray, target: np.ndarray, target_bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct word pairs, one source word at a time, so that an array can stand in for a hash table."""
    cell = np.empty(starts[-1], np.int32)
    segments = np.repeat(np.arange(len(starts) - 1), np.diff(source_bounds))
    numbers = np.full(target.max() + 1 if len(target) else 0, -1, np.int64)
    keys, filled, word, word_start = np.empty(1 << 16, np.int64), 0, -1, 0
    for token in np.argsort(source, kind="mergesort"):
        segment = segments[token]
        if starts[segment] == starts[segment + 1]:
            continue
        if source[token] != word:
            word, word_start = source[token], filled
        words = target[target_bounds[segment] : target_bounds[segment + 1]]
        if filled + len(words) > len(keys):
            keys = np.concatenate((keys, keys))
        row = starts[segment] + (token - source_bounds[segment]) * len(words)
        for j in range(len(words)):
            if numbers[words[j]] < word_start:
                numbers[words[j]], keys[filled] = filled, np.int64(word) << 32 | words[j]
                filled += 1
            cell[row + j] = numbers[words[j]]
    return cell, keys[:filled].copy()


@numba.njit(cache=True, nogil=True)
def _count_links(cell: np.ndarray, forward: np.ndarray, backward: np.ndarray, size: int) -> np.ndarray:
    counts = np.zeros(size)
    for n in range(len(cell)):
        if forward[n] and backward[n]:
            counts[cell[n]] += np.sqrt(float(forward[n]) * backward[n]) / SURE
    return counts
