"""Losses on a head's scores. Each adds its gradient to `d_scores` and returns its value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..models.candidates import Candidates
from ..models.heads import Floats, softmax
from ..models.layout import Ints

# Losses are sums, so that a label counts the same in any batch; this keeps gradients near 1.
_SCALE = 0.01


class Loss(Protocol):
    def apply(self, scores: Floats, d_scores: Floats) -> float: ...


@dataclass(frozen=True)
class Choice:
    """Minus the log of the total probability of the labels that each item is allowed."""

    items: Ints
    columns: slice
    allowed: NDArray[np.bool_]
    weight: float = 1.0

    @classmethod
    def of(
        cls, items: Sequence | Ints, columns: slice, labels: Ints, weight: float = 1.0
    ) -> Choice:
        """For items with one right label each."""
        allowed = np.eye(columns.stop - columns.start, dtype=bool)[np.asarray(labels, dtype=int)]
        return cls(np.asarray(items, dtype=np.intp), columns, allowed, weight)

    def apply(self, scores: Floats, d_scores: Floats) -> float:
        if not len(self.items):
            return 0.0
        logits = scores[self.items, self.columns]
        probabilities = softmax(logits)
        targets = softmax(np.where(self.allowed, logits, -np.inf))
        weight = self.weight * _SCALE
        np.add.at(d_scores[:, self.columns], self.items, weight * (probabilities - targets))
        return -weight * float(np.log((probabilities * self.allowed).sum(axis=1) + 1e-30).sum())


@dataclass(frozen=True)
class Imitation:
    """The Kullback-Leibler divergence from a teacher's probabilities."""

    items: Ints
    columns: slice
    targets: Floats
    weight: float

    @classmethod
    def of(cls, items: Ints, columns: slice, teacher_scores: Floats, weight: float) -> Imitation:
        targets = softmax(teacher_scores[items, columns].astype(np.float32))
        return cls(items, columns, targets, weight)

    def apply(self, scores: Floats, d_scores: Floats) -> float:
        probabilities = softmax(scores[self.items, self.columns])
        weight = self.weight * _SCALE
        d_scores[self.items, self.columns] += weight * (probabilities - self.targets)
        ratios = (self.targets + 1e-30) / (probabilities + 1e-30)
        return weight * float((self.targets * np.log(ratios)).sum())


@dataclass(frozen=True)
class Distance:
    """The log-cosh distance of one score from a teacher's: square when near, linear when far."""

    items: Ints
    column: int
    targets: Floats
    weight: float

    def apply(self, scores: Floats, d_scores: Floats) -> float:
        errors = scores[self.items, self.column] - self.targets
        weight = self.weight * _SCALE
        d_scores[self.items, self.column] += weight * np.tanh(errors)
        return weight * float((np.logaddexp(errors, -errors) - np.log(2)).sum())


@dataclass(frozen=True)
class Order:
    """A logistic loss that wants each of `later` to score above its partner in `earlier`."""

    earlier: Ints
    later: Ints
    column: int
    weight: float = 1.0

    def apply(self, scores: Floats, d_scores: Floats) -> float:
        margins = scores[self.later, self.column] - scores[self.earlier, self.column]
        weight = self.weight * _SCALE
        slopes = weight * (0.5 - 0.5 * np.tanh(margins / 2))
        np.add.at(d_scores[:, self.column], self.earlier, slopes)
        np.add.at(d_scores[:, self.column], self.later, -slopes)
        return weight * float(np.logaddexp(0, -margins).sum())


@dataclass(frozen=True)
class Lesson:
    """What one example teaches one head."""

    candidates: Candidates
    losses: Sequence[Loss]
    left_open: bool = False
    """Whether a later component has a loss to add before the gradient is sent."""

    def apply(self, scores: Floats, d_scores: Floats) -> float:
        return sum(loss.apply(scores, d_scores) for loss in self.losses)
