"""TempEval-3's temporal awareness (UzZaman and Allen 2011; UzZaman et al. 2013).

Precision is the part of the system's reduced links that follow from the gold links, and recall
the part of the reduced gold links that follow from the system's. Reducing leaves out each link
that follows from the others. The calendar plays no part.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from spacy.training import Example

from ..reasoning.algebra import INVERSE, LABELS, ORDERINGS
from .examples import gold_of
from .scoring import Scores, match_times, offsets

Point = tuple[Hashable, int]
_START, _END = 0, 1


class Link(NamedTuple):
    """With several labels, one of them holds, and nothing is inferred from the link."""

    source: Hashable
    target: Hashable
    labels: frozenset[str]

    def turned(self) -> Link:
        return Link(self.target, self.source, frozenset(INVERSE[label] for label in self.labels))

    def orderings(self, label: str) -> list[tuple[Point, Point]]:
        corners = [(node, side) for node in (self.source, self.target) for side in (_START, _END)]
        return [(corners[p], corners[q]) for p, q in ORDERINGS[LABELS.index(label)]]


class Graph:
    """End points, with an edge from each to those that links put no earlier."""

    def __init__(self, links: Iterable[Link]) -> None:
        self.links = [link for link in links if "VAGUE" not in link.labels]
        self._later: dict[Point, Counter[Point]] = defaultdict(Counter)
        self._open: dict[tuple[Hashable, Hashable], frozenset[str]] = {}
        for link in self.links:
            for node in (link.source, link.target):
                self._later[node, _START][node, _END] = 1
            self._count(link, 1)
            if len(link.labels) > 1:
                self._open |= {way[:2]: way.labels for way in (link, link.turned())}

    def _count(self, link: Link, step: int) -> None:
        if len(link.labels) == 1:
            for earlier, later in link.orderings(*link.labels):
                self._later[earlier][later] += step

    def _reaches(self, start: Point, goal: Point) -> bool:
        seen, stack = {start}, [start]
        while stack and goal not in seen:
            found = [p for p, n in self._later[stack.pop()].items() if n and p not in seen]
            seen.update(found)
            stack += found
        return goal in seen

    def entails(self, link: Link) -> bool:
        def holds(label: str) -> bool:
            return all(self._reaches(*ordering) for ordering in link.orderings(label))

        # The end points of equal intervals also pass the test for inclusion.
        if holds("SIMULTANEOUS"):
            return "SIMULTANEOUS" in link.labels
        return any(map(holds, link.labels - {"SIMULTANEOUS"}))

    def bears_out(self, link: Link) -> bool:
        allowed = self._open.get(link[:2])
        return allowed is not None and link.labels <= allowed or self.entails(link)

    def reduced(self) -> list[Link]:
        rest, kept = Graph(self.links), []
        for link in self.links:
            rest._count(link, -1)
            if not rest.entails(link):
                rest._count(link, 1)
                kept.append(link)
        return kept


def awareness(documents: Iterable[tuple[list[Link], list[Link]]]) -> Scores:
    """Scores over all the documents, each given as its gold links and the system's."""
    right, total = Counter[str](), Counter[str]()
    for gold_links, found_links in documents:
        gold, found = Graph(gold_links), Graph(found_links)
        for measure, tested, reference in (("p", found, gold), ("r", gold, found)):
            links = tested.reduced()
            right[measure] += sum(map(reference.bears_out, links))
            total[measure] += len(links)
    if not total["r"]:
        return dict.fromkeys(["awareness_p", "awareness_r", "awareness_f"])
    p, r = (right[measure] / max(total[measure], 1) for measure in "pr")
    return {"awareness_p": p, "awareness_r": r, "awareness_f": 2 * p * r / (p + r) if p else 0.0}


def score_awareness(examples: Iterable[Example]) -> Scores:
    """Events match by their span, and times by overlap."""
    return awareness(map(_both_links, examples))


def _both_links(example: Example) -> tuple[list[Link], list[Link]]:
    doc, gold = example.predicted, gold_of(example)
    gold_span = {time.id: span for span, time in match_times(doc, gold).items()}
    found = [
        Link(source, target, frozenset([link.label]))
        for link in doc._.tlinks
        for source, target in [
            (gold_span.get(e.id, offsets(e)) for e in (link.source, link.target))
        ]
    ]
    return [Link(a, b, frozenset(labels)) for _, a, b, labels in gold.links_in("default")], found
