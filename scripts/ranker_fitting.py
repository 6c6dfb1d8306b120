"""Fit one of the ranker's small networks."""

from dataclasses import dataclass

import numpy as np
import torch

from aligner.evidence.pairs import Evidence, Pairs
from aligner.ranking.model import Model, table


@dataclass
class Examples:
    """One run's pairs with their evidence, and which of them are right."""

    name: str
    pairs: Pairs
    evidence: Evidence
    right: np.ndarray

    def only(self, kept: np.ndarray) -> "Examples":
        return Examples(self.name, self.pairs[kept], {k: v[kept] for k, v in self.evidence.items()}, self.right[kept])


def choice_loss(scores: torch.Tensor, right: torch.Tensor, groups: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Each term chooses one of its right partners or, if it has none, "no partner", whose score is zero."""
    odds, size = scores.clamp(-25, 25).exp(), int(groups.max()) + 1

    def total(values: torch.Tensor) -> torch.Tensor:
        return torch.zeros(size).index_add(0, groups, values)

    chosen = total(odds * right) + (total(right) == 0)
    return ((total(odds).log1p() - chosen.log())[groups] * weights / total(torch.ones_like(odds))[groups]).sum()


def fit(
    runs: list[Examples], signals: list[str], hidden: int, decay: float, loss: str, steps: int = 60, seed: int = 0
) -> Model:
    """`loss` is "pairs" for each pair's own probability, "sources" for a choice by each source, or "both" sides.

    If "untaught" is among the signals, the network is a correction to that score, scaled by "trust".
    """
    torch.manual_seed(seed)
    values = np.concatenate([table(run.evidence, signals) for run in runs])
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-3
    inputs = torch.from_numpy((values - mean) / spread)
    right = torch.from_numpy(np.concatenate([run.right for run in runs])).float()
    start, trust = torch.zeros(1), torch.ones(1)
    if "untaught" in signals:
        start, trust = torch.from_numpy(np.concatenate([table(run.evidence, ["untaught", "trust"]) for run in runs])).T
    # A large run counts for more than a small one, but not in proportion.
    terms = [len(np.unique(run.pairs.source)) for run in runs]
    weights = torch.cat([torch.full((len(run.right),), size**-0.5) for run, size in zip(runs, terms, strict=True)])
    weights /= sum(size**0.5 for size in terms)

    def numbered(side: str) -> torch.Tensor:
        keys = np.concatenate([getattr(run.pairs, side) + (n << 32) for n, run in enumerate(runs)])
        return torch.from_numpy(np.unique(keys, return_inverse=True)[1])

    sides = [numbered(side) for side in {"pairs": [], "sources": ["source"], "both": ["source", "target"]}[loss]]
    direct, first, second = (
        torch.nn.Linear(len(signals), 1),
        torch.nn.Linear(len(signals), hidden),
        torch.nn.Linear(hidden, 1, bias=False),
    )
    parameters = [*direct.parameters(), *first.parameters(), *second.parameters()]
    optimizer = torch.optim.LBFGS(parameters, max_iter=steps, history_size=20, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        scores = start + trust * (direct(inputs) + second(first(inputs).tanh()))[:, 0]
        if sides:
            error = sum(choice_loss(scores, right, groups, weights) for groups in sides) / len(sides)
        else:
            error = torch.nn.functional.binary_cross_entropy_with_logits(scores, right, weights, reduction="sum")
        error = error + decay * sum(layer.weight.square().sum() for layer in (direct, first, second))
        error.backward()
        return error

    optimizer.step(step)
    slope, bias, layer, layer_bias, output = (parameter.detach().numpy() for parameter in parameters)
    return Model(
        signals,
        direct=slope[0] / spread,
        bias=float(bias[0] - slope[0] @ (mean / spread)),
        hidden=(layer / spread).T,
        hidden_bias=layer_bias - layer @ (mean / spread),
        output=output[0],
    )


def averaged(models: list[Model]) -> Model:
    """One network that gives the mean of several, whose quirks then cancel."""
    return Model(
        models[0].signals,
        direct=np.mean([model.direct for model in models], axis=0),
        bias=float(np.mean([model.bias for model in models])),
        hidden=np.hstack([model.hidden for model in models]),
        hidden_bias=np.hstack([model.hidden_bias for model in models]),
        output=np.hstack([model.output for model in models]) / len(models),
    )
