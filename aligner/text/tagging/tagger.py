"""Both taggers together, within a fixed budget of encoder time."""

from zlib import crc32

import numpy as np

from aligner.encoder import Encoder
from aligner.monitor import Monitor
from aligner.text.stream import TokenStream, offsets, ranges
from aligner.text.tagging.head import STAGE, Head, head_for, passage_vectors
from aligner.text.tagging.lexical import LexicalTagger
from aligner.text.tagging.outputs import GROUPS, WIDTH, probabilities
from aligner.text.tags import Tag
from aligner.threads import in_parts

WORDS_TO_READ = 12_000
SPARINGLY = 5000
CONTEXTS_PER_FORM = 3
MARGIN = 3  # words on each side of a doubtful one
LONGEST_PASSAGE = 64
TOKENS_AT_ONCE = 4096
LEXICAL_WEIGHT = 0.8
FORM_WEIGHT = 0.8
SURE_MARGIN = 2.5
BARE_PRIOR = {Tag.NOUN: 2.5, Tag.ADJ: 1.0}  # the treebanks are news, with more names and verbs than a glossary


def tag_stream(
    stream: TokenStream, encoder: Encoder | None, monitor: Monitor, bare: bool = False, sparing: bool = False
) -> np.ndarray:
    """Rows with a column for each token: tag, gender, number, case, and whether the gender is sure.

    `bare` texts are terms, not sentences. `sparing` reads fewer words, if the language has a treebank.
    """
    labels = np.zeros((len(GROUPS) + 1, len(stream.form)), np.uint8)
    if not len(stream.form):
        return labels
    monitor.progress(STAGE)
    lexical = LexicalTagger(stream)
    leaning = np.zeros((len(stream.forms), WIDTH), np.float32)
    read, scores = np.zeros(0, np.int64), leaning[:0]
    if encoder and (head := head_for(encoder.identity(monitor), stream.language)):
        most = SPARINGLY if sparing and lexical.model.has_treebank else WORDS_TO_READ
        read, scores = _read(stream, _worth_reading(stream, lexical, most), head, encoder, monitor)
        leaning = _leaning(stream, read, scores)
    prior = np.zeros(WIDTH, np.float32)
    prior[list(BARE_PRIOR)] = [bare * score for score in BARE_PRIOR.values()]
    leaning += prior

    def label(start: int, end: int) -> None:
        for first in range(start, end, TOKENS_AT_ONCE):
            part = slice(first, min(first + TOKENS_AT_ONCE, end))
            labels[:, part] = _best(lexical.scores(np.r_[part]) + leaning.take(stream.form[part], axis=0))

    in_parts(label, len(stream.form))
    labels[:, read] = _best(prior + scores + LEXICAL_WEIGHT * lexical.scores(read))
    return labels


def _best(scores: np.ndarray) -> list[np.ndarray]:
    genders = scores[:, GROUPS[1]].T.copy()  # NumPy is slow to reduce many short rows
    runner_up = genders.sum(0) - genders.max(0) - genders.min(0)
    return [*(scores[:, group].argmax(1) for group in GROUPS), genders.max(0) - runner_up > SURE_MARGIN]


def _read(
    stream: TokenStream, tokens: np.ndarray, head: Head, encoder: Encoder, monitor: Monitor
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that the encoder saw with their neighbours, and the head's scores for them."""
    text = stream.text_number[tokens]
    gap = np.flatnonzero((np.diff(tokens) > 1) | (np.diff(text) > 0)) + 1
    passages = [part for run in np.split(tokens, gap) for part in np.array_split(run, len(run) // LONGEST_PASSAGE + 1)]
    scores = head.scores(passage_vectors(stream, passages, encoder, monitor))
    has_left = np.isin(tokens - 1, tokens) | (tokens == stream.bounds[text])
    has_right = np.isin(tokens + 1, tokens) | (tokens + 1 == stream.bounds[text + 1])
    return tokens[has_left & has_right], scores[has_left & has_right]


def _worth_reading(stream: TokenStream, lexical: LexicalTagger, most: int) -> np.ndarray:
    """A few passages for each form, the forms whose doubt costs the most tokens first."""
    if len(stream.form) <= most:
        return np.arange(len(stream.form))
    counts = np.bincount(stream.form)
    keys, first_use = np.unique(stream.form.astype(np.int64) << 32 | _context_hashes(stream), return_index=True)
    contexts = np.bincount(keys >> 32)
    taken = np.minimum(contexts, CONTEXTS_PER_FORM)
    form = np.repeat(np.arange(len(counts)), taken)
    nth = ranges(np.zeros_like(taken), taken)
    sample = first_use[offsets(contexts)[form] + nth]
    doubt = 1 - probabilities(lexical.scores(sample))[:, GROUPS[0]].max(1)
    worth = (np.bincount(form, doubt) / taken)[form] * np.sqrt(counts[form]) / (1 + nth)
    chosen = sample[np.argsort(-worth, kind="stable")[:most]]
    text = stream.text_number[chosen, None]
    around = (chosen[:, None] + np.arange(-MARGIN, MARGIN + 1)).clip(stream.bounds[text], stream.bounds[text + 1] - 1)
    tokens, first_need = np.unique(around, return_index=True)
    return np.sort(tokens[np.argsort(first_need)[:most]])


def _context_hashes(stream: TokenStream) -> np.ndarray:
    """Passages are drawn by their own words, so a corpus that has grown reads mostly those that it read before."""
    codes = np.array([crc32(form.encode(errors="replace")) for form in stream.forms], np.uint32)[stream.form]
    hashes = np.zeros_like(codes)
    for shift in range(-MARGIN, MARGIN + 1):
        hashes = (hashes ^ hashes >> 15) * np.uint32(0x9E3779B1) + np.roll(codes, shift)
    return hashes


def _leaning(stream: TokenStream, read: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """What the head made of each form, as scores to add wherever it stands. Zero for a form that it never saw."""
    votes = np.zeros((len(stream.forms), WIDTH), np.float32)
    np.add.at(votes, stream.form[read], probabilities(scores))
    return FORM_WEIGHT * np.log1p(votes / 0.1)
