"""What the seeds' lesson says of two terms: their closeness in its space, and its word pairs."""

import numpy as np
from scipy import sparse

from aligner.arithmetic import sigmoid
from aligner.evidence.composition import Cells, met_evidence
from aligner.evidence.meaning import Meaning
from aligner.evidence.pairs import Evidence
from aligner.evidence.phrases import Phrases
from aligner.evidence.search import products
from aligner.lessons.lesson import Lesson

BY_LESSON = 12

Sides = tuple[np.ndarray, np.ndarray]


class Taught:
    """`vectors` and `word_vectors` are the encoder's. Rows past `sizes` are seeds."""

    def __init__(
        self,
        lesson: Lesson,
        sides: tuple[Phrases, Phrases],
        vectors: Sides,
        word_vectors: Sides,
        sizes: tuple[int, int],
    ) -> None:
        terms = [read(side.texts, rows) for read, side, rows in zip(lesson.readings, sides, vectors, strict=True)]
        words = [read(side.words, rows) for read, side, rows in zip(lesson.readings, sides, word_vectors, strict=True)]
        self.meaning = Meaning(terms[0][0], terms[1][0], sizes, BY_LESSON)
        self.word_vectors = words[0][0], words[1][0]
        self.familiar = terms[0][1][: sizes[0]], terms[1][1][: sizes[1]]
        self.familiarity = float(np.mean([side.mean() for side in self.familiar]))
        self.word_pairs, *self.word_totals = lesson.words.among(sides[0].stems, sides[1].stems)
        self.trust = lesson.trust(self.familiar)

    def word_translations(self) -> sparse.csr_array:
        return self.word_pairs * (self.word_pairs > 0.1)

    def evidence(self, cells: Cells, likeness: np.ndarray) -> Evidence:
        """`likeness` is what the run itself says of each cell, from 0 to 1."""
        pairs, words = cells.pairs, cells.words
        cosines = products(*self.word_vectors, cells.distinct)[cells.place]
        paired = cells.distinct.look_up(self.word_pairs)[cells.place]
        either = 1 - (1 - likeness) * (1 - paired) * (1 - sigmoid(9 * (cosines - 0.55)))
        evidence = {
            **self.meaning.evidence(pairs),
            **cells.coverage("word_meaning", cosines),
            **cells.coverage("lexicon", paired),
            **cells.coverage("composed", either),
            **cells.heads("composed", either),
            **met_evidence(cells, either, self.word_totals[0][words.source], self.word_totals[1][words.target]),
            "familiar_source": self.familiar[0][pairs.source],
            "familiar_target": self.familiar[1][pairs.target],
            "familiarity": np.full(len(pairs), self.familiarity),
        }
        return {f"taught_{name}": values for name, values in evidence.items()}
