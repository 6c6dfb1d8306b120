"""Find the segments that hold a term, in any inflected form, a page at a time."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from operator import itemgetter, or_

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from aligner.text.matcher import Matcher
from aligner.text.normalize import clean
from aligner.text.tokens import term_spellings
from termbank.banks.models import Bank
from termbank.corpora.indexing import BLOCK, PLACE, SHIFT, posting_key, readings
from termbank.corpora.models import Corpus, Document, Posting, Segment
from termbank.corpora.texts import columns_for, serves
from termbank.glossary.entries import MAX_TERM_LENGTH

MAX_PAGE = 200


@dataclass
class Hit:
    segment_id: int
    text: str
    spans: list[tuple[int, int]]
    other_text: str  # blank in comparable text
    other_language: str
    corpus: str
    document: str


@dataclass
class Page:
    hits: list[Hit] = field(default_factory=list)
    total: int = 0


def concordance(
    bank: Bank,
    text: str,
    language: str,
    other_language: str | None = None,
    offset: int = 0,
    limit: int = 10,
    *,
    corpus: Corpus | None = None,
) -> Page:
    """Parallel text comes first, in upload order. With `other_language`, only corpora of that pair are searched."""
    text = clean(text)[:MAX_TERM_LENGTH]
    corpora = {}
    for held in [corpus] if corpus else Corpus.objects.visible().filter(bank=bank).exclude(kind=Corpus.Kind.LISTS):
        own, _other = columns_for(held, language, other_language or "")
        if own and serves(held, language, other_language or ""):
            corpora[held.pk] = held, own
    found = sorted(
        _matches(bank, text, language, list(corpora)),
        key=lambda match: (corpora[match[0]][0].kind != Corpus.Kind.PARALLEL, match[1], match[2][0]),
    )
    page = Page(total=sum(len(positions) for _, _, positions in found))
    wanted: list[tuple[int, int]] = []
    skip, room = max(offset, 0), max(min(limit, MAX_PAGE), 0)
    for _, document, positions in found:
        wanted += [(document, position) for position in positions[skip : skip + room - len(wanted)].tolist()]
        skip = max(skip - len(positions), 0)
    if not wanted:
        return page
    # One list a document: given a pair of conditions a segment, PostgreSQL may read the whole document.
    parts = (Q(document=pk, position__in=[at for _, at in group]) for pk, group in groupby(wanted, itemgetter(0)))
    segments = Segment.objects.filter(reduce(or_, parts))
    names = ("pk", "source", "target", "document", "position", "document__corpus", "document__name")
    matcher = Matcher([text], language)
    for row in sorted(segments.values(*names), key=lambda row: wanted.index((row["document"], row["position"]))):
        held, own = corpora[row["document__corpus"]]
        other, other_code = ("target", held.target_language) if own == "source" else ("source", held.source_language)
        spans = [(match.start, match.end) for match in matcher.find(row[own])]
        page.hits.append(Hit(row["pk"], row[own], spans, row[other], other_code, held.name, row["document__name"]))
    return page


def _matches(bank: Bank, text: str, language: str, corpus_ids: list[int]) -> list[tuple[int, int, NDArray[np.int64]]]:
    """For each block that holds the term: its corpus, its document, and the positions of the segments."""
    phrases = []
    for spelling in term_spellings(text, language):
        words = [keys for chunk in spelling.split() for keys in readings(chunk, language)]
        phrases.append([(at, posting_key(bank.pk, language, keys[0])) for at, keys in enumerate(words) if keys])
    if not all(phrases) or not corpus_ids:
        return []
    documents = dict(Document.objects.ready().filter(corpus__in=corpus_ids, indexed=True).values_list("pk", "corpus"))
    keys = {key for phrase in phrases for _, key in phrase}
    blocks: defaultdict[tuple[int, int], dict[int, NDArray[np.uint32]]] = defaultdict(dict)
    postings = Posting.objects.filter(key__in=keys).values_list("document", "block", "key", "places")
    for document, block, key, places in postings:
        if document in documents:
            blocks[document, block][key] = np.frombuffer(places, PLACE)
    matches = []
    for (document, block), held in blocks.items():
        whole = [phrase for phrase in phrases if all(key in held for _, key in phrase)]
        starts = [_phrase([(offset, held[key]) for offset, key in phrase]) for phrase in whole]
        if any(map(len, starts)):
            segments = np.sort(np.concatenate(starts), kind="stable") >> SHIFT
            distinct = segments[np.diff(segments, prepend=-1) > 0]
            matches.append((documents[document], document, distinct + block * BLOCK))
    return matches


def _phrase(words: list[tuple[int, NDArray[np.uint32]]]) -> NDArray[np.int64]:
    """The places of the rarest word at which every other word stands at its own distance."""
    (anchor, rarest), *others = sorted(words, key=lambda word: len(word[1]))
    found = rarest.astype(np.int64)
    for offset, places in others:
        needed = (found + offset - anchor).astype(PLACE)
        found = found[places[np.searchsorted(places, needed).clip(max=len(places) - 1)] == needed]
    return found
