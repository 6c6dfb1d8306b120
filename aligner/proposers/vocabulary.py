"""The words and phrases of a comparable text that are worth matching."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from aligner.arithmetic import sigmoid
from aligner.encoder import Encoder
from aligner.evidence.comparison import word_likeness
from aligner.evidence.links import stem_ids
from aligner.evidence.meaning import meanings
from aligner.evidence.pairs import Pairs
from aligner.evidence.phrases import Phrases, readable
from aligner.evidence.search import nearest, row_pairs, sparse_nearest, unit_rows
from aligner.evidence.spelling import UNLIKE, Spelling
from aligner.monitor import Monitor
from aligner.proposers.sources import Located
from aligner.records import Side
from aligner.terms import Candidates, describe
from aligner.text.corpus import AnalyzedText
from aligner.text.lemmas import term_key
from aligner.text.lexicon import frequencies, zipf
from aligner.text.normalize import base_language
from aligner.text.stream import ranges
from aligner.text.tags import CONTENT

COMPOSED_IN_ALL = 4000


def in_own_language(side: Side, other: str) -> Side:
    """Blank the sentences in the other language or in English, such as abstracts and references.

    Their words would match the other side's perfectly.
    """
    own = base_language(side.language)
    intruders = [code for code in dict.fromkeys((base_language(other), "en")) if code != own and frequencies(code)]
    if not frequencies(own) or not intruders:
        return side

    @cache
    def foreignness(word: str) -> float:
        return float(np.clip(max(zipf(word, code) for code in intruders) - zipf(word, own), -2, 2))

    def is_foreign(text: str) -> bool:
        words = re.findall(r"[^\W\d]{2,}", text.lower())
        return sum(map(foreignness, words)) > 0.4 * len(words) + 0.5

    return replace(side, texts=["" if is_foreign(text) else text for text in side.texts])


def commonest(found: Candidates, words: int, phrases: int) -> list[int]:
    lengths = (found.last - found.first)[found.bounds[:-1]]
    order = np.lexsort((lengths, -found.frequency))
    return [*order[lengths[order] == 1][:words].tolist(), *order[lengths[order] > 1][:phrases].tolist()]


def composed(
    terms: Located,
    language: str,
    text: AnalyzedText,
    found: Candidates,
    known_words: int,
    encoder: Encoder,
    monitor: Monitor,
) -> list[int]:
    """Candidates, however rare, whose words are spelled like a term's or mean much the same."""
    phrases = Phrases([readable(term.text, language) for term in terms.terms], language)
    ids, words = stem_ids(text)
    content = np.isin(text.tag, CONTENT)
    common = np.argsort(-np.bincount(ids, content), kind="stable")[:known_words]
    vectors = meanings([(phrases.words, language), ([words[n] for n in common], text.language)], encoder, monitor)
    cosines, places = nearest(vectors[0], vectors[1], 5)
    spelling, shape = Spelling(phrases.words, words), (len(phrases.words), len(words))
    alike = spelling.look_alikes()
    likeness = row_pairs(common[places]).matrix(word_likeness(cosines.ravel(), UNLIKE) ** 0.5, shape)
    likeness = likeness.maximum(alike.matrix(sigmoid(0.4 * (spelling.scores(alike) - 4)), shape))
    first, sizes = found.first[found.bounds[:-1]], (found.last - found.first)[found.bounds[:-1]]
    tokens, groups = ranges(first, sizes), np.repeat(np.arange(len(found)), sizes)
    bags = Pairs(groups, ids[tokens]).matrix(content[tokens], (len(found), len(words)))
    pairs, scores = sparse_nearest(unit_rows(phrases.bags) @ likeness, unit_rows(bags.sign()), 10)
    same_size = np.abs(bags.sum(axis=1)[pairs.target] - phrases.lengths[pairs.source]) <= (
        phrases.lengths[pairs.source] > 1
    )
    best_first = pairs.target[same_size][np.argsort(-scores[same_size], kind="stable")]
    return list(dict.fromkeys(best_first.tolist()))[:COMPOSED_IN_ALL]


def vocabulary(text: AnalyzedText, found: Candidates, groups: Sequence[int], first: Located | None = None) -> Located:
    """The terms in `first`, then the candidates in `groups` that are other terms."""
    terms, spans = (list(first.terms), list(first.spans)) if first else ([], [])
    taken = {term_key(term.text, text.language) for term in terms}
    for group in dict.fromkeys(groups):
        term = describe(text, found.spans(group))
        if (key := term_key(term.text, text.language)) not in taken:
            taken.add(key)
            terms.append(term)
            spans.append(found.spans(group))
    return Located(terms, spans, [])
