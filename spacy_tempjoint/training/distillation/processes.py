"""Spreads the work of labelling and batching over processes."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import starmap
from multiprocessing import get_context
from typing import Any


def in_processes(function: Callable, jobs: Iterable[tuple], workers: int) -> Iterator[Any]:
    """`function(*job)` for each job, in order."""
    if workers == 1:
        yield from starmap(function, jobs)
        return
    # A forked process cannot use the GPU.
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for future in [pool.submit(function, *job) for job in jobs]:
            yield future.result()
