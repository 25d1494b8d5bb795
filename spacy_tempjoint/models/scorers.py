"""The small networks that score words and tuples from the encoder's vectors.

Each is one function of its parameters. NumPy runs it at inference, and torch in training.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, NumpyOps, glorot_uniform_init

from .blas import one_blas_thread
from .candidates import N_FEATURE_VALUES, Candidates
from .heads import Floats, Scorer

Array = Any
"""A NumPy array or a torch tensor."""
Params = dict[str, Array]


class Backend(NamedTuple):
    """The operations that NumPy and torch spell differently."""

    affine: Callable[[Array, Array, Array], Array]
    relu: Callable[[Array], Array]
    """May overwrite its argument."""
    take: Callable[[Array, Array], Array]
    hstack: Callable[[list[Array]], Array]
    dropout: Callable[[Array], Array]


def _affine(rows: Floats, weights: Floats, bias: Floats) -> Floats:
    product = rows @ weights.T
    product += bias
    return product


# Scorers stay on the CPU after `spacy.require_gpu()` too.
_OPS = NumpyOps()
_NUMPY = Backend(
    _affine,
    lambda rows: np.maximum(rows, 0, out=rows),
    lambda table, rows: table.take(rows, axis=0),
    lambda blocks: np.concatenate(blocks, axis=1),
    lambda rows: rows,
)


def torch_backend(dropout: float) -> Backend:
    import torch
    from torch.nn import functional

    return Backend(
        functional.linear,
        lambda rows: rows.clip(0, None),
        # On a GPU, the gradient of `table[rows]` is much slower where rows repeat.
        lambda table, rows: table.index_select(0, rows),
        torch.hstack,
        lambda rows: functional.dropout(rows, dropout),
    )


def build_word_scorer(width: int, hidden_width: int, n_outputs: int) -> Scorer:
    """One hidden layer over each word's vector."""
    shapes = {"hidden": (hidden_width, width), "output": (n_outputs, hidden_width)}
    return _build("tempjoint_word_scorer", _score_words, _word_indices, shapes, {})


def build_tuple_scorer(width: int, hidden_width: int, n_roles: int, n_outputs: int) -> Scorer:
    """Score tuples as `MLP([relu(Σ Pᵣ + features), P₀ ⊙ P₁, P₀ ⊙ P₂, …])`.

    Pᵣ is the projection for role r of a mention, the mean of its first and last word. Each
    mention is projected once, so that a further tuple costs little.
    """
    shapes = {
        "roles": (n_roles * hidden_width, width),
        "hidden": (hidden_width // 2, n_roles * hidden_width),
        "output": (n_outputs, hidden_width // 2),
    }
    features = {"features": np.zeros((N_FEATURE_VALUES, hidden_width), dtype=np.float32)}
    return _build("tempjoint_tuple_scorer", _score_tuples, _tuple_indices, shapes, features)


def _layer(backend: Backend, params: Params, name: str, rows: Array) -> Array:
    return backend.affine(rows, params[name], params[f"{name}_bias"])


def _classify(backend: Backend, params: Params, rows: Array) -> Array:
    hidden = backend.relu(_layer(backend, params, "hidden", rows))
    return _layer(backend, params, "output", backend.dropout(hidden))


def _word_indices(candidates: Candidates) -> tuple[Array, ...]:
    return (candidates.rows,)


def _score_words(backend: Backend, params: Params, table: Array, rows: Array) -> Array:
    return _classify(backend, params, backend.take(table, rows))


def _tuple_indices(candidates: Candidates) -> tuple[Array, ...]:
    """The ends of each distinct mention; by role, each tuple's projections; and its features."""
    rows, features = candidates
    n_tuples, n_roles, _ = rows.shape
    codes, uses = np.unique(rows[..., 0] << 32 | rows[..., 1], return_inverse=True)
    projections = uses.reshape(n_tuples, n_roles) * n_roles + np.arange(n_roles)
    return codes >> 32, codes & 0xFFFFFFFF, projections.T, features.T


def _score_tuples(backend: Backend, params: Params, table: Array, *indices: Array) -> Array:
    firsts, lasts, projections, features = indices
    mentions = (backend.take(table, firsts) + backend.take(table, lasts)) / 2
    projected = _layer(backend, params, "roles", mentions).reshape(-1, params["features"].shape[1])
    first, *others = (backend.take(projected, role) for role in projections)
    total = sum([*others, *(backend.take(params["features"], kind) for kind in features)], first)
    products = [first * other for other in others]
    return _classify(backend, params, backend.hstack([backend.relu(total), *products]))


class NetworkScorer(Model):
    """A Thinc model whose output is `network(backend, params, table, *indices(candidates))`."""

    network: Callable[..., Array]
    indices: Callable[[Candidates], tuple[Array, ...]]
    shapes: dict[str, tuple[int, int]]


def _build(
    name: str, network: Callable, indices: Callable, shapes: dict, params: dict[str, Any]
) -> Scorer:
    unset = {layer + suffix: None for layer in shapes for suffix in ("", "_bias")}
    scorer = NetworkScorer(
        name,
        _forward,
        init=_init,
        dims={"nO": shapes["output"][0]},
        params=unset | params,
        attrs={"dropout_rate": 0.0},
        ops=_OPS,
    )
    scorer.network, scorer.indices, scorer.shapes = network, indices, shapes
    return scorer


def _init(model: NetworkScorer, X: Any = None, Y: Any = None) -> None:
    for name, shape in model.shapes.items():
        model.set_param(name, glorot_uniform_init(_OPS, shape))
        model.set_param(f"{name}_bias", _OPS.alloc1f(shape[0]))


def _forward(
    model: NetworkScorer, inputs: tuple[Floats, Candidates], is_train: bool
) -> tuple[Floats, Callable]:
    table, indices = inputs[0], model.indices(inputs[1])
    params: Params = {name: model.get_param(name) for name in model.param_names}
    if not is_train:
        with one_blas_thread():
            return model.network(_NUMPY, params, table, *indices), lambda d_scores: None
    import torch

    params = {name: torch.tensor(value, requires_grad=True) for name, value in params.items()}
    vectors = torch.tensor(table, requires_grad=True)
    backend = torch_backend(model.attrs["dropout_rate"])
    scores = model.network(backend, params, vectors, *map(torch.from_numpy, indices))

    def backprop(d_scores: Floats) -> Floats:
        leaves = [vectors, *params.values()]
        gradients: Any = torch.autograd.grad(scores, leaves, torch.from_numpy(d_scores))
        d_table, *d_params = gradients
        for name, gradient in zip(params, d_params, strict=True):
            model.inc_grad(name, gradient.numpy())
        return d_table.numpy()

    return scores.detach().numpy(), backprop
