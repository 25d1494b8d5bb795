"""The structured SVM loss of one instance (Han et al. 2019, equation 1)."""

from typing import NamedTuple

import numpy as np

from ..models.heads import Floats, softmax
from ..models.layout import Ints
from ..reasoning.objective import PlainObjective, scored_problem
from ..reasoning.resolver import Constraints, resolve


class Assignment(NamedTuple):
    """1 or 0 for each event candidate, and an index into `LABELS` for each pair."""

    events: Ints
    labels: Ints


def ssvm_loss(
    event_logits: Floats,
    pair_logits: Floats,
    pairs: Ints,
    gold: Assignment,
    objective: PlainObjective,
    constraints: Constraints,
) -> tuple[float, Floats, Floats]:
    """`max(0, Hamming(y, ŷ) + S_R(ŷ) − S_R(y) + C_E · (S_E(ŷ) − S_E(y))) / M`, and its gradients.

    S sums probabilities, ŷ is the resolver's answer, M counts the candidates of both kinds, and
    C is 1. The L2 term is the optimizer's. `gold` need not satisfy the constraints.
    """
    beliefs = softmax(event_logits), softmax(pair_logits)
    weights = objective.event_weight, 1.0
    wanted = [np.eye(p.shape[1])[y] for p, y in zip(beliefs, gold, strict=True)]
    scores = [weight * p for weight, p in zip(weights, beliefs, strict=True)]
    # The Hamming distance is a sum over the choices, so it can be added to their scores.
    gains = [score + 1 - y for score, y in zip(scores, wanted, strict=True)]
    event_scores, pair_scores = gains if objective.margin_augmented else scores
    solution = resolve(scored_problem(event_scores, pairs, pair_scores), constraints)
    kept = np.ones(len(event_logits), dtype=np.intp)
    kept[list(solution.dropped)] = 0

    changes = [
        np.eye(y.shape[1])[chosen] - y
        for y, chosen in zip(wanted, (kept, solution.labels), strict=True)
    ]
    violation = sum((gain * change).sum() for gain, change in zip(gains, changes, strict=True))
    scale = 1 / (len(event_logits) + len(pair_logits)) if violation > 0 else 0.0
    d_events, d_pairs = (
        scale * weight * p * (change - (p * change).sum(axis=1, keepdims=True))
        for weight, p, change in zip(weights, beliefs, changes, strict=True)
    )
    return float(scale * violation), d_events, d_pairs
