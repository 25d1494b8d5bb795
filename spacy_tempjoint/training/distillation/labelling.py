"""Runs the teacher over unlabelled text, and keeps every head's scores.

Words do not depend on the encoder's tokenizer, so scores are stored by word for any student.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from itertools import count, islice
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

_TEXTS_PER_FILE = 250
_DOUBTFUL_EVENT = 0.25
"""Words that the teacher only suspects get pairs too, which teach NONE."""
_RESOLVED_SHARE = 0.15
"""How much of a pair's target is the link that the resolver chose."""


def label_texts(teacher: str, texts: Iterable[Gold], output: Path) -> None:
    """Write numbered files to `output`. Those that are already there are kept."""
    component: Any = spacy.blank("en").create_pipe("tempjoint", config={"model": teacher})
    nlp = component.pipeline
    nlp.get_pipe("tempjoint_events").threshold = _DOUBTFUL_EVENT
    warnings.filterwarnings("ignore", ".*date_order")
    texts = iter(texts)
    for number in count():
        if not (part := list(islice(texts, _TEXTS_PER_FILE))):
            return
        path = output / f"{number:04}.spacy"
        if not path.exists():
            write_golds(path.with_suffix(".partial"), teach(nlp, part))
            path.with_suffix(".partial").rename(path)
            print(path, flush=True)


def teach(nlp: Language, golds: list[Gold]) -> list[Gold]:
    """The texts with the teacher's scores in place of labels."""
    encoder: Any = nlp.pipeline[0][1]
    docs = encoder.pipe(input_doc(nlp, gold) for gold in golds)
    return [_run_heads(nlp, doc, gold) for doc, gold in zip(docs, golds, strict=True)]


def _run_heads(nlp: Language, doc: Doc, gold: Gold) -> Gold:
    proposed, scores = {}, {}
    for name, component in nlp.pipeline[1:]:
        if isinstance(component, Head):
            analysis = current_analysis(doc, name)
            predictions = component.predict([doc])
            component.set_annotations([doc], predictions)
            head = name.removeprefix("tempjoint_")
            proposed[head], scores[head] = predictions[0]
        else:
            component(doc)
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
