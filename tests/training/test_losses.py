import numpy as np
import pytest

from spacy_tempjoint.models.candidates import Candidates

losses = pytest.importorskip("spacy_tempjoint.training.losses", reason="needs the train extra")

SCORES, TEACHER = np.random.default_rng(0).normal(size=(2, 3, 5))
ITEMS = np.array([0, 2, 2])
ALLOWED = np.array([[1, 0, 1], [0, 1, 0], [1, 1, 0]], dtype=bool)
PAIRS = np.array([[0, 1], [1, 2], [0, 2]])


def probabilities(scores):
    exponentials = np.exp(scores[ITEMS, 1:4])
    return exponentials / exponentials.sum(axis=1, keepdims=True)


def lesson(*parts):
    return losses.Lesson(Candidates(np.arange(3), np.zeros((3, 0))), parts)


def losses_and_formulas(weight):
    own, taught = probabilities(SCORES), probabilities(TEACHER)
    margins = (SCORES[PAIRS[:, 1], 4] - SCORES[PAIRS[:, 0], 4]) * [1, 1, -1]
    return [
        (losses.Choice(ITEMS, slice(1, 4), ALLOWED, weight), -np.log((own * ALLOWED).sum(axis=1))),
        (losses.Imitation.of(ITEMS, slice(1, 4), TEACHER, weight), taught * np.log(taught / own)),
        (
            losses.Distance(ITEMS, slice(4, 5), TEACHER[ITEMS, 4], weight),
            np.log(np.cosh(SCORES[ITEMS, 4] - TEACHER[ITEMS, 4])),
        ),
        (
            losses.Order(PAIRS, slice(4, 5), np.array([True, True, False]), weight),
            np.log1p(np.exp(-margins)),
        ),
    ]


@pytest.mark.parametrize(("loss", "costs"), losses_and_formulas(2.0))
def test_value_follows_the_formula_and_gradient_finite_differences(loss, costs):
    value, gradient = losses.loss_and_gradient([lesson(loss)], SCORES)
    assert value == pytest.approx(0.02 * costs.sum(), 1e-5)
    for index in np.ndindex(SCORES.shape):
        step = np.zeros_like(SCORES)
        step[index] = 1e-5
        up, down = (losses.loss_and_gradient([lesson(loss)], SCORES + s)[0] for s in (step, -step))
        assert gradient[index] == pytest.approx((up - down) / 2e-5, abs=1e-7)


def test_lessons_in_one_batch_teach_what_they_do_apart():
    lessons = [lesson(*(loss for loss, _ in losses_and_formulas(weight))) for weight in (0.5, 3.0)]
    lessons.insert(1, lesson())
    scores = [SCORES, SCORES + 1, TEACHER]
    values, gradients = zip(
        *(losses.loss_and_gradient([a], b) for a, b in zip(lessons, scores, strict=True)),
        strict=True,
    )
    value, gradient = losses.loss_and_gradient(lessons, np.vstack(scores))
    assert value == pytest.approx(sum(values))
    assert gradient == pytest.approx(np.vstack(gradients))
