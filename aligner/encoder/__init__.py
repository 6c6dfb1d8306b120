"""The one place that loads and runs a transformer. Importing it does not import torch."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from aligner.encoder.cache import Text, VectorCache
from aligner.encoder.known import LABSE as LABSE
from aligner.encoder.known import MINILM as MINILM
from aligner.encoder.known import REVISIONS, known_as
from aligner.errors import UserError
from aligner.messages import say
from aligner.monitor import SILENT, Monitor, PartMonitor

if TYPE_CHECKING:
    from aligner.encoder.network import Network

ENCODING = say("Reading the terms' meaning")
SAVE_EVERY = 20_000
SKETCH = 0  # the layer before the first

_networks: dict[str, "Network"] = {}


class Encoder:
    """A model by hub name or folder. Its weights load on first use and stay loaded for the process."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name or os.environ.get("TERMBANK_ENCODER") or LABSE

    @property
    def is_loaded(self) -> bool:
        return self.name in _networks

    def identity(self, monitor: Monitor = SILENT) -> str:
        """`LABSE` or `MINILM` for any copy of those, and otherwise its own name."""
        if self.name in REVISIONS:
            return self.name
        from aligner.encoder.download import model_folder

        return known_as(model_folder(self.name, monitor)) or self.name

    def load(self, monitor: Monitor = SILENT) -> "Network":
        if not self.is_loaded:
            from aligner.encoder.download import model_folder
            from aligner.encoder.network import Network

            folder = model_folder(self.name, monitor)
            monitor.progress(say("Loading the model"))
            _networks[self.name] = Network(folder)
        return _networks[self.name]

    def encode(self, texts: Sequence[str], monitor: Monitor = SILENT, stage: str = ENCODING) -> np.ndarray:
        """A unit vector for each text."""
        if not texts:
            return np.zeros((0, 0), np.float32)
        return np.array(self._remembered(texts, None, monitor, stage), dtype=np.float32)

    def sketch(self, texts: Sequence[str], monitor: Monitor = SILENT) -> np.ndarray:
        """A rough unit vector for each of one language's texts. It takes less time to make than to look up."""
        return np.array(self.compute(texts, SKETCH, monitor, ENCODING), dtype=np.float32)

    def word_vectors(
        self,
        sentences: Sequence[Sequence[str]],
        layer: int,
        monitor: Monitor = SILENT,
        stage: str = say("Reading the text"),
    ) -> np.ndarray:
        """A row for each word of each sentence: its mean state after `layer` layers. Later layers are not run."""
        flat = np.concatenate(self._remembered(list(map(tuple, sentences)), layer, monitor, stage), dtype=np.float32)
        return flat.reshape(sum(map(len, sentences)), -1)

    def compute(self, texts: Sequence[Text], layer: int | None, monitor: Monitor, stage: str) -> Sequence[np.ndarray]:
        """The uncached work, which a subclass may share out: terms' vectors or sketches, or a layer's word vectors."""
        return self.load(monitor).vectors(texts, layer, lambda done: monitor.progress(stage, done))

    def _remembered(self, texts: Sequence[Text], layer: int | None, monitor: Monitor, stage: str) -> list[np.ndarray]:
        """Each distinct text is computed once and kept on disk."""
        with VectorCache(self.name, layer) as cache:
            known = cache.get(texts)
            # Texts of like length go together, so that each batch holds few lengths.
            missing = sorted({text for text in texts if text not in known}, key=lambda text: (len(text), text))
            for start in range(0, len(missing), SAVE_EVERY):
                part = missing[start : start + SAVE_EVERY]
                share = PartMonitor(monitor, stage, start / len(missing), len(part) / len(missing))
                computed = dict(zip(part, map(np.ravel, self.compute(part, layer, share, stage)), strict=True))
                if not np.isfinite(np.concatenate(list(computed.values()))).all():
                    raise UserError(
                        say(
                            "The model %(name)s gave values that are not numbers; its weights may be damaged, or too "
                            "large for half precision.",
                            name=self.name,
                        )
                    )
                cache.put(computed)
                known |= computed
        return [known[text] for text in texts]
