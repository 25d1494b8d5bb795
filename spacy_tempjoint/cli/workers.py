"""Runs the model on entries, in this process or in several, and keeps their order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from ..extractor import Item, Job, Result, load_extractor
from ..formats.entries import Entry

_BATCH_CHARACTERS = 8000
_BATCH_ENTRIES = 32
_BATCHES_PER_WORKER = 8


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
