"""A weight matrix, applied in the fastest precision that leaves the vectors all but unchanged."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from aligner.encoder.device import device

Linear = Callable[[Tensor], Tensor]
Precision = Callable[[Tensor, Tensor], Linear]  # takes a weight and a bias


@cache
def fastest() -> Precision:
    if device().type == "cuda":
        return Float16
    instructions, can = torch.backends.cpu.get_cpu_capability(), torch.cpu.get_capabilities()
    if instructions == "AVX512" and (can.get("avx512_bf16") or can.get("amx_bf16")):
        return BFloat16
    return Int8 if instructions.startswith("AVX") else Float32


class Float32:
    dtype = torch.float32

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.weight, self.bias = weight.to(device(), self.dtype), bias.to(device(), self.dtype)

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.linear(rows.to(self.dtype), self.weight, self.bias)


class Float16(Float32):
    dtype = torch.float16


class BFloat16:
    """For processors that multiply it natively; emulated, it is slower than float32."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.weight, self.bias = torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16()), bias.bfloat16()

    def __call__(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows.bfloat16(), self.weight, self.bias, "none", [], "")


class Int8:
    """Eight-bit products. The first rows that it sees must be typical, for they set each input's scale.

    One scale for all would lose the small inputs beside a few large ones. So each token has a range of its own, and
    inputs that are always large are shrunk while their weights grow to match.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.weight, self.bias = weight.float(), bias.float()
        self.packed: Tensor | None = None

    def fit(self, rows: Tensor) -> None:
        reach = rows.abs().amax(0)
        spread = reach.clamp(min=reach.quantile(0.75) + 1e-6).sqrt()
        weight = self.weight * spread
        # AVX2 adds two neighbouring products in 16 bits, so each two weights share the range of one.
        sizes = weight.abs() if len(reach) % 2 == 0 else functional.pad(weight.abs(), (0, 1))
        self.steps = (sizes[:, ::2] + sizes[:, 1::2]).amax(1).clamp(min=1e-12) / 127
        weight = weight.div_(self.steps[:, None]).round_()
        self.packed = torch.ops.onednn.qlinear_prepack(weight.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.shrink, self.offsets = 1 / spread, torch.stack([weight.sum(1) * self.steps, self.bias])
        del self.weight

    def __call__(self, rows: Tensor) -> Tensor:
        if self.packed is None:
            self.fit(rows)
        rows = rows * self.shrink
        low, high = rows.amin(1, keepdim=True), rows.amax(1, keepdim=True)
        step = ((high - low) / 255).clamp(min=1e-12)
        codes = rows.sub_(low - step / 2).mul_(1 / step).to(torch.uint8)
        sums = torch.ops.onednn.qlinear_pointwise(
            codes, 1.0, 0, self.packed, self.steps, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return sums.mul_(step).addmm_(torch.hstack([low, torch.ones_like(low)]), self.offsets)
