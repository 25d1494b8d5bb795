"""Runs the teachers over unlabelled text, and keeps every head's scores.

Words do not depend on the encoder's tokenizer, so scores are stored by word for any student.
"""

import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ...labels import PAIR_COLUMNS
from ...models.candidates import DOCUMENT_DATE_WORD
from ...models.heads import Floats, softmax
from ...models.layout import Ints
from ...pipeline.head import Head
from ...pipeline.linker import time_mentions
from ...reasoning.algebra import LABELS
from ...sheet import Analysis, Sheet, current_analysis, edit_sheet
from ..examples import input_doc, write_golds
from ..gold import Gold
from .processes import in_processes

_TEXTS_PER_FILE = 50
"""A file is what the student sees in one step."""
_DOUBTFUL_EVENT = 0.25
"""Words that the teacher only suspects get pairs too, which teach NONE."""
_RESOLVED_SHARE = 0.15
"""How much of a pair's target is the link that the resolver chose."""


def label_texts(
    teachers: Sequence[str], texts: Iterable[Gold], output: Path, workers: int = 1
) -> None:
    """Write numbered files to `output`. Those that are already there are kept."""
    parts = map(list, batched(texts, _TEXTS_PER_FILE, strict=False))
    jobs = ((output / f"{number:05}.spacy", part) for number, part in enumerate(parts))
    open_jobs = ((tuple(teachers), path, part) for path, part in jobs if not path.exists())
    for path in in_processes(_label_file, open_jobs, workers):
        print(path, flush=True)


@cache
def _load(teacher: str) -> Language:
    component: Any = spacy.blank("en").create_pipe("tempjoint", config={"model": teacher})
    component.pipeline.get_pipe("tempjoint_events").threshold = _DOUBTFUL_EVENT
    return component.pipeline


def _label_file(teachers: tuple[str, ...], path: Path, golds: list[Gold]) -> Path:
    warnings.filterwarnings("ignore", ".*date_order")
    write_golds(path.with_suffix(".partial"), teach(list(map(_load, teachers)), golds))
    return path.with_suffix(".partial").rename(path)


def teach(teachers: list[Language], golds: list[Gold]) -> list[Gold]:
    """The texts with the mean of the teachers' scores in place of labels."""
    encoders: list[Any] = [nlp.pipeline[0][1] for nlp in teachers]
    docs = [
        encoder.pipe([input_doc(nlp, gold) for gold in golds], batch_size=len(golds))
        for nlp, encoder in zip(teachers, encoders, strict=True)
    ]
    return [_run_heads(teachers, copies, gold) for gold, *copies in zip(golds, *docs, strict=True)]


def _run_heads(teachers: list[Language], copies: list[Doc], gold: Gold) -> Gold:
    """`copies` is the text as each teacher has encoded it. The first is annotated."""
    doc, proposed, scores = copies[0], {}, {}
    analysis, *others = (current_analysis(copy, "label") for copy in copies)
    if not all(np.array_equal(other.layout.pieces, analysis.layout.pieces) for other in others):
        raise ValueError("Teachers must have the same tokenizer.")
    for name, head in teachers[0].pipeline[1:]:
        if not isinstance(head, Head):
            head(doc)
            continue
        proposed[head.subject], candidates = head.propose(doc, analysis)
        peers: list[Any] = [nlp.get_pipe(name) for nlp in teachers]
        opinions = [
            peer.model.predict(([copy], [candidates]))
            for peer, copy in zip(peers, copies, strict=True)
        ]
        scores[head.subject] = np.mean(opinions, axis=0)
        head.annotate(doc, analysis, proposed[head.subject], scores[head.subject])
    sheet, layout = edit_sheet(doc), analysis.layout
    events = np.stack([analysis.event_words] * 2, axis=1)
    times = time_mentions(layout, sheet["timexes"])
    nodes = np.vstack([events, times, [[DOCUMENT_DATE_WORD] * 2]])
    arguments = layout.words(span for f in gold.fluents for span in (f.subject, f.object))
    fluent, time = proposed["fluents"].T
    taught = {
        "time_mentions": times,
        "dating_mentions": nodes[proposed["linker"] + [0, len(events)]],
        "fluent_mentions": np.hstack([times[time, None], arguments.reshape(-1, 2, 2)[fluent]]),
        "pair_mentions": nodes[proposed["pairs"]],
        "pair_is_to_time": proposed["pairs"][:, 1] >= len(events),
    }
    scores["pairs"] = _toward_links(scores["pairs"], proposed["pairs"], analysis, sheet)
    taught |= {name: values.astype(np.float16) for name, values in scores.items()}
    return Gold(gold.id, gold.text, taught=taught)


def _toward_links(scores: Floats, pairs: Ints, analysis: Analysis, sheet: Sheet) -> Floats:
    """Move the default scheme's scores a little toward the resolved links."""
    kept = {event["start"] for event in sheet["events"]}
    nodes = [i for i, event in enumerate(analysis.events) if event["start"] in kept]
    nodes += range(len(analysis.events), len(analysis.events) + len(sheet["timexes"]) + 1)
    links = {(nodes[a], nodes[b]): LABELS.index(label) for a, b, label, _ in sheet["tlinks"]}
    targets = softmax(scores[:, PAIR_COLUMNS["default"]])
    for target, (a, b) in zip(targets, pairs.tolist(), strict=True):
        if (a, b) in links:
            target *= 1 - _RESOLVED_SHARE
            target[links[a, b]] += _RESOLVED_SHARE
    scores[:, PAIR_COLUMNS["default"]] = np.log(targets + 1e-9)
    return scores
