"""Brute force over every layout of a few intervals, written without the package's algebra."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

NAMES = ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "VAGUE", "NONE")


class Layouts:
    """Every order of the end points of n intervals, ties included."""

    def __init__(self, n):
        layouts = np.zeros((1, 0), dtype=np.int8)
        for _ in range(n):
            for is_end in (False, True):
                grown = []
                # Points sit on odd places, so that even places are the gaps between them.
                for place in range(2 * layouts.shape[1] + 1):
                    fits = place <= 2 * layouts.max(axis=1, initial=-1) + 2
                    if is_end:
                        fits &= place > 2 * layouts[:, -1] + 1
                    kept = layouts[fits]
                    if place % 2 == 0:
                        kept = kept + (kept >= place // 2)
                    grown.append(np.c_[kept, np.full(len(kept), place // 2, dtype=np.int8)])
                layouts = np.concatenate(grown)
        self.n = n
        self.points = layouts
        self.labels = np.full((n, n, len(layouts)), NAMES.index("VAGUE"), dtype=np.int8)
        for a in range(n):
            for b in range(n):
                (s, e), (t, f) = layouts[:, 2 * a : 2 * a + 2].T, layouts[:, 2 * b : 2 * b + 2].T
                tests = [e <= t, f <= s, (s <= t) & (f <= e), (t <= s) & (e <= f)]
                for label, holds in enumerate([*tests, (s == t) & (e == f)]):
                    self.labels[a, b, holds] = label

    def matching(self, links=(), extents=None):
        """Which layouts satisfy the links and the extents."""
        fits = np.ones(len(self.points), dtype=bool)
        for a, b, label in links:
            if label not in ("VAGUE", "NONE"):
                fits &= self.labels[a, b] == NAMES.index(label)
        dates = [
            (2 * node + side, extent[0], extent[1 + side])
            for node, extent in (extents or {}).items()
            for side in (0, 1)
        ]
        for (p, frame, x), (q, other_frame, y) in combinations(dates, 2):
            if frame == other_frame:
                fits &= np.sign(self.points[:, p] - self.points[:, q]) == np.sign(x - y)
        return fits

    def entailed(self, fits, a, b):
        seen = self.labels[a, b, fits]
        return NAMES[seen[0]] if (seen == seen[0]).all() else "VAGUE"


@pytest.fixture(scope="session")
def layouts():
    return cache(Layouts)


@pytest.fixture(scope="session")
def random_extents():
    """Extents on so few dates that they often touch, nest, overlap and coincide."""

    def draw(rng, nodes):
        frames = rng.choice(["calendar", "story"], len(nodes), p=[0.85, 0.15]).tolist()
        return {
            node: (frame, *sorted(rng.choice(5, 2, replace=False).tolist()))
            for node, frame in zip(nodes, frames, strict=True)
        }

    return draw
