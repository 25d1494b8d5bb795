"""Each head's candidates and losses on text that a teacher has scored."""

import numpy as np

from ...labels import EVENT_ATTRIBUTES, EVENT_COLUMNS, PAIR_COLUMNS, SCHEMES
from ...models.candidates import (
    describe_datings,
    describe_fluent_times,
    describe_pairs,
    describe_words,
    in_one_window,
)
from ...models.heads import Floats, softmax
from ...models.layout import Layout
from ..gold import Taught
from ..losses import Distance, Imitation, Lesson, Loss

_LIKELY = 0.25
_ATTRIBUTE_WEIGHT = 0.3
_RANK_WEIGHT = 0.1
_LINKER_WEIGHT = 1.5
# A teacher scores every pair in every scheme, which would drown the other losses.
_PAIR_WEIGHTS = {"default": 0.3, "matres": 0.3, "tbdense": 0.15}
_EVERY_COLUMN = slice(None)


def _imitate_all(scores: Floats, weight: float, columns: slice = _EVERY_COLUMN) -> Imitation:
    return Imitation.of(np.arange(len(scores)), columns, scores, weight)


def event_lesson(taught: Taught, layout: Layout) -> Lesson:
    scores = taught["events"]
    beliefs = softmax(scores[:, EVENT_COLUMNS["default"]].astype(np.float32))[:, 1]
    events = np.flatnonzero(beliefs >= _LIKELY)
    losses: list[Loss] = [
        _imitate_all(scores, 1.0 if scheme == "default" else 0.5, EVENT_COLUMNS[scheme])
        for scheme in SCHEMES
    ]
    for name in EVENT_ATTRIBUTES:
        losses.append(Imitation.of(events, EVENT_COLUMNS[name], scores, _ATTRIBUTE_WEIGHT))
    rank = EVENT_COLUMNS["rank"]
    ranks = scores[events, rank.start].astype(np.float32)
    losses.append(Distance(events, rank, ranks, _RANK_WEIGHT))
    return Lesson(describe_words(layout), losses)


def time_lesson(taught: Taught, layout: Layout) -> Lesson:
    return Lesson(describe_words(layout), [_imitate_all(taught["times"], 1.0)])


def dating_lesson(taught: Taught, layout: Layout) -> Lesson:
    events, times = taught["dating_mentions"].transpose(1, 0, 2)
    kept = in_one_window(layout, events, times)
    candidates = describe_datings(layout, events[kept], times[kept], taught["time_mentions"])
    return Lesson(candidates, [_imitate_all(taught["linker"][kept], _LINKER_WEIGHT)])


def fluent_lesson(taught: Taught, layout: Layout) -> Lesson:
    candidates = describe_fluent_times(layout, taught["fluent_mentions"], taught["time_mentions"])
    return Lesson(candidates, [_imitate_all(taught["fluents"], _LINKER_WEIGHT)])


def pair_lesson(taught: Taught, layout: Layout) -> Lesson:
    kept = in_one_window(layout, *taught["pair_mentions"].transpose(1, 0, 2))
    sources, targets = taught["pair_mentions"][kept].transpose(1, 0, 2)
    scores, to_time = taught["pairs"][kept], taught["pair_is_to_time"][kept]
    losses = [
        Imitation.of(
            np.flatnonzero(~to_time | (scheme != "matres")), PAIR_COLUMNS[scheme], scores, weight
        )
        for scheme, weight in _PAIR_WEIGHTS.items()
    ]
    return Lesson(describe_pairs(layout, sources, targets, to_time), losses)
