from itertools import combinations, permutations

import numpy as np
import pytest
from consistency import is_consistent

from spacy_tempjoint.reasoning import reachability
from spacy_tempjoint.reasoning.algebra import INVERSE, LABELS, compare_intervals
from spacy_tempjoint.reasoning.closure import Closure


def draw_story(rng, n_nodes, n_dated, n_links, n_dates=6):
    """Links and extents that are true of random intervals, many of which share end points."""
    spans = [sorted(rng.choice(n_dates, 2, replace=False).tolist()) for _ in range(n_nodes)]
    frames = rng.choice(["calendar", "story"], n_dated, p=[0.85, 0.15]).tolist()
    extents = {node: (frame, *spans[node]) for node, frame in enumerate(frames)}
    pairs = [pair for pair in permutations(range(n_nodes), 2) if max(pair) >= n_dated]
    pairs = rng.permutation(pairs)[:n_links].tolist()
    return [(a, b, compare_intervals(spans[a], spans[b])) for a, b in pairs], extents


def check_steps(closure, a, b):
    """The explanation, after checking that it starts at a, reaches b and quotes real links."""
    steps = closure.explain(a, b)
    assert steps[0][0] == a
    assert b in [step[1] for step in steps]
    for source, target, label, index in steps:
        if index is None:
            assert closure.relation(source, target) == label
        else:
            forms = (source, target, label), (target, source, INVERSE[label])
            assert closure.links[index] in forms
    return steps


def check_order(closure, nodes, rng):
    order = closure.order(nodes, rng.random(len(nodes)))
    assert sorted(order) == sorted(nodes)
    for a, b in combinations(order, 2):
        assert closure.relation(a, b) not in ("AFTER", "IS_INCLUDED")


def test_relations_and_explanations_match_all_layouts(layouts):
    rng, four = np.random.default_rng(0), layouts(4)
    for trial in range(400):
        links, extents = draw_story(rng, 4, trial % 4, rng.integers(2, 6))
        closure, fits = Closure(4, links, extents), four.matching(links, extents)
        for a, b in permutations(range(4), 2):
            label = closure.relation(a, b)
            assert label == four.entailed(fits, a, b)
            if label == "VAGUE":
                assert closure.explain(a, b) == []
                continue
            steps = check_steps(closure, a, b)
            quoted = four.matching([step[:3] for step in steps], extents)
            assert four.entailed(quoted, a, b) == label
        check_order(closure, range(4), rng)


def follows(links, extents, a, b, label):
    """Whether the checker refutes every way in which the label could fail.

    A node "gap" that lies within x and before y says that x starts before y does, and so on.
    """

    def possible(*more):
        return is_consistent([*links, *more], extents)

    if label in ("AFTER", "IS_INCLUDED"):
        return follows(links, extents, b, a, INVERSE[label])
    if label == "BEFORE":
        return not possible((a, b, "AFTER")) and not possible(
            (a, "gap", "INCLUDES"), (b, "gap", "INCLUDES")
        )

    def covers(x, y):
        sides = ("BEFORE", "AFTER")
        return not any(possible((y, "gap", "INCLUDES"), ("gap", x, side)) for side in sides)

    if label == "INCLUDES":
        return covers(a, b) and not possible((a, b, "SIMULTANEOUS"))
    return covers(a, b) and covers(b, a)


@pytest.mark.parametrize("n_landmarks", [2, 1024])
def test_larger_graphs_match_the_checker(n_landmarks, monkeypatch):
    monkeypatch.setattr(reachability, "N_LANDMARKS", n_landmarks)
    rng = np.random.default_rng(n_landmarks)
    for _ in range(15):
        links, extents = draw_story(rng, 9, 4, 20, n_dates=5)
        closure = Closure(9, links, extents)
        for a, b in combinations(range(3, 9), 2):
            label = closure.relation(a, b)
            assert closure.relation(b, a) == INVERSE[label]
            if label == "VAGUE":
                assert not any(follows(links, extents, a, b, other) for other in LABELS[:5])
            else:
                steps = check_steps(closure, a, b)
                assert follows([step[:3] for step in steps], extents, a, b, label)
        check_order(closure, range(9), rng)


def test_opaque_nodes_count_only_as_the_ends_of_a_query():
    rng = np.random.default_rng(1)
    for _ in range(60):
        links, extents = draw_story(rng, 8, 3, 16)
        closure = Closure(8, links, extents, opaque=[5, 6, 7])
        for a, b in combinations(range(8), 2):
            hidden = {5, 6, 7} - {a, b}
            plain = Closure(8, [link for link in links if hidden.isdisjoint(link[:2])], extents)
            if b < 5:
                assert closure.relation(a, b) == plain.relation(a, b)
                assert closure.bounds(a) == plain.bounds(a)
            elif a < 5:
                assert closure.relation(a, b) == plain.relation(a, b)
                assert closure.bounds(b) == plain.bounds(b)
            if closure.relation(a, b) != "VAGUE":
                assert closure.relation(a, b) == plain.relation(a, b)
                assert all(hidden.isdisjoint(step[:2]) for step in check_steps(closure, a, b))
        check_order(closure, range(8), rng)


