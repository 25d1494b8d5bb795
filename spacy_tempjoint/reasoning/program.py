"""An integer program that grows by constraints and is re-solved one component at a time.

Each variable takes one value, at a cost. A nogood is a tuple of (variable, bit mask of values),
and says that not all of these variables may lie in their masks.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from .solvers import Nogood, search, solve_with_highs

# Work is counted in steps, each about one look at one nogood, and never in seconds.
SEARCH_STEPS = 20_000
HIGHS_STEPS_PER_CALL = 5_000
HIGHS_STEPS_PER_NOGOOD = 150
HIGHS_MAX_NOGOODS = 600
HIGHS_MAX_NODES = 100


@dataclass(eq=False)
class _Component:
    variables: list[int]
    nogoods: list[Nogood] = field(default_factory=list)


class Program:
    """`values` is the cheapest assignment that breaks no nogood, apart from `abandoned` variables.

    Those belong to components that were too hard for the `steps` left, and keep their last values.
    """

    def __init__(self, costs: np.ndarray, steps: float) -> None:
        self.costs = costs
        self.steps = steps
        # Among equal costs, the last value: VAGUE rather than a link.
        self.values = costs.shape[1] - 1 - costs[:, ::-1].argmin(axis=1)
        self.abandoned: set[int] = set()
        self._components: dict[int, _Component] = {}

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
            values = self._solve(component)
            if values is None:
                self.abandoned.update(component.variables)
            else:
                self.values[component.variables] = values
        return bool(touched)

    def _join(self, nogood: Nogood) -> _Component:
        joined = _Component([])
        for variable, _ in nogood:
            other = self._components.get(variable) or _Component([variable])
            if other is not joined:
                if len(other.variables) > len(joined.variables):
                    joined, other = other, joined
                for moved in other.variables:
                    self._components[moved] = joined
                self._components[variable] = joined
                joined.variables += other.variables
                joined.nogoods += other.nogoods
        return joined

    def _solve(self, component: _Component) -> list[int] | None:
        limited = self.steps < math.inf
        size = len(component.nogoods)
        if self.steps <= 0 or (limited and size > HIGHS_MAX_NOGOODS):
            return None
        costs = self.costs[component.variables].tolist()
        local = {variable: i for i, variable in enumerate(component.variables)}
        nogoods = [tuple([(local[v], mask) for v, mask in each]) for each in component.nogoods]
        values, steps = search(costs, nogoods, SEARCH_STEPS)
        self.steps -= steps
        if values is None:
            self.steps -= HIGHS_STEPS_PER_CALL + HIGHS_STEPS_PER_NOGOOD * size
            values = solve_with_highs(costs, nogoods, HIGHS_MAX_NODES if limited else None)
        return values
