from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pytest
from consistency import is_consistent

from spacy_tempjoint.reasoning import cycles, program, repair, resolver
from spacy_tempjoint.reasoning.algebra import INVERSE, LABELS
from spacy_tempjoint.reasoning.endpoints import Points
from spacy_tempjoint.reasoning.resolver import Constraints, Problem, resolve

VAGUE, NONE = LABELS.index("VAGUE"), LABELS.index("NONE")
FLIP = np.array([LABELS.index(INVERSE[label]) for label in LABELS])
SWITCHES = [
    Constraints(True, consistency, symmetry, *transitivity)
    for consistency, symmetry in product((True, False), repeat=2)
    for transitivity in ((True, False), (True, True), (False, False))
]


def links_of(problem, solution):
    pairs = np.asarray(problem.pairs).tolist()
    return [(a, b, LABELS[label]) for (a, b), label in zip(pairs, solution.labels, strict=True)]


def total(problem, solution):
    events = sum(both[node not in solution.dropped] for node, both in problem.event_scores.items())
    if solution.held is not None:
        return events + problem.scores[solution.held].sum()
    return events + problem.scores[np.arange(len(problem.pairs)), solution.labels].sum()


def wishing(n_nodes, wishes, **options):
    """A problem from (a, b, label, score), in which VAGUE is each pair's only other choice."""
    scores = np.full((len(wishes), len(LABELS)), -np.inf)
    scores[:, VAGUE:] = 0
    for row, (_, _, label, score) in zip(scores, wishes, strict=True):
        row[LABELS.index(label)] = score
    return Problem(n_nodes, np.array([wish[:2] for wish in wishes]), scores, **options)


def draw_problem(rng, n_nodes, pairs, extents):
    scores = rng.dirichlet([0.5] * 5 + [0.2, 0.3], len(pairs))
    scores[(rng.random(scores.shape) < 0.1) & (np.arange(len(LABELS)) != VAGUE)] = -np.inf
    undecided = [n for n in range(n_nodes) if n not in extents and rng.random() < 0.5]
    event_scores = {node: tuple(rng.random(2)) for node in undecided}
    return Problem(n_nodes, np.array(pairs), scores, event_scores, extents)


@cache
def undecided_triangles(three):
    """Whether labels of (a, b), (b, c) and (a, c) leave VAGUE what the first two entail."""
    table = np.zeros((len(LABELS),) * 3, dtype=bool)
    for first, second in product(range(VAGUE), repeat=2):
        fits = three.matching([(0, 1, LABELS[first]), (1, 2, LABELS[second])])
        table[first, second, VAGUE] = three.entailed(fits, 0, 2) != "VAGUE"
    return table


def obeys_local_rules(problem, constraints, choices, layouts):
    """For columns of labels, whether they satisfy symmetry and the strict table."""
    fits = np.ones(choices.shape[1], dtype=bool)
    directed = {}
    for (a, b), labels in zip(problem.pairs.tolist(), choices, strict=True):
        directed.setdefault((a, b), []).append(labels)
        directed.setdefault((b, a), []).append(FLIP[labels])
    if constraints.symmetry:
        for copies in directed.values():
            fits &= (np.array(copies) == copies[0]).all(axis=0)
    if constraints.strict_table:
        for a, b, c in permutations(range(problem.n_nodes), 3):
            for sides in product(*(directed.get(pair, ()) for pair in ((a, b), (b, c), (a, c)))):
                fits &= ~undecided_triangles(layouts(3))[sides]
    return fits


def brute_force(problem, constraints, layouts):
    """The score of every assignment of labels and events; -inf where it breaks a constraint."""
    n_pairs, every = len(problem.pairs), layouts(problem.n_nodes)
    choices = np.indices((len(LABELS),) * n_pairs).reshape(n_pairs, -1)
    fits = obeys_local_rules(problem, constraints, choices, layouts)
    if constraints.transitivity:
        drawn = every.labels[tuple(problem.pairs.T)][:, every.matching([], problem.extents)]
        possible = np.zeros((len(LABELS),) * n_pairs, dtype=bool)
        possible[tuple(drawn)] = True
        for axis in range(n_pairs):
            view = possible.swapaxes(0, axis)
            view[VAGUE:] = view.any(axis=0)
        fits &= possible.ravel()
    scores = np.take_along_axis(problem.scores, choices, axis=1).sum(axis=0)
    totals = {}
    for kept in product((0, 1), repeat=len(problem.event_scores)):
        decisions = dict(zip(problem.event_scores, kept, strict=True))
        dropped = frozenset(node for node, is_event in decisions.items() if not is_event)
        agrees = fits
        if constraints.event_consistency:
            gone = np.isin(problem.pairs, list(dropped)).any(axis=1)
            agrees = fits & ((choices == NONE) == gone[:, None]).all(axis=0)
        events = sum(problem.event_scores[node][is_event] for node, is_event in decisions.items())
        totals[dropped] = np.where(agrees, scores + events, -np.inf).reshape((7,) * n_pairs)
    return totals


