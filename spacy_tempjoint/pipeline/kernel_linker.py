"""The linker of Hovy et al. 2012, which can take the place of the two neural ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..kernels.candidates import Candidate, Target, Time, best_times, check_parsed, describe
from ..kernels.kernel import Settings
from ..kernels.svm import Classifier
from ..kernels.type_filter import TypeFilter
from ..models.candidates import MAX_TIME_PARTNERS
from ..models.layout import Ints
from ..models.sentences import sentence_starts
from ..reasoning.endpoints import expand_ranges
from ..sheet import Analysis, Row, Sheet, edit_sheet
from .head import each_doc, require
from .linker import DATING_TYPES, write_datings

TARGETS = ("events", "fluents")
MODEL_FORMAT = 1
_MODEL_FILE = "model.json"


class KernelLinker(Pipe):
    """Sets `event.time`, and one of the times of each of `doc._.fluents`.

    It links within a sentence, and reads the tags, parse and entities of earlier components.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.classifiers: dict[str, Classifier] = {}
        """Under "events" and "fluents", whether a pair is linked; under "roles", how."""
        self.type_filter = TypeFilter({}, 0.0)

    def __call__(self, doc: Doc) -> Doc:
        if not self.classifiers:
            raise ValueError(
                f"{self.name!r} is not trained. Train configs/hovy2012/linker.cfg, and add the "
                "component with source= that pipeline."
            )
        require(doc, self.name, {"timexes": "tempjoint_times"})
        sheet = edit_sheet(doc)
        if sheet["timexes"]:
            check_parsed(doc, f"The Doc given to {self.name!r}")
        if "events" in self.classifiers and "events" in sheet:
            if sheet.analysis is None:
                raise ValueError(
                    f"{self.name!r} came after the events were resolved. Put it in the place of "
                    "'tempjoint_linker', between 'tempjoint_times' and 'tempjoint_resolver'."
                )
            self._date_events(doc, sheet["timexes"], sheet.analysis)
        if "fluents" in self.classifiers and sheet.get("fluents"):
            self._date_fluents(doc, sheet)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return each_doc(self, stream)

    def _date_events(self, doc: Doc, times: list[Row], analysis: Analysis) -> None:
        events = [Target(e["event_class"], ((e["start"], e["end"]),)) for e in analysis.events]
        pairs, candidates = _propose(doc, events, times, DATING_TYPES)
        margins = [self.classifiers["events"].margins(c.instance)[0] for c in candidates]
        # The resolver would assert every likely pair, so only an event's best keeps its score.
        beliefs = np.zeros(len(pairs), dtype=np.float32)
        for i in best_times(pairs[:, 0].tolist(), margins):
            beliefs[i] = 0.5 + 0.5 * np.tanh(margins[i])
        write_datings(doc, analysis, pairs, beliefs)

    def _date_fluents(self, doc: Doc, sheet: Sheet) -> None:
        rows, times = sheet["fluents"], sheet["timexes"]
        fluents = [Target(f["relation"], (tuple(f["subject"]), tuple(f["object"]))) for f in rows]
        pairs, candidates = _propose(doc, fluents, times, (*DATING_TYPES, "DURATION"))
        margins = [
            self.classifiers["fluents"].margins(candidate.instance)[0]
            if self.type_filter.allows(candidate)
            else -np.inf
            for candidate in candidates
        ]
        for row in rows:
            row["times"] = {}
        for i in best_times(pairs[:, 0].tolist(), margins):
            fluent, time = pairs[i].tolist()
            if times[time]["type"] == "DURATION":
                role = "duration"
            else:
                role = self.classifiers["roles"].best_label(candidates[i].instance)
            rows[fluent]["times"] = {role: time}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        targets: Sequence[str] = TARGETS,
        settings: dict[str, Any] | None = None,
    ) -> None:
        """Fit the SVMs, which learn from all the examples at once and so have no `update`."""
        from ..training.hovy2012.fit import fit_event_linker, fit_fluent_linker, parsed_texts

        if not targets or not set(targets) <= set(TARGETS):
            raise ValueError(f"targets must list 'events', 'fluents' or both; got {targets!r}.")
        chosen, texts = Settings(**(settings or {})), parsed_texts(get_examples())
        classifiers = {}
        if "events" in targets:
            classifiers["events"] = fit_event_linker(texts, chosen)
        if "fluents" in targets:
            fitted = fit_fluent_linker(texts, chosen)
            classifiers["fluents"], classifiers["roles"], self.type_filter = fitted
        self.classifiers = classifiers

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scoring import score_datings, score_fluents

        examples = list(examples)
        scorers = {"events": score_datings, "fluents": score_fluents}
        scores: dict[str, Any] = {}
        for target in scorers.keys() & self.classifiers.keys():
            scores |= scorers[target](examples)
        return scores

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        plain = {
            "format": MODEL_FORMAT,
            "classifiers": {name: svm.to_plain() for name, svm in self.classifiers.items()},
            "type_filter": vars(self.type_filter),
        }
        return srsly.json_dumps(plain).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        plain: Any = srsly.json_loads(data)
        if plain["format"] > MODEL_FORMAT:
            raise ValueError(
                f"{self.name!r} was saved in format {plain['format']}, and this version of "
                f"spacy-tempjoint reads up to format {MODEL_FORMAT}. Upgrade spacy-tempjoint."
            )
        stored = plain["classifiers"]
        self.classifiers = {name: Classifier.from_plain(svm) for name, svm in stored.items()}
        self.type_filter = TypeFilter(**plain["type_filter"])
        return self

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / _MODEL_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / _MODEL_FILE).read_bytes())


def _propose(
    doc: Doc, targets: list[Target], times: list[Row], types: Sequence[str]
) -> tuple[Ints, list[Candidate]]:
    """Each target with the nearest times of those types in the sentence of its last span."""
    usable = np.flatnonzero([time["type"] in types for time in times])
    places = np.array([max(target.spans)[0] for target in targets], dtype=np.intp)
    time_places = np.array([times[i]["start"] for i in usable], dtype=np.intp)
    starts = sentence_starts(doc.text)
    sentences, time_sentences = (np.searchsorted(starts, p, "right") for p in (places, time_places))
    nearest = np.searchsorted(time_places, places)
    pairs = expand_ranges(
        np.maximum(np.searchsorted(time_sentences, sentences), nearest - MAX_TIME_PARTNERS),
        np.minimum(np.searchsorted(time_sentences, sentences + 1), nearest + MAX_TIME_PARTNERS),
    )
    pairs[:, 1] = usable[pairs[:, 1]]
    stamps = [Time(time["type"], (time["start"], time["end"])) for time in times]
    # A span that a user supplied may be empty, and then has nothing to describe.
    has_words = [all(a < b for a, b in (*targets[i].spans, stamps[j].span)) for i, j in pairs]
    pairs = pairs[np.array(has_words, dtype=bool)]
    return pairs, [describe(doc, targets[i], stamps[j]) for i, j in pairs.tolist()]
