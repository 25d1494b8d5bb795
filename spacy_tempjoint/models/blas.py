"""Keeps NumPy's matrix products to one thread, so that workers do not compete for cores.

Thinc's own product needs no such care, but takes three times as long.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_blas_thread() -> Iterator[None]:
    # The setting is the whole process's. A thread that finds it at 1 must not put that back.
    changed = [(library, n) for library in _libraries() if (n := library.num_threads or 1) > 1]
    for library, _ in changed:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, n_threads in changed:
            library.set_num_threads(n_threads)
