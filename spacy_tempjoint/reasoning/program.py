"""An integer program that grows by constraints and is re-solved one component at a time.

Each variable takes one value, at a cost. A nogood is a tuple of (variable, bit mask of values),
and says that not all of these variables may lie in their masks.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from .relaxation import Relaxation
from .solvers import Nogood, solve_with_highs

# Work is counted in steps, each about one look at one nogood, and never in seconds.
STEPS_PER_NODE = 100
STEPS_PER_NODE_AND_NOGOOD = 3
HIGHS_STEPS_PER_CALL = 5_000
HIGHS_STEPS_PER_NOGOOD = 150
MAX_NOGOODS = 600
BRANCHING_MAX_NODES = 100
HIGHS_MAX_NODES = 100
# Small components are solved together, since most of their cost is that of the call.
BATCH_NOGOODS = 40


@dataclass(eq=False, slots=True)
class _Component:
    variables: list[int] = field(default_factory=list)
    nogoods: list[Nogood] = field(default_factory=list)

    def absorb(self, other: "_Component") -> None:
        self.variables += other.variables
        self.nogoods += other.nogoods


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
        for batch in _batches(dict.fromkeys(self._components[variable] for variable in touched)):
            self._solve(batch)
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
                joined.absorb(other)
        return joined

    def _solve(self, batch: _Component) -> None:
        limited = self.steps < math.inf
        size = len(batch.nogoods)
        variables = np.array(sorted(batch.variables))
        values: np.ndarray | list[int] | None = None
        if self.steps > 0 and not (limited and size > MAX_NOGOODS):
            values = self._relaxation.solve(variables, batch.nogoods, BRANCHING_MAX_NODES)
            steps_per_node = STEPS_PER_NODE + STEPS_PER_NODE_AND_NOGOOD * size
            self.steps -= self._relaxation.n_nodes * steps_per_node
            if values is None:
                self.steps -= HIGHS_STEPS_PER_CALL + HIGHS_STEPS_PER_NOGOOD * size
                local = {variable: i for i, variable in enumerate(variables.tolist())}
                nogoods = [tuple((local[v], mask) for v, mask in each) for each in batch.nogoods]
                costs = self.costs[variables].tolist()
                values = solve_with_highs(costs, nogoods, HIGHS_MAX_NODES if limited else None)
        if values is None:
            self.abandoned.update(batch.variables)
        else:
            self.values[variables] = values


def _batches(components: Iterable[_Component]) -> Iterator[_Component]:
    """The components, smallest first, with small ones put together."""
    batch = _Component()
    for component in sorted(components, key=lambda each: len(each.nogoods)):
        if batch.nogoods and len(batch.nogoods) + len(component.nogoods) > BATCH_NOGOODS:
            yield batch
            batch = _Component()
        batch.absorb(component)
    if batch.nogoods:
        yield batch
