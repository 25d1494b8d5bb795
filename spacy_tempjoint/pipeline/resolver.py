"""Chooses events and links together, so that they agree with each other and the calendar."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..collector import collector_paused
from ..models.layout import Ints
from ..reasoning.algebra import LABELS, NONE, VAGUE
from ..reasoning.resolver import Constraints, Problem, Solution, resolve
from ..sheet import Analysis, Row, Sheet, current_analysis, edit_sheet, missing_component
from .head import each_doc
from .link_kinds import KINDS, Calibration, calibrated, link_kinds
from .linker import DATING_THRESHOLD, DATING_TYPES

SETTLED_EVENT = 0.55
"""An event candidate at least this likely is kept, whatever its pairs say."""
EVENT_WEIGHT = 15.0
"""Han et al.'s C_E. An event has many pairs, and should not be outvoted by them."""
DATING_WEIGHT = 40.0
"""A date stated for an event outweighs the dozens of guesses that can contradict it."""
SAME_DAY_WEIGHT = 0.05
"""Where the text mentions the document's own day, "before the document" may mean that morning."""
ABSTAIN = {"event": 0.2, "event_apart": 0.35, "time": 0.7, "time_apart": 0.95, "document_date": 0.5}
"""In the default scheme, the least score of VAGUE: a label must beat it to be asserted."""
VAGUE_WEIGHT = 0.5
"""Between two events, the belief in an order is split over two labels, and VAGUE's is not."""

_IS_INCLUDED, _SIMULTANEOUS = LABELS.index("IS_INCLUDED"), LABELS.index("SIMULTANEOUS")
_OUTSIDE = slice(LABELS.index("BEFORE"), LABELS.index("AFTER") + 1)


class Resolver(Pipe):
    """Sets `doc._.tlinks`, and so `doc._.timeline` (Han et al. 2019, section 3.3)."""

    def __init__(
        self,
        name: str,
        *,
        min_score: float,
        constraints: Constraints,
        calibration: Calibration | None = None,
    ) -> None:
        self.name = name
        self.min_score = min_score
        self.constraints = constraints
        self.calibration = calibration or {}

    @collector_paused()
    def __call__(self, doc: Doc) -> Doc:
        sheet = edit_sheet(doc)
        if sheet.analysis is None or sheet.analysis.pairs is None:
            raise missing_component(self.name, "'tempjoint_pairs'")
        analysis = current_analysis(doc, self.name)
        analysis.vectors = None  # Most of a long text's memory, and no head comes after this.
        sheet.setdefault("timexes", [])
        sheet.setdefault("document_date", _unread_date(sheet["dct"]))
        graph = _ScoredGraph(sheet, analysis, self.calibration)
        graph.write(resolve(self.problem(graph, analysis), self.constraints))
        sheet.analysis = None
        return doc

    def problem(self, graph: _ScoredGraph, analysis: Analysis) -> Problem:
        return graph.problem(self.min_score)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return each_doc(self, stream)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scoring import score_links

        return score_links(examples)


def _unread_date(dct: str | None) -> Row:
    return {"type": "DATE", "value": dct, "mod": None, "extent": None, "candidates": []}


