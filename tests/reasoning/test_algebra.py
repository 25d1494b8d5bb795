import subprocess
import sys
from itertools import combinations, product

import numpy as np
from consistency import is_consistent

from spacy_tempjoint.reasoning.algebra import DEFINITE, INVERSE, compare_extents, transitivity_table


def test_brute_force_has_every_layout(layouts):
    # The known counts of scenarios in Allen's algebra (OEIS A055203).
    assert [len(layouts(n).points) for n in (1, 2, 3, 4)] == [1, 13, 409, 23917]


def test_tables_match_all_layouts(layouts):
    three = layouts(3)
    for first, second in product(DEFINITE, repeat=2):
        links = [(0, 1, first), (1, 2, second)]
        possible = {third for third in DEFINITE if three.matching([*links, (0, 2, third)]).any()}
        assert transitivity_table()[first, second] == possible | {"VAGUE", "NONE"}
        undecided = {"VAGUE"} & {three.entailed(three.matching(links), 0, 2)}
        assert transitivity_table(strict=True)[first, second] == possible | undecided | {"NONE"}


def test_extents_compare_within_a_frame(layouts):
    two = layouts(2)
    for a, b in product([("calendar", *span) for span in combinations(range(4), 2)], repeat=2):
        assert compare_extents(a, b) == two.entailed(two.matching([], {0: a, 1: b}), 0, 1)
        assert compare_extents(b, a) == INVERSE[compare_extents(a, b)]
    assert compare_extents(("calendar", 0, 1), ("story", 2, 3)) == "VAGUE"


def test_checker_matches_all_layouts(layouts, random_extents):
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(600):
        extents = random_extents(rng, range(rng.integers(4)))
        links = [
            (*rng.choice(4, 2, replace=False).tolist(), str(rng.choice(DEFINITE)))
            for _ in range(rng.integers(1, 5))
        ]
        verdicts.append(is_consistent(links, extents))
        assert verdicts[-1] == layouts(4).matching(links, extents).any()
    assert 0.2 < np.mean(verdicts) < 0.8


def test_solver_libraries_are_not_imported_for_an_easy_problem():
    code = (
        "import sys, spacy_tempjoint.reasoning.closure\n"
        "from spacy_tempjoint.reasoning.resolver import Problem, resolve\n"
        "resolve(Problem(3, [(0, 1), (1, 2), (2, 0)], [[1, 0, 0, 0, 0, 0, 0]] * 3))\n"
        "assert not {'pulp', 'highspy', 'networkx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
