"""Branch and bound on the linear relaxation, which for most conflicts is integral as it stands.

HiGHS solves such a relaxation about a hundred times faster than the same problem as an integer
program.
"""

from functools import cached_property, lru_cache
from itertools import accumulate, chain
from math import inf
from threading import get_ident
from typing import TYPE_CHECKING

import numpy as np

from .solvers import Nogood

if TYPE_CHECKING:
    from highspy import Highs

_TOLERANCE = 1e-10
_INTEGRAL = 1e-6


@lru_cache(maxsize=16)
def _solver_of(thread: int) -> Highs:
    """Making one costs more than most solves, and `clearModel` leaves it as good as new."""
    import highspy

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("presolve", "off")
    highs.setOptionValue("dual_feasibility_tolerance", _TOLERANCE)
    return highs


class Relaxation:
    """Solves one set of nogoods at a time, over the variables that they name.

    Each variable holds its default, a value of cost 0, unless one of its columns is 1: there is
    a column for each of its other values.
    """

    def __init__(self, costs: np.ndarray, defaults: np.ndarray) -> None:
        self.costs = costs
        self.defaults = defaults
        self.n_nodes = 0
        """How many relaxations the last call solved."""

    @cached_property
    def _highs(self) -> Highs:
        return _solver_of(get_ident())

    def solve(
        self, variables: np.ndarray, nogoods: list[Nogood], max_nodes: float
    ) -> np.ndarray | None:
        """The cheapest values of the sorted `variables`, or None if none were proved to be."""
        values = self.defaults[variables]
        costs = self.costs[variables]
        costs[np.arange(len(values)), values] = inf
        owners, others = (costs < inf).nonzero()
        columns = np.full(costs.shape, -1)
        columns[owners, others] = np.arange(len(owners))
        self._highs.clearModel()
        bounds = np.zeros(len(owners)), np.ones(len(owners))
        self._highs.addCols(len(owners), costs[owners, others], *bounds, 0, [], [], [])
        self._add_single_choices(owners)
        uses = self._add_nogoods(nogoods, variables, values, columns)
        taken = self._branch(uses, max_nodes)
        if taken is None:
            return None
        values[owners[taken]] = others[taken]
        return values

    def _add_single_choices(self, owners: np.ndarray) -> None:
        rivals = (np.bincount(owners)[owners] > 1).nonzero()[0]
        if len(rivals):
            starts = (owners.searchsorted(owners[rivals]) == rivals).nonzero()[0]
            self._add_rows(np.ones(len(starts)), starts, rivals, np.ones(len(rivals)))

    def _add_nogoods(
        self, nogoods: list[Nogood], variables: np.ndarray, values: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        """Rows that keep one literal of each nogood false. Returns the columns that they use."""
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(nogoods)), np.intp)
        owners, masks = variables.searchsorted(flat[::2]), flat[1::2]
        firsts = np.array([0, *accumulate(map(len, nogoods[:-1]))])
        by_default = masks >> values[owners] & 1
        changes = (masks[:, None] >> np.arange(columns.shape[1]) & 1) - by_default[:, None]
        literals, others = (changes * (columns[owners] >= 0)).nonzero()
        used = columns[owners[literals], others]
        limits = np.add.reduceat(1.0 - by_default, firsts) - 1
        self._add_rows(limits, literals.searchsorted(firsts), used, changes[literals, others])
        return used

    def _add_rows(
        self, limits: np.ndarray, starts: np.ndarray, columns: np.ndarray, weights: np.ndarray
    ) -> None:
        lower = np.full(len(limits), -inf)
        self._highs.addRows(len(limits), lower, limits, len(columns), starts, columns, weights)

    def _branch(self, uses: np.ndarray, max_nodes: float) -> np.ndarray | None:
        """Which columns are 1. Branches on an undecided column that many nogoods use."""
        from highspy import HighsModelStatus as Status

        highs = self._highs
        best, best_cost = None, inf
        self.n_nodes = 0
        fixed: list[int] = []
        # Each is a depth, and the column to fix there with its value; at the root, none.
        stack: list[tuple[int, tuple[int, int] | None]] = [(0, None)]
        while stack:
            if self.n_nodes >= max_nodes:
                return None
            self.n_nodes += 1
            depth, choice = stack.pop()
            while len(fixed) > depth:
                highs.changeColBounds(fixed.pop(), 0, 1)
            if choice:
                highs.changeColBounds(choice[0], choice[1], choice[1])
                fixed.append(choice[0])
            highs.run()
            status = highs.getModelStatus()
            if status not in (Status.kOptimal, Status.kInfeasible):
                return None
            if status == Status.kInfeasible or highs.getObjectiveValue() > best_cost - _TOLERANCE:
                continue
            shares = np.array(highs.getSolution().col_value)
            doubts = np.minimum(shares, 1 - shares)
            if doubts.max() < _INTEGRAL:
                best, best_cost = shares > 0.5, highs.getObjectiveValue()
                continue
            column = int((doubts * (1 + np.bincount(uses, minlength=len(doubts)))).argmax())
            nearer = int(shares[column] > 0.5 - _INTEGRAL)
            stack += [(len(fixed), (column, value)) for value in (1 - nearer, nearer)]
        return best
