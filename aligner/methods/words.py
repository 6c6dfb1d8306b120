"""Texts and terms as the lemmas of their content words, which is what the distributional methods count."""

from collections.abc import Collection, Container, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from aligner.errors import UserError
from aligner.evidence.phrases import FUNCTION_WORD_ZIPF, LONGEST_PHRASE
from aligner.messages import say
from aligner.text.corpus import AnalyzedText
from aligner.text.lemmas import lemma, word_key
from aligner.text.lexicon import zipf
from aligner.text.normalize import base_language, fold
from aligner.text.tags import CONTENT, Tag
from aligner.text.tokens import is_word, tokenize

FEWEST_USABLE_SEEDS = 10

Sentences = list[list[str]]


def sentences(text: AnalyzedText) -> Sentences:
    tokens = np.flatnonzero(np.isin(text.tag, CONTENT))
    words = [text.lemmas[number] for number in text.lemma[tokens].tolist()]
    cuts = np.searchsorted(tokens, text.bounds).tolist()
    return [words[first:last] for first, last in pairwise(cuts) if last > first]


def term_words(term: str, language: str, known: Container[str]) -> list[str]:
    """A term's content words, each in the form that is `known` if one is."""
    return [next((key for key in keys if key in known), keys[0]) for keys in _keys(term, base_language(language))]


@lru_cache(maxsize=100_000)
def _keys(term: str, language: str) -> list[tuple[str, ...]]:
    words = [token.text for token in tokenize(term, language) if is_word(token.text)][:LONGEST_PHRASE]
    content = [word for word in words if zipf(word.rstrip("'"), language) < FUNCTION_WORD_ZIPF]
    return [
        (
            word_key(word, language),
            word,
            *(word_key(lemma(word, language, tag), language) for tag in (Tag.ADJ, Tag.VERB)),
        )
        for word in content or words or [term]
    ]


def spelled_alike(source: Collection[str], target: Collection[str]) -> list[tuple[str, str]]:
    """Words that are the same but for accents. They stand in for the field's own, which a small dictionary lacks."""
    spelled = {fold(word): word for word in sorted(target)}
    return [(word, spelled[fold(word)]) for word in sorted(source) if fold(word) in spelled]


def usable_seeds(
    seeds: Sequence[tuple[str, str]], languages: tuple[str, str], known: Sequence[Container[str]]
) -> list[tuple[str, str]]:
    """The seeds whose every word is known on its side."""
    usable = [
        pair
        for pair in seeds
        if all(word in known[side] for side in (0, 1) for word in term_words(pair[side], languages[side], known[side]))
    ]
    if len(usable) < FEWEST_USABLE_SEEDS:
        raise UserError(
            say(
                "This method needs at least %(count)s seed pairs whose words recur in its text or have vectors, but "
                "%(usable)s of the %(total)s do.",
                count=FEWEST_USABLE_SEEDS,
                usable=len(usable),
                total=len(seeds),
            )
        )
    return usable
