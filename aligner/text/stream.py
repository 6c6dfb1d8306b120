"""A whole corpus as flat arrays of tokens."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.text.normalize import base_language
from aligner.text.tokens import split_chunk

TEXTS_AT_ONCE = 2000
_OTHER_SPACES = {code: " " for code in range(0x3001) if chr(code).isspace()}


@dataclass
class TokenStream:
    language: str  # without a region
    forms: list[str]  # the distinct tokens, as written
    form: np.ndarray  # for each token, its place in `forms`
    start: np.ndarray  # for each token, its characters within its text
    end: np.ndarray
    bounds: np.ndarray  # text n holds the tokens bounds[n]:bounds[n + 1]

    @cached_property
    def text_number(self) -> np.ndarray:
        """For each token."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))


def token_stream(texts: Sequence[str], language: str, monitor: Monitor = SILENT) -> TokenStream:
    """The same tokens as `tokenize` gives, with each distinct run of characters split once."""
    language = base_language(language)
    chunk_ids: dict[str, int] = defaultdict(count().__next__)
    empty = np.zeros(0, np.int32)
    chunks, chunks_in_text = [empty], []
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        monitor.progress(say("Splitting the text into words"), first / len(texts))
        batch = [t if t.isprintable() else t.translate(_OTHER_SPACES) for t in texts[first : first + TEXTS_AT_ONCE]]
        chunks.append(np.fromiter(map(chunk_ids.__getitem__, " ".join(batch).split(" ")), np.int32))
        chunks_in_text += [text.count(" ") + 1 for text in batch]
    chunk = np.concatenate(chunks)

    form_ids: dict[str, int] = defaultdict(count().__next__)
    splits = [split_chunk(text, language) for text in chunk_ids]
    table = np.array([(form_ids[t.text], t.start, t.end) for split in splits for t in split], np.int32).reshape(-1, 3)
    sizes = np.array([len(split) for split in splits], np.int64)
    widths = np.array([len(text) + 1 for text in chunk_ids], np.int64)

    first_chunk = offsets(np.array(chunks_in_text, np.int64))
    position = offsets(widths[chunk])
    position = position[:-1] - np.repeat(position[first_chunk[:-1]], chunks_in_text)
    tokens_in_chunk = sizes.take(chunk)
    rows = table.take(ranges(offsets(sizes).take(chunk), tokens_in_chunk), axis=0)
    shift = np.repeat(position.astype(np.int32), tokens_in_chunk)
    bounds = offsets(tokens_in_chunk)[first_chunk]
    return TokenStream(language, list(form_ids), rows[:, 0].copy(), rows[:, 1] + shift, rows[:, 2] + shift, bounds)


def offsets(sizes: np.ndarray) -> np.ndarray:
    """Where each of some consecutive blocks starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, dtype=np.int64, out=starts[1:])
    return starts


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Several ranges, one after another."""
    before = offsets(sizes)
    return np.repeat(starts - before[:-1], sizes) + np.arange(before[-1])