SOLVERS = {"search": (np.inf, 0), "branching": (0, np.inf), "highs": (0, 0)}


def use_solver(name, monkeypatch):
    search_size, n_nodes = SOLVERS[name]
    monkeypatch.setattr(program, "SEARCH_MAX_NOGOODS", search_size)
    monkeypatch.setattr(program, "SEARCH_MAX_VARIABLES", search_size)
    monkeypatch.setattr(program, "BRANCHING_MAX_NODES", n_nodes)


@pytest.mark.parametrize("constraints", SWITCHES, ids=str)
@pytest.mark.parametrize("solver", list(SOLVERS))
def test_optimum_matches_brute_force(constraints, solver, layouts, random_extents, monkeypatch):
    use_solver(solver, monkeypatch)
    rng = np.random.default_rng([SWITCHES.index(constraints), len(solver)])
    for trial in range(16):
        pairs = rng.permutation(list(permutations(range(4), 2)))[:5]
        if trial % 8 == 0:
            pairs = list(combinations(range(4), 2))
        problem = draw_problem(rng, 4, pairs, random_extents(rng, range(trial % 4)))
        solution = resolve(problem, constraints)
        totals = brute_force(problem, constraints, layouts)
        reached = totals[frozenset(solution.dropped)][tuple(solution.labels)]
        assert reached == pytest.approx(max(each.max() for each in totals.values()))
        assert solution.exact


@pytest.mark.parametrize(("consistency", "transitivity"), list(product((True, False), repeat=2)))
def test_sets_of_labels_match_brute_force(consistency, transitivity, layouts):
    rng, three = np.random.default_rng(1), layouts(3)
    pairs = np.array([(0, 1), (1, 2), (2, 0)])
    sets = np.array(list(product((False, True), repeat=len(LABELS))))
    for _ in range(15):
        problem = Problem(3, pairs, rng.normal(size=(3, 7)), {0: tuple(rng.normal(size=2))})
        best = -np.inf
        for is_event in (0, 1):
            # By pair and by the label in a layout, the best set that may be held.
            gains = np.zeros((3, VAGUE + 1))
            for i, drawn in product(range(3), range(VAGUE + 1)):
                banned = (np.arange(7) < VAGUE) & (np.arange(7) != drawn) & transitivity
                if consistency:
                    banned |= (np.arange(7) == NONE) == bool(is_event or 0 not in pairs[i])
                gains[i, drawn] = (sets[~(sets & banned).any(axis=1)] @ problem.scores[i]).max()
            by_layout = np.take_along_axis(gains, three.labels[tuple(pairs.T)], axis=1).sum(axis=0)
            best = max(best, by_layout.max() + problem.event_scores[0][is_event])
        solution = resolve(problem, Constraints(False, consistency, True, transitivity))
        assert total(problem, solution) == pytest.approx(best)
        for held, label, scores in zip(solution.held, solution.labels, problem.scores, strict=True):
            assert scores[label] == scores[held].max() if held.any() else label >= VAGUE


def test_solvers_agree_on_larger_problems(random_extents, monkeypatch):
    rng = np.random.default_rng(2)
    pairs = list(combinations(range(6), 2))
    problems = [draw_problem(rng, 6, pairs, random_extents(rng, (4, 5))) for _ in range(6)]
    totals = []
    for solver in SOLVERS:
        use_solver(solver, monkeypatch)
        totals.append([total(problem, resolve(problem)) for problem in problems])
    assert totals[0] == pytest.approx(totals[1]) == totals[2]


