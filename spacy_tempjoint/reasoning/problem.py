"""What the resolver is given, and what it returns."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from .algebra import LABELS, VAGUE, Extent


@dataclass
class Problem:
    """Scored pairs of nodes. Ids follow the text, so that near nodes have near ids.

    pairs: (n, 2) node ids. Both (i, j) and (j, i) may be present.
    scores: (n, 7) by `LABELS`, -inf for a label that the pair may not take; never for VAGUE.
    event_scores: (score as a non-event, score as an event) of each undecided candidate.
        Every other node exists.
    extents: known places on a calendar, which no link may contradict.
    loose: nodes that lie somewhere within their extent rather than filling it.
    """

    n_nodes: int
    pairs: np.ndarray
    scores: np.ndarray
    event_scores: dict[int, tuple[float, float]] = field(default_factory=dict)
    extents: dict[int, Extent] = field(default_factory=dict)
    loose: Collection[int] = ()

    def checked_arrays(self) -> tuple[np.ndarray, np.ndarray]:
        """`pairs` and `scores` as 64-bit arrays, or a ValueError that names what is wrong."""
        pairs = np.asarray(self.pairs, dtype=np.int64)
        scores = np.asarray(self.scores, dtype=np.float64)
        if not pairs.size and not scores.size:
            pairs, scores = pairs.reshape(0, 2), scores.reshape(0, len(LABELS))
        if pairs.shape[1:] != (2,) or scores.shape != (len(pairs), len(LABELS)):
            raise ValueError(
                f"Expected pairs of shape (n, 2) and scores of shape (n, {len(LABELS)}), "
                f"got {pairs.shape} and {scores.shape}."
            )
        bad = (pairs < 0) | (pairs >= self.n_nodes) | (pairs == pairs[:, ::-1])
        if bad.any():
            row = np.nonzero(bad)[0][0]
            raise ValueError(
                f"Pair {row} is {pairs[row].tolist()}: expected two different nodes "
                f"from 0 to {self.n_nodes - 1}."
            )
        bad = ~(scores < np.inf)
        bad[:, VAGUE] = ~np.isfinite(scores[:, VAGUE])
        if bad.any():
            row = np.nonzero(bad)[0][0]
            raise ValueError(
                f"Pair {row} has scores {scores[row].tolist()}: expected finite numbers, "
                "or -inf for a label other than VAGUE."
            )
        for node, both in self.event_scores.items():
            if not (0 <= node < self.n_nodes and all(map(math.isfinite, both))):
                raise ValueError(
                    f"Node {node} has event scores {both}: expected two finite numbers, "
                    f"for a node from 0 to {self.n_nodes - 1}."
                )
        return pairs, scores


@dataclass(frozen=True)
class Constraints:
    """The global constraints of Han et al. 2019, section 3.3.

    one_label: each pair takes exactly one label. Without it, any set of labels.
    event_consistency: a pair is NONE if and only if one of its ends is not an event.
    symmetry: (j, i) takes the inverse of the label of (i, j).
    transitivity: links and extents can be laid out as intervals on a line.
    strict_table: with transitivity, a pair that its triangle decides may not be VAGUE.
    """

    one_label: bool = True
    event_consistency: bool = True
    symmetry: bool = True
    transitivity: bool = True
    strict_table: bool = False


@dataclass
class Solution:
    """The chosen labels and events.

    labels: each pair's index into `LABELS`. Without `one_label`, the best-scoring label that
        the pair holds; if it holds none, VAGUE, or NONE where an end was dropped.
    dropped: the candidates that are not events.
    exact: whether this is proved to be the optimum.
    held: without `one_label`, (n, 7) booleans, the labels that each pair holds.
    """

    labels: np.ndarray
    dropped: set[int]
    exact: bool
    held: np.ndarray | None = None
