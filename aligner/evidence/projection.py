"""Where a source term's occurrences land in their translations, through the word links."""

from dataclasses import dataclass

import numba
import numpy as np

from aligner.evidence.links import Links
from aligner.evidence.markov import SURE
from aligner.evidence.pairs import Evidence, Pairs
from aligner.terms import Candidates
from aligner.text.corpus import AnalyzedText
from aligner.text.grammar import grammar
from aligner.text.lemmas import word_key
from aligner.text.negation import privatives
from aligner.text.stream import offsets
from aligner.text.tags import CONTENT, Tag
from aligner.threads import in_parts

LONGEST = 8
PER_OCCURRENCE = 5
_BASE = np.uint64(0x9E3779B97F4A7C15)
_FUNCTION, _CONTENT, _BREAK = 0, 1, 2
_MEASURES = ("fit", "covered", "pure", "missed", "foreign", "weakest", "best")


def word_kinds(text: AnalyzedText) -> np.ndarray:
    """Terms start and end with content words, and never reach over a break."""
    kinds = np.isin(text.tag, (*CONTENT, Tag.NUM)).astype(np.uint8)
    negating = privatives(text.language)
    kinds[text.per_token(lambda form: form.lower() in negating)] = _CONTENT
    kinds[(text.tag == Tag.PUNCT) & ~text.per_token(lambda form: form in "-–/")] = _BREAK
    return kinds


@dataclass
class Landings:
    """Target phrases, each with the source term that landed on it, grouped into pairs."""

    pairs: Pairs  # a source term, and a target phrase's number, which is equal for its inflected forms
    evidence: Evidence
    spans: np.ndarray  # of the target text, pair after pair: the best fit, then those at least half as good
    bounds: np.ndarray

    def good_spans(self, pair: int) -> np.ndarray:
        return self.spans[self.bounds[pair] : self.bounds[pair + 1]]


class Projection:
    def __init__(self, links: Links, source: AnalyzedText, target: AnalyzedText, shapes: Candidates) -> None:
        self.links, self.source, self.target = links, source, target
        self.kinds = word_kinds(source), word_kinds(target)
        self.shaped = np.zeros((LONGEST + 1, len(target.form)), bool)
        self.shaped[shapes.last - shapes.first, shapes.first] = True
        rules, numbers = grammar(target.language), {"": 0}
        keys = (rules.modifier_key(word_key(form, target.language)) for form in target.forms)
        self.codes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.uint64)[target.form]
        self.codes[np.isin(target.tag, (Tag.DET, Tag.PUNCT))] = 0

    def land(self, spans: np.ndarray, bounds: np.ndarray) -> Landings:
        """`spans` are the occurrences of source terms, and `bounds` says where each term's start."""
        links, segments = self.links, self.source.text_number[spans[:, 0]].astype(np.int64)
        tables = links.starts, links.source_bounds, links.target_bounds, links.forward, links.backward
        parts = in_parts(_project, len(spans), spans, segments, *tables, *self.kinds, self.shaped)
        occurrence, landed, measures = map(np.concatenate, zip(*parts, strict=True))
        del parts
        occurrences = np.diff(bounds)
        term_of_span = np.repeat(np.arange(len(occurrences)), occurrences)
        phrases, keys = np.unique(_phrase_keys(self.codes, landed), return_inverse=True)
        keys = Pairs(term_of_span[occurrence], keys).keys
        # Terms are in order already, so each part of them can be sorted by itself.
        edges = np.searchsorted(occurrence, bounds)
        order = np.concatenate(in_parts(_best_first, len(occurrences), edges, keys, measures[:, 0]))
        keys, landed, measures = keys[order], landed.take(order, 0), measures.take(order, 0)
        opens = np.diff(keys, prepend=-1) != 0
        pairs, pair = Pairs.from_keys(keys[opens]), np.cumsum(opens) - 1
        times = np.bincount(pair)
        totals = {name: np.bincount(pair, measures[:, n], len(pairs)) for n, name in enumerate(_MEASURES)}

        def distinct_segments(groups: np.ndarray, where: np.ndarray, size: int) -> np.ndarray:
            return np.bincount(Pairs.union(Pairs(groups, where)).source, minlength=size)

        sentences = distinct_segments(term_of_span, segments, len(occurrences))
        good, segment = measures[:, 0] > 0.2, self.target.text_number[landed[:, 0]]
        in_text = np.sum(in_parts(_count_phrases, len(self.codes), self.codes, self.kinds[1], phrases), axis=0)
        frequency, seen = occurrences[pairs.source], in_text[pairs.target].clip(1)
        shaped = self.shaped[landed[:, 1] - landed[:, 0], landed[:, 0]]
        evidence = {
            **{name: totals[name] / times for name in ("covered", "pure", "missed", "foreign", "weakest")},
            "link_share": totals["fit"] / frequency,
            "best_share": totals["best"] / frequency,
            "frequency": np.log(frequency),
            "dice": (2 * times / (frequency + seen)).clip(0, 1),
            "shaped": np.bincount(pair, shaped, len(pairs)) / times,
            "linked": distinct_segments(pair[good], segment[good], len(pairs)),
            "sentences": sentences[pairs.source],
        }
        kept = measures[:, 0] >= measures[opens, 0][pair] / 2
        return Landings(pairs, evidence, landed[kept], offsets(np.bincount(pair[kept])))


