"""What the small neural models share: seeding, the training loop and letters as numbers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import nn

from aligner.encoder.batching import one_thread
from aligner.encoder.device import device
from aligner.methods.vectors import SEED

PADDING, START, END, RARE = range(4)


@contextmanager
def repeatable() -> Iterator[np.random.Generator]:
    """Seed torch for the block only. One thread is the quickest for models this small, and fixes the order of sums."""
    with torch.random.fork_rng(), torch.backends.cudnn.flags(enabled=True, deterministic=True), one_thread():
        torch.manual_seed(SEED)
        yield np.random.default_rng(SEED)


def fit(
    model: nn.Module,
    loss: Callable[[int], torch.Tensor],
    steps: int,
    rate: float,
    report: Callable[[float], None],
    decay: float = 0.01,
) -> None:
    """`loss` takes the step's number. The rate warms up and then falls to zero."""
    optimizer = torch.optim.AdamW(model.parameters(), rate, weight_decay=decay, fused=True)
    for step in range(steps):
        report(step / steps)
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 20, 1, 2 * (1 - step / steps))
        optimizer.zero_grad()
        model.train()
        loss(step).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    model.eval()


def tensor(values: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(values).to(device())


def padded(rows: Sequence[Sequence[int]], filler: int = PADDING) -> torch.Tensor:
    width = max(map(len, rows))
    return tensor(np.array([[*row, *[filler] * (width - len(row))] for row in rows], np.int64))


class Alphabet:
    def __init__(self, words: Iterable[str], most: int, longest: int) -> None:
        self.letters = ["", "", "", "", *(letter for letter, _ in Counter("".join(words)).most_common(most))]
        self.numbers = {letter: number for number, letter in enumerate(self.letters)}
        self.longest = longest

    def __len__(self) -> int:
        return len(self.letters)

    def codes(self, words: Sequence[str]) -> torch.Tensor:
        """A row for each word, which ends in END."""
        return padded([[*(self.numbers.get(letter, RARE) for letter in word[: self.longest]), END] for word in words])
