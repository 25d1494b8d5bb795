import numpy as np
import pytest
from thinc.api import fix_random_seed

from spacy_tempjoint.models.candidates import Candidates
from spacy_tempjoint.models.heads import build_tuple_scorer, build_word_scorer
from spacy_tempjoint.training.losses import Choice, Lesson, Order


def slope(function, array, direction, step):
    return (function(array + step * direction) - function(array - step * direction)) / (2 * step)


@pytest.mark.parametrize("n_roles", [0, 2, 3])
def test_scorer_gradient_matches_finite_differences(n_roles):
    fix_random_seed(0)
    rng = np.random.default_rng(0)
    scorer = build_tuple_scorer(6, 8, n_roles, 4) if n_roles else build_word_scorer(6, 8, 4)
    scorer.initialize()
    rows = rng.integers(5, size=(7, n_roles, 2) if n_roles else 7)
    candidates = Candidates(rows, rng.integers(9, size=(7, 2)))
    table, direction, weights = (
        rng.normal(size=shape).astype("f") for shape in [(5, 6), (5, 6), (7, 4)]
    )
    _, backprop = scorer.begin_update((table, candidates))
    d_table = backprop(weights)

    def output(vectors):
        return float((scorer.predict((vectors, candidates)) * weights).sum())

    assert (d_table * direction).sum() == pytest.approx(slope(output, table, direction, 1e-3), 0.02)
    if n_roles:
        embeddings = scorer.get_param("features").copy()
        direction = rng.normal(size=embeddings.shape).astype("f")

        def output_with(values):
            scorer.set_param("features", values)
            return output(table)

        expected = slope(output_with, embeddings, direction, 1e-3)
        assert (scorer.get_grad("features") * direction).sum() == pytest.approx(expected, 0.02)


def test_loss_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    allowed = np.array([[1, 0, 1], [0, 1, 0], [1, 1, 0]], dtype=bool)
    lesson = Lesson(
        None,
        [
            Choice(np.array([0, 2, 2]), slice(1, 4), allowed, 0.7),
            Order(np.array([0, 1, 0]), np.array([1, 2, 2]), 4, 0.3),
        ],
    )
    scores, direction = rng.normal(size=(2, 3, 5))
    d_scores = np.zeros_like(scores)
    lesson.apply(scores, d_scores)
    expected = slope(lambda s: lesson.apply(s, np.zeros_like(s)), scores, direction, 1e-6)
    assert (d_scores * direction).sum() == pytest.approx(expected)
