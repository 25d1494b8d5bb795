"""Runs the model on entries, in this process or in several, and keeps their order."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import NamedTuple, cast

import spacy

from ..formats.destination import Part
from ..formats.documents import entry_doc
from ..formats.entries import Entry, InputError, as_option
from ..formats.writing import encode
from ..pipeline.tempjoint import TempJoint

_BATCH_CHARACTERS = 8000
_BATCH_ENTRIES = 32
_BATCHES_PER_WORKER = 8
_MOST_STRINGS = 100_000

Item = Entry | InputError


class Job(NamedTuple):
    """The output format, and the settings of the component."""

    format: str
    model: str
    scheme: str
    min_score: float
    date_order: str
    threads: int


class Result(NamedTuple):
    outcome: Part | InputError
    warnings: tuple[str, ...] = ()


class _Extractor:
    def __init__(self, job: Job) -> None:
        settings = job._asdict()
        self.format = settings.pop("format")
        self.nlp = spacy.blank("en")
        self.component = cast(TempJoint, self.nlp.create_pipe("tempjoint", config=settings))
        _ = self.component.pipeline  # A bad model stops the run before any document fails on it.

    def __call__(self, item: Item) -> Result:
        if isinstance(item, InputError):
            return Result(item)
        # A vocabulary keeps every word that it has seen.
        if len(self.nlp.vocab.strings) > _MOST_STRINGS:
            self.nlp = spacy.blank("en")
        try:
            with warnings.catch_warnings(record=True) as caught:
                part = encode(self.component(entry_doc(self.nlp, item)), item.id, self.format)
        except Exception as error:  # One document must not end a run of many.
            return Result(InputError(item.place, f"{type(error).__name__}: {error}"))
        messages = [as_option(str(warning.message)) for warning in caught]
        messages += [] if item.text.strip() else ["The text is empty."]
        return Result(part, tuple(f"{item.place}: {message}" for message in messages))


load_extractor = cache(_Extractor)


def run(job: Job, items: Iterable[Item], n_workers: int) -> Iterator[Result]:
    if n_workers == 1:
        yield from map(load_extractor(job), items)
        return
    pending: deque[tuple[str, Future[list[Result]]]] = deque()

    def oldest() -> list[Result]:
        results = pending[0][1].result()
        pending.popleft()
        return results

    pool = ProcessPoolExecutor(n_workers, initializer=_start_worker)
    place = ""
    try:
        for batch in _batches(items):
            place = batch[0].place
            pending.append((place, pool.submit(_run_batch, job, batch)))
            while pending and (
                pending[0][1].done() or len(pending) > n_workers * _BATCHES_PER_WORKER
            ):
                yield from oldest()
        while pending:
            yield from oldest()
    except BrokenProcessPool:
        raise ChildProcessError(
            f"A worker died, at or after {pending[0][0] if pending else place}. If memory ran out, "
            "use fewer --workers. A JSONL run with --output goes on with --resume."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.text) if isinstance(item, Entry) else 0
        if size >= _BATCH_CHARACTERS or len(batch) == _BATCH_ENTRIES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _run_batch(job: Job, batch: list[Item]) -> list[Result]:
    return list(map(load_extractor(job), batch))


def _start_worker() -> None:
    """A worker ends at Ctrl-C without a traceback, and does not outlive a killed run."""

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
