"""The objective of Han et al. 2019, equation 2, with nothing added."""

from dataclasses import dataclass

import numpy as np

from .problem import Problem


@dataclass(frozen=True)
class PlainObjective:
    """The summed probabilities of the pairs' labels, plus C_E times those of the event decisions.

    event_weight: C_E.
    margin_augmented: in training, search for the assignment with the highest loss rather than
        the one with the highest score.
    """

    event_weight: float
    margin_augmented: bool = False

    def __post_init__(self) -> None:
        if not self.event_weight > 0:
            raise ValueError(f"event_weight must be above 0; got {self.event_weight!r}.")


def scored_problem(events: np.ndarray, pairs: np.ndarray, labels: np.ndarray) -> Problem:
    """From (n, 2) scores of candidates as non-events and events, and (m, 7) scores of pairs."""
    event_scores = {node: (no, yes) for node, (no, yes) in enumerate(events.tolist())}
    return Problem(len(events), pairs, labels, event_scores)
