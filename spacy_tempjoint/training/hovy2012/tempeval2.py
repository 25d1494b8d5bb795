"""TempEval-2's training data, with the links of its task C."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from ..gold import Gold, GoldLink, GoldTime, Offsets
from .tasks import TASK_C_SCHEME

Name = tuple[str, str]
"""A document, and the id of an event or a time in it."""


def read_tempeval2(folder: Path) -> list[Gold]:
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
    golds = {document: Gold(document, text) for document, text in texts.items()}
    for document, event_id, time_id, label in _rows(folder / "tlinks-timex-event.tab"):
        gold, event, time = golds[document], (document, event_id), (document, time_id)
        gold.events[spans[event]] = {"event_class": attributes[event]["class"]}
        gold.times[spans[time]] = GoldTime(attributes[time]["type"])
        gold.links.append(GoldLink(TASK_C_SCHEME, spans[event], spans[time], (label,)))
    return [gold for gold in golds.values() if gold.links]


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
