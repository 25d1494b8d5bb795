import numpy as np

from spacy_tempjoint.pipeline.pairs import STARTS_SHARE, blend_starts


def by_starts(beliefs):
    before, after, includes, is_included, same, vague = beliefs.T
    return np.stack([before + includes, after + is_included, same, vague], axis=1)


def test_blending_moves_only_the_order_of_starts():
    rng = np.random.default_rng(0)
    beliefs, starts = rng.dirichlet(np.ones(7), 20)[:, :6], rng.dirichlet(np.ones(6), 20)
    blended = blend_starts(beliefs, starts)
    theirs = by_starts(starts) * beliefs.sum(axis=1, keepdims=True)
    mean = (1 - STARTS_SHARE) * by_starts(beliefs) + STARTS_SHARE * theirs
    assert np.allclose(by_starts(blended), mean)
    assert np.allclose(blended[:, :2] / blended[:, 2:4], beliefs[:, :2] / beliefs[:, 2:4])
