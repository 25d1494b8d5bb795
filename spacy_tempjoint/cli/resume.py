"""Goes on with a JSONL run from the lines that it had written."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..extractor import Item, Job
from ..formats.entries import Entry
from ..formats.files import PARTIAL


def _digest(id_: Any, text: str, date: str | None, relations: list[str]) -> bytes:
    return hashlib.blake2b(
        json.dumps([id_, text, date, relations]).encode(), digest_size=16
    ).digest()


class Progress:
    """The documents in a partial output, and beside it the settings that made them."""

    def __init__(self, partial: Path, job: Job, *, resume: bool) -> None:
        self._partial = partial
        self._settings_path = partial.with_suffix(f".settings{PARTIAL}")
        self._done: Counter[bytes] = Counter()
        settings = job._asdict() | {"threads": None}
        if resume and partial.exists() and partial.stat().st_size:
            self._check_settings(settings)
            self._read_done()
        else:
            partial.unlink(missing_ok=True)
            self._settings_path.write_text(json.dumps(settings))
        self.n_done = self._done.total()

    def _check_settings(self, settings: dict[str, Any]) -> None:
        for name, value in json.loads(self._settings_path.read_text()).items():
            if value != settings.get(name):
                raise ValueError(
                    f"The stopped run had --{name.replace('_', '-')} {value}. Give the same, or "
                    "start again without --resume."
                )

    def _read_done(self) -> None:
        """Count the whole lines, and cut off one that was left half written."""
        with self._partial.open("r+b") as stream:
            end = 0
            for line in stream:
                try:
                    done = json.loads(line)
                except ValueError:
                    break
                if not line.endswith(b"\n"):
                    break
                relations = [fluent["relation"] for fluent in done["fluents"]]
                self._done[_digest(done["id"], done["text"], done["dct"], relations)] += 1
                end += len(line)
            stream.truncate(end)

    def remaining(self, items: Iterable[Item]) -> Iterator[Item]:
        n_unmatched = self.n_done
        for item in items:
            if n_unmatched and isinstance(item, Entry):
                relations = [fluent.relation for fluent in item.fluents]
                if self._done[key := _digest(item.id, item.text, item.date, relations)]:
                    self._done[key] -= 1
                    n_unmatched -= 1
                    continue
            yield item
        if n_unmatched:
            raise ValueError(
                f"The input has changed: {n_unmatched} of the documents in {self._partial} are no "
                "longer in it. Start again without --resume."
            )

    def tidy(self) -> None:
        """Leave nothing behind unless there is something to go on from."""
        if not self._partial.exists() or not self._partial.stat().st_size:
            self._partial.unlink(missing_ok=True)
            self._settings_path.unlink(missing_ok=True)
