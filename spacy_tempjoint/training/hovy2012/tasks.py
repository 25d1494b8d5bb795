"""The labelled same-sentence pairs of each task."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from ...kernels.candidates import Candidate, Target, Time, describe
from ...models.sentences import sentence_starts
from ..gold import Gold, Offsets
from ..tempeval2 import TASK_C_SCHEME
from .parsed import Parsed

LINKED, UNLINKED = "linked", "none"

LabelledPair = tuple[Target, Time, str]
Task = Callable[[Gold], Iterator[LabelledPair]]

_OVERLAPS = {"INCLUDES", "IS_INCLUDED", "SIMULTANEOUS"}


def _event(gold: Gold, span: Offsets) -> Target:
    return Target(gold.events[span].get("event_class", ""), (span,))


def _time(gold: Gold, span: Offsets) -> Time:
    return Time(gold.times[span].type, span)


def _same_sentence(gold: Gold) -> Callable[[Offsets, Offsets], bool]:
    starts = sentence_starts(gold.text)
    return lambda a, b: bisect_right(starts, a[0]) == bisect_right(starts, b[0])


def dating_pairs(gold: Gold) -> Iterator[LabelledPair]:
    """Events with dates and clock times: linked if the event lies within the time."""
    together = _same_sentence(gold)
    for event, time, holds in gold.datings:
        if together(event, time):
            yield _event(gold, event), _time(gold, time), LINKED if holds else UNLINKED


def overlap_pairs(gold: Gold) -> Iterator[LabelledPair]:
    """Events with every time, durations and "now" too: linked if either includes the other."""
    together = _same_sentence(gold)
    linked = {frozenset((a, b)) for _, a, b, labels in gold.links if _OVERLAPS.issuperset(labels)}
    for time in gold.times:
        for event in gold.events:
            if together(event, time):
                label = LINKED if frozenset((event, time)) in linked else UNLINKED
                yield _event(gold, event), _time(gold, time), label


def fluent_pairs(gold: Gold) -> Iterator[LabelledPair]:
    """Fluents with the times in the sentence of their later argument, and the role of each."""
    together = _same_sentence(gold)
    for relation, subject, object_, roles in gold.fluents:
        for time, role in roles:
            if together(max(subject, object_), time):
                yield Target(relation, (subject, object_)), _time(gold, time), role


def task_c_pairs(gold: Gold) -> Iterator[LabelledPair]:
    for link in gold.links_in(TASK_C_SCHEME):
        yield _event(gold, link.source), _time(gold, link.target), link.labels[0]


def describe_task(task: Task, texts: Iterable[Parsed]) -> tuple[list[Candidate], list[str]]:
    """The candidates and their labels. The source of each is the index of its text."""
    labelled = [
        (describe(doc, target, time, source=n), label)
        for n, (doc, gold) in enumerate(texts)
        for target, time, label in task(gold)
    ]
    return [candidate for candidate, _ in labelled], [label for _, label in labelled]
