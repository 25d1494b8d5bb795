"""Sets of links that cannot be laid out on a line, found as cycles of end points.

Links are consistent unless a cycle holds a strict edge, or cycles make both ends of an INCLUDES
link equal.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .algebra import INCLUDES, IS_INCLUDED, ORDERINGS
from .endpoints import STRICT, Points, strong_components

BLOCK_LINKS = 600
LONG_CYCLES_PER_PASS = 16

Edge = tuple[int, int, int]
# The links of a contradiction, the weakest first.
Conflict = list[int]


def suspect_edges(points: Points, pairs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The edges of the components that hold a contradiction; none if the links are consistent."""
    edges = points.edges(pairs, labels)
    components = strong_components(points.n_points, edges[0], edges[1])
    edges = edges.compress(components[edges[0]] == components[edges[1]], axis=1)
    if not edges.size:
        return edges
    owners = components[edges[0]]
    broken = np.zeros(points.n_points, dtype=bool)
    broken[owners[edges[2] == STRICT]] = True
    flattened = _flattened(edges[2], labels)
    broken[owners[flattened]] = broken[owners[flattened + 1]] = True
    return edges.compress(broken[owners], axis=1)


def _flattened(reasons: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Among edges on cycles, the first of each two that belong to one INCLUDES link."""
    twins = np.flatnonzero((reasons[:-1] == reasons[1:]) & (reasons[1:] >= 0))
    kinds = labels[reasons[twins]]
    return twins[(kinds == INCLUDES) | (kinds == IS_INCLUDED)]


def links_of(edges: np.ndarray) -> np.ndarray:
    """The links that the edges belong to, in order."""
    return np.flatnonzero(np.bincount(edges[2, edges[2] >= 0]))


def blocks(n_links: int, size: int) -> list[slice]:
    """Runs of links that cover them all, and overlap by a third."""
    overlap = size // 3
    return [slice(i, i + size) for i in range(0, max(n_links - overlap, 1), size - overlap)]


def fits_one_block(suspects: np.ndarray) -> bool:
    """If so, the links are consistent without the weakest of each that `find_conflicts` gives."""
    return suspects.shape[1] <= BLOCK_LINKS or len(links_of(suspects)) <= BLOCK_LINKS


def find_conflicts(
    points: Points, pairs: np.ndarray, labels: np.ndarray, weights: np.ndarray, suspects: np.ndarray
) -> list[Conflict]:
    """At least one contradiction among the suspect edges, and all that lie within a block."""
    links = links_of(suspects)
    conflicts: list[Conflict] = []
    standing = np.ones(len(pairs), dtype=bool)
    for part in blocks(len(links), BLOCK_LINKS):
        block = links[part]
        block = block[standing[block]]
        if len(links) > BLOCK_LINKS:
            # Most are suspects only by way of other blocks, and this is the cheaper check.
            block = block[links_of(suspect_edges(*points.restricted(pairs[block]), labels[block]))]
        block = block[np.argsort(-weights[block], kind="stable")]
        ids = block.tolist()
        for conflict in _block_conflicts(points, pairs[block], labels[block]):
            conflicts.append([ids[link] for link in conflict])
            standing[conflicts[-1][0]] = False
    return conflicts or list(_long_conflicts(suspects, labels, weights))


def _block_conflicts(points: Points, pairs: np.ndarray, labels: np.ndarray) -> Iterator[Conflict]:
    """Accept links in turn, and report each that contradicts those accepted before it."""
    local, pairs = points.restricted(pairs)
    edges = list(zip(*local.edges(pairs, labels).tolist(), strict=True))
    stop = local.fixed_edges.shape[1]
    order = _PartialOrder(local.n_points, edges[:stop])
    for link, label in enumerate(labels.tolist()):
        start, stop = stop, stop + len(ORDERINGS[label])
        reasons = order.add(edges[start:stop], proper=label in (INCLUDES, IS_INCLUDED))
        if reasons is not None:
            yield [link, *sorted({reason for reason in reasons if 0 <= reason != link})]


class _PartialOrder:
    """A consistent set of edges with its transitive closure, as a bit set for each point."""

    def __init__(self, n_points: int, fixed_edges: list[Edge]) -> None:
        self.above = [1 << point for point in range(n_points)]
        self.below = self.above.copy()
        self.leaving: list[list[Edge]] = [[] for _ in range(n_points)]
        self.strict_tails = sum(1 << tail for tail, _, reason in fixed_edges if reason == STRICT)
        self.inclusions: list[list[Edge]] = []
        for edge in fixed_edges:
            self._insert(edge)

    def add(self, edges: list[Edge], *, proper: bool) -> list[int] | None:
        """Add a link's edges, or refuse them and return the reasons of the edges in their way."""
        saved = self.above.copy(), self.below.copy()
        new_equality = False
        reasons = None
        n_inserted = 0
        for edge in edges:
            tail, head, _ = edge
            if squeezed := self.above[head] & self.below[tail]:
                if strict := squeezed & (squeezed >> 1) & self.strict_tails:
                    reasons = self._reasons(head, tail)
                    if STRICT not in reasons:
                        via = strict.bit_length() - 1
                        reasons = self._reasons(head, via) + self._reasons(via + 1, tail)
                    break
                new_equality |= not self.above[tail] >> head & 1
            self._insert(edge)
            n_inserted += 1
        if reasons is None and (proper or new_equality):
            own = [edges] if proper else []
            reasons = self._flattening(own + self.inclusions if new_equality else own)
        if reasons is None:
            if proper:
                self.inclusions.append(edges)
            return None
        self.above, self.below = saved
        for tail, _, _ in edges[:n_inserted]:
            self.leaving[tail].pop()
        return reasons

    def _insert(self, edge: Edge) -> None:
        tail, head, _ = edge
        self.leaving[tail].append(edge)
        later, earlier = self.above[head], self.below[tail]
        gain_later, gain_earlier = earlier & ~self.below[head], later & ~self.above[tail]
        while gain_later:
            point = gain_later.bit_length() - 1
            gain_later ^= 1 << point
            self.above[point] |= later
        while gain_earlier:
            point = gain_earlier.bit_length() - 1
            gain_earlier ^= 1 << point
            self.below[point] |= earlier

    def _flattening(self, inclusions: list[list[Edge]]) -> list[int] | None:
        for (p, q, link), (r, s, _) in inclusions:
            if self.above[q] >> p & self.above[s] >> r & 1:
                return [link, *self._reasons(q, p), *self._reasons(s, r)]
        return None

    def _reasons(self, source: int, target: int) -> list[int]:
        useful = self.below[target]
        path = _shortest_path(
            self.leaving.__getitem__, source, target, lambda e: useful >> e[1] & 1
        )
        assert path is not None
        return path


def _shortest_path(
    leaving: Callable[[int], Iterable[Edge]],
    source: int,
    target: int,
    usable: Callable[[Edge], int],
) -> list[int] | None:
    """The reasons along a path with few links; fixed edges are followed first."""
    arrivals: dict[int, Edge] = {source: (source, source, STRICT)}
    queue = deque([source])
    while queue and target not in arrivals:
        for edge in leaving(queue.popleft()):
            if edge[1] not in arrivals and usable(edge):
                arrivals[edge[1]] = edge
                (queue.appendleft if edge[2] < 0 else queue.append)(edge[1])
    if target not in arrivals:
        return None
    reasons = []
    while target != source:
        target, _, reason = arrivals[target]
        reasons.append(reason)
    return reasons


def _long_conflicts(
    suspects: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> Iterator[Conflict]:
    """A few contradictions that no block holds, each found by a search of the whole graph."""
    edges = list(zip(*suspects.tolist(), strict=True))
    leaving = defaultdict(list)
    for edge in edges:
        leaving[edge[0]].append(edge)
    seeds = [[edge] for edge in edges if edge[2] == STRICT]
    seeds += [edges[first : first + 2] for first in _flattened(suspects[2], labels).tolist()]
    removed: set[int] = set()
    for seed in seeds[:: -(-len(seeds) // LONG_CYCLES_PER_PASS)]:
        paths = [
            _shortest_path(leaving.__getitem__, head, tail, lambda edge: edge[2] not in removed)
            for tail, head, _ in seed
        ]
        if None not in paths:
            reasons = {seed[0][2], *(reason for path in paths for reason in path or ())}
            conflict = sorted((r for r in reasons if r >= 0), key=lambda r: (weights[r], r))
            removed.add(conflict[0])
            yield conflict