def test_searching_by_passages_finds_the_same_optimum(random_extents, monkeypatch):
    rng = np.random.default_rng(5)
    pairs = [(i, j) for i in range(20) for j in (i + 1, i + 3, 23 + i // 7)]
    for _ in range(8):
        wishes = [(*pair, rng.choice(LABELS[:4]), rng.random()) for pair in pairs]
        problem = wishing(26, wishes, extents=random_extents(rng, range(23, 26)))
        expected = total(problem, resolve(problem))
        with monkeypatch.context() as patch:
            patch.setattr(resolver, "PASSAGE_LINKS", 18)
            solution = resolve(problem)
        assert solution.exact and is_consistent(links_of(problem, solution), problem.extents)
        assert total(problem, solution) == pytest.approx(expected)


def test_one_block_of_conflicts_is_all_of_them(random_extents):
    rng = np.random.default_rng(6)
    for _ in range(300):
        extents = random_extents(rng, range(7, 10))
        pairs = rng.permutation(list(combinations(range(10), 2)))[:14]
        labels = rng.choice(VAGUE, size=len(pairs), p=[0.1, 0.1, 0.3, 0.3, 0.2])
        points = Points(10, extents)
        suspects = cycles.suspect_edges(points, pairs, labels)
        if suspects.size:
            assert cycles.fits_one_block(suspects)
            found = cycles.find_conflicts(points, pairs, labels, rng.random(len(pairs)), suspects)
            labels[[conflict[0] for conflict in found]] = VAGUE
        links = [
            (a, b, LABELS[label]) for (a, b), label in zip(pairs.tolist(), labels, strict=True)
        ]
        assert is_consistent(links, extents)


def test_an_event_cannot_fill_a_year_that_properly_includes_it():
    extents = {1: ("calendar", 0, 12), 2: ("calendar", 0, 1), 3: ("calendar", 11, 12)}
    wishes = [(0, 1, "IS_INCLUDED", 0.5), (0, 2, "INCLUDES", 0.9), (0, 3, "INCLUDES", 0.8)]
    solution = resolve(wishing(4, wishes, extents=extents))
    assert [LABELS[label] for label in solution.labels] == ["VAGUE", "INCLUDES", "INCLUDES"]


def test_a_loose_node_leaves_room_in_its_extent():
    extents = {1: ("calendar", 0, 1), 2: ("calendar", 0, 1)}
    wishes = [(0, 1, "IS_INCLUDED", 0.9), (0, 2, "BEFORE", 0.8)]
    assert resolve(wishing(3, wishes, extents=extents)).labels[1] == VAGUE
    assert resolve(wishing(3, wishes, extents=extents, loose=[2])).labels[1] != VAGUE


@pytest.mark.parametrize("label", ["BEFORE", "IS_INCLUDED"])
@pytest.mark.parametrize("length", [5, 2000])
def test_a_chain_against_the_calendar_loses_only_its_weakest_link(label, length):
    nodes = [length, *range(length), length + 1]
    wishes = [(a, b, label, 0.2 if a == 3 else 0.9) for a, b in zip(nodes, nodes[1:], strict=False)]
    extents = {length: ("calendar", 0, 1), length + 1: ("calendar", 0, 1)}
    solution = resolve(wishing(length + 2, wishes, extents=extents))
    assert np.flatnonzero(solution.labels == VAGUE).tolist() == [4]
    assert solution.exact


LIMITS = {
    "no allowance": [(resolver, "BASE_STEPS", -1e9)],
    "small blocks": [(resolver, "BASE_STEPS", -1e9), (cycles, "BLOCK_LINKS", 6)],
    "last resort": [(resolver, "BASE_STEPS", -1e9), (repair, "MAX_PASSES", 0)],
    "small components": [(program, "MAX_NOGOODS", 5)],
}


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("constraints", [each for each in SWITCHES if each.transitivity], ids=str)
def test_constraints_hold_beyond_the_limits(
    limit, constraints, layouts, random_extents, monkeypatch
):
    for setting in LIMITS[limit]:
        monkeypatch.setattr(*setting)
    rng = np.random.default_rng(3)
    for _ in range(5):
        pairs = rng.permutation(list(permutations(range(13), 2)))[:60]
        problem = draw_problem(rng, 13, pairs, random_extents(rng, range(9, 13)))
        solution = resolve(problem, constraints)
        assert not solution.exact
        assert np.isfinite(total(problem, solution))
        assert is_consistent(links_of(problem, solution), problem.extents)
        assert obeys_local_rules(problem, constraints, solution.labels[:, None], layouts)
        if constraints.event_consistency:
            gone = np.isin(pairs, list(solution.dropped)).any(axis=1)
            assert ((solution.labels == NONE) == gone).all()


def test_a_long_document_full_of_contradictions_is_consistent_and_repeatable():
    rng = np.random.default_rng(4)
    n_events, n_times = 900, 300
    date = n_events + n_times
    pairs = [(i, j) for i in range(n_events) for j in (i + 1, i + 2, n_events + i // 3, date)]
    days = rng.integers(400, size=n_times + 1).tolist()
    extents = {n_events + i: ("calendar", day, day + 1) for i, day in enumerate(days)}
    problem = draw_problem(rng, date + 1, pairs, extents)
    solution = resolve(problem)
    assert is_consistent(links_of(problem, solution), extents)
    assert (solution.labels < VAGUE).mean() > 0.3
    assert (resolve(problem).labels == solution.labels).all()


def test_no_pairs():
    solution = resolve(Problem(2, np.zeros((0, 2)), np.zeros((0, 7)), {0: (1, 0), 1: (0, 1)}))
    assert (solution.labels.tolist(), solution.dropped, solution.exact) == ([], {0}, True)
    assert resolve(Problem(0, [], [])).exact


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pairs": [(0, 0)]}, r"Pair 0 is \[0, 0\]"),
        ({"pairs": [(0, 2)]}, "from 0 to 1"),
        ({"scores": [[0] * 6]}, "shape"),
        ({"scores": [[np.nan] + [0] * 6]}, "finite"),
        ({"scores": [[0] * 5 + [-np.inf, 0]]}, "other than VAGUE"),
        ({"event_scores": {5: (0, 1)}}, "Node 5"),
        ({"extents": {0: ("calendar", 3, 3)}}, "begin < end"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        resolve(Problem(**{"n_nodes": 2, "pairs": [(0, 1)], "scores": [[0] * 7], **change}))
