"""What every reader gives: an entry for each document, and an error for each bad record."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ..times import parse_document_date, parse_written_date
from ..times.normalize import check_date_order

Offsets = tuple[int, int]

ID_KEY = "id"
"""Where a Doc keeps its id, in `user_data`."""
INPUT_FORMATS = ("text", "jsonl", "csv", "timeml", "docbin")

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_BYTES = range(0xDC80, 0xDD00)
_DAY_COUNT = re.compile(r"(?:\d{5}|\d{10}|\d{13})(?:[.,]\d+)?")
_SHOWN_LENGTH = 60


class InputError(ValueError):
    """A file or a record that cannot be read. `place` is its path, with the line if known."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(place, problem)
        self.place, self.problem = place, problem

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}"


class FluentEntry(NamedTuple):
    relation: str
    subject: Offsets
    object: Offsets


@dataclass(frozen=True)
class Entry:
    """A document as it was read. `doc_bytes` is the whole Doc, where it came as one."""

    id: str | int
    place: str
    text: str
    date: str | None = None
    fluents: tuple[FluentEntry, ...] = ()
    doc_bytes: bytes | None = None


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read users' files. Each is an option of `tempjoint extract`."""

    input_format: str | None = None
    encoding: str | None = None
    date: Any = None
    date_order: str = "auto"
    text_column: str | None = None
    id_column: str | None = None
    date_column: str | None = None
    manifest: str | Path | None = None
    name_dates: bool = True

    def __post_init__(self) -> None:
        check_date_order(self.date_order)
        if self.input_format not in (None, *INPUT_FORMATS):
            raise ValueError(
                f"The input format must be one of {', '.join(INPUT_FORMATS)}; "
                f"got {self.input_format!r}."
            )
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(
                f"{self.encoding!r} is not an encoding. Common ones are utf-8, cp1252 and utf-16."
            ) from None


def shown(value: Any) -> str:
    """A value for an error message, cut short."""
    text = repr(value)
    return text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "..."


def read_lines(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[str]:
    """The lines with their own endings, and without a byte-order mark.

    Bytes that do not decode are left for `check_decoded`, so that they spoil only their record.
    """
    text = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline="")
    try:
        first = text.readline()
        if "\0" in first[:4]:
            raise InputError(name, "This is not UTF-8 text. For UTF-16, add --encoding utf-16.")
        yield first.removeprefix("\ufeff")
        yield from iter(text.readline, "")
    except UnicodeError as error:
        raise InputError(
            name, f"This is not {encoding} text ({error}). Check --encoding."
        ) from None
    finally:
        if not stream.closed:
            text.detach()


def check_decoded(text: str, name: str, line: int, encoding: str | None) -> None:
    """Refuse text, which begins on `line`, that has bytes of another encoding."""
    if bad := _SURROGATE.search(text):
        line += text.count("\n", 0, bad.start())
        code = ord(bad[0])
        raise InputError(
            f"{name}:{line}",
            f"The byte {code & 0xFF:#x} is not valid {encoding or 'UTF-8'}. Name the file's "
            "encoding, such as --encoding cp1252 for one from Windows."
            if code in _ESCAPED_BYTES
            else f"\\u{code:x} is half of a character. Remove it or add the other half.",
        )


def read_text(stream: BinaryIO, name: str, encoding: str | None) -> str:
    text = "".join(read_lines(stream, name, encoding))
    check_decoded(text, name, 1, encoding)
    return text


def read_date(value: Any, date_order: str) -> str | None:
    """A date as people and spreadsheets write it, in ISO form; None for an empty cell."""
    if value is None or value != value or not (written := str(value).strip()):
        return None
    if len(written) > _SHOWN_LENGTH:
        raise ValueError(f"{shown(written)} is not a date. Write it like '2023-06-14'.")
    if _DAY_COUNT.fullmatch(written):
        raise ValueError(
            f"{written!r} looks like a spreadsheet's count of days or a Unix time. Save the column "
            "as dates, like '2023-06-14'."
        )
    try:
        date = parse_document_date(written)
    except ValueError:
        try:
            date = parse_written_date(written, date_order)
        except ValueError as error:
            raise ValueError(as_option(str(error))) from None
    # Spreadsheets and pandas write a plain date as its midnight.
    return date.removesuffix("T00:00:00")


def as_option(message: str) -> str:
    """A message of the component, naming the command line's option."""
    return message.replace("Set date_order", "Set --date-order")
