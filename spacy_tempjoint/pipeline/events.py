"""The event tagger."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..labels import EVENT_ATTRIBUTES, EVENT_COLUMNS, SCHEMES
from ..models.candidates import describe_words
from ..models.heads import Floats, HeadModel
from ..models.layout import Ints, Layout
from ..sheet import Analysis, Row, edit_sheet, missing_component
from .head import Head, Proposal, Teacher, given_spans
from .phrases import add_phrases

CANDIDATE_THRESHOLD = 0.45
"""Words at least this likely to be events go on to the resolver, which has the last word."""

_DENIAL = re.compile(
    r"n['’]t\b|w/o|r/o|\b(?:no|not|nor|non|none|nil|neg|n[eo]ver|neither|nobody|nothing|nowhere"
    r"|cannot|(?:di|do|ca|wo|was|has)(?:d|es)?nt|without|instead|rather|before|yet|off|out|free|un\w+|negativ\w+"
    r"|(?:fail|den[iy]|refus|declin|forg[eo]t|neglect|omit|miss|cancel|avoid|avert|prevent|abandon"
    r"|reject|stop|block|skip|lack|scrap|dismiss|abort|foil|escap|spar|ba[nr])\w*)\b",
    re.IGNORECASE,
)


def _event_probabilities(scores: Floats, scheme: str) -> Floats:
    no, yes = scores[:, EVENT_COLUMNS[scheme]].T
    return 0.5 + 0.5 * np.tanh((yes - no) / 2)


class EventTagger(Head):
    """Sets `doc._.events`: one word each, with TimeML's attributes, a status and a rank."""

    subject = "events"

    def __init__(
        self,
        vocab: Vocab,
        model: HeadModel,
        name: str,
        *,
        scheme: str,
        events_from: str | None,
        threshold: float | None = None,
        teacher: Teacher | None = None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.scheme = scheme
        self.events_from = events_from
        self.threshold = CANDIDATE_THRESHOLD if threshold is None else threshold
        self.teacher = teacher

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        tags: list[str] | None = None,
    ) -> None:
        """With `tags`, only words whose `token.tag_` is among them can be candidates."""
        super().initialize(get_examples, nlp=nlp)
        if tags is not None:
            self.cfg["tags"] = tags

    def _candidates(self, doc: Doc, layout: Layout, probabilities: Floats) -> Ints:
        words = np.flatnonzero(probabilities >= self.threshold)
        if "tags" not in self.cfg or not len(words):
            return words
        if not doc.has_annotation("TAG"):
            raise missing_component(self.name, "a 'tagger'")
        return words[np.isin(tags_at(doc, layout.starts[words]), self.cfg["tags"])]

    def propose(self, doc: Doc, analysis: Analysis) -> Proposal:
        given = None
        if self.events_from is not None:
            given = given_spans(doc, "events_from", self.events_from)
            if given and not analysis.layout.n_words:
                raise ValueError(f"doc.spans[{self.events_from!r}] has spans, but no words.")
        return given, describe_words(analysis.layout)

    def annotate(self, doc: Doc, analysis: Analysis, proposed: Any, scores: Floats) -> None:
        layout = analysis.layout
        if proposed is None:
            probabilities = _event_probabilities(scores, self.scheme)
            words = self._candidates(doc, layout, probabilities)
            spans = zip(layout.starts[words].tolist(), layout.ends[words].tolist(), strict=True)
            events = _event_rows(spans, probabilities[words], scores[words])
        else:
            # A span of several words is read at the one that looks most like an event.
            probabilities = _event_probabilities(scores, "default")
            heads = [a + probabilities[a : b + 1].argmax() for a, b in layout.words(proposed)]
            words = np.array(heads, dtype=np.intp)
            events = _event_rows(proposed, np.ones(len(words)), scores[words])
            order = np.argsort(words, kind="stable")
            words, events = words[order], [events[i] for i in order]
        add_phrases(analysis.text, layout, words, events)
        _withdraw_stray_negations(analysis.text, events, scores[words])
        analysis.events, analysis.event_words = events, words
        analysis.event_scores = scores
        analysis.events_are_given = proposed is not None
        sheet = edit_sheet(doc)
        sheet["scheme"] = self.scheme
        sheet["events"] = [event for event in events if event["score"] >= 0.5]

    def observe(self, doc: Doc, analysis: Analysis, scores: Floats) -> None:
        beliefs = [_event_probabilities(scores, scheme) for scheme in SCHEMES]
        analysis.event_probabilities = np.stack(beliefs, axis=1)
        analysis.event_scores = scores
        own = beliefs[SCHEMES.index(self.scheme)]
        analysis.event_words = self._candidates(doc, analysis.layout, own)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scoring import score_events

        return score_events(examples, self.scheme)


def tags_at(doc: Doc, characters: Any) -> list[str]:
    """The part of speech of the token at each offset."""
    tokens = np.searchsorted([token.idx for token in doc], characters, "right") - 1
    return [doc[i].tag_ for i in tokens.tolist()]


def _withdraw_stray_negations(text: str, events: list[Row], scores: Floats) -> None:
    """The encoder can carry a negation over from the next sentence."""
    for i, event in enumerate(events):
        if event["status"] == "negated" and not _DENIAL.search(text, *event["sentence"]):
            beliefs = dict(
                zip(EVENT_ATTRIBUTES["status"], scores[i, EVENT_COLUMNS["status"]], strict=True)
            )
            del beliefs["negated"]
            event |= {"polarity": "POS", "status": max(beliefs, key=beliefs.__getitem__)}


def _event_rows(spans: Iterable[tuple[int, int]], beliefs: Any, scores: Floats) -> list[Row]:
    columns: dict[str, list] = {
        name: [values[i] for i in scores[:, EVENT_COLUMNS[name]].argmax(axis=1).tolist()]
        for name, values in EVENT_ATTRIBUTES.items()
    }
    columns["score"] = beliefs.astype(float).round(4).tolist()
    columns["rank"] = scores[:, EVENT_COLUMNS["rank"].start].astype(float).round(3).tolist()
    events = [
        dict(zip(columns, values, strict=True), start=start, end=end, time=None)
        for (start, end), *values in zip(spans, *columns.values(), strict=True)
    ]
    for event in events:
        if event["modality"] == "NONE":
            event["modality"] = None
        if event["polarity"] == "NEG":
            event["status"] = "negated"
    return events
