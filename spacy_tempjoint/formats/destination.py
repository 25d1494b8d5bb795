"""Where output goes. It takes its name only once it is whole, and never replaces an input."""

import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .files import PARTIAL, STANDARD_STREAM

_LONGEST_NAME = 60


class Part(NamedTuple):
    """One document's share of the output."""

    id: Any
    content: bytes


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of one file; None if there is no such file."""
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == STANDARD_STREAM else path.stat()
        return status.st_dev, status.st_ino
    return None


class Destination:
    """A path, or standard output for None.

    If `is_resumable`, the partial file outlasts a failure, and `write` adds to it.
    """

    def __init__(
        self, path: Path | None, inputs: Iterable[Path] = (), *, is_resumable: bool = False
    ) -> None:
        self.path = path
        self.is_resumable = is_resumable
        self._inputs = set(map(_identity, inputs)) - {None} if path else set()
        if path is not None:
            self._refuse_input(path)
            self._refuse_input(self.partial)
            if not path.absolute().parent.is_dir():
                raise ValueError(f"The folder {str(path.parent)!r} does not exist. Create it.")

    @property
    def is_file(self) -> bool:
        """False for standard output, a device, a pipe or a folder."""
        return self.path is not None and (self.path.is_file() or not self.path.exists())

    @property
    def partial(self) -> Path:
        assert self.path is not None
        return Path(f"{self.path.resolve()}{PARTIAL}")

    def _refuse_input(self, path: Path) -> None:
        if path.is_file() and _identity(path) in self._inputs:
            raise ValueError(f"{str(path)!r} is one of the inputs. Write the output elsewhere.")

    def write(self, chunks: Iterable[bytes]) -> None:
        if self.path is None:
            return _copy(chunks, sys.stdout.buffer)
        if not self.is_file:
            with self.path.open("wb") as stream:
                return _copy(chunks, stream)
        try:
            with self.partial.open("ab" if self.is_resumable else "wb") as stream:
                if self.path.exists():
                    shutil.copymode(self.path, self.partial)
                _copy(chunks, stream)
            self.partial.replace(self.path.resolve())
        finally:
            if not self.is_resumable:
                self.partial.unlink(missing_ok=True)

    def write_folder(self, parts: Iterable[Part], suffix: str) -> None:
        """A file for each part, named after its id. Other files in the folder stay."""
        assert self.path is not None
        self.partial.mkdir(exist_ok=True)
        names, seen = [], Counter[str]()
        try:
            for id_, content in parts:
                stem = _file_stem(str(id_))
                seen[stem.casefold()] += 1
                n = seen[stem.casefold()]
                names.append(f"{stem}{suffix}" if n == 1 else f"{stem}~{n}{suffix}")
                self._refuse_input(self.path / names[-1])
                (self.partial / names[-1]).write_bytes(content)
            self.path.mkdir(exist_ok=True)
            for name in names:
                (self.partial / name).replace(self.path / name)
        finally:
            shutil.rmtree(self.partial)


def _file_stem(id_: str) -> str:
    name = re.sub(r"\.(?:txt|text|md|tml|xml)$", "", re.split(r"[/\\]", id_)[-1], flags=re.I)
    return re.sub(r"[^\w.-]", "_", name)[-_LONGEST_NAME:].lstrip(".-") or "document"


def _copy(chunks: Iterable[bytes], stream: BinaryIO) -> None:
    for chunk in chunks:
        stream.write(chunk)
        stream.flush()
