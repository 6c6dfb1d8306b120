"""What the encoder tells of each candidate: how near its words are to the text's subject, and to empty words."""

import numpy as np

from aligner.arithmetic import unit
from aligner.encoder import Encoder
from aligner.monitor import Monitor
from aligner.terms.signals import Signals, Words
from aligner.text.corpus import AnalyzedText
from aligner.text.lemmas import lemma
from aligner.text.normalize import unvowelled
from aligner.text.tags import Tag

TO_ENCODE = 2500
KEY_WORDS = 60
KEY_PHRASES = 200
# The encoder is multilingual, so these find their like in any language.
EMPTY_WORDS = str.split(
    """figure table chapter section page example result case type kind way part number value amount level thing
    fact aspect question problem study author article reference use purpose point time year day beginning end
    important main new good large small first second simple general specific necessary usual similar show
    describe present allow obtain consider make give take become"""
)


def domain_signals(
    text: AnalyzedText, words: Words, encoder: Encoder, monitor: Monitor, most: int = TO_ENCODE
) -> tuple[Signals, np.ndarray]:
    """Also a vector for each lemma. Words are encoded, not phrases, so the cost does not grow with the corpus."""
    vectors, empty = word_vectors(text, words, encoder, monitor, most)
    # Variables and debris are frequent and unknown to general language too, but say nothing of the subject.
    readable = (words.general > 2) & np.array([len(key) > 2 or not key.isascii() for key in text.lemmas])
    weight = readable * words.keyness.clip(0, 2.5) * np.log1p(words.count) ** 1.5
    key_words = np.argsort(-weight, kind="stable")[:KEY_WORDS]
    subject = unit(weight[key_words] @ vectors[key_words])
    # The phrases nearest to the key words then say more exactly what the subject is.
    promise = (
        words.mean(words.keyness.clip(0, 2.5)) + 0.8 * np.log(words.frequency) + 4 * words.least(vectors @ subject)
    )
    promise -= 0.7 * (words.lemma[:, 1:] < 0).all(1) + 2 * words.most(1.0 - readable)
    best = np.argsort(-promise, kind="stable")[:KEY_PHRASES]
    subject = unit(composed(words.lemma[best], vectors).mean(0))
    least, nearest = words.least(vectors @ subject), words.most(vectors @ subject)
    # A phrase is as near as its farthest word, until use shows that the word belongs: "sein" in "cancer du sein".
    established = words.frequency / (words.frequency + 0.02 * words.frequency.max() + 10)
    signals = {
        "closeness": (least + established * (nearest - least) * 0.7).clip(max=0.5),
        "emptiness": words.mean(np.sort(vectors @ empty.T, axis=1)[:, -2:].mean(1)),
    }
    return signals, vectors


def composed(lemmas: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """A vector for each row of lemmas."""
    return unit(np.asarray(sum(vectors[column] * (column >= 0)[:, None] for column in lemmas.T)))


def word_vectors(
    text: AnalyzedText, words: Words, encoder: Encoder, monitor: Monitor, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Centred unit vectors for the lemmas, zero for the least promising, and for the empty words."""
    used = np.unique(words.lemma[words.lemma >= 0])
    promise = words.keyness[used].clip(max=3) + np.log10(words.count[used]) * 1.5
    chosen = used[np.argsort(-promise, kind="stable")[:most]]
    encoded = encoder.encode([*_spellings(text, chosen), *EMPTY_WORDS], monitor)
    own, empty = _centred(encoded[: len(chosen)]), encoded[len(chosen) :] - encoded[: len(chosen)].mean(0)
    vectors = np.zeros((len(words.count), own.shape[1]), np.float32)
    vectors[chosen] = own
    return vectors, unit(empty)


def _spellings(text: AnalyzedText, lemmas: np.ndarray) -> list[str]:
    """The dictionary form of each lemma's commonest token."""
    counts = np.bincount(text.form.astype(np.int64) * len(Tag) + text.tag)
    lemma_of = np.zeros(len(counts), np.int64)
    lemma_of[text.form.astype(np.int64) * len(Tag) + text.tag] = text.lemma
    codes = np.argsort(counts, kind="stable")[-np.count_nonzero(counts) :]
    commonest = dict(zip(lemma_of[codes].tolist(), codes.tolist(), strict=True))
    pairs = (divmod(commonest[key], len(Tag)) for key in lemmas.tolist())
    return [unvowelled(lemma(text.forms[form], text.language, Tag(tag))).lower() for form, tag in pairs]


def _centred(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.mean(0))
