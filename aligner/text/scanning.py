"""The term matcher over a whole corpus at once. It finds what a `Matcher` without `pos` finds in each text."""

from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

import numpy as np

from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.text.matcher import By, Match, Matcher, _keys
from aligner.text.stream import TokenStream, offsets, ranges, token_stream
from aligner.text.tokens import Token

TOKENS_AT_ONCE = 100_000


class Hits(NamedTuple):
    term: np.ndarray
    first: np.ndarray  # token
    last: np.ndarray  # the token after


class KeyedText(NamedTuple):
    """All that a search needs of a corpus, whatever the terms. It holds no words, and can be saved."""

    form: np.ndarray  # as in a `TokenStream`
    bounds: np.ndarray
    parts: np.ndarray  # form n has the hyphenated parts parts[n]:parts[n + 1]
    readings: np.ndarray  # part n has the keys readings[n]:readings[n + 1]
    keys: np.ndarray  # as digests
    inside: np.ndarray  # for each key: it counts after a term's first word
    opens: np.ndarray  # it counts at the start of a term

    @classmethod
    def of(cls, stream: TokenStream, language: str, by: By = "lemma", monitor: Monitor = SILENT) -> "KeyedText":
        forms = []
        for number, form in enumerate(stream.forms):
            if number % 2000 == 0:
                monitor.progress(say("Looking up the words"), number / len(stream.forms))
            forms.append(_keys(form, language, by))
        parts = [(dict.fromkeys(inner + opening), inner, opening) for form in forms for inner, opening in form]
        return cls(
            stream.form,
            stream.bounds,
            offsets(np.fromiter(map(len, forms), int)),
            offsets(np.array([len(keys) for keys, _, _ in parts], int)),
            _digests([key for keys, _, _ in parts for key in keys]),
            np.array([key in inner for keys, inner, _ in parts for key in keys], bool),
            np.array([key in opening for keys, _, opening in parts for key in keys], bool),
        )

    def text_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.bounds, tokens, side="right") - 1

    def hits(self, matcher: Matcher) -> Hits:
        """Like `Matcher.find_in_words`: also those that overlap, and whatever their case."""
        found = [np.zeros((3, 0), np.int64)]
        if matcher._steps:
            trie = _Trie(matcher, self)
            for start in range(0, len(self.form), TOKENS_AT_ONCE):
                found += trie.walk(np.arange(start, min(start + TOKENS_AT_ONCE, len(self.form))))
        return Hits(*np.concatenate(found, axis=1))

    def cased_hits(self, matcher: Matcher, forms: Sequence[str]) -> Hits:
        """Those whose case fits, where it counts. `forms` are the stream's."""
        hits = self.hits(matcher)
        if not matcher.case_sensitive:
            return hits

        @cache
        def fits(term: int, *places: int) -> bool:
            return matcher._case_fits(term, [forms[place] for place in places])

        kept = ~np.array(matcher.case_sensitive)[hits.term]
        doubted = zip(*(column[~kept].tolist() for column in hits), strict=True)
        kept[~kept] = [fits(term, *self.form[first:last].tolist()) for term, first, last in doubted]
        return Hits(*(column[kept] for column in hits))


def _digests(keys: Sequence[str]) -> np.ndarray:
    return np.frombuffer(
        b"".join([blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys]), "<i8"
    )


