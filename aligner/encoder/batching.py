"""Torch's work in batches: side by side on a processor, and as large as memory allows on a GPU."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import torch

from aligner.encoder.device import device


@contextmanager
def one_thread() -> Iterator[int]:
    """Gives the number of threads that torch would have used.

    Those wait for each other after every step, so another program on one core makes them all five times as slow.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)


class Batching:
    def __init__(self, most: int) -> None:
        """`most` is the size of a batch. It halves, for good, whenever the GPU runs out of memory."""
        self.most = most

    def run(
        self, work: Callable[[slice], torch.Tensor], sizes: np.ndarray
    ) -> Generator[tuple[slice, np.ndarray], None, None]:
        """Each batch of some items with these sizes, in order, and what `work` made of it."""
        before = np.cumsum([0, *sizes])

        def batches(start: int, stop: int) -> Iterator[slice]:
            while start < stop:
                end = int(np.searchsorted(before, before[start] + self.most, side="right")) - 1
                yield (batch := slice(start, min(max(end, start + 1), stop)))
                start = batch.stop

        def done(batch: slice) -> tuple[slice, np.ndarray]:
            try:
                with torch.inference_mode():
                    return batch, work(batch).cpu().numpy()
            except torch.OutOfMemoryError:
                if batch.stop - batch.start == 1:
                    raise
            self.most = min(self.most, int(before[batch.stop] - before[batch.start]) // 2)
            return batch, np.concatenate([done(part)[1] for part in batches(batch.start, batch.stop)])

        if device().type == "cuda":
            yield from map(done, batches(0, len(sizes)))
            return
        with one_thread() as cores, ThreadPoolExecutor(cores) as threads:
            yield from threads.map(done, batches(0, len(sizes)))
