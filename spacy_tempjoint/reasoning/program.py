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
MAX_NOGOODS = 600
HIGHS_MAX_NODES = 100


@dataclass(eq=False)
class _Component:
    variables: list[int]
    nogoods: list[Nogood] = field(default_factory=list)


class Program:
    """`values` breaks no nogood, and after `prove` it is the cheapest such assignment.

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
        self._unproved: dict[_Component, None] = {}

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
            self._solve(component, prove=False)
        return bool(touched)

    def prove(self) -> bool:
        """Solve to optimality where the search ran out of steps. False if it never did.

        Good values show which nogoods are missing as well as the best ones do, so this costly
        step can wait until none is.
        """
        components, self._unproved = self._unproved, {}
        for component in components:
            self._solve(component, prove=True)
        return bool(components)

    def _join(self, nogood: Nogood) -> _Component:
        joined = _Component([])
        for variable, _ in nogood:
            other = self._components.get(variable) or _Component([variable])
            if other is not joined:
                self._unproved.pop(other, None)
                if len(other.variables) > len(joined.variables):
                    joined, other = other, joined
                for moved in other.variables:
                    self._components[moved] = joined
                self._components[variable] = joined
                joined.variables += other.variables
                joined.nogoods += other.nogoods
        return joined

    def _solve(self, component: _Component, *, prove: bool) -> None:
        limited = self.steps < math.inf
        size = len(component.nogoods)
        values, optimal = None, False
        if self.steps > 0 and not (limited and size > MAX_NOGOODS):
            costs = self.costs[component.variables].tolist()
            local = {variable: i for i, variable in enumerate(component.variables)}
            nogoods = [tuple([(local[v], mask) for v, mask in each]) for each in component.nogoods]
            if not prove:
                values, optimal, steps = search(costs, nogoods, SEARCH_STEPS)
                self.steps -= steps
            if values is None:
                self.steps -= HIGHS_STEPS_PER_CALL + HIGHS_STEPS_PER_NOGOOD * size
                values = solve_with_highs(costs, nogoods, HIGHS_MAX_NODES if limited else None)
                optimal = True
        if values is None:
            self.abandoned.update(component.variables)
            return
        self.values[component.variables] = values
        if not optimal:
            self._unproved[component] = None
