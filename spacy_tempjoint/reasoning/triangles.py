"""Transitivity over three pairs, checked for a whole document at once."""

from functools import cache
from itertools import product

import numpy as np

from .algebra import INVERSE, LABELS, transitivity_table
from .endpoints import expand_ranges

# Keeps the count of triangles linear. What it misses is found as a cycle of end points.
MAX_PARTNER_GAP = 24


def find_triangles(pairs: np.ndarray, n_nodes: int, *, complete: bool) -> np.ndarray:
    """Three rows of indices of pairs (a, b), (b, c) and (a, c). Pairs are sorted, with a < b."""
    firsts, seconds = pairs.T
    keys = firsts * n_nodes + seconds
    following = np.arange(1, len(pairs) + 1)
    ends = firsts.searchsorted(firsts, "right")
    if not complete:
        ends = np.minimum(ends, following + MAX_PARTNER_GAP)
    ab, ac = expand_ranges(following, ends).T
    wanted = seconds[ab] * n_nodes + seconds[ac]
    closed, bc = expand_ranges(keys.searchsorted(wanted), keys.searchsorted(wanted, "right")).T
    return np.array([ab[closed], bc, ac[closed]])


@cache
def forbidden_labels(strict: bool) -> np.ndarray:
    """Whether the label ids of (a, b), (b, c) and (a, c) break the table, from any corner."""
    table = transitivity_table(strict)
    forbidden = [
        ac not in table[ab, bc]
        or ab not in table[ac, INVERSE[bc]]
        or bc not in table[INVERSE[ab], ac]
        for ab, bc, ac in product(LABELS, repeat=3)
    ]
    return np.array(forbidden).reshape((len(LABELS),) * 3)


def broken_triangles(triangles: np.ndarray, labels: np.ndarray, strict: bool) -> np.ndarray:
    """The triangles whose labels break the table."""
    ab, bc, ac = labels[triangles]
    return triangles.compress(forbidden_labels(strict)[ab, bc, ac], axis=1)


@cache
def widen(labels: tuple[int, ...], strict: bool) -> tuple[int, ...]:
    """Bit masks around three forbidden labels, such that every choice from them is forbidden."""
    forbidden = forbidden_labels(strict)
    sides = [[label] for label in labels]
    for side in range(3):
        sides[side] = list(range(len(LABELS)))
        others = tuple(axis for axis in range(3) if axis != side)
        sides[side] = np.flatnonzero(forbidden[np.ix_(*sides)].all(axis=others)).tolist()
    return tuple(sum(1 << label for label in side) for side in sides)
