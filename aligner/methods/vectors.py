"""One language's word vectors: trained on the run's text, or read from the user's file."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from aligner.arithmetic import unit
from aligner.errors import UserError
from aligner.messages import say
from aligner.methods.task import SIDES, Task
from aligner.methods.words import Sentences, sentences, spelled_alike, term_words, usable_seeds
from aligner.monitor import Monitor
from aligner.text.normalize import fold

SEED = 0
MOST_WORDS_READ = 200_000
# Over all epochs. A text is read fifteen times, a small one more often and a large one less.
WORDS_TO_TRAIN_ON = 4_000_000, 30_000_000
EPOCHS = 5, 50
USUAL_EPOCHS = 15
SMALL_TEXT = 100_000

Trainer = Callable[[Sentences, Sequence[str], Callable[[float], None]], "Vectors"]


@dataclass
class Vectors:
    rows: dict[str, int]
    table: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str], table: np.ndarray, seen: int | None = None) -> "Vectors":
        """Artetxe's normalisation: unit length, centred on the first `seen` words, and unit length again."""
        table = unit(np.asarray(table, np.float32))
        # Of two spellings the first stays, since files list the commoner first.
        rows = {word: row for row, word in reversed(list(enumerate(words)))}
        return cls(rows, unit(table - table[:seen].mean(axis=0)))

    def places(self, term: str, language: str) -> list[int]:
        return [self.rows[word] for word in term_words(term, language, self.rows) if word in self.rows]

    def terms(self, terms: Sequence[str], language: str) -> np.ndarray:
        """Each term as the sum of its words; zeros if none of them has a vector."""
        return unit(np.array([self.table[self.places(term, language)].sum(axis=0) for term in terms]))


def fewest_uses(text: Sentences) -> int:
    return 2 if sum(map(len, text)) < SMALL_TEXT else 5


def recurring(text: Sentences) -> dict[str, int]:
    """The words that get a vector of their own, commonest first."""
    counts, fewest = Counter(word for sentence in text for word in sentence), fewest_uses(text)
    return {word: count for word, count in counts.most_common() if count >= fewest}


class Spaces:
    """Gives a task's word vectors. Making it checks the seeds, so that no training starts in vain."""

    def __init__(self, task: Task, with_general: bool = False) -> None:
        self.task, self.name = task, "merged" if with_general else "own"
        self.given: list[Vectors] = []
        known: list[dict[str, int]]
        if task.request.vectors:
            self.given = [read_vectors(path, task.monitor) for path in task.request.vectors]
            known = [vectors.rows for vectors in self.given]
        else:
            self.texts = [sentences(text) for text in task.texts]
            if with_general:
                self.texts = [own + sentences(more) for own, more in zip(self.texts, task.general, strict=True)]
            known = [recurring(text) for text in self.texts]
        self.known = known
        self.seeds = usable_seeds(task.seeds, task.languages, known)

    @property
    def dictionary(self) -> list[tuple[str, str]]:
        """The seeds, and the texts' words that are spelled alike. No term teaches the map its own translation."""
        asked = set(map(fold, self.task.spellings(0)))
        alike = [] if self.given else spelled_alike(*self.known)
        return self.seeds + [pair for pair in alike if fold(pair[0]) not in asked]

    def trained(self, model: str, train: Trainer) -> list[Vectors]:
        """`train` takes sentences, the terms' words that do not recur in them, and a function that hears progress."""
        return self.given or [
            self.task.monitor.stage(f"{model} {self.name} {SIDES[side]}", partial(self._train, model, train, side))
            for side in (0, 1)
        ]

    def _train(self, model: str, train: Trainer, side: int) -> Vectors:
        task, known = self.task, self.known[side]
        words = (word for term in task.spellings(side) for word in term_words(term, task.languages[side], known))
        rare = [word for word in dict.fromkeys(words) if word not in known]
        stage = say("Training target %(model)s vectors") if side else say("Training source %(model)s vectors")
        return train(self.texts[side], rare, partial(task.monitor.progress, stage % {"model": model}))

    def word2vec(self, model: str, size: int) -> list[Vectors]:
        def train(text: Sentences, _rare: Sequence[str], report: Callable[[float], None]) -> Vectors:
            from gensim.models import Word2Vec

            vectors = _fit(Word2Vec, text, report, vector_size=size, sg=model == "skipgram")
            return Vectors.of(vectors.index_to_key, vectors.vectors)

        return self.trained(model, train)

    def fasttext(self) -> list[Vectors]:
        def train(text: Sentences, rare: Sequence[str], report: Callable[[float], None]) -> Vectors:
            from gensim.models import FastText

            vectors = _fit(FastText, text, report, 0.5, vector_size=100, sg=True, alpha=0.05, bucket=200_000)
            words = [*vectors.index_to_key, *rare]
            return Vectors.of(words, vectors[words], len(vectors))

        return self.trained("fastText", train)


def _fit(kind: type, text: Sentences, report: Callable[[float], None], effort: float = 1.0, **options: Any) -> Any:
    from gensim.models.callbacks import CallbackAny2Vec

    size = sum(map(len, text))
    epochs = int(np.clip(effort * np.clip(USUAL_EPOCHS * size, *WORDS_TO_TRAIN_ON) / size, *EPOCHS))
    done = iter(range(epochs))

    class Progress(CallbackAny2Vec):
        def on_epoch_begin(self, _model: Any) -> None:
            report(next(done) / epochs)

    # One worker, because threads would update the vectors in an order that differs from run to run.
    options |= {"min_count": fewest_uses(text), "epochs": epochs, "workers": 1, "seed": SEED}
    return kind(text, callbacks=[Progress()], **options).wv


def read_vectors(path: Path, monitor: Monitor) -> Vectors:
    """word2vec's text format, which fastText's `.vec` files have too, or its binary one if the name has `.bin`."""
    from gensim.models import KeyedVectors

    monitor.progress(say("Reading the word vectors"))
    try:
        vectors = KeyedVectors.load_word2vec_format(path, binary=".bin" in path.suffixes, limit=MOST_WORDS_READ)
    except (ValueError, EOFError) as error:
        raise UserError(
            say(
                "%(path)s is not in word2vec's format: a line with the number of words and of dimensions, then a word "
                "and its numbers on each line.",
                path=path,
            )
        ) from error
    if not len(vectors) or not np.isfinite(vectors.vectors).all():
        raise UserError(say("%(path)s holds no vectors, or a value that is not a number.", path=path))
    # A word that the file lists twice leaves a row with no name.
    return Vectors.of([(word or "").lower() for word in vectors.index_to_key], vectors.vectors)
