"""Pairs that word links favour, and that other pairs of the same run show to be wrong."""

from collections.abc import Callable
from difflib import SequenceMatcher

import numpy as np

from aligner.evidence.pairs import group_max, group_ranks
from aligner.ranking.cards import Shortlist
from aligner.text.lemmas import word_key
from aligner.text.normalize import fold

OWNED = 1.5  # the log odds that a pair loses when its target belongs to another term
DERIVED = 4.5  # and when that term is the word that its source is derived from
CLEARLY_CLOSER = 0.1  # in cosine
PLAUSIBLE = -1.0  # the score of a target that may be right
STEADY = 4  # sentences
ONLY_A_PART = 2.0  # log odds

Segments = Callable[[int], set[int]]  # those that show the pair at a place in the shortlist


def owned_by_others(shortlist: Shortlist, scores: np.ndarray) -> np.ndarray:
    """The log odds that each pair loses."""
    dice, targets = shortlist.evidence["dice"], shortlist.pairs.target
    # The target goes far more steadily with another term: `أعراض` is `symptôme`, not `asymptomatique`.
    steadier = group_max(targets, dice)[targets] > 3 * dice
    return np.maximum(OWNED * steadier, DERIVED * _is_the_base_words(shortlist, scores))


def _is_the_base_words(shortlist: Shortlist, scores: np.ndarray) -> np.ndarray:
    """`مستشفى` is in every translation of `hospitalisation`, and `رئة` in most of `pulmonaire`, but only as a part."""
    pairs, meaning, flags = shortlist.pairs, shortlist.evidence["meaning"], np.zeros(len(shortlist.pairs), bool)
    for pair, _ in _sharing(shortlist, scores):
        source, target = shortlist.sources[pairs.source[pair]], shortlist.targets[pairs.target[pair]]
        flags[pair] = (source.pos, target.pos) == ("adjective", "noun")
    for pair, base in derived(shortlist, scores):
        flags[pair] |= meaning[base] > meaning[pair] + CLEARLY_CLOSER
    return flags


def derived(shortlist: Shortlist, scores: np.ndarray) -> list[tuple[int, int]]:
    """The pairs whose word is built on a noun that has their target, each with that noun's pair."""
    texts = [shortlist.sources[n].text for n in shortlist.pairs.source.tolist()]
    return [(pair, base) for pair, base in _sharing(shortlist, scores) if _is_built_on(texts[pair], texts[base])]


def _sharing(shortlist: Shortlist, scores: np.ndarray) -> list[tuple[int, int]]:
    """Each lone word's pair, with each pair that makes its target the first of a lone noun."""
    pairs = shortlist.pairs
    sources, targets = [shortlist.sources[n] for n in pairs.source.tolist()], pairs.target.tolist()
    lone = [n for n, source in enumerate(sources) if " " not in source.text]
    is_first = (scores >= group_max(pairs.source, scores)[pairs.source]).tolist()
    owners: dict[int, list[int]] = {}
    for n in lone:
        if is_first[n] and sources[n].pos == "noun":
            owners.setdefault(targets[n], []).append(n)
    return [(n, owner) for n in lone for owner in owners.get(targets[n], ())]


def _is_built_on(word: str, base: str) -> bool:
    if len(word) <= len(base) + 1:
        return False
    word, base = fold(word), fold(base)
    shared = sum(block.size for block in SequenceMatcher(None, word, base).get_matching_blocks() if block.size > 1)
    return shared >= max(4, 0.75 * len(base))


def wholes_first(shortlist: Shortlist, scores: np.ndarray, segments: Segments, language: str) -> np.ndarray:
    """`حجر` stands for `quarantaine` only inside `الحجر الصحي`, so it is no reason to doubt the whole."""
    sources, scores = shortlist.pairs.source, scores.copy()
    is_first = group_ranks(sources, scores) == 0
    steady = np.flatnonzero(is_first & (shortlist.evidence["linked"] >= STEADY))
    first_of = dict(zip(sources[steady].tolist(), steady.tolist(), strict=True))

    def words(pair: int) -> set[str]:
        return {word_key(word, language) for word in shortlist.targets[shortlist.pairs.target[pair]].text.split()}

    for part in np.flatnonzero(~is_first & np.isin(sources, sources[steady])).tolist():
        whole = first_of[sources[part]]
        if words(part) < words(whole) and len(segments(part) - segments(whole)) <= len(segments(part)) / 3:
            scores[part] -= ONLY_A_PART
    return scores


def translations_first(shortlist: Shortlist, scores: np.ndarray, segments: Segments) -> np.ndarray:
    """A copy means exactly what its source does, and so would beat the translation that is in use."""
    sources, scores = shortlist.pairs.source, scores.copy()
    copies = shortlist.evidence["copy"]
    plausible = np.flatnonzero(~copies & (scores > PLAUSIBLE))
    rivals: dict[int, list[int]] = {}
    for source, rival in zip(sources[plausible].tolist(), plausible.tolist(), strict=True):
        rivals.setdefault(source, []).append(rival)
    for copy in np.flatnonzero(copies).tolist():
        copied = segments(copy)
        # A word that the target language has too gives way only to a commoner translation.
        enough = len(copied) / 3 if shortlist.evidence["untranslated"][copy] else len(copied) + 1
        for rival in rivals.get(sources[copy], ()):
            if len(segments(rival) - copied) >= enough:  # what stands beside the copy is no translation of it
                scores[copy] = min(scores[copy], scores[rival] - 1)
    return scores
