"""Trains the event tagger and the pair scorer together, on the SSVM loss.

Each head's teacher leaves its step open. The resolver then adds the gradient of one solution to
both, and sends them on to whatever encoder they listen to.
"""

from spacy.training import Example

from ..labels import EVENT_COLUMNS, PAIR_COLUMNS
from ..models.candidates import describe_words
from ..models.concat_pairs import describe_event_pairs
from ..reasoning.objective import PlainObjective
from ..reasoning.resolver import Constraints
from ..sheet import Analysis
from .dense import LabelledGraph, label_graph, scheme_of
from .examples import gold_of
from .losses import Lesson
from .ssvm import Assignment, ssvm_loss


def _graph(example: Example, analysis: Analysis) -> LabelledGraph:
    return label_graph(gold_of(example), analysis.layout, analysis.event_words)


def open_event_lessons(examples: list[Example], analyses: list[Analysis]) -> list[Lesson]:
    return [Lesson(describe_words(analysis.layout), [], left_open=True) for analysis in analyses]


def open_pair_lessons(examples: list[Example], analyses: list[Analysis]) -> list[Lesson]:
    return [
        Lesson(describe_event_pairs(analysis, graph.words[graph.pairs]), [], left_open=True)
        for analysis, graph in zip(
            analyses, map(_graph, examples, analyses, strict=True), strict=True
        )
    ]


def finish_steps(
    examples: list[Example],
    analyses: list[Analysis],
    objective: PlainObjective,
    constraints: Constraints,
) -> float:
    """The summed loss of the instances, or 0 if the heads have finished their own steps."""
    steps = analyses[0].open_steps
    if not steps:
        return 0.0
    if len(steps) != 2:
        raise ValueError(
            "The SSVM loss trains 'tempjoint_events' and 'tempjoint_pairs' together. Give both "
            "their structured teachers, and freeze neither."
        )
    total = 0.0
    for example, analysis in zip(examples, analyses, strict=True):
        graph, scheme = _graph(example, analysis), scheme_of(gold_of(example))
        events, pairs = analysis.open_steps
        loss, d_events, d_pairs = ssvm_loss(
            events.scores[graph.words, EVENT_COLUMNS[scheme]],
            pairs.scores[:, PAIR_COLUMNS[scheme]],
            graph.pairs,
            Assignment(graph.events, graph.labels),
            objective,
            constraints,
        )
        events.d_scores[graph.words, EVENT_COLUMNS[scheme]] += d_events
        pairs.d_scores[:, PAIR_COLUMNS[scheme]] += d_pairs
        total += loss
    # In the pipeline's order, since the last listener passes the gradient on.
    for step in steps:
        step.send()
    return total
