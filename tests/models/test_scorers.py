import numpy as np
import pytest
from thinc.api import fix_random_seed

from spacy_tempjoint.models.candidates import Candidates
from spacy_tempjoint.models.scorers import build_tuple_scorer, build_word_scorer

pytest.importorskip("torch", reason="needs the train extra")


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


def test_a_tuple_is_scored_by_the_stated_formula():
    fix_random_seed(0)
    rng = np.random.default_rng(0)
    scorer = build_tuple_scorer(6, 8, 3, 4).initialize()
    for name in scorer.param_names:
        scorer.set_param(name, rng.normal(size=scorer.get_param(name).shape).astype("f"))
    w = {name: scorer.get_param(name) for name in scorer.param_names}
    table = rng.normal(size=(5, 6)).astype("f")
    candidates = Candidates(rng.integers(5, size=(7, 3, 2)), rng.integers(9, size=(7, 2)))
    expected = []
    for mentions, features in zip(*candidates, strict=True):
        a, b, c = (
            (w["roles"] @ table[ends].mean(axis=0) + w["roles_bias"]).reshape(3, 8)[role]
            for role, ends in enumerate(mentions)
        )
        total = np.maximum(a + b + c + w["features"][features].sum(axis=0), 0)
        hidden = np.maximum(w["hidden"] @ np.hstack([total, a * b, a * c]) + w["hidden_bias"], 0)
        expected.append(w["output"] @ hidden + w["output_bias"])
    for is_train in (False, True):
        assert np.allclose(scorer((table, candidates), is_train)[0], expected, atol=1e-3)
