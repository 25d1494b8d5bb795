"""Making any labelling consistent in near-linear time, where the ILP is out of reach."""

import heapq
from collections import defaultdict

import numpy as np

from .algebra import VAGUE
from .cycles import find_conflicts, links_of, suspect_edges
from .endpoints import Points, group_by
from .triangles import broken_triangles, forbidden_labels

MAX_PASSES = 12
# Passes end early once they have looked at this many edges, plus a few for each link.
BASE_EDGES = 50_000
EDGES_PER_LINK = 5


def break_cycles(
    points: Points, pairs: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The labels, with the weakest link of each contradiction turned VAGUE."""
    labels = labels.copy()
    # Taking links away makes no new cycle, so each pass looks only at the last one's suspects.
    links = np.flatnonzero(labels < VAGUE)
    allowance = BASE_EDGES + EDGES_PER_LINK * len(links)
    for passes_left in range(MAX_PASSES, -1, -1):
        suspects = suspect_edges(points, pairs[links], labels[links])
        if not suspects.size:
            break
        allowance -= suspects.shape[1]
        if passes_left and allowance > 0:
            found = find_conflicts(points, pairs[links], labels[links], weights[links], suspects)
            losers = [conflict[0] for conflict in found]
        else:
            losers = _backward_links(suspects, weights[links])
        labels[links[losers]] = VAGUE
        links = links[links_of(suspects)]
    return labels


def _backward_links(edges: np.ndarray, weights: np.ndarray) -> list[int]:
    """Line the points up, always taking the one that the least weight holds back.

    Returns the links that this order breaks. What remains of these edges has no cycle.
    """
    leaving = defaultdict(list)
    # The number of fixed edges and the weight of links that wait to enter each point.
    waiting = dict.fromkeys(edges[0].tolist(), (0, 0.0))
    strengths = weights.tolist()

    def count(head: int, reason: int, sign: int) -> None:
        fixed, weight = waiting[head]
        waiting[head] = (
            (fixed + sign, weight) if reason < 0 else (fixed, weight + sign * strengths[reason])
        )

    for tail, head, reason in zip(*edges.tolist(), strict=True):
        leaving[tail].append((head, reason))
        count(head, reason, 1)
    queue = sorted((load, point) for point, load in waiting.items())
    backward = []
    while queue:
        _, point = heapq.heappop(queue)
        if waiting.pop(point, None) is None:
            continue
        for head, reason in leaving[point]:
            if head in waiting:
                count(head, reason, -1)
                heapq.heappush(queue, (waiting[head], head))
            else:
                backward.append(reason)
    return backward


def close_triangles(triangles: np.ndarray, labels: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Consistent labels, made to satisfy the strict table too.

    A VAGUE pair takes the label that its triangle entails. If it may not, or has already given a
    label up, the weaker of the other two links gives up its own. So no pair changes thrice.
    """
    forbidden = forbidden_labels(True)
    labels = labels.copy()
    given_up: set[int] = set()
    of_pair = group_by(triangles.ravel(), np.tile(np.arange(triangles.shape[1]), 3), len(labels))
    queue = broken_triangles(triangles, labels, True).T.tolist()
    while queue:
        sides = queue.pop()
        held = labels[sides].tolist()
        if not forbidden[tuple(held)]:
            continue
        pair = sides[held.index(VAGUE)]
        choices = tuple(slice(VAGUE) if label == VAGUE else label for label in held)
        entailed = int(forbidden[choices].argmin())
        if pair in given_up or np.isinf(costs[pair, entailed]):
            sides.remove(pair)
            losses = {side: costs[side, VAGUE] - costs[side, labels[side]] for side in sides}
            pair = min(losses, key=losses.__getitem__)
            given_up.add(pair)
        labels[pair] = VAGUE if pair in given_up else entailed
        queue += broken_triangles(triangles[:, of_pair[pair]], labels, True).T.tolist()
    return labels
