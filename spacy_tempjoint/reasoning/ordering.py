"""A chronological order that obeys the links and stays as near to the ranks as they allow."""

import heapq
from bisect import insort
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from .endpoints import group_by
from .reachability import Reachability

_CLOSENESS = 0.1


def follow_dates(
    nodes: Sequence[int],
    places: Sequence[float],
    dates: Mapping[int, int],
    pairs: np.ndarray,
) -> list[float]:
    """Deal the places of the dated nodes out again by date, and move their neighbours with them.

    An undated node moves as far as the dated one that is the fewest links away. One that is
    linked to dated nodes goes with the nearest in the text, and if it is the earlier, as a cause
    is, it stays close to it.
    """
    dated = [i for i, node in enumerate(nodes) if node in dates]
    by_date = sorted(dated, key=lambda i: (dates[nodes[i]], places[i]))
    dealt = sorted(places[i] for i in dated)
    shifts = {i: place - places[i] for i, place in zip(by_date, dealt, strict=True)}
    if len(dated) < 2:
        return list(places)
    index = np.full(max(pairs.max(initial=0), max(nodes)) + 1, -1)
    index[list(nodes)] = np.arange(len(nodes))
    pairs = index[pairs]
    pairs = pairs[(pairs >= 0).all(axis=1)]
    neighbours = group_by(pairs.ravel(), pairs[:, ::-1].ravel(), len(nodes))
    queue = deque(dated)
    while queue:
        current = queue.popleft()
        for other in neighbours[current]:
            if other not in shifts:
                shifts[other] = shifts[current]
                queue.append(other)
    moved = [place + shifts.get(i, 0) for i, place in enumerate(places)]
    for i, node in enumerate(nodes):
        anchors = [other for other in neighbours[i] if nodes[other] in dates]
        if anchors and node not in dates:
            _, anchor = min((abs(nodes[other] - node), other) for other in anchors)
            lead = places[i] - places[anchor]
            moved[i] = moved[anchor] + (lead if lead > 0 else lead * _CLOSENESS)
    return moved


def sort_starts(graph: Reachability, ends: list[list[int]], places: Sequence[float]) -> list[int]:
    """Indices into `ends`, the start and end points of some nodes, in the order of the starts."""
    members: dict[int, list[int]] = {}
    for i, (start, _) in enumerate(ends):
        members.setdefault(graph.component[start], []).append(i)
    wishes = {component: sorted(places[i] for i in each) for component, each in members.items()}
    keys = [(-inf, -inf)] * len(graph.successors)
    for component, wished in wishes.items():
        keys[component] = (_median(wished),) * 2
    order = _topological(graph, keys)
    wanted = [keys[component] for component in order if component in wishes]
    if wanted != sorted(wanted):
        pools = _pool_violators(graph, order, wishes)
        for component in wishes:
            keys[component] = pools[component], keys[component][1]
        order = _topological(graph, keys)
    # Of nodes that start together, the one that ends later may include the other: it comes first.
    position = {component: at for at, component in enumerate(order)}
    return [
        i
        for component in order
        if component in members
        for i in sorted(
            members[component], key=lambda i: (-position[graph.component[ends[i][1]]], places[i])
        )
    ]


def _median(values: list[float]) -> float:
    return (values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2 if values else -inf


def _topological(graph: Reachability, keys: list[tuple[float, float]]) -> list[int]:
    """The components, always taking the lowest key that nothing holds back."""
    waiting = list(map(len, graph.predecessors))
    ready = sorted((keys[c], c) for c, count in enumerate(waiting) if not count)
    order = []
    while ready:
        component = heapq.heappop(ready)[1]
        order.append(component)
        for other in graph.successors[component]:
            waiting[other] -= 1
            if not waiting[other]:
                heapq.heappush(ready, (keys[other], other))
    return order


@dataclass(slots=True)
class _Pool:
    members: list[int]
    wishes: list[float]
    # A heap of (-place, component) for what must come earlier. Places may have fallen since.
    earlier: list[tuple[float, int]]
    place: float


def _pool_violators(
    graph: Reachability, order: list[int], wishes: dict[int, list[float]]
) -> list[float]:
    """A place for each component, where those whose wishes contradict the graph share one.

    Generalised pool-adjacent-violators with medians, so that one bad rank is outvoted by its
    neighbours and does not hold back everything behind it.
    """
    pools: dict[int, _Pool] = {}
    for component in order:
        wished = list(wishes.get(component, ()))
        earlier = sorted([(-pools[other].place, other) for other in graph.predecessors[component]])
        pool = pools[component] = _Pool([component], wished, earlier, _median(wished))
        while pool.earlier and -pool.earlier[0][0] > pool.place:
            noted, member = heapq.heappop(pool.earlier)
            other = pools[member]
            if other is pool:
                continue
            if other.place < -noted:
                heapq.heappush(pool.earlier, (-other.place, member))
                continue
            if len(other.members) > len(pool.members):
                pool, other = other, pool
            for member in other.members:
                pools[member] = pool
            pool.members += other.members
            for wish in other.wishes:
                insort(pool.wishes, wish)
            for entry in other.earlier:
                heapq.heappush(pool.earlier, entry)
            pool.place = _median(pool.wishes)
    return [pools[component].place for component in range(len(order))]
