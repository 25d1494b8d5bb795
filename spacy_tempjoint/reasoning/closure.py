"""What follows from consistent links and the calendar, worked out when it is asked for."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from .algebra import DEFINITE, INVERSE, LABELS, Extent, compare_extents
from .endpoints import STRICT, Points
from .ordering import follow_dates, sort_starts
from .reachability import Reachability

# Source, target, label, and the index of the link, or None for a step from the calendar.
Step = tuple[int, int, str, int | None]
Path = list[int]

_LABEL_IDS = {label: i for i, label in enumerate(LABELS)}
_INCLUSIONS = ("INCLUDES", "IS_INCLUDED")


class Closure:
    """End-point reasoning over links and extents.

    opaque: events that did not happen. They can be the ends of a query, but no inference passes
        through them.
    loose: nodes that lie somewhere within their extent rather than filling it. Two nodes with
        extents in one frame are compared by their extents all the same.
    """

    def __init__(
        self,
        n_nodes: int,
        links: Sequence[tuple[int, int, str]],
        extents: dict[int, Extent],
        *,
        opaque: Collection[int] = (),
        loose: Collection[int] = (),
    ) -> None:
        self.n_nodes = n_nodes
        self.links = links
        self.extents = extents
        self.opaque = frozenset(opaque).difference(extents)
        self.loose = frozenset(loose)

    def relation(self, a: int, b: int) -> str:
        """The label that follows for a and b, or VAGUE."""
        if step := self._direct(a, b):
            return step[2]
        (a_start, a_end), (b_start, b_end) = self._leaving[a], self._leaving[b]
        (to_a_start, to_a_end), (to_b_start, to_b_end) = self._entering[a], self._entering[b]
        reaches = self._graph.reaches
        if reaches(a_end, to_b_start):
            return "BEFORE"
        if reaches(b_end, to_a_start):
            return "AFTER"
        covers = reaches(a_start, to_b_start) and reaches(b_end, to_a_end)
        covered = reaches(b_start, to_a_start) and reaches(a_end, to_b_end)
        if covers and covered:
            return "SIMULTANEOUS"
        if covers and self._proper_inclusion(a, b):
            return "INCLUDES"
        if covered and self._proper_inclusion(b, a):
            return "IS_INCLUDED"
        return "VAGUE"

    def explain(self, a: int, b: int) -> list[Step]:
        """A short chain of steps from a to b that entails their relation; empty for VAGUE.

        Where starts and ends are ordered for different reasons, further steps follow the chain.
        A calendar step between two extents that partly overlap has the label VAGUE.
        """
        label = self.relation(a, b)
        if a == b or label == "VAGUE":
            return []
        if step := self._direct(a, b):
            return [step]
        if label in ("AFTER", "IS_INCLUDED"):
            chains = [_reverse(chain) for chain in self._chains(b, a, INVERSE[label])]
        else:
            chains = self._chains(a, b, label)
        steps: dict[object, Step] = {}
        for step in (step for chain in chains for step in chain):
            steps.setdefault((frozenset(step[:2]), step[3]), step)
        return list(steps.values())

    def bounds(self, node: int) -> tuple[int | None, int | None]:
        """The earliest start and the latest end in the frame "calendar"; None where unknown."""
        self._check(node)
        earliest, latest = self._bounds
        component = self._graph.component
        return earliest[component[self._entering[node][0]]], latest[
            component[self._leaving[node][1]]
        ]

    def order(self, nodes: Sequence[int], ranks: Sequence[float]) -> list[int]:
        """The nodes by start: as `relation` says, else by rank, else as given.

        `ranks` runs parallel to `nodes`. A loose node is placed by its links, somewhere within
        its extent.
        """
        if len(nodes) != len(ranks) or np.isnan(ranks).any():
            raise ValueError(
                f"Expected a number as the rank of each of {len(nodes)} nodes: {ranks}"
            )
        self._check(*nodes)
        by_rank = np.argsort(np.argsort(ranks, kind="stable")).tolist()
        places = follow_dates(nodes, by_rank, self._dates(), self._pairs[0])
        # A list has to place opaque nodes among the others, so here their links all count.
        graph = (
            Reachability(self._points, self._points.n_points, self._edges)
            if self.opaque
            else self._graph
        )
        ends = [self._leaving[node] for node in nodes]
        return [nodes[i] for i in sort_starts(graph, ends, places)]

    def _dates(self) -> dict[int, int]:
        """Where on the calendar the dates begin, and the nodes that a link puts within one."""
        own = {node: each[1] for node, each in self.extents.items() if each[0] == "calendar"}
        dates = dict(own)
        for a, b, label in self.links:
            if label in _INCLUSIONS or label == "SIMULTANEOUS":
                for inner, outer, unless in ((a, b, "INCLUDES"), (b, a, "IS_INCLUDED")):
                    if outer in own and label != unless:
                        dates[inner] = max(own[outer], dates.get(inner, own[outer]))
        return dates

    def _check(self, *nodes: int) -> None:
        for node in nodes:
            if not 0 <= node < self.n_nodes:
                raise ValueError(f"Unknown node {node}: expected 0 to {self.n_nodes - 1}.")

    def _direct(self, a: int, b: int) -> Step | None:
        self._check(a, b)
        if a == b:
            return a, b, "SIMULTANEOUS", None
        if a in self.extents and b in self.extents and self.extents[a][0] == self.extents[b][0]:
            return a, b, compare_extents(self.extents[a], self.extents[b]), None
        link = self._link_of_pair.get(a * self.n_nodes + b if a < b else b * self.n_nodes + a)
        return None if link is None else self._step(link, a)

    def _step(self, link: int, start: int) -> Step:
        source, target, label = self.links[link]
        if source == start:
            return source, target, label, link
        return target, source, INVERSE[label], link

    def _path(self, source: int, target: int) -> Path:
        path = self._graph.path(source, target)
        assert path is not None
        return path

    def _spans(self, outer: int, inner: int) -> list[tuple[int, int]]:
        """The two orderings of points by which one node covers another."""
        return [
            (self._leaving[outer][0], self._entering[inner][0]),
            (self._leaving[inner][1], self._entering[outer][1]),
        ]

    def _proper_inclusion(self, outer: int, inner: int) -> list[list[Path]] | None:
        """Given that outer covers inner: why they differ, as paths for the starts and the ends.

        Were they equal, so would be all points between their starts, and between their ends.
        That is impossible across a strict edge, or across both edges of an INCLUDES link.
        """
        graph, spans = self._graph, self._spans(outer, inner)
        paths = [[self._path(*span)] for span in spans]
        starts, ends = ({graph.reason(edge) for edge in each[0]} for each in paths)
        if STRICT in starts | ends or any(map(self._is_inclusion, starts & ends)):
            return paths
        tails, heads, reasons = graph.lists
        squeezed: dict[int, int] = {}
        for side, span in enumerate(spans):
            for edge in graph.edges_between(*span):
                squeezed[edge] = side
                witnesses = [edge]
                if self._is_inclusion(reasons[edge]):
                    twin = edge - 1 if reasons[edge - 1] == reasons[edge] else edge + 1
                    if twin in squeezed:
                        witnesses.append(twin)
                    elif graph.reaches(heads[twin], tails[twin]):
                        paths.append([self._path(heads[twin], tails[twin])])
                    else:
                        continue
                elif reasons[edge] != STRICT:
                    continue
                for witness in witnesses:
                    source, target = spans[squeezed[witness]]
                    before = self._path(source, tails[witness])
                    after = self._path(heads[witness], target)
                    paths[squeezed[witness]].insert(0, [*before, witness, *after])
                return paths
        return None

    def _is_inclusion(self, reason: int) -> bool:
        return reason >= 0 and self.links[reason][2] in _INCLUSIONS

    def _chains(self, a: int, b: int, label: str) -> list[list[Step]]:
        if label == "BEFORE":
            return [self._chain(a, b, self._path(self._leaving[a][1], self._entering[b][0]))]
        if label == "INCLUDES":
            starts, ends, *others = self._proper_inclusion(a, b) or []
        else:
            starts, ends = ([self._path(*span)] for span in self._spans(a, b))
            others = []
        chains = [self._chain(a, b, path) for path in starts]
        chains += [_reverse(self._chain(b, a, path)) for path in ends]
        for chain in chains:
            # To the calendar a loose node is its whole extent, which says too much here.
            exact = not any(step[3] is None and self.loose & {*step[:2]} for step in chain)
            labels = {step[2] for step in chain} | {"SIMULTANEOUS"}
            if labels == {label, "SIMULTANEOUS"} and exact:
                return [chain]
        if label == "SIMULTANEOUS":
            others = [[self._path(*span)] for span in self._spans(b, a)]
        reasons = (self._graph.reason(edge) for each in others for edge in each[0])
        return [*chains, [self._step(r, self.links[r][0]) for r in reasons if r >= 0]]

    def _chain(self, a: int, b: int, path: Path) -> list[Step]:
        """The links of a path, joined by calendar steps where it passes from date to date."""
        steps = []
        for edge in path:
            if (link := self._graph.reason(edge)) >= 0:
                source, target, _ = self.links[link]
                from_source = self._graph.lists[0][edge] in self._leaving[source]
                steps.append(self._step(link, source if from_source else target))
        chain: list[Step] = []
        for step in [*steps, (b, b, "", None)]:
            if step[0] != a:
                chain.append(
                    (a, step[0], compare_extents(self.extents[a], self.extents[step[0]]), None)
                )
            chain.append(step)
            a = step[1]
        return chain[:-1]

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs of the definite links, their label ids, and their indices in `links`."""
        n_nodes = self.n_nodes
        for i, (a, b, label) in enumerate(self.links):
            if label not in _LABEL_IDS or not (0 <= a < n_nodes and 0 <= b < n_nodes):
                raise ValueError(
                    f"Link {i} is {(a, b, label)}: expected two nodes from 0 to {n_nodes - 1} "
                    f"and one of {', '.join(LABELS)}."
                )
        flat = [x for a, b, label in self.links for x in (a, b, _LABEL_IDS[label])]
        rows = np.array(flat, dtype=int).reshape(-1, 3)
        definite = np.flatnonzero(rows[:, 2] < len(DEFINITE))
        return rows[definite, :2], rows[definite, 2], definite

    @cached_property
    def _link_of_pair(self) -> dict[int, int]:
        pairs, _, links = self._pairs
        keys = pairs.min(axis=1) * self.n_nodes + pairs.max(axis=1)
        return dict(zip(keys.tolist(), links.tolist(), strict=True))

    @cached_property
    def _points(self) -> Points:
        return Points(self.n_nodes, self.extents, self.loose)

    @cached_property
    def _edges(self) -> np.ndarray:
        pairs, labels, links = self._pairs
        edges = self._points.edges(pairs, labels)
        linked = edges[2] >= 0
        edges[2, linked] = links[edges[2, linked]]
        return edges

    @cached_property
    def _arrivals(self) -> np.ndarray:
        """Where edges into each point end: for an opaque node, at copies that no link leaves."""
        self._check(*self.opaque)
        arrivals = np.arange(self._points.n_points)
        copied = self._points.of_node[sorted(self.opaque)].ravel()
        arrivals[copied] = len(arrivals) + np.arange(len(copied))
        return arrivals

    @cached_property
    def _leaving(self) -> list[list[int]]:
        return self._points.of_node.tolist()

    @cached_property
    def _entering(self) -> list[list[int]]:
        return self._arrivals[self._points.of_node].tolist() if self.opaque else self._leaving

    @cached_property
    def _graph(self) -> Reachability:
        tails, heads, reasons = self._edges
        heads = np.where(reasons >= 0, self._arrivals[heads], heads)
        n_points = self._points.n_points + 2 * len(self.opaque)
        copies = np.arange(self._points.n_points, n_points, 2)
        spans = [copies, copies + 1, np.full_like(copies, STRICT)]
        return Reachability(self._points, n_points, np.hstack([[tails, heads, reasons], spans]))

    @cached_property
    def _bounds(self) -> tuple[list[int | None], list[int | None]]:
        """For each component, the latest date at or before it, and the earliest at or after it."""
        graph = self._graph
        dated = [
            (graph.component[point], value)
            for point, (frame, value) in enumerate(self._points.dates, self._points.first_date)
            if frame == "calendar"
        ]
        return _flood(dated[::-1], graph.successors), _flood(dated, graph.predecessors)


def _flood(seeds: list[tuple[int, int]], neighbours: list[list[int]]) -> list[int | None]:
    """For each component, the value of the first seed that reaches it."""
    values: list[int | None] = [None] * len(neighbours)
    for seed, value in seeds:
        stack = [seed]
        while stack:
            component = stack.pop()
            if values[component] is None:
                values[component] = value
                stack += neighbours[component]
    return values


def _reverse(chain: list[Step]) -> list[Step]:
    return [(target, source, INVERSE[label], link) for source, target, label, link in chain[::-1]]