def test_a_loose_node_is_a_bound_and_not_a_container():
    written, today, noon, tomorrow = 3, 4, 5, 6
    days = {written: (0, 24), today: (0, 24), noon: (12, 13), tomorrow: (24, 48)}
    extents = {node: ("calendar", *span) for node, span in days.items()}
    links = [(0, written, "BEFORE"), (1, today, "IS_INCLUDED"), (2, written, "AFTER")]
    closure = Closure(7, links, extents, loose=[written])
    assert [closure.relation(0, node) for node in (1, 2, noon)] == ["VAGUE", "BEFORE", "VAGUE"]
    assert [closure.bounds(node) for node in range(3)] == [(None, 24), (0, 24), (0, None)]
    assert closure.relation(written, noon) == "INCLUDES"
    assert closure.explain(0, tomorrow) == [(0, 3, "BEFORE", 0), (3, tomorrow, "BEFORE", None)]
    assert Closure(7, links, extents).relation(0, 1) == "BEFORE"


def test_loose_nodes_behave_like_nodes_inside_a_hidden_date():
    rng = np.random.default_rng(2)
    for _ in range(60):
        links, extents = draw_story(rng, 7, 3, 12)
        closure = Closure(7, links, extents, loose=[0])
        fixed = {"day": extents[0], 1: extents[1], 2: extents[2]}
        for a, b in permutations(range(1, 7), 2):
            if (label := closure.relation(a, b)) != "VAGUE":
                check_steps(closure, a, b)
                for fit in ("INCLUDES", "SIMULTANEOUS"):
                    facts = [*links, ("day", 0, fit)]
                    assert not is_consistent(facts, fixed) or follows(facts, fixed, a, b, label)


def test_bounds_are_the_tightest_that_follow():
    rng = np.random.default_rng(3)
    for _ in range(40):
        links, extents = draw_story(rng, 6, 3, 8)
        dates = {at for extent in extents.values() if extent[0] == "calendar" for at in extent[1:]}
        for node in range(6):
            expected = []
            for label, pick, far in (("AFTER", max, -9), ("BEFORE", min, 99)):
                probes = {at: {**extents, "x": ("calendar", *sorted((at, far)))} for at in dates}
                proved = [at for at in dates if follows(links, probes[at], node, "x", label)]
                expected.append(pick(proved, default=None))
            assert Closure(6, links, extents).bounds(node) == tuple(expected)


def test_distant_entries_of_a_chronology_are_explained_in_three_steps():
    n = 3000
    links = [(i, n + i, "IS_INCLUDED") for i in range(n)]
    closure = Closure(2 * n, links, {n + i: ("calendar", -i, 1 - i) for i in range(n)})
    assert closure.explain(0, n - 1) == [
        (0, n, "IS_INCLUDED", 0),
        (n, 2 * n - 1, "AFTER", None),
        (2 * n - 1, n - 1, "INCLUDES", n - 1),
    ]
    assert closure.order(range(n), range(n)) == list(range(n))[::-1]


def test_order_goes_by_rank_and_then_by_position():
    assert Closure(4, [], {}).order([3, 1, 0, 2], [5, 5, 9, -1]) == [2, 3, 1, 0]
    assert Closure(0, [], {}).order([], []) == []


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ([99, 1, 2, 3, 4, 0], [5, 0, 1, 2, 3, 4]),
        ([6, 7, 8, -99, 1, 9], [4, 0, 1, 2, 3, 5]),
    ],
)
def test_one_bad_rank_does_not_move_its_whole_chain(ranks, expected):
    chain = [(i, i + 1, "BEFORE") for i in range(3)]
    assert Closure(6, chain, {}).order(range(6), ranks) == expected


def test_dated_events_take_their_neighbours_along():
    links = [(0, 1, "AFTER"), (2, 3, "BEFORE"), (0, 4, "IS_INCLUDED"), (2, 5, "IS_INCLUDED")]
    extents = {4: ("calendar", 2000, 2001), 5: ("calendar", 1990, 1991)}
    order = Closure(8, links, extents).order([0, 1, 2, 3, 6, 7], [1, 0, 5, 6, 2, 3])
    assert [node for node in order if node < 4] == [2, 3, 1, 0]


def test_wide_bounds_do_not_override_a_rank():
    years = {3: 1990, 4: 2000, 5: 2020}
    extents = {node: ("calendar", year, year + 1) for node, year in years.items()}
    links = [(0, 3, "IS_INCLUDED"), (1, 4, "IS_INCLUDED"), (2, 0, "AFTER"), (2, 5, "BEFORE")]
    assert Closure(6, links, extents).order(range(3), [0, 1, 2]) == [0, 1, 2]


def test_contradictory_links_are_answered_as_given():
    links = [(0, 1, "BEFORE"), (1, 2, "BEFORE"), (2, 0, "BEFORE")]
    closure = Closure(3, links, {})
    assert [(a, b, closure.relation(a, b)) for a, b, _ in links] == links
    assert sorted(closure.order(range(3), [0, 0, 0])) == [0, 1, 2]


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="Unknown node 2"):
        Closure(2, [], {}).relation(0, 2)
    with pytest.raises(ValueError, match="Link 0 is .*DURING"):
        Closure(2, [(0, 1, "DURING")], {}).relation(0, 1)
    with pytest.raises(ValueError, match="rank"):
        Closure(2, [], {}).order([0, 1], [0.5])
