"""Which words, pairs and triples the heads score, and the rows and features that describe them.

A *mention* is a pair of word indices, first and last; `DOCUMENT_DATE_WORD` for both stands for
the document's date, which is read from the opening piece of its partner's window.
"""

from typing import NamedTuple

import numpy as np

from ..reasoning.endpoints import expand_ranges
from .layout import Ints, Layout

DOCUMENT_DATE_WORD = -1
MAX_PARTNERS = 24
"""An event is paired with at most this many of the events that follow it."""
MAX_TIME_PARTNERS = 6
"""And with at most this many times on each side."""

_DISTANCE_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50])
_N_DISTANCES = 2 * (len(_DISTANCE_EDGES) + 1)
_N_PLACINGS = 3 * _N_DISTANCES
_TO_DATE = 2 * _N_PLACINGS
N_PAIR_FEATURE_VALUES = _TO_DATE + 1
_MOST_RIVALS = 3
_N_RIVAL_COUNTS = 2 * (_MOST_RIVALS + 1)
N_FEATURE_VALUES = N_PAIR_FEATURE_VALUES + 2 * _N_RIVAL_COUNTS


class Candidates(NamedTuple):
    """Input to a scorer.

    `rows` index the encoder's output: (n,) for words, or (n, roles, 2) for the first and last
    word of each member of a tuple. `features` are (n, k) rows of an embedding table.
    """

    rows: Ints
    features: Ints


def describe_words(layout: Layout) -> Candidates:
    return Candidates(layout.rows(np.arange(layout.n_words)), np.zeros((layout.n_words, 0), int))


def describe_pairs(layout: Layout, sources: Ints, targets: Ints, to_time: Ints) -> Candidates:
    """Both members are read from one window where one holds them."""
    to_date = targets[:, 0] == DOCUMENT_DATE_WORD
    targets = np.where(to_date[:, None], sources, targets)
    windows = layout.window_of(np.maximum(sources[:, 0], targets[:, 0]))
    rows = layout.rows(
        np.concatenate([sources[:, None], targets[:, None]], axis=1), windows[:, None, None]
    )
    rows[to_date, 1] = layout.window_rows[windows[to_date], None]
    features = _placing(layout, sources, targets) + _N_PLACINGS * to_time
    features[to_date] = _TO_DATE
    return Candidates(rows, features[:, None])


def describe_datings(layout: Layout, events: Ints, times: Ints, all_times: Ints) -> Candidates:
    rows, placings = describe_pairs(layout, events, times, np.ones(len(events), int))
    return Candidates(rows, np.array([placings[:, 0], _rivals(events, times, all_times)]).T)


def describe_fluent_times(layout: Layout, triples: Ints, all_times: Ints) -> Candidates:
    """`triples` is (n, 3, 2): the mentions of a time, a subject and an object."""
    windows = layout.window_of(triples[:, :, 0].max(axis=1))
    times, subjects, objects = triples.transpose(1, 0, 2)
    features = [
        _placing(layout, subjects, times),
        _placing(layout, objects, times) + _N_PLACINGS,
        _rivals(subjects, times, all_times),
        _rivals(objects, times, all_times) + _N_RIVAL_COUNTS,
    ]
    return Candidates(layout.rows(triples, windows[:, None, None]), np.stack(features, axis=1))


def in_one_window(layout: Layout, sources: Ints, targets: Ints) -> np.ndarray:
    earlier, later = np.sort([sources[:, 0], targets[:, 0]], axis=0)
    return (earlier == DOCUMENT_DATE_WORD) | layout.share_window(earlier, later)


def _rivals(sources: Ints, times: Ints, all_times: Ints) -> Ints:
    """How many other times stand between a source and its time, and on which side."""
    starts = np.sort(all_times[:, 0])
    steps = starts.searchsorted(times[:, 0]) - starts.searchsorted(sources[:, 0])
    return N_PAIR_FEATURE_VALUES + (steps + _MOST_RIVALS + 1).clip(0, _N_RIVAL_COUNTS - 1)


def _placing(layout: Layout, sources: Ints, targets: Ints) -> Ints:
    """Direction, distance in words and distance in sentences, as one number."""
    backwards = targets[:, 0] < sources[:, 0]
    gaps = np.where(backwards, sources[:, 0] - targets[:, 1], targets[:, 0] - sources[:, 1])
    sentence_gaps = np.abs(layout.sentences[targets[:, 0]] - layout.sentences[sources[:, 0]])
    distances = 2 * _DISTANCE_EDGES.searchsorted(gaps) + backwards
    return distances + _N_DISTANCES * np.minimum(sentence_gaps, 2)


def nearby_event_pairs(layout: Layout, events: Ints) -> Ints:
    """Pairs (i, j), i < j, of events in the same or adjacent sentences."""
    sentences = layout.sentences[events]
    following = np.arange(len(events)) + 1
    ends = sentences.searchsorted(sentences + 1, "right")
    return expand_ranges(following, np.minimum(ends, following + MAX_PARTNERS))


def nearby_times(layout: Layout, words: Ints, times: Ints, *, look_back: bool = False) -> Ints:
    """Pairs of a word and a time in the same or an adjacent sentence.

    With `look_back`, also the last time before those sentences if a window holds both, as with
    a date that heads several lines.
    """
    if not len(words) or not len(times):
        return np.zeros((0, 2), np.intp)
    sentences, time_sentences = layout.sentences[words], layout.sentences[times]
    starts = time_sentences.searchsorted(sentences - 1)
    ends = time_sentences.searchsorted(sentences + 1, "right")
    nearest = times.searchsorted(words)
    if look_back:
        earlier = np.maximum(starts - 1, 0)
        starts = np.where(layout.share_window(times[earlier], words), earlier, starts)
    return expand_ranges(
        np.maximum(starts, nearest - MAX_TIME_PARTNERS),
        np.minimum(ends, nearest + MAX_TIME_PARTNERS),
    )
