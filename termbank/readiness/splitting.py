"""The shorter pairs inside a wordy one."""

from collections.abc import Sequence

from aligner.encoder import Encoder
from aligner.monitor import SILENT, Monitor
from aligner.terms import describe_terms
from termbank.usage.near import is_function_word, words_of

LONGEST = 5
PROPOSALS = 3


def shorter_pairs(
    parts: Sequence[str], target: str, source_language: str, target_language: str, monitor: Monitor = SILENT
) -> dict[str, list[str]]:
    """For each part of a source term, the stretches of its target that are closest in meaning, in citation form."""
    words = [word for word in words_of(target, target_language) if not is_function_word(word[0], target_language)]
    stretches = [
        target[first[1] : last[2]] for place, first in enumerate(words) for last in words[place : place + LONGEST]
    ] or [target]
    encoder = Encoder()
    similarity = encoder.encode(list(parts), monitor) @ encoder.encode(stretches, monitor).T
    sources, targets = describe_terms(parts, source_language), describe_terms(stretches, target_language)
    return {
        source.lemma: list(dict.fromkeys(targets[place].lemma for place in (-row).argsort()))[:PROPOSALS]
        for source, row in zip(sources, similarity, strict=True)
    }
