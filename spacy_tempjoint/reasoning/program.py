"""An integer program that grows by constraints and is re-solved one component at a time.

Each variable takes one value, at a cost. A nogood is a tuple of (variable, bit mask of values),
and says that not all of these variables may lie in their masks.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from .relaxation import Relaxation
from .solvers import Costs, Nogood, search, solve_with_highs

# Work is counted in steps, each about one look at one nogood, and never in seconds.
STEPS_PER_NODE = 100
STEPS_PER_NODE_AND_NOGOOD = 3
HIGHS_STEPS_PER_CALL = 5_000
HIGHS_STEPS_PER_NOGOOD = 150
MAX_NOGOODS = 600
BRANCHING_MAX_NODES = 100
HIGHS_MAX_NODES = 100
# Up to this size, a search is over before HiGHS has begun.
SEARCH_MAX_NOGOODS = 10
SEARCH_MAX_VARIABLES = 20


@dataclass(eq=False, slots=True)
class _Component:
    variables: list[int] = field(default_factory=list)
    nogoods: list[Nogood] = field(default_factory=list)


class Program:
    """`values` is the cheapest assignment that breaks no nogood.

    The exceptions are `abandoned` variables, whose components were too hard for the `steps` left.
    They keep their last values.
    """

    def __init__(self, costs: np.ndarray, steps: float) -> None:
        self.costs = costs
        self.steps = steps
        # Among equal costs, the last value: VAGUE rather than a link.
        self.values = costs.shape[1] - 1 - costs[:, ::-1].argmin(axis=1)
        self.abandoned: set[int] = set()
        self._components: dict[int, _Component] = {}
        self._relaxation = Relaxation(costs, self.values.copy())

    def add(self, nogoods: Iterable[Nogood]) -> bool:
        """Add nogoods and solve again. False if every one of them concerns abandoned variables."""
        touched = []
        for nogood in nogoods:
            if self.abandoned and any(variable in self.abandoned for variable, _ in nogood):
                continue
            self._join(nogood).nogoods.append(nogood)
            touched.append(nogood[0][0])
        components = dict.fromkeys(self._components[variable] for variable in touched)
        for component in sorted(components, key=lambda each: len(each.nogoods)):
            values = self._solve(component.variables, component.nogoods)
            if values is None:
                self.abandoned.update(component.variables)
            else:
                self.values[component.variables] = values
        return bool(touched)

    def _join(self, nogood: Nogood) -> _Component:
        components = self._components
        joined = components.get(nogood[0][0]) or _Component()
        for variable, _ in nogood:
            other = components.get(variable)
            if other is None:
                joined.variables.append(variable)
                components[variable] = joined
            elif other is not joined:
                if len(other.variables) > len(joined.variables):
                    joined, other = other, joined
                components.update(dict.fromkeys(other.variables, joined))
                joined.variables += other.variables
                joined.nogoods += other.nogoods
        return joined

    def _solve(self, variables: list[int], nogoods: list[Nogood]) -> np.ndarray | list[int] | None:
        """By the cheapest method that succeeds. Sorts `variables`, which the values follow."""
        limited = self.steps < math.inf
        size = len(nogoods)
        if self.steps <= 0 or limited and size > MAX_NOGOODS:
            return None
        variables.sort()
        steps_per_node = STEPS_PER_NODE + STEPS_PER_NODE_AND_NOGOOD * size
        if size <= SEARCH_MAX_NOGOODS and len(variables) <= SEARCH_MAX_VARIABLES:
            self.steps -= steps_per_node
            return search(*self._renumbered(variables, nogoods))
        values = self._relaxation.solve(np.array(variables), nogoods, BRANCHING_MAX_NODES)
        self.steps -= self._relaxation.n_nodes * steps_per_node
        if values is not None:
            return values
        self.steps -= HIGHS_STEPS_PER_CALL + HIGHS_STEPS_PER_NOGOOD * size
        max_nodes = HIGHS_MAX_NODES if limited else None
        return solve_with_highs(*self._renumbered(variables, nogoods), max_nodes)

    def _renumbered(
        self, variables: list[int], nogoods: list[Nogood]
    ) -> tuple[Costs, list[Nogood]]:
        local = {variable: i for i, variable in enumerate(variables)}
        renumbered = [tuple([(local[v], mask) for v, mask in each]) for each in nogoods]
        return self.costs.take(variables, axis=0).tolist(), renumbered
