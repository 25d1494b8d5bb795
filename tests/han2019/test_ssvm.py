from itertools import combinations, product

import numpy as np
import pytest

from spacy_tempjoint.han2019.optimizer import MomentumSGD
from spacy_tempjoint.reasoning.algebra import AFTER, BEFORE, NONE, VAGUE
from spacy_tempjoint.reasoning.objective import PlainObjective
from spacy_tempjoint.reasoning.resolver import Constraints
from spacy_tempjoint.reasoning.triangles import forbidden_labels
from spacy_tempjoint.training.ssvm import Assignment, ssvm_loss

PAPER = Constraints(strict_table=True)
TRIANGLE = np.array([(0, 1), (1, 2), (0, 2)])


def random_instance(seed, pairs):
    rng = np.random.default_rng(seed)
    events = (rng.random(pairs.max() + 1) < 0.8).astype(int)
    labels = np.where(events[pairs].all(axis=1), rng.integers(NONE, size=len(pairs)), NONE)
    logits = rng.normal(size=(len(events), 2)), 2 * rng.normal(size=(len(pairs), 7))
    return logits, Assignment(events, labels)


def feasible_assignments():
    for events in product((0, 1), repeat=3):
        choices = [range(NONE) if events[i] and events[j] else [NONE] for i, j in TRIANGLE]
        for labels in product(*choices):
            if not forbidden_labels(True)[labels]:
                yield Assignment(np.array(events), np.array(labels))


@pytest.mark.parametrize("augmented", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_loss_is_equation_1_by_brute_force(seed, augmented):
    logits, gold = random_instance(seed, TRIANGLE)
    events, labels = (np.exp(x) / np.exp(x).sum(axis=1, keepdims=True) for x in logits)

    def score(y):
        return labels[range(3), y.labels].sum() + 0.3 * events[range(3), y.events].sum()

    def violation(y):
        hamming = (y.events != gold.events).sum() + (y.labels != gold.labels).sum()
        return hamming + score(y) - score(gold)

    best = max(feasible_assignments(), key=violation if augmented else score)
    loss, *_ = ssvm_loss(*logits, TRIANGLE, gold, PlainObjective(0.3, augmented), PAPER)
    assert loss == pytest.approx(max(0, violation(best)) / 6)


@pytest.mark.parametrize("augmented", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_gradient_matches_finite_differences(seed, augmented):
    pairs = np.array(list(combinations(range(4), 2)))
    logits, gold = random_instance(seed, pairs)
    rest = pairs, gold, PlainObjective(0.3, augmented), PAPER
    loss, *gradients = ssvm_loss(*logits, *rest)
    assert loss > 0
    for values, gradient in zip(logits, gradients, strict=True):
        for index in np.ndindex(values.shape):
            values[index] += 1e-7
            moved, *_ = ssvm_loss(*logits, *rest)
            values[index] -= 1e-7
            assert (moved - loss) / 1e-7 == pytest.approx(gradient[index], abs=1e-6)


def confident(gold):
    return 20.0 * np.eye(2)[gold.events], 20.0 * np.eye(7)[gold.labels]


def test_a_right_answer_costs_nothing():
    gold = Assignment(np.ones(3, int), np.array([AFTER] * 3))
    loss, *gradients = ssvm_loss(*confident(gold), TRIANGLE, gold, PlainObjective(0.1), PAPER)
    assert loss == 0
    assert not any(gradient.any() for gradient in gradients)


@pytest.mark.parametrize("third", [VAGUE, AFTER])
def test_gold_that_breaks_the_constraints_gives_no_negative_loss(third):
    gold = Assignment(np.ones(3, int), np.array([BEFORE, BEFORE, third]))
    loss, *_ = ssvm_loss(*confident(gold), TRIANGLE, gold, PlainObjective(0.1), PAPER)
    assert 0 <= loss < 1e-6


def test_an_instance_without_candidates():
    nothing = np.zeros(0, int)
    logits = np.zeros((0, 2)), np.zeros((0, 7))
    gold = Assignment(nothing, nothing)
    assert ssvm_loss(*logits, nothing.reshape(0, 2), gold, PlainObjective(0.1), PAPER)[0] == 0


def test_momentum_sgd_matches_torch():
    torch = pytest.importorskip("torch", reason="needs the train extra")
    rng = np.random.default_rng(0)
    weights = rng.normal(size=5)
    theirs = torch.tensor(weights, requires_grad=True)
    reference = torch.optim.SGD([theirs], lr=0.1, momentum=0.3, weight_decay=0.05)
    optimizer = MomentumSGD(0.1, 0.3, 0.05)
    for gradient in rng.normal(size=(4, 5)):
        theirs.grad = torch.tensor(gradient)
        reference.step()
        weights, _ = optimizer((0, "W"), weights, gradient)
    assert weights == pytest.approx(theirs.detach().numpy())