class _ScoredGraph:
    """The pair scorer's and the linker's beliefs about one document, as one set of pairs."""

    def __init__(self, sheet: Sheet, analysis: Analysis, calibration: Calibration) -> None:
        assert analysis.pairs is not None
        self.sheet = sheet
        self.events = analysis.events
        self.times: list[Row] = [*sheet["timexes"], sheet["document_date"]]
        self.n_nodes = len(self.events) + len(self.times)
        self.pairs, joint = analysis.pairs
        self.none = joint[:, NONE].astype(float)
        # The probability of each label, given that both ends are real.
        self.beliefs = joint[:, :NONE].astype(float) + 1e-9
        self.beliefs /= self.beliefs.sum(axis=1, keepdims=True)
        self.is_dating = np.zeros(len(self.pairs), dtype=bool)
        if analysis.datings is not None and len(analysis.datings[0]):
            self._add_datings(*analysis.datings)
        self.kinds = link_kinds(sheet["scheme"], self.events, sheet["timexes"], self.pairs)
        self.link_scores = calibrated(self.beliefs, self.kinds, calibration).round(4)

    def _codes(self, pairs: Ints) -> Ints:
        return pairs[:, 0] * self.n_nodes + pairs[:, 1]

    def _add_datings(self, pairs: Ints, probabilities: np.ndarray) -> None:
        """The linker alone decides whether an event lies within a date, so that `event.time`
        and the links cannot disagree."""
        can_date = np.array([_can_date(time) for time in self.times])[pairs[:, 1]]
        pairs, probabilities = pairs[can_date] + [0, len(self.events)], probabilities[can_date]
        row_of = dict(zip(self._codes(self.pairs).tolist(), range(len(self.pairs)), strict=True))
        rows = np.array([row_of.get(code, -1) for code in self._codes(pairs).tolist()], np.intp)
        added = ((rows < 0) & (probabilities >= DATING_THRESHOLD)).nonzero()[0]
        if len(added):
            rows[added] = len(self.pairs) + np.arange(len(added))
            self.pairs = np.vstack([self.pairs, pairs[added]])
            self.none = np.append(self.none, np.zeros(len(added)))
            self.beliefs = np.vstack([self.beliefs, np.eye(NONE)[[VAGUE] * len(added)]])
        rows, probabilities = rows[rows >= 0], probabilities[rows >= 0]

        beliefs = self.beliefs[rows]
        beliefs[:, VAGUE] += beliefs[:, _IS_INCLUDED] + beliefs[:, _SIMULTANEOUS]
        beliefs[:, _SIMULTANEOUS] = 0
        beliefs *= 1 - probabilities[:, None]
        beliefs[:, _IS_INCLUDED] = np.where(probabilities >= DATING_THRESHOLD, probabilities, 0)
        self.beliefs[rows] = beliefs
        self.is_dating = np.zeros(len(self.pairs), dtype=bool)
        self.is_dating[rows] = probabilities >= DATING_THRESHOLD

    def problem(self, min_score: float) -> Problem:
        to_date = self.pairs[:, 1] == self.n_nodes - 1
        scores = self.beliefs.copy()
        if self.sheet["scheme"] == "default":
            floors = np.array([ABSTAIN.get(kind, 0) for kind in KINDS])[self.kinds]
            scores[self.pairs[:, 1] < len(self.events), VAGUE] *= VAGUE_WEIGHT
            scores[:, VAGUE] = np.maximum(scores[:, VAGUE], floors * ~self.is_dating)
            # What precedes an event of Friday may have happened on Friday too.
            dates_another = np.zeros(self.n_nodes, dtype=bool)
            dates_another[self.pairs[self.is_dating, 1]] = True
            scores[dates_another[self.pairs[:, 1]], _OUTSIDE] = 0
        likelihoods = np.array([event["score"] for event in self.events] + [1.0] * len(self.times))
        is_open = (likelihoods[self.pairs] < SETTLED_EVENT).any(axis=1)
        none = self.none * is_open
        scores = np.concatenate([scores * (1 - none[:, None]), none[:, None]], axis=1)
        scores[self.is_dating] *= DATING_WEIGHT
        if self._mentions_own_day():
            scores[to_date] *= SAME_DAY_WEIGHT
        is_barred = (self.beliefs < 1e-4) | (self.link_scores < min_score)
        scores[:, :VAGUE][is_barred[:, :VAGUE]] = -np.inf
        return Problem(
            n_nodes=self.n_nodes,
            pairs=self.pairs,
            scores=scores,
            event_scores={
                node: (EVENT_WEIGHT * (1 - likelihoods[node]), EVENT_WEIGHT * likelihoods[node])
                for node in np.flatnonzero(likelihoods < SETTLED_EVENT).tolist()
            },
            extents={
                node: tuple(time["extent"])
                for node, time in enumerate(self.times, len(self.events))
                if time["extent"]
            },
        )

    def _mentions_own_day(self) -> bool:
        *extents, own = (time["extent"] for time in self.times)
        return bool(own) and any(
            extent and extent[0] == own[0] and own[1] <= extent[1] and extent[2] <= own[2]
            for extent in extents
        )

    def write(self, solution: Solution) -> None:
        is_kept = np.ones(self.n_nodes, dtype=bool)
        is_kept[list(solution.dropped)] = False
        labels = solution.labels
        last_label = VAGUE - 1 if self.sheet["scheme"] == "default" else VAGUE
        rows = np.flatnonzero((labels <= last_label) & is_kept[self.pairs].all(axis=1))
        rows = rows[self._codes(self.pairs[rows]).argsort()]
        sources, targets = (is_kept.cumsum() - 1)[self.pairs[rows]].T.tolist()
        names = [LABELS[label] for label in labels[rows].tolist()]
        scores = self.link_scores[rows, labels[rows]].tolist()
        self.sheet["tlinks"] = list(zip(sources, targets, names, scores, strict=True))
        self.sheet["exact"] = bool(solution.exact)
        self._date_events(rows[self.is_dating[rows] & (labels[rows] == _IS_INCLUDED)])
        self.sheet["events"] = [e for e, kept in zip(self.events, is_kept, strict=False) if kept]

    def _date_events(self, rows: Ints) -> None:
        """Give each event the narrowest time that it is linked to as lying within."""
        for event in self.events:
            event["time"] = None
        choices = [
            (_width(self.times[time]), -belief, event, time)
            for (event, time), belief in zip(
                (self.pairs[rows] - [0, len(self.events)]).tolist(),
                self.beliefs[rows, _IS_INCLUDED].tolist(),
                strict=True,
            )
        ]
        for *_, event, time in sorted(choices, reverse=True):
            self.events[event]["time"] = time


def _can_date(time: Row) -> bool:
    return time["type"] in DATING_TYPES


def _width(time: Row) -> float:
    return time["extent"][2] - time["extent"][1] if time["extent"] else np.inf
