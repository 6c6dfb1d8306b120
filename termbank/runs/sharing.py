"""An encoder that offers parts of its work to the other workers on the gpu queue.

The run's own worker goes through the parts from the first, and idle workers take them from the last. It never waits
for them: a part that is not back when needed is done again, so a slow or dead helper costs nothing.
"""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np

from aligner.encoder import SKETCH, Encoder
from aligner.encoder.cache import Text
from aligner.monitor import Monitor, PartMonitor
from termbank.database import batches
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

    def compute(self, texts: Sequence[Text], layer: int | None, monitor: Monitor, stage: str) -> Sequence[np.ndarray]:
        if layer == SKETCH:
            return super().compute(texts, layer, monitor, stage)
        parts = list(batches(texts, TERMS_IN_PART if layer is None else SENTENCES_IN_PART))
        offers = self.offer(parts, layer)
        results: dict[int, Sequence[np.ndarray]] = {}

        def do_here(number: int) -> None:
            share = PartMonitor(monitor, stage, len(results) / len(parts), 1 / len(parts))
            results[number] = Encoder.compute(self, parts[number], layer, share, stage)

        for number in range(len(parts)):
            if number not in offers or Job.objects.queued().filter(pk=offers[number].pk).delete()[0]:
                do_here(number)
        for number, offer in sorted(offers.items()):
            path = offer.payload["path"]
            done = Job.objects.filter(pk=offer.pk, state=Job.State.DONE).exists()
            Job.objects.filter(pk=offer.pk).delete()
            if done:
                results[number] = storage.load(f"{path}.out")
                self.parts_shared += 1
            elif number not in results:
                do_here(number)
            storage.delete(f"{path}.in", f"{path}.out")
        return [vector for number in range(len(parts)) for vector in results[number]]

    def offer(self, parts: list[list[Text]], layer: int | None) -> dict[int, Job]:
        if len(parts) < 2 or not Worker.objects.alive().filter(queue="gpu").exclude(name=self.job.worker).exists():
            return {}
        offers = {}
        for number in reversed(range(1, len(parts))):
            path = f"{self.job.folder}/{uuid4().hex}"
            storage.save(f"{path}.in", parts[number])
            payload = {"path": path, "encoder": self.name, "layer": layer}
            offers[number] = enqueue("encode", self.job.bank, None, payload, parent=self.job)
        return offers
