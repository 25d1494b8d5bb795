"""The kinds of link that differ in how far the scorers can be trusted."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..models.layout import Ints
from ..sheet import Row

KINDS = ("event", "event_apart", "time", "time_apart", "document_date", "matres", "tbdense")
"""By the target of the link, and whether it is in another sentence; or by a corpus's scheme."""

Calibration = Mapping[str, Sequence[float]]
"""For each kind, the slope and the intercept that correct a score's log-odds (Platt scaling)."""

_CERTAIN = 1e-4


def link_kinds(scheme: str, events: list[Row], times: list[Row], pairs: Ints) -> Ints:
    """Indices into `KINDS`. Nodes are the events, the times in the text, then the document date."""
    if scheme != "default":
        return np.full(len(pairs), KINDS.index(scheme))
    sources, targets = pairs.T
    starts = np.array([*(row["start"] for row in (*events, *times)), 0])[targets]
    sentences = np.array([event["sentence"] for event in events]).reshape(-1, 2)[sources]
    is_apart = (starts < sentences[:, 0]) | (sentences[:, 1] <= starts)
    kinds = 2 * (targets >= len(events)) + is_apart
    kinds[targets == len(events) + len(times)] = KINDS.index("document_date")
    return kinds


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    clipped = probabilities.clip(_CERTAIN, 1 - _CERTAIN)
    return np.log(clipped / (1 - clipped))


def calibrated(probabilities: np.ndarray, kinds: Ints, calibration: Calibration) -> np.ndarray:
    """`probabilities` has a row for each of `kinds`."""
    slopes, intercepts = np.array([calibration.get(kind, (1, 0)) for kind in KINDS])[kinds].T
    return 1 / (1 + np.exp(-slopes[:, None] * log_odds(probabilities) - intercepts[:, None]))
