"""What a word means where it stands: the encoder's states for it inside a few of its sentences.

Alone, French `rate` or `sang` reads as English, and `pitch` has its everyday sense.
"""

import numpy as np

from aligner.arithmetic import unit
from aligner.encoder import Encoder
from aligner.evidence.meaning import centred
from aligner.evidence.pairs import Pairs
from aligner.messages import say
from aligner.monitor import Monitor
from aligner.text.corpus import AnalyzedText

LAYER = 8
WINDOW = 5  # tokens on each side
WINDOWS_AT_ONCE = 2000
STAGE = say("Reading terms in their sentences")


def sense_vectors(
    text: AnalyzedText, words: np.ndarray, views: np.ndarray, encoder: Encoder, monitor: Monitor
) -> np.ndarray:
    """A centred vector for each word, seen as often as `views` asks. `words` has each token's word, or -1."""
    windows = _windows(text, words, views)
    if not windows:
        return np.zeros((len(views), encoder.word_vectors([["."]], LAYER).shape[1]), np.float32)

    def summed(part: list[slice]) -> np.ndarray:
        sentences = [[text.forms[form] for form in text.form[window].tolist()] for window in part]
        states = encoder.word_vectors(sentences, LAYER)
        shown = np.concatenate([words[window] for window in part])
        wanted = np.flatnonzero(shown >= 0)
        return Pairs(shown[wanted], wanted).matrix(np.ones(len(wanted)), (len(views), len(shown))) @ states

    sums = summed(windows[:WINDOWS_AT_ONCE])
    for start in range(WINDOWS_AT_ONCE, len(windows), WINDOWS_AT_ONCE):
        monitor.progress(STAGE, start / len(windows))
        sums += summed(windows[start : start + WINDOWS_AT_ONCE])
    seen = sums.any(axis=1)
    sums[seen] = centred(unit(sums[seen]))
    return sums


def _windows(text: AnalyzedText, words: np.ndarray, views: np.ndarray) -> list[slice]:
    """Stretches of well-formed sentences. Each serves every word in it, so common words come free with rare ones."""
    order = np.lexsort((-text.example_quality[text.text_number], words))
    starts = np.searchsorted(words[order], np.arange(len(views) + 1))
    counts, seen, windows = np.diff(starts), np.zeros(len(views) + 1, np.int64), []
    for word in sorted(np.flatnonzero(views).tolist(), key=counts.__getitem__):
        missing = min(views[word], counts[word]) - seen[word]
        if missing <= 0:
            continue
        step = max(1, counts[word] // (2 * missing))
        for token in order[starts[word] : starts[word + 1] : step][:missing].tolist():
            first, last = text.bounds[text.text_number[token] :][:2]
            windows.append(slice(max(token - WINDOW, first), min(token + WINDOW + 1, last)))
            seen[words[windows[-1]]] += 1
    return windows
