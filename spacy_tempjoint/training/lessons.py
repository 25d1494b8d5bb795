"""Turns labelled text into each head's candidates and losses."""

from collections.abc import Sequence

import numpy as np

from ..labels import (
    EVENT_ATTRIBUTES,
    EVENT_COLUMNS,
    FLUENT_LABELS,
    PAIR_COLUMNS,
    SCHEMES,
    TIME_TAGS,
)
from ..models.candidates import (
    DOCUMENT_DATE_WORD,
    describe_datings,
    describe_fluent_times,
    describe_pairs,
    describe_words,
    in_one_window,
)
from ..models.layout import Ints, Layout
from ..reasoning.algebra import INVERSE, LABELS, START_ORDER
from ..sheet import Analysis
from .distillation import lessons as distilled
from .gold import DOCUMENT_DATE, Gold, GoldLink, Offsets
from .losses import Choice, Lesson, Loss, Order

_ATTRIBUTE_WEIGHT = 0.4
_RANK_WEIGHT = 0.15
_PAIR_WEIGHT = 0.5
_DATING_WEIGHT = 2.0
_FLUENT_WEIGHT = 2.0
_FALSE_EVENT_BELIEF = 0.15
_FALSE_EVENT_PARTNERS = 4
_STARTS_FIRST = {"BEFORE", "INCLUDES"}
_STARTS_LAST = {"AFTER", "IS_INCLUDED"}


def _mentions(layout: Layout, spans: Sequence[Offsets]) -> Ints:
    mentions = layout.words(spans)
    mentions[[span == DOCUMENT_DATE for span in spans]] = DOCUMENT_DATE_WORD
    return mentions


def _covered(layout: Layout, spans: Sequence[Offsets]) -> np.ndarray:
    covered = np.zeros(layout.n_words, dtype=bool)
    for first, last in layout.words(spans):
        covered[first : last + 1] = True
    return covered


def _scheme_events(gold: Gold, scheme: str) -> list[Offsets]:
    return [span for span, known in gold.events.items() if scheme == "default" or scheme in known]


def _known_non_events(gold: Gold, layout: Layout, scheme: str) -> np.ndarray:
    if ("events" if scheme == "default" else scheme) not in gold.complete:
        return np.zeros(layout.n_words, dtype=bool)
    return ~_covered(layout, [*gold.unsure, *_scheme_events(gold, scheme)])


def event_lesson(gold: Gold, analysis: Analysis) -> Lesson:
    layout = analysis.layout
    if gold.taught:
        return distilled.event_lesson(gold.taught, layout)
    word_of = dict(zip(gold.events, layout.words(gold.events)[:, 0].tolist(), strict=True))
    losses: list[Loss] = []
    for scheme in SCHEMES:
        no = np.flatnonzero(_known_non_events(gold, layout, scheme))
        # Positives alone would only teach the tagger to say yes.
        yes = [word_of[span] for span in _scheme_events(gold, scheme)] if len(no) else []
        answers = np.repeat([0, 1], [len(no), len(yes)])
        weight = 1.0 if scheme == "default" else 0.6
        losses.append(Choice.of([*no, *yes], EVENT_COLUMNS[scheme], answers, weight))
    for name, values in EVENT_ATTRIBUTES.items():
        known = {word_of[span]: event[name] for span, event in gold.events.items() if name in event}
        answers = np.array([values.index(value) for value in known.values()])
        losses.append(Choice.of(list(known), EVENT_COLUMNS[name], answers, _ATTRIBUTE_WEIGHT))
    ordered = [
        (word_of[link.source], word_of[link.target])[:: 1 if first else -1]
        for link in gold.links
        if link.scheme in ("default", "rank") and link.source in word_of and link.target in word_of
        if (first := set(link.labels) <= _STARTS_FIRST) or set(link.labels) <= _STARTS_LAST
    ]
    pairs = np.array(ordered, dtype=np.intp).reshape(-1, 2)
    # Pairs grow with the square of the events, and would drown the other losses.
    weight = _RANK_WEIGHT * min(1.0, 6 * len(word_of) / max(len(ordered), 1))
    losses.append(Order(pairs, EVENT_COLUMNS["rank"], np.ones(len(pairs), bool), weight))
    return Lesson(describe_words(layout), losses)


def time_lesson(gold: Gold, analysis: Analysis) -> Lesson:
    layout = analysis.layout
    if gold.taught:
        return distilled.time_lesson(gold.taught, layout)
    allowed = np.zeros((layout.n_words, len(TIME_TAGS)), dtype=bool)
    if "times" in gold.complete:
        allowed[~_covered(layout, gold.unsure), 0] = True
        for (first, last), time in zip(layout.words(gold.times), gold.times.values(), strict=True):
            allowed[first : last + 1] = False
            allowed[first, TIME_TAGS.index(f"B-{time.type}")] = True
            allowed[first + 1 : last + 1, TIME_TAGS.index(f"I-{time.type}")] = True
    words = np.flatnonzero(allowed.any(axis=1))
    return Lesson(describe_words(layout), [Choice(words, slice(0, len(TIME_TAGS)), allowed[words])])


