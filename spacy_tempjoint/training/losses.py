"""Losses on a head's scores. They are stated in NumPy's arrays and computed by torch."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch

from ..models.candidates import Candidates
from ..models.heads import Floats, softmax
from ..models.layout import Ints

# Losses are sums, so that a label counts the same in any batch; this keeps gradients near 1.
_SCALE = 0.01


@dataclass(frozen=True)
class Loss:
    """A weighted sum of costs, one for each of `items`, which are rows of the scores."""

    items: Ints
    columns: slice
    targets: np.ndarray
    weight: Any = 1.0
    """One number, or one for each item."""

    def costs(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError

    def total(self, scores: torch.Tensor) -> torch.Tensor:
        items, targets, weight = (
            torch.as_tensor(part).to(scores.device, non_blocking=True)
            for part in (self.items, self.targets, self.weight)
        )
        chosen = scores[:, self.columns].index_select(0, items.flatten()).unflatten(0, items.shape)
        return _SCALE * (weight * self.costs(chosen, targets)).sum()


class Choice(Loss):
    """Minus the log of the total probability of the labels that `targets` allows each item."""

    @classmethod
    def of(cls, items: Sequence | Ints, columns: slice, labels: Ints, weight: float = 1.0) -> Self:
        """For items with one right label each."""
        allowed = np.eye(columns.stop - columns.start, dtype=bool)[np.asarray(labels, dtype=int)]
        return cls(np.asarray(items, dtype=np.intp), columns, allowed, weight)

    def costs(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return -scores.log_softmax(1).masked_fill(~targets, -torch.inf).logsumexp(1)


class Imitation(Loss):
    """The Kullback-Leibler divergence from a teacher's probabilities."""

    @classmethod
    def of(cls, items: Ints, columns: slice, teacher_scores: Floats, weight: float) -> Self:
        targets = softmax(teacher_scores[items, columns].astype(np.float32))
        return cls(items, columns, targets, weight)

    def costs(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return (targets.xlogy(targets) - targets * scores.log_softmax(1)).sum(1)


class Distance(Loss):
    """The log-cosh distance of one score from a teacher's: square when near, linear when far."""

    def costs(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        errors = scores[:, 0] - targets
        return errors.logaddexp(-errors) - np.log(2)


class Order(Loss):
    """A logistic loss on pairs of items. `targets` says whether the second should score higher."""

    def costs(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        margins = scores[:, 1, 0] - scores[:, 0, 0]
        return torch.nn.functional.softplus(torch.where(targets, -margins, margins))


@dataclass(frozen=True)
class Lesson:
    """What one example teaches one head."""

    candidates: Candidates
    losses: Sequence[Loss]
    left_open: bool = False
    """Whether a later component has a loss to add before the gradient is sent."""


def join_losses(lessons: Sequence[Lesson]) -> list[Loss]:
    """The losses on the lessons' scores end to end, with those of one kind and columns as one."""
    groups = defaultdict(list)
    start = 0
    for lesson in lessons:
        for loss in lesson.losses:
            if len(loss.items):
                groups[type(loss), loss.columns.start, loss.columns.stop].append((loss, start))
        start += len(lesson.candidates.rows)
    return [
        replace(
            group[0][0],
            items=np.concatenate([loss.items + start for loss, start in group]),
            targets=np.concatenate([loss.targets for loss, _ in group]),
            weight=np.repeat(
                np.array([loss.weight for loss, _ in group], dtype=np.float32),
                [len(loss.items) for loss, _ in group],
            ),
        )
        for group in groups.values()
    ]


def loss_and_gradient(lessons: Sequence[Lesson], scores: Floats) -> tuple[float, Floats]:
    """`scores` has a row for each candidate of each lesson."""
    if not (losses := join_losses(lessons)):
        return 0.0, np.zeros_like(scores)
    leaf = torch.tensor(scores, requires_grad=True)
    total = torch.stack([loss.total(leaf) for loss in losses]).sum()
    return total.item(), torch.autograd.grad(total, leaf)[0].numpy()
