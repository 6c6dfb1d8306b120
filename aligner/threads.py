"""Spread loops that release the interpreter's lock over the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

T = TypeVar("T")

# Not the number of cores, so that sums come out the same on every machine.
PARTS = 16
WORTH_THREADS = 2000


def in_parts(work: Callable[..., T], size: int, *arguments: object) -> list[T]:
    """`work(start, end, *arguments)` for each of some consecutive ranges that make up `range(size)`."""
    if size < WORTH_THREADS:
        return [work(0, size, *arguments)]
    edges = np.linspace(0, size, PARTS + 1).astype(int).tolist()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(lambda start, end: work(start, end, *arguments), edges, edges[1:]))
