"""Running text to sentences."""

import re

import sentencex

from aligner.text.normalize import base_language

# The library ends a sentence after a lone initial, as in "M. Dupont".
_INITIAL = re.compile(r"(?:^|[\s(])[^\W\d_a-zа-я]\. +$")


def split_sentences(text: str, language: str) -> list[str]:
    """A line break always ends a sentence."""
    sentences: list[str] = []
    for line in text.splitlines():
        pending = ""
        for piece in sentencex.segment(base_language(language), line):
            pending += piece
            if not (_INITIAL.search(piece[-8:]) and len(piece.split()) == 1):
                sentences.append(pending.strip())
                pending = ""
        sentences.append(pending.strip())
    return [sentence for sentence in sentences if sentence]
