"""COALS (Rohde, Gonnerman and Plaut): a word is its correlations with the words that stand near it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from aligner.evidence.pairs import Pairs
from aligner.messages import say
from aligner.methods.mapping import SharedSpace
from aligner.methods.task import Scores, Task
from aligner.methods.units import words_and_phrases
from aligner.methods.vectors import SEED, Spaces, Vectors, recurring
from aligner.methods.words import Sentences, sentences
from aligner.monitor import Monitor
from aligner.records import Term
from aligner.text.corpus import AnalyzedText
from aligner.text.lexicon import zipf

WINDOW = 4
COLUMNS = 14_000
SIZE = 100
KEYWORDS = 50
CANDIDATES = 4000, 4000  # the commonest words and phrases


def align(task: Task) -> Scores:
    spaces = Spaces(task)
    return task.nearest(*SharedSpace(task, [spaces.trained("COALS", train)], spaces.dictionary).terms())


def extract(text: AnalyzedText, monitor: Monitor) -> list[Term]:
    """Recurring noun phrases, best first. Termhood is the cosine to the centre of the text's keywords."""
    lines = sentences(text)
    counts = recurring(lines)
    if len(counts) < 2:
        return []
    vectors = train(lines, (), partial(monitor.progress, say("Training COALS vectors")))
    size = sum(map(len, lines))
    keyness = {word: count * (np.log10(count / size) + 9 - zipf(word, text.language)) for word, count in counts.items()}
    keywords = sorted(keyness, key=lambda word: -keyness[word])[: min(KEYWORDS, len(counts) // 10 + 1)]
    centre = vectors.table[[vectors.rows[word] for word in keywords]].sum(axis=0)
    found = words_and_phrases(text, *CANDIDATES)
    terms = [term for term in found.terms if term.frequency > 1 and term.pos in ("noun", "proper-noun")]
    if not terms:
        return []
    cosines = vectors.terms([term.text.lower() for term in terms], text.language) @ centre / np.linalg.norm(centre)
    for term, cosine in zip(terms, cosines.tolist(), strict=True):
        term.termhood = cosine
    return sorted((term for term in terms if term.termhood > 0), key=lambda term: -term.termhood)


def train(text: Sentences, _rare: Sequence[str], report: Callable[[float], None]) -> Vectors:
    report(0)
    words = list(recurring(text))
    matrix = correlations(_ramped_counts(text, words)[:, :COLUMNS])
    report(0.5)
    return Vectors.of(words, randomized_svd(matrix, min(SIZE, len(words) // 4 + 1), random_state=SEED)[0])


def correlations(counts: sparse.csr_array) -> sparse.csr_array:
    """The square root of each positive correlation between a word and a neighbour."""
    cells, total = counts.tocoo(), float(counts.sum())
    row, column = counts.sum(axis=1)[cells.row].astype(float), counts.sum(axis=0)[cells.col].astype(float)
    spread = np.sqrt(row * (total - row) * column * (total - column)).clip(1e-9)
    return Pairs(cells.row, cells.col).matrix(
        np.sqrt(((total * cells.data - row * column) / spread).clip(0)), counts.shape
    )


def _ramped_counts(text: Sentences, words: list[str]) -> sparse.csr_array:
    """The next word counts four times, and the fourth once."""
    rows = {word: row for row, word in enumerate(words)}
    stream = np.array([row for line in text for row in [*(rows.get(word, -1) for word in line), *[-1] * WINDOW]])
    counts = sparse.csr_array((len(words), len(words)), dtype=np.float32)
    for distance in range(1, WINDOW + 1):
        pairs = Pairs(stream[:-distance], stream[distance:])
        pairs = pairs[(pairs.source >= 0) & (pairs.target >= 0)]
        counts += pairs.matrix(np.full(len(pairs), WINDOW + 1 - distance), counts.shape)
    return sparse.csr_array(counts + counts.T)
