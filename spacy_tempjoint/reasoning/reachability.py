"""Whether one end point lies at or before another, and by which edges."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .endpoints import STRICT, Points, condense, group_by, strong_components

# A graph with no more components than this is answered from bit sets alone.
N_LANDMARKS = 1024
# Stands in a path for any number of steps along a calendar.
ALONG_CALENDAR = -1


class Reachability:
    """Paths in a graph of end points, in linear memory.

    Each component knows which landmarks lie above and below it. That settles most queries, and
    prunes the search for the rest.
    """

    def __init__(self, points: Points, n_points: int, edges: np.ndarray) -> None:
        self.points = points
        self.n_points = n_points
        self.edges = edges
        components = strong_components(n_points, edges[0], edges[1])
        self.component: list[int] = components.tolist()
        self.successors, self.predecessors = condense(components, edges)

    @cached_property
    def _landmarks(self) -> tuple[list[int], list[int]]:
        """For each component, the landmarks at or above it, and at or below it."""
        n_components = len(self.successors)
        stride = -(-n_components // N_LANDMARKS)
        above = [0] * n_components
        for bit, start in enumerate(range(0, n_components, stride)):
            busiest = max(
                range(start, min(start + stride, n_components)),
                key=lambda c: (len(self.successors[c]) + 1) * (len(self.predecessors[c]) + 1),
            )
            above[busiest] = 1 << bit
        below = above.copy()
        for marks, neighbours, order in (
            (above, self.successors, range(n_components - 1, -1, -1)),
            (below, self.predecessors, range(n_components)),
        ):
            for component in order:
                gathered = marks[component]
                for other in neighbours[component]:
                    gathered |= marks[other]
                marks[component] = gathered
        return above, below

    @cached_property
    def lists(self) -> list[list[int]]:
        """The tails, heads and reasons of the edges."""
        return self.edges.tolist()

    @cached_property
    def _incident(self) -> list[list[list[int]]]:
        """The edges that leave each point, and those that enter it."""
        ids = np.arange(self.edges.shape[1])
        return [group_by(ends, ids, self.n_points) for ends in self.edges[:2]]

    def _known(self, source: int, target: int) -> bool | None:
        p, q = self.component[source], self.component[target]
        if p >= q:
            return p == q
        above, below = self._landmarks
        if above[p] & below[q]:
            return True
        return False if above[q] & ~above[p] or below[p] & ~below[q] else None

    def reaches(self, source: int, target: int) -> bool:
        """Whether source <= target follows."""
        known = self._known(source, target)
        return self.path(source, target) is not None if known is None else known

    def path(self, source: int, target: int) -> list[int] | None:
        """The edges of a short path, if there is one.

        Searches from both ends, on the side with fewer edges to look at, so that the searches
        meet at a hub such as the document's date and never have to fan out from it.
        """
        if source == target:
            return []
        # By side, how each point was reached: (the point before, the edge).
        seen: list[dict[int, tuple[int, int]]] = [{source: (-1, -1)}, {target: (-1, -1)}]
        frontiers = [[source], [target]]
        sizes = [len(self._incident[0][source]), len(self._incident[1][target])]
        dates: list[dict[str, int]] = [{}, {}]
        meeting = self._meet_on_calendar(dates, 0, source)
        meeting = self._meet_on_calendar(dates, 1, target)
        while not meeting and all(frontiers):
            side = int(sizes[1] < sizes[0])
            incident, far_ends, own = self._incident[side], self.lists[1 - side], seen[side]
            reached = []
            for point, edge in ((p, edge) for p in frontiers[side] for edge in incident[p]):
                other = far_ends[edge]
                if other in own:
                    continue
                if (self._known(source, other) if side else self._known(other, target)) is False:
                    continue
                own[other] = point, edge
                reached.append(other)
                if other in seen[1 - side]:
                    meeting = other, other
                    break
                if meeting := self._meet_on_calendar(dates, side, other):
                    break
            frontiers[side] = reached
            sizes[side] = sum(len(incident[point]) for point in reached)
        if not meeting:
            return None
        halves: list[list[int]] = [[], []]
        for half, own, point in zip(halves, seen, meeting, strict=True):
            while own[point][0] >= 0:
                point, edge = own[point]
                half.append(edge)
        return halves[0][::-1] + [ALONG_CALENDAR] * (meeting[0] != meeting[1]) + halves[1]

    def _meet_on_calendar(
        self, dates: list[dict[str, int]], side: int, point: int
    ) -> tuple[int, int] | None:
        """Note each side's best date by frame. Two in order join the sides, however far apart."""
        if not self.points.first_date <= point < self.points.n_points:
            return None
        frame = self.points.dates[point - self.points.first_date][0]
        dates[side][frame] = (max if side else min)(point, dates[side].get(frame, point))
        earlier, later = dates[0].get(frame, self.n_points), dates[1].get(frame, -1)
        return (earlier, later) if earlier <= later else None

    def reason(self, edge: int) -> int:
        """The link behind an edge of a path, or a negative number."""
        return STRICT if edge == ALONG_CALENDAR else self.lists[2][edge]

    def edges_between(self, source: int, target: int) -> Iterator[int]:
        """Every edge on any path from source to target."""
        seen, stack = {source}, [source]
        while stack:
            for edge in self._incident[0][stack.pop()]:
                head = self.lists[1][edge]
                if self.reaches(head, target):
                    yield edge
                    if head not in seen:
                        seen.add(head)
                        stack.append(head)
