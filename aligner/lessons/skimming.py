"""The encoder's vectors for seeds. Reading all of a large glossary would take most of a run's time."""

import numpy as np

from aligner.encoder import Encoder
from aligner.evidence.meaning import centred
from aligner.evidence.phrases import Phrases
from aligner.messages import say
from aligner.monitor import Monitor

MOST_READ = 12_000  # texts in each language
READING = say("Reading the seeds")


def skimmed(side: Phrases, whole: np.ndarray, encoder: Encoder, monitor: Monitor) -> np.ndarray:
    """Centred vectors. Of many terms only those at `whole` are read; the others are sums of their commoner words."""
    if len(side) <= MOST_READ:
        return centred(encoder.encode(side.texts, monitor, READING))
    common = np.argsort(-np.bincount(side.members), kind="stable")[:MOST_READ]
    read = encoder.encode([*(side.words[n] for n in common), *(side.texts[n] for n in whole)], monitor, READING)
    vectors = centred(side.bags[:, common] @ centred(read[: len(common)]))
    vectors[whole] = centred(read[len(common) :])
    return vectors
