"""The concordance's index: for each word and block of segments, the places where the word stands.

A place is a segment's number in its block, then the word's number in the segment, in 32 bits. The words of a
term are neighbours where their places differ by one. The index is plain rows, so both databases share it.
"""

import hashlib
from array import array
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise
from operator import itemgetter

import numpy as np
from django.db import IntegrityError, transaction

from aligner.text.grammar import grammar
from aligner.text.lemmas import hyphen_parts
from aligner.text.normalize import base_language
from aligner.text.stream import ranges
from aligner.text.tokens import is_word, split_chunk
from termbank import database
from termbank.corpora import rows
from termbank.corpora.models import Corpus, Document, Posting, Segment
from termbank.jobs.monitor import JobMonitor
from termbank.wording import gettext as _

SHIFT = 16
BLOCK = 1 << SHIFT
PLACE = np.dtype("<u4")
_POSTINGS_A_TRANSACTION = 10_000

Row = tuple[int, int, int, bytes]  # document, block, key and places


def posting_key(bank_id: int, language: str, word: str) -> int:
    name = f"{bank_id} {base_language(language)} {word}".encode()
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), "big", signed=True)


def readings(chunk: str, language: str) -> list[tuple[str, ...]]:
    """For each word of a run of characters, the keys that the term matcher knows it by. Punctuation has none."""
    parts = (part for token in split_chunk(chunk, language) for part in hyphen_parts(token.text))
    return [_keys(part, language) for part in parts]


@lru_cache(maxsize=100_000)
def _keys(part: str, language: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(grammar(language).readings(part))) if is_word(part) else ()


class _Chunks(dict[str, int]):
    """Numbers each distinct run of characters, and analyses it once."""

    def __init__(self, bank_id: int, language: str) -> None:
        self.bank_id, self.language = bank_id, language
        self.words: dict[str, int] = {}
        # NumPy reads these in place, so a short document costs no more for coming after a large vocabulary.
        self.hashes = array("q")  # of each word
        self.lengths = array("i")  # of each chunk, in words
        self.bounds = array("i", [0])  # where each chunk's entries in the next two arrays end
        self.offsets, self.words_read = array("i"), array("q")

    def __missing__(self, chunk: str) -> int:
        found = readings(chunk, self.language)
        for offset, keys in enumerate(found):
            for key in keys:
                if key not in self.words:
                    self.words[key] = len(self.words)
                    self.hashes.append(posting_key(self.bank_id, self.language, key))
                self.offsets.append(offset)
                self.words_read.append(self.words[key])
        self.lengths.append(len(found))
        self.bounds.append(len(self.offsets))
        number = self[chunk] = len(self)
        return number

    def postings(self, numbers: list[int], sizes: list[int]) -> list[tuple[int, bytes]]:
        """Keys with their places. `numbers` are a block's chunks in order; `sizes` says how many each segment has."""
        chunks, bounds = np.array(numbers, np.int32), np.asarray(self.bounds)
        before = np.concatenate([[0], np.cumsum(np.asarray(self.lengths)[chunks])])
        firsts = np.cumsum(sizes) - sizes
        start = before[:-1] - np.repeat(before[firsts] - (np.arange(len(sizes)) << SHIFT), sizes)
        counts = bounds[chunks + 1] - bounds[chunks]
        entries = ranges(bounds[chunks], counts)
        both = np.asarray(self.words_read)[entries] << 32
        both |= np.repeat(start, counts) + np.asarray(self.offsets)[entries]
        both.sort()
        words, places = both >> 32, both.astype(PLACE).tobytes()
        firsts = np.flatnonzero(np.diff(words, prepend=-1))
        edges = pairwise([*(firsts * PLACE.itemsize).tolist(), len(places)])
        keys = np.asarray(self.hashes)[words[firsts]].tolist()
        return [(key, places[first:last]) for key, (first, last) in zip(keys, edges, strict=True)]


class _Reader:
    """Makes the postings of some of a corpus's documents, and reports how far it is."""

    def __init__(self, corpus: Corpus, monitor: JobMonitor, *, indexed: bool) -> None:
        documents = Document.objects.ready().filter(corpus=corpus, indexed=indexed, segment_count__gt=0)
        self.counts = dict(documents.values_list("pk", "segment_count"))
        self.sides = {
            "source": _Chunks(corpus.bank_id, corpus.source_language),
            "target": _Chunks(corpus.bank_id, corpus.target_language),
        }
        self.monitor, self.done, self.total = monitor, 0, 2 * sum(self.counts.values())

    def blocks(self, document: int) -> range:
        return range((self.counts[document] + BLOCK - 1) // BLOCK)

    def postings(self, document: int, block: int) -> Iterator[Row]:
        segments = Segment.objects.filter(document=document).order_by("position")
        for column, chunks in self.sides.items():
            numbers: list[int] = []
            sizes: list[int] = []
            for first in range(block * BLOCK, min((block + 1) * BLOCK, self.counts[document]), BLOCK // 16):
                self.monitor.progress(_("Indexing for search"), self.done / self.total)
                texts = segments.filter(position__range=(first, first + BLOCK // 16 - 1))
                split = [text.split() for text in texts.values_list(column, flat=True)]
                sizes += map(len, split)
                numbers += map(chunks.__getitem__, chain.from_iterable(split))
                self.done += len(split)
            if numbers:
                yield from ((document, block, key, places) for key, places in chunks.postings(numbers, sizes))


@database.in_bulk()
def index_corpus(corpus: Corpus, monitor: JobMonitor) -> None:
    reader = _Reader(corpus, monitor, indexed=False)
    unwritten: list[Row] = []  # short documents share their transactions
    finished: list[int] = []
    for pk in reader.counts:
        rows.remove_postings(pk)
        for block in reader.blocks(pk):
            unwritten += reader.postings(pk, block)
            if len(unwritten) >= 5 * _POSTINGS_A_TRANSACTION:
                _write(unwritten, finished, monitor)
                unwritten, finished = [], []
        finished.append(pk)
    _write(unwritten, finished, monitor)


@database.in_bulk()
def renew_index(corpus: Corpus, monitor: JobMonitor) -> int:
    """Bring the index into line with the grammars, and give the number of rows added or removed.

    A block's new postings are written before its old ones go, so the concordance answers throughout.
    """
    reader, changed = _Reader(corpus, monitor, indexed=True), 0
    for pk, block in ((document, block) for document in reader.counts for block in reader.blocks(document)):
        missing, stale = set(reader.postings(pk, block)), []
        for posting, key, places in Posting.objects.filter(document=pk, block=block).values_list("pk", "key", "places"):
            try:
                missing.remove((pk, block, key, bytes(places)))
            except KeyError:
                stale.append(posting)
        try:
            _write(list(missing), [], monitor)
        except IntegrityError:
            if Document.objects.filter(pk=pk).exists():  # or else it was deleted meanwhile
                raise
        for ids in database.batches(stale, rows.BATCH):
            Posting.objects.filter(pk__in=ids).delete()
            database.give_way()
        changed += len(missing) + len(stale)
    return changed


def _write(postings: list[Row], finished: list[int], monitor: JobMonitor) -> None:
    """In the order of their keys, so that each transaction touches one part of the table's index."""
    for batch in database.batches(sorted(postings, key=itemgetter(2)), _POSTINGS_A_TRANSACTION):
        with transaction.atomic():
            monitor.confirm()
            database.insert(Posting, ("document_id", "block", "key", "places"), batch)
        database.give_way()
    Document.objects.filter(pk__in=finished).update(indexed=True)
