"""One language's terms, taken apart into the words that signals compare."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

import numpy as np
from scipy import sparse

from aligner.text.grammar import grammar
from aligner.text.lemmas import compound_parts, stem
from aligner.text.lexicon import dictionary, frequencies, zipf
from aligner.text.normalize import base_language, clean, fold, unvowelled
from aligner.text.tokens import is_word, tokenize

FUNCTION_WORD_ZIPF = 6.2
LONGEST_PHRASE = 12


def readable(text: str, language: str) -> str:
    """A term as the encoder reads it best: in lower case but for acronyms, with its accents and with no vowel marks."""
    text = unvowelled(clean(text)).replace("’", "'")
    if text.isupper() and text.isascii() and len(text) > 4:
        accented = _commonest_spellings(base_language(language))
        return " ".join(accented.get(word, word) for word in text.lower().split())
    return " ".join(word if _is_acronym(word, language) else word.lower() for word in text.split())


def _is_acronym(word: str, language: str) -> bool:
    return word.isupper() and 1 < len(word) < 6 and word.lower() not in dictionary(base_language(language))


@cache
def _commonest_spellings(language: str) -> dict[str, str]:
    """Capitals are often typed without their accents."""
    shares = frequencies(language)
    latin = (word for word, share in shares.items() if share > 1e-7 and not word.isascii() and word < "ɐ")
    common = sorted(latin, key=shares.__getitem__)
    return {bare: word for word in common if shares[word] > shares.get(bare := fold(word), 0)}


@lru_cache(maxsize=100_000)
def content_words(text: str, language: str) -> tuple[str, ...]:
    tokens = (token.text for token in tokenize(text, language) if is_word(token.text))
    words = [part for token in tokens for part in compound_parts(token, language)][:LONGEST_PHRASE]
    content = [word for word in words if word.isdigit() or zipf(word.rstrip("'"), language) < FUNCTION_WORD_ZIPF]
    return tuple(content or words or [text])


class Phrases:
    """Texts in readable form. The forms of one stem count as one word, spelled as the shortest of them."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self.texts, self.language = list(texts), base_language(language)
        self.stems: dict[str, int] = {}
        self.words: list[str] = []
        members, starts = [], [0]
        for text in self.texts:
            for word in content_words(text, self.language):
                number = self.stems.setdefault(stem(word, self.language), len(self.stems))
                if number == len(self.words):
                    self.words.append(word)
                elif len(word) < len(self.words[number]):
                    self.words[number] = word
                members.append(number)
            starts.append(len(members))
        self.members, self.starts = np.array(members, np.int64), np.array(starts, np.int64)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def heads(self) -> np.ndarray:
        """The place in each phrase where the language usually has the head."""
        return self.lengths * 0 if grammar(self.language).head_first else self.lengths - 1

    @cached_property
    def owners(self) -> np.ndarray:
        """The phrase that each member word stands in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def weights(self) -> np.ndarray:
        """A word that many terms share says less about any one of them."""
        counts = np.bincount(self.members, minlength=len(self.words))
        return np.log((len(self) + 20) / (counts + 1)).clip(0.5).astype(np.float32)

    @cached_property
    def bags(self) -> sparse.csr_array:
        shape = len(self), len(self.words)
        return sparse.csr_array((self.weights[self.members], (self.owners, self.members)), shape=shape)
