from itertools import combinations, product

import numpy as np

from spacy_tempjoint.reasoning.relaxation import Relaxation
from spacy_tempjoint.reasoning.solvers import search, solve_with_highs


def branch(costs, nogoods, max_nodes=np.inf):
    costs = np.array(costs, dtype=float)
    relaxation = Relaxation(costs, costs.argmin(axis=1))
    return relaxation.solve(np.arange(len(costs)), nogoods, max_nodes)


def cost_of(costs, nogoods, values):
    if any(all(mask >> values[v] & 1 for v, mask in nogood) for nogood in nogoods):
        return np.inf
    return sum(row[value] for row, value in zip(costs, values, strict=True))


def test_solvers_match_brute_force():
    rng = np.random.default_rng(0)
    for _ in range(30):
        costs = rng.integers(6, size=(6, 3)).astype(float)
        costs = (costs - costs.min(axis=1, keepdims=True)).tolist()
        nogoods = [
            tuple((int(v), int(rng.integers(1, 4))) for v in rng.choice(6, size, replace=False))
            for size in rng.integers(2, 4, size=12)
        ]
        best = min(cost_of(costs, nogoods, values) for values in product(range(3), repeat=6))
        assert cost_of(costs, nogoods, search(costs, nogoods)) == best
        assert cost_of(costs, nogoods, branch(costs, nogoods)) == best
        assert cost_of(costs, nogoods, solve_with_highs(costs, nogoods, None)) == best


def test_ties_are_settled_whatever_was_solved_before():
    rng = np.random.default_rng(2)
    edges = list(combinations(range(12), 2))
    graphs = [[((a, 1), (b, 1)) for a, b in edges if rng.random() < 0.4] for _ in range(20)]
    forwards, backwards = (
        [branch([[0, 1, 1]] * 12, nogoods).tolist() for nogoods in graphs[::step]]
        for step in (1, -1)
    )
    assert forwards == backwards[::-1]


def test_an_unproved_or_infeasible_answer_is_refused():
    rng = np.random.default_rng(1)
    nogoods = [tuple((v, 1) for v in trio) for trio in combinations(range(25), 3)]
    nogoods = [nogood for nogood in nogoods if rng.random() < 0.1]
    costs = [[0, 1 + rng.random()] for _ in range(25)]
    assert branch(costs, nogoods, 10) is None
    assert branch([[0, 1]], [((0, 1),), ((0, 2),)]) is None
    assert solve_with_highs(costs, nogoods, 0) is None
    assert solve_with_highs([[0, 1]], [((0, 1),), ((0, 2),)], None) is None
