"""Where arithmetic runs. Importing this does not import torch."""

import warnings
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    import torch

WORTH_TORCH = 10**8  # steps; fewer are done before torch has started


class Hardware(NamedTuple):
    state: Literal["gpu", "cpu-build", "no-gpu", "gpu-failed"]
    detail: str = ""  # the GPU's name, or torch's own words for what went wrong


@cache
def hardware() -> Hardware:
    """Torch calls a GPU available even if it has no kernels for it, so a real product decides."""
    import torch

    if not torch.backends.cuda.is_built():
        return Hardware("cpu-build")
    with warnings.catch_warnings(record=True) as said:  # which is how it tells of a driver that is too old
        warnings.simplefilter("always")
        try:
            if not torch.cuda.is_available():
                return Hardware("gpu-failed", _first_line(said[0].message)) if said else Hardware("no-gpu")
            ones = torch.ones(8, 8, dtype=torch.float16, device="cuda")
            (ones @ ones).sum().item()
            return Hardware("gpu", torch.cuda.get_device_name())
        except RuntimeError as error:
            return Hardware("gpu-failed", _first_line(error))


def hardware_used() -> Hardware | None:
    """None if this process has needed no torch."""
    return hardware() if hardware.cache_info().currsize else None


def _first_line(problem: object) -> str:
    return str(problem).strip().partition("\n")[0][:300]


@cache
def device() -> "torch.device":
    import torch

    return torch.device("cuda" if hardware().state == "gpu" else "cpu")


def gpu_for(steps: int) -> "torch.device | None":
    return device() if steps >= WORTH_TORCH and device().type == "cuda" else None
