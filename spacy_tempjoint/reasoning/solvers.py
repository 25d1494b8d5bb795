"""The cheapest values that break no nogood: by plain search, or as an integer program."""

from collections.abc import Sequence
from math import inf
from typing import Any

Nogood = tuple[tuple[int, int], ...]
Costs = Sequence[Sequence[float]]

# On programs this small, HiGHS's heuristics, presolve and cuts cost more than they save.
HIGHS_OPTIONS: dict[str, Any] = {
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


def search(costs: Costs, nogoods: list[Nogood]) -> list[int] | None:
    """The optimum, by trying each way out of each broken nogood. It is exponential in them."""
    # A domain lists (cost, value), cheapest first, and the variable holds the first.
    # Among equal costs, the last value: VAGUE rather than a link.
    root = [sorted([(cost, -i) for i, cost in enumerate(row) if cost < inf]) for row in costs]
    best, best_cost = None, inf
    stack = [(0.0, root)]
    while stack:
        cost, domains = stack.pop()
        if cost >= best_cost:
            continue
        values = [-domain[0][1] for domain in domains]
        broken = next((nogood for nogood in nogoods if _is_broken(nogood, values)), None)
        if broken is None:
            best, best_cost = values, cost
            continue
        # In the k-th branch the k-th variable escapes, and those before it do not.
        branches = []
        for variable, mask in broken:
            domain = domains[variable]
            if escapes := [option for option in domain if not mask >> -option[1] & 1]:
                branch = [*domains[:variable], escapes, *domains[variable + 1 :]]
                branches.append((cost + escapes[0][0] - domain[0][0], branch))
                domains[variable] = [option for option in domain if option not in escapes]
        stack += sorted(branches, reverse=True)
    return best


def solve_with_highs(
    costs: Costs, nogoods: list[Nogood], max_nodes: int | None
) -> list[int] | None:
    """The optimum by HiGHS, or None unless its answer is proved optimal and is valid."""
    import highspy
    import pulp

    model = pulp.LpProblem("links", pulp.LpMinimize)
    chosen = [
        {
            value: model.add_variable(f"y{variable}_{value}", 0, 1, "Integer")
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
    limits: dict[str, Any] = {} if max_nodes is None else {"mip_max_nodes": max_nodes}
    model.solve(pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, **HIGHS_OPTIONS, **limits))
    solver: Any = model.solverModel
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    taken = [[value for value, y in ys.items() if (y.value() or 0) > 0.5] for ys in chosen]
    if any(len(values) != 1 for values in taken):
        return None
    values = [each[0] for each in taken]
    return None if any(_is_broken(nogood, values) for nogood in nogoods) else values
