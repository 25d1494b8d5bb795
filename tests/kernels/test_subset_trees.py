import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

from spacy_tempjoint.kernels.kernel import Instance, Kernel, Settings, gram_matrices
from spacy_tempjoint.kernels.subset_trees import TreeKernel


def random_tree(rng):
    return tuple(
        (rng.choice(["TERM", "TERM", "EVENT"]), *rng.choices("ab", k=rng.choice([1, 1, 2])))
        for _ in range(rng.randint(1, 5))
    )


def rooted_fragments(node):
    """Each fragment at a node of any tree, and how many nodes it expands."""
    label, *children = node
    options = [
        [(child, 0)] if isinstance(child, str) else [(child[0], 0), *rooted_fragments(child)]
        for child in children
    ]
    for choice in product(*options):
        yield (label, *(part for part, _ in choice)), 1 + sum(size for _, size in choice)


def fragments(node):
    below = (fragments(child) for child in node[1:] if not isinstance(child, str))
    return sum(below, Counter(rooted_fragments(node)))


def by_enumeration(first, second, decay):
    ours, theirs = fragments(("ROOT", *first)), fragments(("ROOT", *second))
    return sum(n * theirs[fragment] * decay ** fragment[1] for fragment, n in ours.items())


@pytest.mark.parametrize("decay", [0.1, 0.4, 1.0])
def test_the_kernel_counts_shared_fragments(decay):
    rng = random.Random(0)
    known = [random_tree(rng) for _ in range(40)]
    kernel = TreeKernel(known, decay)
    own = np.array([by_enumeration(tree, tree, decay) for tree in known])
    for tree in [*known[:5], *(random_tree(rng) for _ in range(15)), (("NEW", "z"),)]:
        expected = np.array([by_enumeration(tree, other, decay) for other in known])
        assert kernel.shared(tree) == pytest.approx(expected)
        scale = np.sqrt(own * by_enumeration(tree, tree, decay))
        assert kernel.normalized(tree) == pytest.approx(expected / scale)


def test_gram_matrices_are_kernels_and_sum_to_the_one_that_predicts():
    rng = random.Random(1)
    instances = [
        Instance(
            tuple(rng.sample("pqrstu", rng.randint(1, 4))),
            tuple(random_tree(rng) for _ in range(4)),
        )
        for _ in range(30)
    ]
    grams = gram_matrices(instances, Settings(degree=3))
    for gram in grams:
        assert gram == pytest.approx(gram.T)
        assert gram.diagonal() == pytest.approx(1)
        assert np.linalg.eigvalsh(gram).min() > -1e-5
    vectors = np.array([[name in i.features for name in "pqrstu"] for i in instances], float)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert grams[0] == pytest.approx((vectors @ vectors.T) ** 3)
    assert Kernel(instances, Settings(degree=3))(instances[7]) == pytest.approx(grams[:, 7].sum(0))


@pytest.mark.parametrize(
    "name, value", [("decay", 0), ("degree", 1.5), ("cost", -1), ("min_type_probability", 1)]
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must be .*{value}"):
        Settings(**{name: value})
