"""The files that users' paths stand for."""

import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .entries import InputError

Paths = str | Path | Iterable[str | Path]

STANDARD_STREAM = "-"
PARTIAL = ".partial"
"""The suffix of an output while it is being written."""


class Source(NamedTuple):
    """A file, and the folder that the user named if it was found in one."""

    path: Path
    folder: Path | None = None

    @property
    def name(self) -> str:
        return "stdin" if str(self.path) == STANDARD_STREAM else str(self.path)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            if str(self.path) == STANDARD_STREAM:
                yield sys.stdin.buffer
            else:
                with self.path.open("rb") as stream:
                    yield stream
        except OSError as error:
            raise InputError(self.name, f"{error.strerror}.") from None


def list_sources(
    paths: Paths, suffixes: Collection[str] | None, companions: Collection[str] = ()
) -> list[Source]:
    """Each file that is named, and each in a folder that has one of the suffixes, if any are given.

    Other files in a folder are skipped with a warning, unless their suffix is among `companions`.
    """
    sources = []
    for path in map(Path, [paths] if isinstance(paths, (str, Path)) else paths):
        if not path.is_dir():
            sources.append(Source(path))
            continue
        found = [Source(file, path) for file in _walk(path)]
        kept = [source for source in found if suffixes is None or source.suffix in suffixes]
        if not kept:
            wanted = f" ending in {', '.join(suffixes)}" if suffixes else ""
            raise InputError(str(path), f"This folder has no files{wanted}.")
        skipped = Counter(source.suffix for source in found) - Counter(s.suffix for s in kept)
        if kinds := [
            f"{n} {s or 'without suffix'}" for s, n in skipped.items() if s not in companions
        ]:
            warnings.warn(
                f"{path}: Skipped files of other kinds: {', '.join(kinds)}.", stacklevel=2
            )
        sources += kept
    return sources


def _walk(folder: Path) -> Iterator[Path]:
    """In the order that people number files. Hidden ones and Office's lock files are left out."""
    for entry in sorted(os.scandir(folder), key=lambda entry: _natural(entry.name)):
        if entry.name.startswith((".", "~$")) or entry.name.endswith(PARTIAL):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry))
        else:
            yield Path(entry)


def _natural(name: str) -> tuple[str, str]:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name), name
