"""Turns taught and labelled text into batches that hold nothing but arrays."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.util import resolve_dot_names

from ...models.heads import join_candidates
from ...models.layout import Ints, lay_out, prepare_tokenizer
from ...models.transformer import Packed, pack
from ...pipeline.head import Head
from ...sheet import Analysis
from ..examples import gold_of, read_golds
from ..gold import Gold
from ..lessons import LESSONS
from ..losses import Loss, join_losses
from .processes import in_processes

_tokenizer = cache(prepare_tokenizer)


class Batch(NamedTuple):
    windows: Packed
    lessons: dict[str, tuple[tuple[Ints, ...], list[Loss]]]
    """For the subject of each head that has something to learn, its indices and its losses."""


def scorers_of(nlp: Language) -> dict[str, Any]:
    heads = (component for _, component in nlp.pipeline if isinstance(component, Head))
    return {head.subject: head.model.get_ref("scorer") for head in heads}


def make_batches(
    student: Language, files: list[Path], labelled_words: int, workers: int
) -> list[Batch]:
    """A batch for each file of taught text, with more from the student's training corpus."""
    (corpus,) = resolve_dot_names(student.config.interpolate(), ["corpora.train"])
    labelled = map(gold_of, corpus(student))
    encoder: Any = student.get_pipe("transformer")
    make = partial(
        _make_batch,
        encoder.model.tokenizer.backend_tokenizer.to_str(),
        encoder.model.attrs["window_pieces"],
        {subject: scorer.indices for subject, scorer in scorers_of(student).items()},
    )
    jobs = ((file, list(_take_words(labelled, labelled_words))) for file in files)
    return list(in_processes(make, jobs, workers))


def _take_words(golds: Iterator[Gold], n_words: int) -> Iterator[Gold]:
    while n_words > 0:
        yield (gold := next(golds))
        n_words -= len(gold.text.split())


def _make_batch(
    tokenizer: str, window: int, indexers: dict[str, Callable], file: Path, labelled: list[Gold]
) -> Batch:
    golds = read_golds(file) + labelled
    layouts = [lay_out(gold.text, _tokenizer(tokenizer), window) for gold in golds]
    analyses = list(map(Analysis, (gold.text for gold in golds), layouts, strict=True))
    starts = np.cumsum([0, *(sum(map(len, layout.window_ids)) for layout in layouts)])
    batch = Batch(pack([ids for layout in layouts for ids in layout.window_ids]), {})
    for subject, indices in indexers.items():
        lessons = list(map(LESSONS[subject], golds, analyses, strict=True))
        if losses := join_losses(lessons):
            candidates = join_candidates([lesson.candidates for lesson in lessons], starts)
            batch.lessons[subject] = indices(candidates), losses
    return batch
