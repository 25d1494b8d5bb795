"""MAP inference over events and links (Han et al. 2019, section 3.3), with lazy constraints."""

import math
from functools import cached_property

import numpy as np

from .algebra import NONE, VAGUE
from .cycles import blocks, find_conflicts, fits_one_block, suspect_edges
from .endpoints import Points
from .problem import Constraints, Problem, Solution
from .program import Program
from .repair import break_cycles, close_triangles
from .solvers import Nogood
from .triangles import broken_triangles, find_triangles, widen
from .variables import Variables

__all__ = ["EXACT_PAIRS", "Constraints", "Problem", "Solution", "resolve"]

# Up to this many links, no limit applies and the result is always the optimum.
EXACT_PAIRS = 28
# Beyond it, the allowance of work, in the steps of `program`.
BASE_STEPS = 400_000
STEPS_PER_PAIR = 15
STEPS_PER_NOGOOD = 10
STEPS_PER_SUSPECT_EDGE = 4
# A long text is searched for cycles a passage of this many links at a time.
PASSAGE_LINKS = 1200


def resolve(problem: Problem, constraints: Constraints = Constraints()) -> Solution:  # noqa: B008
    """The labels and events with the highest summed score that satisfy the constraints.

    Starts from the best local choices, adds the constraints that they break, solves the affected
    components, and repeats. If the allowance of work runs out, the rest is repaired greedily and
    `exact` is false. The constraints hold either way.
    """
    return _Resolution(problem, constraints).run()


class _Resolution:
    def __init__(self, problem: Problem, constraints: Constraints) -> None:
        self.n_nodes = problem.n_nodes
        self.transitive = constraints.transitivity
        self.strict = constraints.strict_table
        self.variables = Variables(problem, constraints)
        self.links = self.variables.links
        self.costs = self.variables.costs[: len(self.links)]
        self.points = Points(problem.n_nodes, problem.extents, problem.loose)
        steps = BASE_STEPS + STEPS_PER_PAIR * len(self.links)
        small = len(self.links) <= EXACT_PAIRS
        self.program = Program(self.variables.costs, math.inf if small else steps)
        self._acyclic: dict[tuple[int, int | None], np.ndarray] = {}
        """For the ranges of links that were searched, the last labels known to have no cycle."""

    def run(self) -> Solution:
        program = self.program
        while program.steps > 0 and program.add(self._violations()):
            pass
        exact = program.steps > 0 and not program.abandoned
        labels = self.variables.labels(program.values)
        if self.transitive and not exact:
            labels = break_cycles(self.points, self.links, labels, _weights(self.costs, labels))
            if self.strict:
                labels = close_triangles(self._triangles, labels, self.costs)
        return self.variables.solution(program.values, labels, exact)

    @cached_property
    def _triangles(self) -> np.ndarray:
        if self.strict:
            return find_triangles(self.links, self.n_nodes, complete=True)
        linkable = np.flatnonzero(np.isfinite(self.costs[:, :VAGUE]).any(axis=1))
        return linkable[find_triangles(self.links[linkable], self.n_nodes, complete=False)]

    def _violations(self) -> list[Nogood]:
        """Nogoods that the current values break: at least one, if there is any."""
        program = self.program
        nogoods = list(self.variables.broken_couples(program.values))
        if program.abandoned:
            nogoods = [n for n in nogoods if program.abandoned.isdisjoint(v for v, _ in n)]
        program.steps -= 100 + len(program.values) // 10
        if not self.transitive:
            return nogoods
        labels = self.variables.labels(program.values)
        if program.abandoned:
            labels[[link for link in program.abandoned if link < len(labels)]] = NONE
        broken = broken_triangles(self._triangles, labels, self.strict).T
        program.steps -= STEPS_PER_NOGOOD * len(broken)
        if program.steps <= 0:
            return []
        nogoods += [
            self.variables.nogood(sides, widen(tuple(held), self.strict))
            for sides, held in zip(broken.tolist(), labels[broken].tolist(), strict=True)
        ]
        if len(labels) > 2 * PASSAGE_LINKS:
            return nogoods or self._cycles_by_passage(labels)
        if len(broken):
            # The weakest side of each is likely to go. Looking past it now saves a round.
            weakest = _weights(self.costs, labels)[broken].argmin(axis=1)
            labels[broken[np.arange(len(broken)), weakest]] = VAGUE
        return nogoods + self._cycles_in(slice(0, None), self.points, self.links, labels)

    @cached_property
    def _passages(self) -> list[tuple[slice, Points, np.ndarray]]:
        parts = blocks(len(self.links), PASSAGE_LINKS)
        return [(part, *self.points.restricted(self.links[part])) for part in parts]

    def _cycles_by_passage(self, labels: np.ndarray) -> list[Nogood]:
        """First in each passage, and only then in the whole text.

        One cycle through the document's date puts most of the whole graph under suspicion.
        """
        nogoods: list[Nogood] = []
        for part, points, pairs in self._passages:
            nogoods += self._cycles_in(part, points, pairs, labels[part])
        return [*dict.fromkeys(nogoods)] or self._cycles_in(
            slice(0, None), self.points, self.links, labels
        )

    def _cycles_in(
        self, part: slice, points: Points, pairs: np.ndarray, labels: np.ndarray
    ) -> list[Nogood]:
        """Labels that add no link to a set known to be free of cycles need no search."""
        known = self._acyclic.get((part.start, part.stop), VAGUE)
        if self.program.steps <= 0 or ((labels == known) | (labels >= VAGUE)).all():
            return []
        suspects = suspect_edges(points, pairs, labels)
        if not suspects.size:
            self._acyclic[part.start, part.stop] = labels
            return []
        self.program.steps -= len(labels) + STEPS_PER_SUSPECT_EDGE * suspects.shape[1]
        if self.program.steps <= 0:
            return []
        conflicts = find_conflicts(
            points, pairs, labels, _weights(self.costs[part], labels), suspects
        )
        held = labels.tolist()
        if fits_one_block(suspects):
            known = self._acyclic[part.start, part.stop] = labels.copy()
            known[[links[0] for links in conflicts]] = VAGUE
        return [
            self.variables.nogood([part.start + i for i in links], [1 << held[i] for i in links])
            for links in conflicts
        ]


def _weights(costs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """What each link would lose by turning VAGUE."""
    links = (labels < VAGUE).nonzero()[0]
    weights = np.zeros(len(labels))
    free = np.minimum(costs[links, VAGUE], costs[links, NONE])
    weights[links] = free - costs[links, labels[links]]
    return weights
