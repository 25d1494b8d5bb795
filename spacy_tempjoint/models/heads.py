"""Joins a scorer to the encoder's vectors, for a batch of documents."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model

from .candidates import Candidates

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
    starts = [0, *accumulate(map(len, vectors))]
    table = vectors[0] if len(vectors) == 1 else np.concatenate(vectors)
    rows, features = join_candidates(candidates, starts)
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


def join_candidates(candidates: Sequence[Candidates], starts: Any) -> Candidates:
    """The candidates of several documents, whose rows of one table begin at `starts`."""
    if len(candidates) == 1:
        return candidates[0]
    return Candidates(
        np.concatenate(
            [each.rows + start for each, start in zip(candidates, starts, strict=False)]
        ),
        np.concatenate([each.features for each in candidates]),
    )


def softmax(scores: Floats) -> Floats:
    exponentials = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)