def dating_lesson(gold: Gold, analysis: Analysis) -> Lesson:
    layout = analysis.layout
    if gold.taught:
        return distilled.dating_lesson(gold.taught, layout)
    datings = gold.datings
    events = layout.words(dating.event for dating in datings)[:, :1].repeat(2, axis=1)
    times = layout.words(dating.time for dating in datings)
    kept = in_one_window(layout, events, times)
    answers = np.array([dating.holds for dating in datings], dtype=int)[kept]
    candidates = describe_datings(layout, events[kept], times[kept], layout.words(gold.times))
    return Lesson(
        candidates, [Choice.of(range(len(answers)), slice(0, 2), answers, _DATING_WEIGHT)]
    )


def fluent_lesson(gold: Gold, analysis: Analysis) -> Lesson:
    layout = analysis.layout
    if gold.taught:
        return distilled.fluent_lesson(gold.taught, layout)
    stated = [(fluent, *role) for fluent in gold.fluents for role in fluent.roles]
    spans = (span for fluent, time, _ in stated for span in (time, fluent.subject, fluent.object))
    triples = layout.words(spans).reshape(-1, 3, 2)
    candidates = describe_fluent_times(layout, triples, layout.words(gold.times))
    answers = np.array([FLUENT_LABELS.index(role) for *_, role in stated])
    columns = slice(0, len(FLUENT_LABELS))
    return Lesson(candidates, [Choice.of(range(len(stated)), columns, answers, _FLUENT_WEIGHT)])


def pair_lesson(gold: Gold, analysis: Analysis) -> Lesson:
    layout = analysis.layout
    if gold.taught:
        return distilled.pair_lesson(gold.taught, layout)
    links = [
        _as_scored(gold, link)
        for link in gold.links
        if link.scheme in SCHEMES and (link.source in gold.events or link.target in gold.events)
    ]
    links += _start_links(gold, links) + _false_event_links(gold, analysis)
    sources = _mentions(layout, [link.source for link in links])[:, :1].repeat(2, axis=1)
    targets = _mentions(layout, [link.target for link in links])
    to_time = np.array(
        [link.target in gold.times or link.target == DOCUMENT_DATE for link in links], dtype=bool
    )
    targets[~to_time, 1] = targets[~to_time, 0]
    kept = in_one_window(layout, sources, targets)
    allowed = np.array([[label in link.labels for label in LABELS] for link in links], dtype=bool)
    allowed = allowed.reshape(-1, len(LABELS))[kept]
    schemes = np.array([link.scheme for link in links], dtype=str)[kept]
    losses = [
        Choice(items, PAIR_COLUMNS[scheme], allowed[items], _PAIR_WEIGHT)
        for scheme in SCHEMES
        for items in [np.flatnonzero(schemes == scheme)]
    ]
    return Lesson(describe_pairs(layout, sources[kept], targets[kept], to_time[kept]), losses)


def _as_scored(gold: Gold, link: GoldLink) -> GoldLink:
    """The scorer sees an event first, and two events in the order of the text."""
    if link.source in gold.events and (link.target not in gold.events or link.source < link.target):
        return link
    return GoldLink(
        link.scheme, link.target, link.source, tuple(map(INVERSE.__getitem__, link.labels))
    )


def _start_links(gold: Gold, links: list[GoldLink]) -> list[GoldLink]:
    """Where MATRES has no labels, its scheme learns the order of starts from the default one's."""
    if "matres" in gold.complete:
        return []
    return [
        GoldLink("matres", source, target, tuple(START_ORDER.get(name, name) for name in labels))
        for scheme, source, target, labels in links
        if scheme == "default" and target in gold.events
    ]


def _false_event_links(gold: Gold, analysis: Analysis) -> list[GoldLink]:
    """NONE pairs, for words that the event tagger wrongly believes in (Han et al., section 4.2)."""
    if analysis.event_probabilities is None:
        return []
    layout, links = analysis.layout, []
    for scheme, beliefs in zip(SCHEMES, analysis.event_probabilities.T, strict=True):
        beliefs = beliefs * _known_non_events(gold, layout, scheme)
        for word in np.argsort(-beliefs)[: 1 + layout.n_words // 60]:
            if beliefs[word] < _FALSE_EVENT_BELIEF:
                break
            span = int(layout.starts[word]), int(layout.ends[word])
            partners = sorted(_scheme_events(gold, scheme), key=lambda e: abs(e[0] - span[0]))
            for partner in partners[:_FALSE_EVENT_PARTNERS]:
                links.append(GoldLink(scheme, min(span, partner), max(span, partner), ("NONE",)))
            if scheme != "matres":
                links.append(GoldLink(scheme, span, DOCUMENT_DATE, ("NONE",)))
    return links


LESSONS = {
    "events": event_lesson,
    "times": time_lesson,
    "linker": dating_lesson,
    "fluents": fluent_lesson,
    "pairs": pair_lesson,
}
"""By the `subject` of each head."""
