"""Reads JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from .entries import InputError, check_decoded, read_lines, shown
from .fields import Fields, Record, find_fields

_SHAPE = 'Each line must be one whole object, like {"text": "..."}.'


def read_jsonl(
    stream: BinaryIO, name: str, fields: Fields, encoding: str | None
) -> Iterator[Record | InputError]:
    for number, line in enumerate(read_lines(stream, name, encoding), 1):
        place = f"{name}:{number}"
        # Files that were joined have a byte-order mark at the start of each.
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        if number == 1 and line in ("[", "{", "[{"):
            raise InputError(place, f"This is JSON spread over several lines. {_SHAPE}")
        try:
            check_decoded(line, name, number, encoding)
            record = _parse(line)
            if "\\ud" in line.lower():
                check_decoded(json.dumps(record, ensure_ascii=False), name, number, encoding)
            names = list(record)
            values = {key: record[names[i]] for key, i in find_fields(names, fields).items()}
        except InputError as error:
            yield error
        except ValueError as error:
            yield InputError(place, str(error))
        else:
            yield place, values


def _parse(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"This is not JSON ({error.msg}: column {error.colno}). {_SHAPE}"
        ) from None
    except RecursionError:
        raise ValueError(f"This JSON is nested too deeply. {_SHAPE}") from None
    if not isinstance(record, dict):
        raise ValueError(f"{shown(record)} is not an object. {_SHAPE}")
    return record
