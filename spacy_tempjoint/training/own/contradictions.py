"""Links that cannot all be true."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...reasoning.algebra import INVERSE, LABELS
from ...reasoning.cycles import find_conflicts, suspect_edges
from ...reasoning.endpoints import Points
from ..gold import GoldLink, Offsets


def find_contradictions(links: Sequence[GoldLink]) -> Iterator[list[int]]:
    """Groups of links, by index, that no arrangement of intervals satisfies. The rest agree.

    A link with several labels is compared only with other links of the same pair.
    """
    by_pair: dict[tuple[Offsets, Offsets], dict[int, set[str]]] = defaultdict(dict)
    for i, (_, source, target, labels) in enumerate(links):
        if "VAGUE" not in labels:
            forward = set(labels) if source < target else {INVERSE[label] for label in labels}
            by_pair[min(source, target), max(source, target)][i] = forward
    standing = []
    for stated in by_pair.values():
        if set.intersection(*stated.values()):
            standing += [i for i in stated if len(links[i].labels) == 1]
        else:
            yield list(stated)
    ends = sorted({end for pair in by_pair for end in pair})
    nodes = {end: node for node, end in enumerate(ends)}
    points = Points(len(nodes), {})
    while standing:
        pairs = np.array([(nodes[links[i].source], nodes[links[i].target]) for i in standing])
        ids = np.array([LABELS.index(links[i].labels[0]) for i in standing])
        suspects = suspect_edges(points, pairs, ids)
        if not suspects.size:
            return
        conflicts = find_conflicts(points, pairs, ids, np.ones(len(ids)), suspects)
        groups = [sorted(standing[link] for link in conflict) for conflict in conflicts]
        yield from groups
        dropped = {i for group in groups for i in group}
        standing = [i for i in standing if i not in dropped]
