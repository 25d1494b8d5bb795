"""Scores the kernel linker and the neural linkers on the same pairs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from ...kernels.candidates import best_times
from ...pipeline.kernel_linker import KernelLinker
from ...pipeline.linker import DATING_THRESHOLD
from ...pipeline.times import time_row
from ...records import span_at
from ...sheet import current_analysis, edit_sheet
from ...times import TimeSpan
from ..examples import supply_inputs
from ..gold import Gold, Offsets
from .page import Table, prf_cells
from .parsed import read_parsed
from .tasks import UNLINKED, dating_pairs, fluent_pairs

FILES = {
    "dev": {"news": "TimeBank and AQUAINT, dev", "hyperred": "HyperRED, our dev block"},
    "test": {"platinum": "Platinum", "tbdense": "TB-Dense test", "hyperred": "HyperRED dev.json"},
}

Component = Callable[[Doc], Doc]
Link = tuple[Any, ...]
"""An event's offsets, or a fluent's relation, subject and object; then a time's offsets."""

_EVENTS_KEY = "gold events"
_KERNEL_LINKER = "tempjoint_kernel_linker"


def compare(kernel_pipeline: Path, model: Path, data: Path, split: str) -> Table:
    config = spacy.util.load_config(kernel_pipeline / "config.cfg")
    kernel = KernelLinker(_KERNEL_LINKER).from_disk(kernel_pipeline / _KERNEL_LINKER)
    neural = spacy.load(model, config={"components.tempjoint_events.events_from": _EVENTS_KEY})
    encoder, events, linker, fluents = (
        neural.get_pipe(f"tempjoint_{name}") for name in ("encoder", "events", "linker", "fluents")
    )
    systems: dict[str, list[Component]] = {"Kernel": [kernel], "Neural": [linker, fluents]}
    table = [["Data", "Pairs", "Linked", "Linker", "Precision", "Recall", "F1"]]
    for file, title in FILES[split].items():
        counts, n_pairs = {name: PRFScore() for name in systems}, 0
        path = data / split / f"{file}.spacy"
        for doc, gold in read_parsed([path], config["paths"]["parser"], data / "parsed"):
            pairs = labelled_pairs(gold)
            n_pairs += len(pairs)
            prepare(doc, gold, [encoder, events], {pair[-1] for pair in pairs})
            for name, components in systems.items():
                found = found_links(doc, components, set(pairs))
                counts[name].score_set(found, {pair for pair in pairs if pairs[pair]})
        table += [
            [title, f"{n_pairs:,}", str(score.tp + score.fn), name, *prf_cells(score)]
            for name, score in counts.items()
        ]
    return table


def labelled_pairs(gold: Gold) -> dict[Link, bool]:
    events = {(*e.spans, t.span): label for e, t, label in dating_pairs(gold)}
    fluents = {(f.type, *f.spans, t.span): label for f, t, label in fluent_pairs(gold)}
    return {pair: label != UNLINKED for pair, label in [*events.items(), *fluents.items()]}


def prepare(doc: Doc, gold: Gold, components: Sequence[Component], times: set[Offsets]) -> None:
    """Run the encoder and the event tagger on the gold events, and put in those gold times."""
    doc.spans[_EVENTS_KEY] = [span_at(doc, *event) for event in gold.events]
    supply_inputs(doc, gold)
    for component in components:
        component(doc)
    spans = (TimeSpan(*span, gold.times[span].type) for span in sorted(times))
    edit_sheet(doc)["timexes"] = list(map(time_row, spans))
    # Spans grow to whole tokens, and must be named as the labels name them.
    exact = {_covering(doc, span): span for span in gold.events}
    for event in current_analysis(doc, "compare").events:
        event["gold"] = exact[event["start"], event["end"]]
    for row, fluent in zip(edit_sheet(doc)["fluents"], gold.fluents, strict=True):
        row["gold"] = fluent.relation, fluent.subject, fluent.object


def _covering(doc: Doc, span: Offsets) -> Offsets:
    tokens = span_at(doc, *span)
    return tokens.start_char, tokens.end_char


def found_links(doc: Doc, components: Sequence[Component], pairs: set[Link]) -> set[Link]:
    """The links that the components make among `pairs`; for an event, the likeliest one."""
    sheet = edit_sheet(doc)
    for fluent in sheet["fluents"]:
        fluent["times"] = {}
    for component in components:
        component(doc)
    analysis = current_analysis(doc, "compare")
    assert analysis.datings is not None
    times = [(time["start"], time["end"]) for time in sheet["timexes"]]
    margins = {
        link: belief - DATING_THRESHOLD
        for (event, time), belief in zip(*analysis.datings, strict=True)
        if (link := (analysis.events[event]["gold"], times[time])) in pairs
    }
    links = list(margins)
    found: set[Link] = {links[i] for i in best_times([e for e, _ in links], [*margins.values()])}
    for fluent in sheet["fluents"]:
        found.update((*fluent["gold"], times[time]) for time in fluent["times"].values())
    return found & pairs
