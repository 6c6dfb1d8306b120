"""All that can be said of two terms from their own words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from aligner.arithmetic import sigmoid
from aligner.encoder import Encoder
from aligner.evidence.composition import Cells, Lexicon, lexicon_evidence
from aligner.evidence.meaning import meanings, unseen_rivals
from aligner.evidence.pairs import Evidence, Pairs
from aligner.evidence.phrases import Phrases, readable
from aligner.evidence.search import nearest, products, row_pairs
from aligner.evidence.shape import Shapes, shape_evidence
from aligner.evidence.spelling import UNLIKE, Spelling
from aligner.evidence.taught import Taught
from aligner.lessons.lesson import Lesson
from aligner.monitor import Monitor
from aligner.records import Term

NEAR_WORDS = 5


def word_likeness(cosines: np.ndarray, spelling: np.ndarray | float) -> np.ndarray:
    """From 0 to 1: how far meaning or spelling suggests that two words translate each other."""
    return 1 - (1 - sigmoid(9 * (cosines - 0.55))) * (1 - sigmoid(0.7 * (spelling - 6)))


class Comparison:
    """Seed pairs follow each side's terms in `source` and `target`; `seeds` holds their places."""

    def __init__(
        self,
        sources: Sequence[Term],
        targets: Sequence[Term],
        languages: tuple[str, str],
        encoder: Encoder,
        monitor: Monitor,
        seeds: Sequence[tuple[str, str]] = (),
        lesson: Lesson | None = None,
    ) -> None:
        self.source, self.target = source, target = [
            Phrases([*(readable(term.text, language) for term in terms), *(seed[side] for seed in seeds)], language)
            for side, (terms, language) in enumerate(zip((sources, targets), languages, strict=True))
        ]
        self.seeds = Pairs(np.arange(len(sources), len(source)), np.arange(len(targets), len(target)))
        # Seeds may come from another subject, so they are centred apart and are no word's nearest neighbours.
        self.own_words = [
            int(side.members[: side.starts[len(terms)]].max()) + 1
            for side, terms in ((source, sources), (target, targets))
        ]
        groups = [
            (part, side.language)
            for side, terms, words in zip((source, target), (sources, targets), self.own_words, strict=True)
            for part in (side.texts[: len(terms)], side.texts[len(terms) :], side.words[:words], side.words[words:])
        ]
        parts = meanings(groups, encoder, monitor)
        vectors = [np.concatenate(parts[n : n + 2]) for n in range(0, len(parts), 2)]
        self.vectors, self.word_vectors = (vectors[0], vectors[2]), (vectors[1], vectors[3])
        self.spelling = Spelling(source.words, target.words)
        self.shapes = Shapes(sources, source), Shapes(targets, target)
        self.lexicon: Lexicon | None = None
        self.taught: Taught | None = None
        if lesson and lesson.readings:
            sizes = len(sources), len(targets)
            self.taught = Taught(lesson, (source, target), self.vectors, self.word_vectors, sizes)

    @cached_property
    def _nearest_words(self) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
        source, target = self.word_vectors
        return nearest(source, target[: self.own_words[1]], NEAR_WORDS), nearest(
            target, source[: self.own_words[0]], NEAR_WORDS
        )

    def _word_signals(self, cells: Cells) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each cell: its cosine, its spelling score, and the chance from both that its words translate."""
        cosines, spelling = products(*self.word_vectors, cells.distinct), self.spelling.scores(cells.distinct)
        (there, _), (back, _) = self._nearest_words
        # A word's cosine counts by how it compares with the word's best ones.
        usual = (there.mean(axis=1)[cells.distinct.source] + back.mean(axis=1)[cells.distinct.target]) / 2
        usual += unseen_rivals(min(self.own_words))
        likeness = word_likeness(cosines - 0.6 * (usual - 0.5), spelling)
        return cosines[cells.place], spelling[cells.place], likeness[cells.place]

    def evidence(self, pairs: Pairs) -> Evidence:
        cells = Cells(self.source, self.target, pairs)
        cosines, spelling, likeness = self._word_signals(cells)
        evidence = {
            **cells.coverage("word_meaning", cosines),
            **cells.coverage("spelling", spelling),
            "best_spelling": cells.best(spelling),
            **cells.coverage("alike", likeness),
            **cells.heads("alike", likeness),
            **shape_evidence(*self.shapes, pairs),
        }
        if self.lexicon:
            composed, likeness = lexicon_evidence(cells, self.lexicon, likeness)
            evidence |= composed
        return evidence | self.taught.evidence(cells, likeness) if self.taught else evidence

    def learn(self, believed: Pairs, weights: np.ndarray) -> None:
        """Refit the lexicon and the character model on pairs, each as far as it is believed."""
        cells = Cells(self.source, self.target, believed)
        self.lexicon = Lexicon.fitted(cells, self._word_signals(cells)[2] + 0.05, weights)
        self.spelling.learn(cells.distinct, np.bincount(cells.place, self.lexicon.counts).clip(0, 1))

    def word_translations(self, look_alikes: Pairs) -> sparse.csr_array:
        """Words that are spelled alike or that a lexicon links, each pair with its strength."""
        strengths = sigmoid(0.3 * (self.spelling.scores(look_alikes) - 8))
        shape = len(self.source.words), len(self.target.words)
        alike = look_alikes[strengths > 0.12].matrix(strengths[strengths > 0.12], shape)
        cosines, places = self._nearest_words[0]
        alike = alike.maximum(row_pairs(places[:, :3]).matrix(word_likeness(cosines[:, :3].ravel(), UNLIKE), shape))
        alike = alike.maximum(self.taught.word_translations()) if self.taught else alike
        return alike.maximum(self.lexicon.likeness()) if self.lexicon else alike

    def placed(self, pairs: Sequence[tuple[str, str]]) -> Pairs:
        """Where pairs of readable texts stand among the terms; pairs that are not there are left out."""
        sources, targets = (side.texts[: len(side) - len(self.seeds)] for side in (self.source, self.target))
        return Pairs.named(pairs, sources, targets)