def _look_up(ordered: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which are there, and where those are."""
    places = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    there = ordered[places] == wanted
    return there, places[there]


class _Rows:
    """Some values for each of many owners, which come in order."""

    def __init__(self, owners: np.ndarray, values: np.ndarray, count: int) -> None:
        self.sizes, self.values = np.bincount(owners, minlength=count), values
        self.starts = offsets(self.sizes)

    def of(self, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values of these owners, after the place of each one's owner among them."""
        sizes = self.sizes[owners]
        return np.repeat(np.arange(len(owners)), sizes), self.values[ranges(self.starts[owners], sizes)]


class _Trie:
    """A matcher's trie as arrays, which is walked from many tokens at once."""

    def __init__(self, matcher: Matcher, text: KeyedText) -> None:
        self.text, steps = text, matcher._steps
        vocabulary, keys = np.unique(_digests([key for _, key in steps]), return_inverse=True)
        nodes, self.width = np.array([node for node, _ in steps]), len(vocabulary)
        order = np.argsort(edges := nodes * self.width + keys)
        self.edges, self.children = edges[order], np.fromiter(steps.values(), int)[order]
        # Most steps lead nowhere, and a table of their hashes says so several times as fast as a search.
        self.may_lead = np.zeros(16 * len(steps) + 1, bool)
        self.may_lead[self.edges % len(self.may_lead)] = True
        self.has_children = np.bincount(nodes, minlength=len(steps) + 1) > 0
        endings = np.array([(node, term) for node, terms in sorted(matcher._endings.items()) for term in terms])
        self.endings = _Rows(endings[:, 0], endings[:, 1], len(steps) + 1)

        count = len(text.readings) - 1
        known, keys = _look_up(vocabulary, text.keys)
        parts, inner = np.repeat(np.arange(count), np.diff(text.readings))[known], text.inside[known]
        self.inner = _Rows(parts[inner], keys[inner], count)
        parts, keys = parts[text.opens[known]], keys[text.opens[known]]
        opens, edges = _look_up(self.edges, keys)  # those of the root, which is node 0
        self.opening = _Rows(parts[opens], self.children[edges], count)
        self.goes_on = np.ones(len(text.form) + 1, bool)
        self.goes_on[text.bounds] = False

    def walk(self, tokens: np.ndarray) -> Iterator[np.ndarray]:
        form, parts = self.text.form, self.text.parts
        kept, node = self.opening.of(parts[form[tokens]])
        first = token = tokens[kept]
        part = parts[form[token]]
        while len(node):
            part = part + 1
            whole = part == parts[form[token] + 1]
            token = token + whole
            ended, terms = self.endings.of(node[whole])
            yield np.stack([terms, first[whole][ended], token[whole][ended]])
            live = self.has_children[node] & (~whole | self.goes_on[token])
            first, token, node = first[live], token[live], node[live]
            part = np.where(whole[live], parts[form[token]], part[live])
            tried, keys = self.inner.of(part)
            wanted = node[tried] * self.width + keys
            likely = np.flatnonzero(self.may_lead[wanted % len(self.may_lead)])
            there, edges = _look_up(self.edges, wanted[likely])
            kept = tried[likely[there]]
            first, token, part, node = first[kept], token[kept], part[kept], self.children[edges]


def find_all(matcher: Matcher, texts: Sequence[str], monitor: Monitor = SILENT) -> list[list[Match]]:
    """`Matcher.find` of each text."""
    stream = token_stream(texts, matcher.language, monitor)
    hits = KeyedText.of(stream, matcher.language, matcher.by, monitor).cased_hits(matcher, stream.forms)
    order = np.argsort(hits.first, kind="stable")
    term, first, last = (column[order] for column in hits)
    # Hits that overlap, directly or through others, are a group.
    group = np.cumsum(first >= np.maximum.accumulate(np.concatenate([[0], last]))[:-1])
    columns = group, stream.text_number[first], term, first, last, stream.start[first], stream.end[last - 1]
    matches: list[list[Match]] = [[] for _ in texts]
    for _, members in groupby(zip(*(column.tolist() for column in columns), strict=True), lambda row: row[0]):
        rows = list(members)
        for _, number, found, _, _, start, end in _winners(matcher, texts[rows[0][1]], rows) if rows[1:] else rows:
            matches[number].append(Match(found, start, end))
    return matches


def _winners(matcher: Matcher, text: str, rows: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    def claim(row: tuple[int, ...]) -> tuple[object, ...]:
        term, first, last, start, end = row[2:]
        return first - last, first, matcher._distance(term, text, [Token("", start, end)])

    winners: list[tuple[int, ...]] = []
    taken: set[int] = set()
    for row in sorted(rows, key=claim):
        if taken.isdisjoint(tokens := range(row[3], row[4])):
            taken.update(tokens)
            winners.append(row)
    return sorted(winners, key=lambda row: row[3])
