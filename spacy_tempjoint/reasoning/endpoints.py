"""Links and extents as a graph on end points, in which an edge p -> q says p <= q."""

from collections.abc import Collection, Mapping
from itertools import pairwise

import numpy as np

from .algebra import ORDERINGS, Extent

# An edge's reason is the index of a link, or one of these. A strict edge always joins p to p + 1.
STRICT = -1
WITHIN = -2

# By label, four slots for orderings, and which of them it uses.
_IS_USED = np.array([[slot < len(each) for slot in range(4)] for each in ORDERINGS])
_ORDERINGS = np.array([[*each, *[(0, 0)] * (4 - len(each))] for each in ORDERINGS])


def expand_ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Every (i, j) with starts[i] <= j < ends[i], as an (n, 2) array."""
    counts = np.maximum(ends - starts, 0)
    owners = np.arange(len(counts)).repeat(counts)
    members = np.arange(len(owners)) + (starts + counts - counts.cumsum())[owners]
    return np.array([owners, members]).T


class Points:
    """The end points of the nodes, and the edges that hold whatever the links are.

    Node i has points 2i and 2i + 1. The calendar's points follow, by frame and in order. A node
    with an extent uses those as its end points, unless it is `loose`: somewhere within its extent.
    """

    def __init__(
        self, n_nodes: int, extents: Mapping[int, Extent], loose: Collection[int] = ()
    ) -> None:
        self.extents = extents
        self.loose = frozenset(loose)
        self.first_date = 2 * n_nodes
        self.dates = sorted({(each[0], at) for each in extents.values() for at in each[1:]})
        self.n_points = self.first_date + len(self.dates)
        self.of_node = np.arange(self.first_date).reshape(n_nodes, 2)
        point = {date: self.first_date + i for i, date in enumerate(self.dates)}
        edges = [(point[a], point[b], STRICT) for a, b in pairwise(self.dates) if a[0] == b[0]]
        for node, (frame, begin, end) in extents.items():
            if not (0 <= node < n_nodes and begin < end):
                raise ValueError(
                    f"Bad extent {extents[node]} for node {node}: expected begin < end "
                    f"(the end is exclusive) and a node from 0 to {n_nodes - 1}."
                )
            if node in self.loose:
                edges.append((point[frame, begin], 2 * node, WITHIN))
                edges.append((2 * node + 1, point[frame, end], WITHIN))
            else:
                self.of_node[node] = point[frame, begin], point[frame, end]
        own = self.of_node[self.of_node[:, 0] < self.first_date]
        self.fixed_edges = np.full((3, len(own) + len(edges)), STRICT)
        self.fixed_edges[:2, : len(own)] = own.T
        self.fixed_edges[:, len(own) :] = np.array(edges, dtype=int).reshape(-1, 3).T

    def restricted(self, pairs: np.ndarray) -> tuple[Points, np.ndarray]:
        """The points of these pairs' nodes alone, and the pairs with their nodes renumbered."""
        ids: dict[int, int] = {}
        renumbered = [ids.setdefault(node, len(ids)) for node in pairs.ravel().tolist()]
        extents = {new: self.extents[node] for node, new in ids.items() if node in self.extents}
        loose = [new for node, new in ids.items() if node in self.loose]
        return Points(len(ids), extents, loose), np.array(renumbered, dtype=int).reshape(-1, 2)

    def edges(self, pairs: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Rows of tails, heads and reasons: the fixed edges, then each link's in turn."""
        links, slots = _IS_USED.take(labels, axis=0).nonzero()
        corners = self.of_node.take(pairs, axis=0).ravel()
        tails, heads = corners[4 * links + _ORDERINGS[labels[links], slots].T]
        return np.concatenate([self.fixed_edges, [tails, heads, links]], axis=1)


def group_by(keys: np.ndarray, values: np.ndarray, n_keys: int) -> list[list[int]]:
    """The values of each key, in their order."""
    groups: list[list[int]] = [[] for _ in range(n_keys)]
    for key, value in zip(keys.tolist(), values.tolist(), strict=True):
        groups[key].append(value)
    return groups


def strong_components(n_points: int, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """Each point's strongly connected component, numbered so that no edge leads to a lower one.

    Tarjan's algorithm. The points of one component are forced to be equal.
    """
    successors = group_by(tails, heads, n_points)
    # 0 until visited, then the lowest place on `open_points` that the point reaches, then a
    # number above every place, which counts down as components are closed.
    low = [0] * n_points
    number = 2 * n_points + 1
    for root in range(n_points):
        if low[root]:
            continue
        open_points = [root]
        low[root] = 1
        path = [(root, 1, iter(successors[root]))]
        while path:
            point, place, remaining = path[-1]
            lowest = low[point]
            for other in remaining:
                if low[other] < lowest:
                    if not low[other]:
                        low[point] = lowest
                        open_points.append(other)
                        low[other] = len(open_points)
                        path.append((other, low[other], iter(successors[other])))
                        break
                    lowest = low[other]
            else:
                path.pop()
                if lowest == place:
                    number -= 1
                    while len(open_points) >= place:
                        low[open_points.pop()] = number
                else:
                    low[point] = lowest
                    parent = path[-1][0]
                    low[parent] = min(low[parent], lowest)
    return np.array(low, dtype=int) - number


def condense(components: np.ndarray, edges: np.ndarray) -> tuple[list[list[int]], list[list[int]]]:
    """The successors and the predecessors of each component."""
    n_components = int(components.max(initial=-1)) + 1
    tails, heads = components[edges[:2]]
    tails, heads = tails[tails != heads], heads[tails != heads]
    return group_by(tails, heads, n_components), group_by(heads, tails, n_components)
