"""TempEval-2's training data: TimeBank documents, labelled again with coarser relations."""

from collections import defaultdict
from pathlib import Path

from .gold import DOCUMENT_DATE, Gold, GoldLink, GoldTime, Offsets

TASK_C_SCHEME = "tempeval2"

Name = tuple[str, str]
"""A document, and the id of an event or a time in it."""

_OVERLAP = ("INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")
_LABELS = {
    "BEFORE": ("BEFORE",),
    "AFTER": ("AFTER",),
    "OVERLAP": _OVERLAP,
    "BEFORE-OR-OVERLAP": ("BEFORE", *_OVERLAP),
    "OVERLAP-OR-AFTER": ("AFTER", *_OVERLAP),
}


def read_tempeval2(folder: Path) -> list[Gold]:
    """The documents with the links of task C."""
    texts, spans, attributes = _read_mentions(folder)
    golds = {document: Gold(document, text) for document, text in texts.items()}
    for document, event_id, time_id, label in _rows(folder / "tlinks-timex-event.tab"):
        gold, event, time = golds[document], (document, event_id), (document, time_id)
        gold.events[spans[event]] = {"event_class": attributes[event]["class"]}
        gold.times[spans[time]] = GoldTime(attributes[time]["type"])
        gold.links.append(GoldLink(TASK_C_SCHEME, spans[event], spans[time], (label,)))
    return [gold for gold in golds.values() if gold.links]


def add_links(folder: Path, golds: dict[str, Gold]) -> None:
    """Add the links of all its tasks to TimeBank's copy of each document."""
    texts, spans, _ = _read_mentions(folder)
    places: dict[Name, Offsets] = {}
    for document in texts.keys() & golds.keys():
        gold = golds[document]
        names = sorted((name for name in spans if name[0] == document), key=spans.__getitem__)
        words = {name: texts[document][slice(*spans[name])] for name in names}
        places |= gold.match_mentions(words, [*gold.events, *gold.times])
        places[document, "t0"] = DOCUMENT_DATE
    for path in sorted(folder.glob("tlinks-*.tab")):
        for document, *ends, label in _rows(path):
            source, target = (places.get((document, end)) for end in ends)
            if label in _LABELS and source and target and source != target:
                golds[document].links.append(GoldLink("default", source, target, _LABELS[label]))


def _read_mentions(
    folder: Path,
) -> tuple[dict[str, str], dict[Name, Offsets], dict[Name, dict[str, str]]]:
    """The corpus has tokens only, so its text is those with spaces between them."""
    texts: dict[str, str] = defaultdict(str)
    tokens = {}
    for document, sentence, number, word in _rows(folder / "base-segmentation.tab"):
        start = len(texts[document])
        tokens[document, sentence, number] = start, start + len(word)
        texts[document] += f"{word} "
    spans: dict[Name, Offsets] = {}
    attributes: dict[Name, dict[str, str]] = defaultdict(dict)
    for kind in ("event", "timex"):
        for document, sentence, number, _, name, _ in _rows(folder / f"{kind}-extents.tab"):
            edges = tokens[document, sentence, number] + spans.get((document, name), ())
            spans[document, name] = min(edges), max(edges)
        for document, *_, name, _, key, value in _rows(folder / f"{kind}-attributes.tab"):
            attributes[document, name][key] = value
    return texts, spans, attributes


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
