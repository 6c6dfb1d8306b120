"""The one place that loads and runs a transformer. Importing it does not import torch."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from aligner.encoder.cache import VectorCache
from aligner.monitor import SILENT, Monitor

if TYPE_CHECKING:
    from aligner.encoder.network import Network

LABSE = "sentence-transformers/LaBSE"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODING = "Reading the terms' meaning"
SAVE_EVERY = 20_000

_networks: dict[str, "Network"] = {}


class Encoder:
    """A model by hub name or folder. Its weights load on first use and stay loaded for the process."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name or os.environ.get("TERMBANK_ENCODER") or LABSE

    def load(self, monitor: Monitor = SILENT) -> "Network":
        if self.name not in _networks:
            from aligner.encoder.download import model_folder
            from aligner.encoder.network import Network

            folder = model_folder(self.name, monitor)
            monitor.progress("Loading the model")
            _networks[self.name] = Network(folder)
        return _networks[self.name]

    def encode(self, texts: Sequence[str], monitor: Monitor = SILENT) -> np.ndarray:
        """A unit vector for each text. Each distinct text is computed once and kept on disk."""
        if not texts:
            return np.zeros((0, 0), np.float32)
        with VectorCache(self.name) as cache:
            known = cache.get(texts)
            # Texts of like length go together, so that each part fills whole batches.
            missing = sorted({text for text in texts if text not in known}, key=lambda text: (len(text), text))
            for start in range(0, len(missing), SAVE_EVERY):
                part = missing[start : start + SAVE_EVERY]
                vectors = self.compute(part, _Part(monitor, start / len(missing), len(part) / len(missing)))
                computed = dict(zip(part, vectors.astype(np.float16), strict=True))
                cache.put(computed)
                known |= computed
        return np.array([known[text] for text in texts], dtype=np.float32)

    def compute(self, texts: Sequence[str], monitor: Monitor = SILENT) -> np.ndarray:
        """The uncached work behind `encode`; a subclass may share it among machines."""
        return self.load(monitor).sentence_vectors(texts, lambda done: monitor.progress(ENCODING, done))

    def word_vectors(
        self, sentences: Sequence[Sequence[str]], layer: int, monitor: Monitor = SILENT, stage: str = "Reading the text"
    ) -> list[np.ndarray]:
        """For each sentence, each word's mean state after `layer` layers. Later layers are not run."""
        if not sentences:
            return []
        return self.load(monitor).word_vectors(sentences, layer, lambda done: monitor.progress(stage, done))


class _Part(Monitor):
    """Reports one part's encoding as its share of the whole."""

    def __init__(self, whole: Monitor, start: float, share: float) -> None:
        self.whole, self.start, self.share = whole, start, share

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        self.whole.progress(stage, self.start + self.share * fraction if stage == ENCODING else fraction)
