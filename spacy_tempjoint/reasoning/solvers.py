"""Two exact ways to choose the cheapest values that break no nogood."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

Nogood = tuple[tuple[int, int], ...]
Costs = Sequence[Sequence[float]]

TOLERANCE = 1e-9
# On programs this small, HiGHS's heuristics, presolve and cuts cost more than they save.
HIGHS_OPTIONS = {
    "presolve": "off",
    "mip_pool_soft_limit": 1,
    "mip_pscost_minreliable": 0,
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
}


def _is_broken(nogood: Nogood, values: Sequence[int]) -> bool:
    return all(mask >> values[variable] & 1 for variable, mask in nogood)


class Outcome(NamedTuple):
    values: list[int] | None
    optimal: bool
    steps: int


def search(costs: Costs, nogoods: list[Nogood], max_steps: float) -> Outcome:
    """The best values that branch and bound finds in `max_steps`, or a few times that for any.

    Most conflicts need a handful of nodes, far less than it costs to start a solver.
    """
    # A domain lists (cost, bit of the value), cheapest first; the variable holds the first.
    root = [
        sorted(((cost, 1 << value) for value, cost in enumerate(row) if cost < inf), key=_by_cost)
        for row in costs
    ]
    best, best_cost, steps = None, inf, 0
    stack = [(0.0, 0.0, root)]
    while stack and steps <= max_steps * (1 if best else 10):
        bound, cost, domains = stack.pop()
        if bound >= best_cost:
            continue
        steps += len(nogoods) + 10
        held = [domain[0][1] for domain in domains]
        # Each broken nogood charges its variables what its cheapest escape still costs after
        # earlier charges. The charges are a dual solution, so their sum is a lower bound.
        charged = [0.0] * len(domains)
        bound, hardest, hardest_price = cost, None, -1.0
        for nogood in nogoods:
            for variable, mask in nogood:
                if not held[variable] & mask:
                    break
            else:
                steps += 3
                escapes, charge, price = [], inf, inf
                for variable, mask in nogood:
                    domain = domains[variable]
                    for other, bit in domain:
                        if not bit & mask:
                            extra = other - domain[0][0]
                            escapes.append((extra, variable, mask))
                            if extra < price:
                                price = extra
                            if extra - charged[variable] < charge:
                                charge = extra - charged[variable]
                            break
                if charge > 0:
                    bound += charge
                    if bound >= best_cost:
                        break
                    for _, variable, _ in escapes:
                        charged[variable] += charge
                if price > hardest_price:
                    hardest, hardest_price = escapes, price
        if bound >= best_cost:
            continue
        if hardest is None:
            best, best_cost = held, cost * (1 - TOLERANCE)
            continue
        # In the k-th branch the k-th variable escapes, and those before it do not.
        hardest.sort(key=lambda escape: (escape[0] - charged[escape[1]], escape[0]))
        branches = []
        for extra, variable, mask in hardest:
            branch = domains.copy()
            branch[variable] = [option for option in domains[variable] if not option[1] & mask]
            domains[variable] = [option for option in domains[variable] if option[1] & mask]
            branches.append((max(bound, cost + extra), cost + extra, branch))
        stack += reversed(branches)
    return Outcome(best and [bit.bit_length() - 1 for bit in best], not stack, steps)


def _by_cost(option: tuple[float, int]) -> tuple[float, int]:
    return option[0], -option[1]


def solve_with_highs(
    costs: Costs, nogoods: list[Nogood], max_nodes: int | None
) -> list[int] | None:
    """The optimum by HiGHS, or None unless its answer is proved optimal and is valid."""
    import highspy
    import pulp

    model = pulp.LpProblem("links", pulp.LpMinimize)
    chosen = [
        {
            value: model.add_variable(f"y{variable}_{value}", 0, 1, pulp.LpInteger)
            for value, cost in enumerate(row)
            if cost < inf
        }
        for variable, row in enumerate(costs)
    ]
    model += pulp.lpSum(
        row[value] * y for row, ys in zip(costs, chosen, strict=True) for value, y in ys.items()
    )
    for ys in chosen:
        model += pulp.lpSum(ys.values()) == 1
    for nogood in nogoods:
        escapes = [y for v, mask in nogood for x, y in chosen[v].items() if not mask >> x & 1]
        model += pulp.lpSum(escapes) >= 1
    limits = {} if max_nodes is None else {"mip_max_nodes": max_nodes}
    try:
        model.solve(pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, **HIGHS_OPTIONS, **limits))
    except KeyError:  # PuLP 3.3 has no name for the status that the node limit gives.
        return None
    if model.solverModel.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    taken = [[value for value, y in ys.items() if (y.value() or 0) > 0.5] for ys in chosen]
    if any(len(values) != 1 for values in taken):
        return None
    values = [each[0] for each in taken]
    return None if any(_is_broken(nogood, values) for nogood in nogoods) else values
