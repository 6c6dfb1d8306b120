"""Inverse document frequency in general language."""

from math import expm1, log

from aligner.text.lemmas import hyphen_parts
from aligner.text.lexicon import frequencies, zipf
from aligner.text.normalize import base_language, unvowelled
from aligner.text.tokens import is_word, tokenize

WORDS_IN_SEGMENT = 20


def general_idf(text: str, language: str) -> float | None:
    """Minus the natural log of the share of general-language sentences that hold the term.

    About 0.4 for `the`, 5 for `water` and 10 for `turbine`. Lists hold no phrases, so a phrase is taken to be half
    as common as its rarest word for each further word. None for a language with no frequency list.
    """
    language = base_language(language)
    words = [part for token in tokenize(text, language) if is_word(token.text) for part in hyphen_parts(token.text)]
    if not words or not frequencies(language):
        return None
    rarest = min(zipf(unvowelled(word).rstrip("'’"), language) for word in words)
    share = 10 ** (rarest - 9) / 2 ** (len(words) - 1)
    return round(-log(-expm1(-WORDS_IN_SEGMENT * share)), 2)
