"""The Thinc layers that turn the encoder's vectors into scores, in training and at inference."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Dropout, Linear, Model, Relu, chain

from .candidates import N_FEATURE_VALUES, Candidates

Floats = NDArray[np.float32]
Scorer = Model[tuple[Floats, Candidates], Floats]
HeadModel = Model[tuple[list[Doc], list[Candidates]], Floats]

_CANDIDATES_AT_ONCE = 2048


def build_head(encoder: Model, scorer: Scorer) -> HeadModel:
    """Score each document's candidates from `encoder`, which gives an array of rows per Doc."""
    return Model(
        "tempjoint_head",
        _head_forward,
        layers=[encoder, scorer],
        refs={"encoder": encoder, "scorer": scorer},
    )


def _head_forward(
    model: HeadModel, inputs: tuple[list[Doc], list[Candidates]], is_train: bool
) -> tuple[Floats, Callable]:
    docs, candidates = inputs
    encoder, scorer = model.layers
    vectors, backprop_encoder = encoder(docs, is_train)
    starts = np.cumsum([0, *map(len, vectors)])
    table = vectors[0] if len(vectors) == 1 else np.concatenate(vectors)
    rows = np.concatenate([c.rows + start for c, start in zip(candidates, starts, strict=False)])
    features = np.concatenate([c.features for c in candidates])
    backprop_scorer = None
    if not len(rows):
        scores = np.zeros((0, scorer.get_dim("nO")), dtype=np.float32)
    elif is_train:
        scores, backprop_scorer = scorer((table, Candidates(rows, features)), True)
    else:
        parts = (
            slice(i, i + _CANDIDATES_AT_ONCE) for i in range(0, len(rows), _CANDIDATES_AT_ONCE)
        )
        scores = np.concatenate(
            [scorer.predict((table, Candidates(rows[part], features[part]))) for part in parts]
        )

    def backprop(d_scores: Floats) -> Any:
        # The last listener passes every listener's gradient on, so each must send, if only zeros.
        d_table = backprop_scorer(d_scores) if backprop_scorer else np.zeros_like(table)
        return backprop_encoder(np.split(d_table, starts[1:-1]))

    return scores, backprop


def _init_layers(model: Model, X: Any = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize()


def _classifier(width: int, hidden_width: int, n_outputs: int) -> Model:
    return chain(Relu(hidden_width, width), Dropout(0.0), Linear(n_outputs, hidden_width))


def build_word_scorer(width: int, hidden_width: int, n_outputs: int) -> Scorer:
    """One hidden layer over each word's vector."""
    return Model(
        "tempjoint_word_scorer",
        _word_forward,
        init=_init_layers,
        layers=[_classifier(width, hidden_width, n_outputs)],
        dims={"nO": n_outputs},
    )


def _word_forward(
    model: Scorer, inputs: tuple[Floats, Candidates], is_train: bool
) -> tuple[Floats, Callable]:
    table, (rows, _) = inputs
    scores, backprop_classifier = model.layers[0](table[rows], is_train)

    def backprop(d_scores: Floats) -> Floats:
        return _scatter(model, len(table), rows, backprop_classifier(d_scores))

    return scores, backprop


def build_tuple_scorer(width: int, hidden_width: int, n_roles: int, n_outputs: int) -> Scorer:
    """Score tuples as `MLP([relu(Σ Pᵣ + features), P₀ ⊙ P₁, P₀ ⊙ P₂, …])`.

    Pᵣ is the projection for role r of a mention, the mean of its first and last word. Each
    mention is projected once, so that a further tuple costs little.
    """
    projections = [Linear(hidden_width, width) for _ in range(n_roles)]
    features: Any = np.zeros((N_FEATURE_VALUES, hidden_width), dtype=np.float32)
    return Model(
        "tempjoint_tuple_scorer",
        _tuple_forward,
        init=_init_layers,
        layers=[*projections, _classifier(hidden_width * n_roles, hidden_width // 2, n_outputs)],
        dims={"nO": n_outputs},
        params={"features": features},
    )


def _tuple_forward(
    model: Scorer, inputs: tuple[Floats, Candidates], is_train: bool
) -> tuple[Floats, Callable]:
    table, (rows, features) = inputs
    *projections, classifier = model.layers
    members, backprops = zip(
        *(
            _project(projection, table, rows[:, role], is_train)
            for role, projection in enumerate(projections)
        ),
        strict=True,
    )
    first, *others = members
    embeddings: Any = model.get_param("features")
    total = sum(others, first) + embeddings[features].sum(axis=1)
    hidden = np.hstack([np.maximum(total, 0), *(first * other for other in others)])
    scores, backprop_classifier = classifier(hidden, is_train)

    def backprop(d_scores: Floats) -> Floats:
        d_total, *d_products = np.hsplit(backprop_classifier(d_scores), len(members))
        d_total = d_total * (total > 0)
        for column in features.T:
            model.inc_grad("features", _scatter(model, len(embeddings), column, d_total))
        d_first = sum(d * other for d, other in zip(d_products, others, strict=True))
        d_members = [d_total + d_first, *(d_total + d * first for d in d_products)]
        return np.sum([back(d) for back, d in zip(backprops, d_members, strict=True)], axis=0)

    return scores, backprop


def _project(
    projection: Model, table: Floats, mentions: NDArray, is_train: bool
) -> tuple[Floats, Callable]:
    codes, uses = np.unique(mentions[:, 0] * len(table) + mentions[:, 1], return_inverse=True)
    firsts, lasts = np.divmod(codes, len(table))
    projected, backprop_projection = projection((table[firsts] + table[lasts]) / 2, is_train)

    def backprop(d_uses: Floats) -> Floats:
        d_half = backprop_projection(_scatter(projection, len(codes), uses, d_uses)) / 2
        rows = np.concatenate([firsts, lasts])
        return _scatter(projection, len(table), rows, np.vstack([d_half, d_half]))

    return projected[uses], backprop


def _scatter(model: Model, n_rows: int, rows: NDArray, values: Floats) -> Any:
    ops: Any = model.ops
    total = np.zeros((n_rows, values.shape[1]), dtype=values.dtype)
    ops.scatter_add(total, rows.astype(np.int32), np.ascontiguousarray(values))
    return total


def softmax(scores: Floats) -> Floats:
    exponentials = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)
