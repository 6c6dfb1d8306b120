"""Where arithmetic runs. Importing this does not import torch."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch

WORTH_TORCH = 10**8  # steps; fewer are done before torch has started


@cache
def device() -> "torch.device":
    import torch

    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def gpu_for(steps: int) -> "torch.device | None":
    return device() if steps >= WORTH_TORCH and device().type == "cuda" else None
