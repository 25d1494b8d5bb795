"""Whether links can be laid out as intervals on a line. Shares no code with the package."""

from collections import defaultdict
from itertools import pairwise

import networkx as nx


def is_consistent(links, extents=None):
    """links: (source, target, label) on any hashable nodes. extents: node -> (frame, begin, end).

    Points that the "at or before" graph puts on one cycle must coincide, and all others can be
    kept apart. So a layout exists unless something that has to differ shares a cycle.
    """
    graph = nx.DiGraph()
    apart = []  # Each entry lists couples of points, of which at least one must differ.
    nodes = set()

    def before(p, q):
        graph.add_edge(p, q)
        apart.append([(p, q)])

    def together(p, q):
        graph.add_edges_from([(p, q), (q, p)])

    for a, b, label in links:
        if label in ("AFTER", "IS_INCLUDED"):
            a, b = b, a
        starts, ends = (("start", a), ("start", b)), (("end", b), ("end", a))
        if label in ("BEFORE", "AFTER"):
            graph.add_edge(("end", a), ("start", b))
        elif label in ("INCLUDES", "IS_INCLUDED"):
            graph.add_edges_from([starts, ends])
            apart.append([starts, ends])
        elif label == "SIMULTANEOUS":
            together(*starts)
            together(*ends)
        elif label not in ("VAGUE", "NONE"):
            raise ValueError(f"Unknown label {label!r} from {a!r} to {b!r}")
        nodes.update((a, b))

    dates = defaultdict(set)
    for node, (frame, begin, end) in (extents or {}).items():
        together(("start", node), ("date", frame, begin))
        together(("end", node), ("date", frame, end))
        dates[frame].update((begin, end))
        nodes.add(node)
    for frame, values in dates.items():
        for earlier, later in pairwise(sorted(values)):
            before(("date", frame, earlier), ("date", frame, later))
    for node in nodes:
        before(("start", node), ("end", node))

    place = {p: i for i, group in enumerate(nx.strongly_connected_components(graph)) for p in group}
    return all(any(place[p] != place[q] for p, q in couples) for couples in apart)
