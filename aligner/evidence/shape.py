"""What a term is like on its face. Translations tend to agree in length, in commonness and in inflection."""

from collections.abc import Sequence

import numpy as np

from aligner.evidence.pairs import Evidence, Pairs
from aligner.evidence.phrases import Phrases, content_words
from aligner.records import Term
from aligner.text.lexicon import zipf
from aligner.text.normalize import plain

CATEGORIES = {"adjective": 1, "verb": 2, "adverb": 3}


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 0.1)


class Shapes:
    def __init__(self, terms: Sequence[Term], phrases: Phrases) -> None:
        language, texts = phrases.language, phrases.texts[: len(terms)]
        words = [content_words(text, language) for text in texts]
        self.words = np.log(phrases.lengths)
        self.letters = _standard(np.log([len(text) + 1 for text in texts]))
        self.commonness = np.array([min(zipf(word, language) for word in each) for each in words]).clip(1)
        self.inflected = np.array([plain(term.lemma) != plain(term.text) for term in terms])
        self.category = np.array([CATEGORIES.get(term.pos, 0) for term in terms])
        self.digits = np.array([_number_in(text) for text in texts])


def _number_in(text: str) -> int:
    return int("0" + "".join(c for c in text if c.isdecimal())[:15])


def shape_evidence(source: Shapes, target: Shapes, pairs: Pairs) -> Evidence:
    a, b = pairs.source, pairs.target
    single = (source.words[a] == 0) & (target.words[b] == 0)
    return {
        "words": (source.words[a] + target.words[b]) / 2,
        "word_gap": np.abs(source.words[a] - target.words[b]),
        "letter_gap": np.abs(source.letters[a] - target.letters[b]),
        "commonness": (source.commonness[a] + target.commonness[b]) / 2,
        "commonness_gap": np.abs(source.commonness[a] - target.commonness[b]),
        "single_words": single,
        "source_inflected": source.inflected[a] & ~target.inflected[b],
        "target_inflected": target.inflected[b] & ~source.inflected[a],
        "other_category": source.category[a] != target.category[b],
        "both_modifiers": (source.category[a] == target.category[b]) & (source.category[a] > 0),
        "both_inflected": source.inflected[a] & target.inflected[b],
        "other_digits": source.digits[a] != target.digits[b],
    }
