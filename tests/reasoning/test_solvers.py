from itertools import combinations, product

import numpy as np
import pytest

from spacy_tempjoint.reasoning.solvers import search, solve_with_highs


def cost_of(costs, nogoods, values):
    if any(all(mask >> values[v] & 1 for v, mask in nogood) for nogood in nogoods):
        return np.inf
    return sum(row[value] for row, value in zip(costs, values, strict=True))


def test_both_solvers_match_brute_force():
    rng = np.random.default_rng(0)
    for _ in range(30):
        costs = rng.integers(6, size=(6, 3)).astype(float)
        costs = (costs - costs.min(axis=1, keepdims=True)).tolist()
        nogoods = [
            tuple((int(v), int(rng.integers(1, 4))) for v in rng.choice(6, size, replace=False))
            for size in rng.integers(2, 4, size=12)
        ]
        best = min(cost_of(costs, nogoods, values) for values in product(range(3), repeat=6))
        assert cost_of(costs, nogoods, search(costs, nogoods, np.inf).values) == pytest.approx(best)
        assert cost_of(costs, nogoods, solve_with_highs(costs, nogoods, None)) == best


def test_an_unproved_or_infeasible_answer_is_refused():
    rng = np.random.default_rng(1)
    nogoods = [tuple((v, 1) for v in trio) for trio in combinations(range(25), 3)]
    nogoods = [nogood for nogood in nogoods if rng.random() < 0.1]
    costs = [[0, 1 + rng.random()] for _ in range(25)]
    assert not search(costs, nogoods, 1000).optimal
    assert solve_with_highs(costs, nogoods, 0) is None
    assert solve_with_highs([[0, 1]], [((0, 1),), ((0, 2),)], None) is None
