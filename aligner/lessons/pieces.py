"""Terms as bags of letter sequences. A piece is known by its checksum alone, so what is kept holds no words."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np
import regex
from scipy import sparse

from aligner.evidence.pairs import Pairs
from aligner.text.fragments import word_pieces
from aligner.text.normalize import fold

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def checksums(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter((crc32(text.encode(errors="replace")) for text in texts), np.uint32)


def places_in(known: np.ndarray, wanted: np.ndarray) -> Pairs:
    """The place of each wanted key that is among the sorted `known` ones, with its place there."""
    found = np.flatnonzero(np.isin(wanted, known))
    return Pairs(found, np.searchsorted(known, wanted[found]))


def bags(texts: Sequence[str]) -> tuple[sparse.csr_array, np.ndarray]:
    """A row for each text, in which every word counts alike, and the sorted checksums of the columns' pieces."""
    numbers: dict[str, int] = {}
    held = [
        (row, numbers.setdefault(word, len(numbers)))
        for row, text in enumerate(texts)
        for word in _WORD.findall(fold(text))
    ]
    pieces = [checksums(word_pieces(word)) for word in numbers]
    sizes = np.array([len(each) for each in pieces], np.int64)
    keys, columns = np.unique(np.concatenate([np.zeros(0, np.uint32), *pieces]), return_inverse=True)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    words = Pairs.of(held).matrix(np.ones(len(held)), (len(texts), len(sizes)))
    return words @ Pairs(owners, columns).matrix(sizes[owners] ** -0.5, (len(sizes), len(keys))), keys