def _best_first(first: int, last: int, edges: np.ndarray, keys: np.ndarray, fits: np.ndarray) -> np.ndarray:
    rows = slice(edges[first], edges[last])
    return rows.start + np.lexsort((-fits[rows], keys[rows]))


@numba.njit(cache=True, nogil=True)
def _phrase_keys(codes: np.ndarray, spans: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(spans), np.uint64)
    for n in range(len(spans)):
        for token in range(spans[n, 0], spans[n, 1]):
            if codes[token]:
                keys[n] = (keys[n] + codes[token]) * _BASE
    return keys


@numba.njit(cache=True, nogil=True)
def _count_phrases(start: int, end: int, codes: np.ndarray, kinds: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """How often each of the sorted keys starts among some tokens of the text."""
    counts = np.zeros(len(phrases), np.int32)
    for first in range(start, end):
        key = np.uint64(0)
        for token in range(first, min(first + LONGEST, len(codes))):
            if kinds[first] != _CONTENT or kinds[token] == _BREAK:
                break
            if codes[token]:
                key = (key + codes[token]) * _BASE
            if kinds[token] == _CONTENT:
                place = np.searchsorted(phrases, key)
                if place < len(phrases) and phrases[place] == key:
                    counts[place] += 1
    return counts


@numba.njit(cache=True, nogil=True, fastmath=True)
def _project(
    first_span: int,
    last_span: int,
    spans: np.ndarray,
    segments: np.ndarray,
    starts: np.ndarray,
    source_bounds: np.ndarray,
    target_bounds: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
    source_kinds: np.ndarray,
    target_kinds: np.ndarray,
    shaped: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each occurrence, the few target spans that hold its words' links and little else."""
    landed = np.zeros(((last_span - first_span) * PER_OCCURRENCE, 2), np.int32)
    measures = np.zeros((len(landed), len(_MEASURES)), np.float32)
    for n in range(first_span, last_span):
        segment, slot = segments[n], (n - first_span) * PER_OCCURRENCE
        if starts[segment] == starts[segment + 1]:
            continue
        top, left = source_bounds[segment], target_bounds[segment]
        height, width = source_bounds[segment + 1] - top, target_bounds[segment + 1] - left
        first, last = spans[n, 0] - top, spans[n, 1] - top
        own, foreign, strongest = np.zeros(width), np.zeros(width), np.zeros((last - first, width))
        any_content = (source_kinds[top + first : top + last] == _CONTENT).any()
        words = 0
        for i in range(height):
            inside = first <= i < last
            if source_kinds[top + i] != _CONTENT and (any_content or not inside):
                continue
            for j in range(width):
                cell = starts[segment] + i * width + j
                there, back = forward[cell] / SURE, backward[cell] / SURE
                link = 0.75 * max(there, back) + 0.25 * min(there, back)
                if inside:
                    own[j] += link
                    strongest[words, j] = link
                else:
                    foreign[j] += link
            words += inside
        everything = 0.0
        for j in range(width):
            own[j] = min(own[j], 1.0)
            everything += own[j] * (target_kinds[left + j] == _CONTENT)
        reached = np.zeros(words)
        for start in range(width):
            if target_kinds[left + start] != _CONTENT or own[start : start + 3].max() < 0.1:
                continue
            reached[:] = 0
            held, strange, weakest, size = 0.0, 0.0, 1.0, 0
            for end in range(start, min(start + LONGEST, width)):
                if target_kinds[left + end] == _BREAK:
                    break
                covered = 0.0
                for word in range(words):
                    reached[word] += strongest[word, end]
                    covered += min(reached[word], 1.0) / words
                if target_kinds[left + end] != _CONTENT:
                    continue
                held, strange, weakest, size = (
                    held + own[end],
                    strange + min(foreign[end], 1.0),
                    min(weakest, own[end]),
                    size + 1,
                )
                missed = min(everything - held, 2.0)
                fit = covered * held / size * np.exp(-0.5 * missed - 0.7 * strange)
                fit *= 1.0 if shaped[end + 1 - start, left + start] else 0.7
                place = slot + PER_OCCURRENCE - 1
                if fit <= max(measures[place, 0], 0.02):
                    continue
                while place > slot and measures[place - 1, 0] < fit:
                    for k in range(len(_MEASURES)):
                        measures[place, k] = measures[place - 1, k]
                    landed[place, 0], landed[place, 1] = landed[place - 1, 0], landed[place - 1, 1]
                    place -= 1
                landed[place, 0], landed[place, 1] = left + start, left + end + 1
                for k, value in enumerate((fit, covered, held / size, missed, strange, weakest)):
                    measures[place, k] = value
        measures[slot, -1] = 1
    rows = np.flatnonzero(measures[:, 0])
    return first_span + rows // PER_OCCURRENCE, landed[rows], measures[rows]
