"""Reads tables as spreadsheets save them: any usual delimiter, titles above, empty rows."""

import csv
import warnings
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from .entries import InputError, check_decoded, read_lines, shown
from .fields import Field, Fields, Record, find_fields, plain_name

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_HEADER_WITHIN = 50
_LONGEST_CELL = 2**31 - 1


def read_csv(
    stream: BinaryIO, name: str, fields: Fields, encoding: str | None
) -> Iterator[Record | InputError]:
    """The header is the first line that names the first of the fields."""
    csv.field_size_limit(_LONGEST_CELL)
    lines = read_lines(stream, name, encoding)
    top = list(islice(lines, _HEADER_WITHIN))
    if not "".join(top).strip():
        return
    number, header, dialect = _find_header(top, name, next(iter(fields.values())))
    try:
        columns = find_fields(header, fields)
    except ValueError as error:
        raise InputError(f"{name}:{number}", str(error)) from None
    _warn_of_unused_date(header, columns, name)
    for row in _rows(deque(top[number:]), lines, name, number + 1, dialect):
        if isinstance(row, InputError):
            yield row
            continue
        line, cells = row
        if not "".join(cells).strip() or cells == header:
            continue
        try:
            check_decoded("".join(cells), name, line, encoding)
        except InputError as error:
            yield error
            continue
        if len(cells) <= max(columns.values()) or "".join(cells[len(header) :]).strip():
            yield InputError(
                f"{name}:{line}",
                f"The header has {len(header)} cells and this row has {len(cells)}. Put quotes "
                f"around a text that holds {dialect['delimiter']!r} or a line break.",
            )
        else:
            yield f"{name}:{line}", {key: cells[column] for key, column in columns.items()}


def _find_header(top: list[str], name: str, field: Field) -> tuple[int, list[str], dict[str, Any]]:
    wanted = set(map(plain_name, field.names))
    readings = [
        (
            number,
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []),
            delimiter,
        )
        for number, line in enumerate(top, 1)
        for delimiter in _DELIMITERS
    ]
    headers = [reading for reading in readings if wanted & set(map(plain_name, reading[1]))]
    if not headers:
        number, cells, _ = max(readings, key=lambda r: (min(_n_filled(r[1]), 2), -r[0]))
        raise InputError(f"{name}:{number}", field.missing(cells))
    # A title can be the bare word too, so a line with other names beside it comes first.
    number, cells, delimiter = max(headers, key=lambda r: (_n_filled(r[1]) > 1, -r[0], len(r[1])))
    dialect = {
        "delimiter": delimiter if len(cells) > 1 else _NO_DELIMITER,
        "skipinitialspace": f"{delimiter} " in top[number - 1],
    }
    return number, cells, dialect


def _n_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _warn_of_unused_date(header: list[str], columns: dict[str, int], name: str) -> None:
    unused = [cell for cell in header if "date" in plain_name(cell).split()]
    if unused and "date" not in columns:
        warnings.warn(
            f"{name}: The column {shown(unused[0])} is not used. If it is the day on which each "
            "text was written, name it with --date-column.",
            stacklevel=2,
        )


def _rows(
    waiting: deque[str], lines: Iterator[str], name: str, line: int, dialect: dict[str, Any]
) -> Iterator[tuple[int, list[str]] | InputError]:
    """Each row with its first line. A quote that is never closed costs only that line."""
    taken: list[str] = []

    def take() -> str | None:
        text = waiting.popleft() if waiting else next(lines, None)
        taken.extend(() if text is None else (text,))
        return text

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(iter(take, None), strict=True, **dialect), None)
        except csv.Error:
            yield InputError(
                f"{name}:{line}",
                "A cell's quotes do not match. End the cell with its closing quote, and write a "
                'quote inside it as "".',
            )
            waiting.extendleft(reversed(taken[1:]))
            line += 1
            continue
        if cells is None:
            return
        yield line, cells
        line += len(taken)
