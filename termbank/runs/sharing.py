"""An encoder that offers parts of its work to the other workers on the gpu queue.

The run's own worker goes through the parts from the first, and idle workers take them from the last. It never waits
for them: a part that is not back when needed is done again, so a slow or dead helper costs nothing.
"""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

import numpy as np

from aligner.encoder import ENCODING, Encoder
from aligner.monitor import SILENT, Monitor
from termbank.corpora.rows import batches
from termbank.jobs import storage
from termbank.jobs.models import Job, Worker
from termbank.jobs.services import enqueue

# The same with one worker or many, so that batches, and with them every rounding, are the same too.
TERMS_IN_PART = 2000
SENTENCES_IN_PART = 500


class SharedEncoder(Encoder):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.parts_shared = 0

    def compute(self, texts: Sequence[str], monitor: Monitor = SILENT) -> np.ndarray:
        return np.concatenate(self.share(list(batches(texts, TERMS_IN_PART)), None, monitor, ENCODING))

    def word_vectors(
        self, sentences: Sequence[Sequence[str]], layer: int, monitor: Monitor = SILENT, stage: str = "Reading the text"
    ) -> list[np.ndarray]:
        if not sentences:
            return []
        order = sorted(range(len(sentences)), key=lambda place: sum(map(len, sentences[place])))
        parts = list(batches((sentences[place] for place in order), SENTENCES_IN_PART))
        vectors = [vector for part in self.share(parts, layer, monitor, stage) for vector in part]
        return [vectors[place] for place in np.argsort(order)]

    def share(self, parts: list[list[Any]], layer: int | None, monitor: Monitor, stage: str) -> list[Any]:
        offers = self.offer(parts, layer)
        results: dict[int, Any] = {}

        def report(fraction: float) -> None:
            monitor.progress(stage, (len(results) + fraction) / len(parts))

        for number, part in enumerate(parts):
            if number not in offers or Job.objects.queued().filter(pk=offers[number].pk).delete()[0]:
                results[number] = encode_part(self, part, layer, monitor, report)
        for number, offer in sorted(offers.items()):
            path = offer.payload["path"]
            done = Job.objects.filter(pk=offer.pk, state=Job.State.DONE).exists()
            Job.objects.filter(pk=offer.pk).delete()
            if done:
                results[number] = storage.load(f"{path}.out")
                self.parts_shared += 1
            elif number not in results:
                results[number] = encode_part(self, parts[number], layer, monitor, report)
            storage.delete(f"{path}.in", f"{path}.out")
        return [results[number] for number in range(len(parts))]

    def offer(self, parts: list[list[Any]], layer: int | None) -> dict[int, Job]:
        if len(parts) < 2 or not Worker.objects.alive().filter(queue="gpu").exclude(name=self.job.worker).exists():
            return {}
        offers = {}
        for number in reversed(range(1, len(parts))):
            path = f"{self.job.folder}/{uuid4().hex}"
            storage.save(f"{path}.in", parts[number])
            payload = {"path": path, "encoder": self.name, "layer": layer}
            offers[number] = enqueue("encode", self.job.bank, None, payload, parent=self.job)
        return offers


def encode_part(
    encoder: Encoder, part: Sequence[Any], layer: int | None, monitor: Monitor, report: Callable[[float], None]
) -> Any:
    network = encoder.load(monitor)
    return network.sentence_vectors(part, report) if layer is None else network.word_vectors(part, layer, report)
