"""A BiLSTM over windows that lie end to end. This module needs the `train` extra."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from thinc.api import Model

from .heads import Floats
from .layout import Ints

_DIRECTIONS = ("forward", "backward")
_WEIGHTS = ("input", "state", "bias")
# torch compiles a kernel for each shape, so padded lengths are rounded to a few.
_LENGTH_STEP = 8


def build_bilstm(width: int, state_width: int) -> Model[tuple[Floats, Ints], Floats]:
    """From rows and the length of each window to the rows' forward and backward states.

    The weights are Thinc's and the kernel is torch's. Each direction reads a copy of the windows
    that is padded after its last step, so no state depends on the rest of the batch.
    """
    return Model(
        "tempjoint_bilstm",
        _forward,
        init=_init,
        dims={"nI": width, "nO": 2 * state_width},
        params={f"{direction}_{name}": None for direction in _DIRECTIONS for name in _WEIGHTS},
        attrs={"dropout_rate": 0.0},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    n_states = model.get_dim("nO") // 2
    shapes = [(4 * n_states, model.get_dim("nI")), (4 * n_states, n_states), (4 * n_states,)]
    for name, shape in zip(model.param_names, shapes * 2, strict=True):
        values: Any = np.random.uniform(-1, 1, shape) / np.sqrt(n_states)
        model.set_param(name, values.astype(np.float32))


def _forward(model: Model, inputs: tuple[Floats, Ints], is_train: bool) -> tuple[Floats, Callable]:
    table, lengths = inputs
    rows = torch.nn.functional.dropout(
        torch.from_numpy(table), model.attrs["dropout_rate"], is_train
    )
    windows = np.repeat(np.arange(len(lengths)), lengths)
    steps = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[windows]
    shape = -(-int(lengths.max()) // _LENGTH_STEP) * _LENGTH_STEP, len(lengths)
    weights = {
        name: torch.from_numpy(model.get_param(name)).requires_grad_(is_train)
        for name in model.param_names
    }
    halves = []
    for direction, order in zip(_DIRECTIONS, (steps, lengths[windows] - 1 - steps), strict=True):
        slots = torch.from_numpy(order * len(lengths) + windows)
        padded = rows.new_zeros(shape[0] * shape[1], rows.shape[1]).index_copy_(0, slots, rows)
        own = [weights[f"{direction}_{name}"] for name in _WEIGHTS]
        halves.append(_run(padded.unflatten(0, shape), *own).flatten(0, 1).index_select(0, slots))
    states = torch.cat(halves, dim=1).float()

    def backprop(d_states: Floats) -> None:
        states.backward(torch.from_numpy(d_states))
        for name, weight in weights.items():
            gradient: Any = weight.grad
            model.inc_grad(name, gradient.numpy())

    return states.detach().numpy(), backprop


def _run(padded: torch.Tensor, *weights: torch.Tensor) -> torch.Tensor:
    _, state, bias = weights
    is_train = bias.requires_grad
    dtype = torch.bfloat16 if is_train and torch.cpu._is_avx512_bf16_supported() else torch.float32
    start = torch.zeros(1, padded.shape[1], state.shape[1], dtype=dtype)
    parameters = [weight.to(dtype) for weight in (*weights, torch.zeros_like(bias))]
    return torch.lstm(
        padded.to(dtype), (start, start), parameters, True, 1, 0.0, is_train, False, False
    )[0]
