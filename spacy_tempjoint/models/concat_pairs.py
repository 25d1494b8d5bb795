"""The relation scorer of Han et al. 2019, section 3.2, and its input."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Dropout, Linear, Model, Relu, chain

from ..labels import EVENT_ATTRIBUTES, EVENT_COLUMNS
from ..sheet import Analysis
from .candidates import N_PAIR_FEATURE_VALUES, Candidates, describe_pairs, nearby_event_pairs
from .heads import Floats, Scorer
from .layout import Ints

ATTRIBUTES = ("tense", "polarity")
_FEATURE_SIZES = [
    N_PAIR_FEATURE_VALUES,
    *(len(EVENT_ATTRIBUTES[a]) for a in ATTRIBUTES for _ in "ij"),
]
_FEATURE_STARTS = np.cumsum([0, *_FEATURE_SIZES[:-1]])


def describe_event_pairs(analysis: Analysis, words: Ints) -> Candidates:
    """`words` is (n, 2). Features: the distance, and the event tagger's tenses and polarities."""
    assert analysis.event_scores is not None
    sources, targets = words.T[:, :, None].repeat(2, axis=2)
    rows, distances = describe_pairs(analysis.layout, sources, targets, np.zeros(len(words), int))
    scores = analysis.event_scores[words]
    attributes = [scores[..., EVENT_COLUMNS[name]].argmax(axis=2) for name in ATTRIBUTES]
    return Candidates(rows, np.hstack([distances, *attributes]) + _FEATURE_STARTS)


def suggest_event_pairs(analysis: Analysis) -> tuple[Ints, Candidates]:
    """Pairs of event candidates in the same or adjacent sentences, and no times."""
    pairs = nearby_event_pairs(analysis.layout, analysis.event_words)
    return pairs, describe_event_pairs(analysis, analysis.event_words[pairs])


def build_concat_scorer(width: int, hidden_width: int, n_outputs: int) -> Scorer:
    """One hidden layer over the vectors of both words and their one-hot features."""
    classifier: Model = chain(
        Relu(hidden_width, 2 * width + sum(_FEATURE_SIZES)),
        Dropout(0.0),
        Linear(n_outputs, hidden_width),
    )
    return Model(
        "tempjoint_concat_scorer",
        _forward,
        init=lambda model, X=None, Y=None: classifier.initialize(),
        layers=[classifier],
        dims={"nO": n_outputs},
    )


def _forward(
    model: Scorer, inputs: tuple[Floats, Candidates], is_train: bool
) -> tuple[Floats, Callable]:
    table, (mentions, features) = inputs
    rows, width = mentions[:, :, 0], table.shape[1]
    flags = np.zeros((len(rows), sum(_FEATURE_SIZES)), dtype=table.dtype)
    np.put_along_axis(flags, features, 1, axis=1)
    joined = np.hstack([table[rows].reshape(len(rows), 2 * width), flags])
    scores, backprop_classifier = model.layers[0](joined, is_train)

    def backprop(d_scores: Floats) -> Floats:
        d_words = backprop_classifier(d_scores)[:, : 2 * width].reshape(-1, width)
        ops: Any = model.ops
        d_table = np.zeros_like(table)
        ops.scatter_add(d_table, rows.ravel().astype(np.int32), np.ascontiguousarray(d_words))
        return d_table

    return scores, backprop
