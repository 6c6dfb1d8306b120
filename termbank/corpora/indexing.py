"""The concordance's index: for each word and block of segments, the places where the word stands.

A place is a segment's number in its block, then the word's number in the segment, in 32 bits. The words of a
term are neighbours where their places differ by one. The index is plain rows, so both databases share it.
"""

import hashlib
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from aligner.text.grammar import grammar
from aligner.text.lemmas import hyphen_parts
from aligner.text.normalize import base_language
from aligner.text.tokens import is_word, split_chunk
from termbank.corpora import rows
from termbank.corpora.models import Corpus, Document, Posting, Segment
from termbank.jobs.monitor import JobMonitor

SHIFT = 16
BLOCK = 1 << SHIFT
PLACE = np.dtype("<u4")
_POSTINGS_A_TRANSACTION = 4_000


def posting_key(bank_id: int, language: str, word: str) -> int:
    name = f"{bank_id} {base_language(language)} {word}".encode()
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), "big", signed=True)


def readings(chunk: str, language: str) -> list[tuple[str, ...]]:
    """For each word of a run of characters, the keys that the term matcher knows it by. Punctuation has none."""
    parts = (part for token in split_chunk(chunk, language) for part in hyphen_parts(token.text))
    return [tuple(dict.fromkeys(grammar(language).readings(part))) if is_word(part) else () for part in parts]


class _Chunks(dict[str, int]):
    """Numbers each distinct run of characters, and analyses it once."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.words: dict[str, int] = {}
        self.lengths: list[int] = []  # of each chunk, in words
        self.bounds = [0]  # where each chunk's entries in the next two lists end
        self.offsets: list[int] = []
        self.keys_read: list[int] = []

    def __missing__(self, chunk: str) -> int:
        found = readings(chunk, self.language)
        for offset, keys in enumerate(found):
            for key in keys:
                self.offsets.append(offset)
                self.keys_read.append(self.words.setdefault(key, len(self.words)))
        self.lengths.append(len(found))
        self.bounds.append(len(self.offsets))
        number = self[chunk] = len(self)
        return number

    def postings(self, numbers: list[int], sizes: list[int]) -> Iterator[tuple[str, NDArray[np.uint32]]]:
        """`numbers` are a block's chunks in order, and `sizes` says how many each segment has."""
        chunks, bounds = np.array(numbers, np.int32), np.array(self.bounds, np.int32)
        before = np.concatenate([[0], np.cumsum(np.array(self.lengths, np.int32)[chunks])])
        firsts = np.cumsum(sizes) - sizes
        start = before[:-1] - np.repeat(before[firsts] - (np.arange(len(sizes)) << SHIFT), sizes)
        counts = np.diff(bounds)[chunks]
        entries = np.repeat(bounds[chunks] - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        both = np.array(self.keys_read, np.int64)[entries] << 32
        both |= np.repeat(start, counts) + np.array(self.offsets, np.int32)[entries]
        both.sort()
        keys, places = both >> 32, both.astype(PLACE)
        edges = [0, *(np.flatnonzero(np.diff(keys)) + 1).tolist(), len(keys)] if len(keys) else []
        words = list(self.words)
        for first, last in pairwise(edges):
            yield words[keys[first]], places[first:last]


@rows.in_bulk()
def index_corpus(corpus: Corpus, monitor: JobMonitor) -> None:
    waiting = Document.objects.ready().filter(corpus=corpus, indexed=False, segment_count__gt=0)
    counts = dict(waiting.values_list("pk", "segment_count"))
    sides = {"source": _Chunks(corpus.source_language), "target": _Chunks(corpus.target_language)}
    done, total = 0, 2 * sum(counts.values())
    for pk, count in counts.items():
        rows.remove_postings(pk)
        for block in range(0, (count + BLOCK - 1) // BLOCK):
            segments = Segment.objects.filter(document=pk).order_by("position")
            for column, chunks in sides.items():
                numbers: list[int] = []
                sizes: list[int] = []
                for first in range(block * BLOCK, min((block + 1) * BLOCK, count), BLOCK // 16):
                    monitor.progress(_("Indexing for search"), done / total)
                    texts = segments.filter(position__range=(first, first + BLOCK // 16 - 1))
                    split = [text.split() for text in texts.values_list(column, flat=True)]
                    sizes += map(len, split)
                    numbers += map(chunks.__getitem__, chain.from_iterable(split))
                    done += len(split)
                if numbers:
                    _write(corpus, pk, block, chunks.language, chunks.postings(numbers, sizes), monitor)
        Document.objects.filter(pk=pk).update(indexed=True)


def _write(
    corpus: Corpus,
    document_id: int,
    block: int,
    language: str,
    postings: Iterator[tuple[str, NDArray[np.uint32]]],
    monitor: JobMonitor,
) -> None:
    keyed = sorted((posting_key(corpus.bank_id, language, word), places.tobytes()) for word, places in postings)
    for batch in rows.batches(keyed, _POSTINGS_A_TRANSACTION):
        with transaction.atomic():
            monitor.confirm()
            values = [(document_id, block, key, places) for key, places in batch]
            rows.insert(Posting, ("document_id", "block", "key", "places"), values)
        rows.give_way()
