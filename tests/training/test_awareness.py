import random
from itertools import combinations, product

import pytest

from spacy_tempjoint.reasoning.algebra import DEFINITE, compare_intervals
from spacy_tempjoint.training.awareness import Graph, Link, awareness

SIGNS = {"<": ["BEFORE"], ">": ["AFTER"], "=": ["SIMULTANEOUS"], "c": ["INCLUDES"], "?": ["VAGUE"]}
SIGNS["~"] = ["INCLUDES", "IS_INCLUDED", "SIMULTANEOUS"]


def links(text):
    return [Link(a, b, frozenset(SIGNS[sign])) for a, sign, b in text.split()]


@pytest.mark.parametrize(
    ("gold", "found", "precision", "recall"),
    [
        ("A<B B<C", "A<C C>B A<B", 1, 1),
        ("A<B B<C", "A<C", 1, 0),
        ("A<C", "A<B B<C", 0, 1),
        ("A<B B<C C<D A<D", "A<B C<B", 1 / 2, 1 / 3),
        ("A=B B<C", "A<C A=B", 1, 1),
        ("A=B", "AcB", 0, 0),
        ("A~B B?C", "BcA B<C", 1 / 2, 1),
        ("A~B", "A<B", 0, 0),
    ],
)
def test_worked_examples(gold, found, precision, recall):
    scores = awareness([(links(gold), links(found))])
    assert (scores["awareness_p"], scores["awareness_r"]) == (precision, recall)


def test_no_gold_links_give_no_score():
    assert awareness([([], links("A<B"))])["awareness_f"] is None


def test_entailment_against_every_arrangement_of_three_intervals():
    rng = random.Random(0)
    worlds = [
        {(a, b): compare_intervals(world[a], world[b]) for a, b in combinations(range(3), 2)}
        for world in product(combinations(range(6), 2), repeat=3)
    ]
    for first, second in product(DEFINITE, repeat=2):
        stated = [Link(0, 1, frozenset([first])), Link(1, 2, frozenset([second]))]
        graph = Graph(link.turned() if rng.random() < 0.5 else link for link in stated)
        possible = {w[0, 2] for w in worlds if (w[0, 1], w[1, 2]) == (first, second)}
        for label in DEFINITE:
            assert graph.entails(Link(0, 2, frozenset([label]))) == (possible == {label})
