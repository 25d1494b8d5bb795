"""Makes a BERT encoder's feed-forward parts narrower, with the least change to their output.

Neurons go one at a time, and the others are refitted to stand in for each (Hassibi and Stork 1992).
"""

from collections.abc import Sequence
from typing import Any

import torch

from ...models.transformer import Packed, encode_packed

_DAMPING = 0.001


def prune(encoder: Any, samples: Sequence[Packed], n_neurons: int) -> None:
    """Leave `n_neurons` in each layer, judged by what they do on `samples`."""
    for layer in encoder.encoder.layer:
        widen, narrow = layer.intermediate.dense, layer.output.dense
        moments = _moments(encoder, narrow, samples)
        with_bias = torch.column_stack([narrow.weight, narrow.bias]).detach().double()
        kept, refitted = choose_neurons(moments, with_bias, n_neurons)
        weights = widen.weight[kept], widen.bias[kept], refitted[:, :-1], refitted[:, -1]
        widen.weight, widen.bias, narrow.weight, narrow.bias = (
            torch.nn.Parameter(weight.float().contiguous()) for weight in weights
        )
    encoder.config.intermediate_size = n_neurons


def _moments(encoder: Any, linear: Any, samples: Sequence[Packed]) -> torch.Tensor:
    """The mean product of each two inputs of `linear`. The last input is the bias's constant 1."""
    seen: list[torch.Tensor] = []
    with linear.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].flatten(0, 1))):
        for packed in samples:
            encode_packed(encoder, packed, is_train=False)
    rows = torch.nn.functional.pad(torch.cat(seen).float(), (0, 1), value=1.0)
    return (rows.T @ rows).double() / len(rows)


def choose_neurons(
    moments: torch.Tensor, weights: torch.Tensor, n_kept: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """The inputs to keep, and the least-squares weights for them and for the last, which stays."""
    ridge = _DAMPING * moments.diagonal().mean() * torch.ones_like(moments[0]).diag()
    inverse, weights = torch.linalg.inv(moments + ridge), weights.clone()
    is_kept = torch.ones_like(moments[0], dtype=torch.bool)
    for _ in range(len(moments) - 1 - n_kept):
        costs = (weights.square().sum(0) / inverse.diagonal()).where(is_kept, torch.inf)
        cheapest = costs[:-1].argmin()
        shares = inverse[cheapest] / inverse[cheapest, cheapest]
        weights.addr_(weights[:, cheapest].clone(), shares, alpha=-1)
        inverse.addr_(inverse[:, cheapest].clone(), shares, alpha=-1)
        is_kept[cheapest] = False
    return is_kept[:-1].nonzero()[:, 0], weights[:, is_kept]
