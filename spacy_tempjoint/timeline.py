"""`doc._.timeline`: the events in order, and what follows from the links and the calendar."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.tokens import Span, Token

from .collector import collector_paused
from .records import Event, Fluent, Timex, TLink

if TYPE_CHECKING:
    import networkx

    from .view import View

Node = Event | Timex | Span | Token


class Timeline(Sequence[Event]):
    """All the events of a Doc, earliest start first; by `rank` where no order is known."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._by_identity = {id(record): node for node, record in view.nodes.items()}

    @cached_property
    @collector_paused()
    def _events(self) -> list[Any]:
        events = self._view.events
        nodes = [self._number(event) for event in events]
        order = self._view.closure.order(nodes, [event.rank for event in events])
        return [self._view.nodes[node] for node in order]

    def __iter__(self) -> Iterator[Event]:
        return iter(self._events)

    def __len__(self) -> int:
        return len(self._view.events)

    def __getitem__(self, index: Any) -> Any:
        return self._events[index]

    def __repr__(self) -> str:
        shown = [event.text for event in self[:10]] + ["..."] * (len(self) > 10)
        return f"Timeline({', '.join(shown)})"

    def _repr_html_(self) -> str:
        from .views import render_frame

        return render_frame(self._view.doc)

    @property
    def exact(self) -> bool:
        """False if the resolver could not prove its answer optimal. It is consistent anyway."""
        return self._view.exact

    @property
    def fluents(self) -> list[Fluent]:
        return self._view.fluents

    @property
    def document_date(self) -> Timex | None:
        """The time that links to the document's date point at; None for joined documents."""
        dates = self._view.document_dates
        return dates[0] if len(dates) == 1 else None

    def happened(self) -> list[Event]:
        """The events in order, without the negated, planned and hypothetical ones."""
        return [event for event in self if event.happened]

    def relation(self, a: Node, b: Node) -> str:
        """The label that follows for two events or times, or "VAGUE" if none does."""
        return self._view.closure.relation(self._number(a), self._number(b))

    def explain(self, a: Node, b: Node) -> list[TLink]:
        """The chain of links from `a` to `b` behind `relation(a, b)`; empty if that is VAGUE.

        Links are turned to read from `a` towards `b`. A step between two times comes from the
        calendar and has the score 1.
        """
        nodes, links = self._view.nodes, self._view.tlinks
        steps = self._view.closure.explain(self._number(a), self._number(b))
        return [
            TLink(nodes[source], nodes[target], label, 1.0 if link is None else links[link].score)
            for source, target, label, link in steps
        ]

    @cached_property
    def graph(self) -> networkx.DiGraph:
        """The events and times as nodes, and an edge with `label` and `score` for each link."""
        import networkx

        graph: networkx.DiGraph = networkx.DiGraph()
        graph.add_nodes_from([*self._view.events, *self._view.timexes])
        for link in self._view.tlinks:
            graph.add_edge(link.source, link.target, label=link.label, score=link.score)
        return graph

    def _number(self, node: Node) -> int:
        if id(node) in self._by_identity:
            return self._by_identity[id(node)]
        if isinstance(node, Token):
            node = node.doc[node.i : node.i + 1]
        if isinstance(node, Span):
            number = self._by_offsets.get((node.start_char, node.end_char))
        else:
            number = self._by_value.get(node)
        if number is None:
            raise ValueError(f"{node!r} is not an event or a time of this document.")
        return number

    @cached_property
    def _by_value(self) -> dict[Event | Timex, int]:
        return {record: node for node, record in self._view.nodes.items()}

    @cached_property
    def _by_offsets(self) -> dict[tuple[int | None, int | None], int]:
        return {(r.start_char, r.end_char): node for node, r in self._view.nodes.items()}
