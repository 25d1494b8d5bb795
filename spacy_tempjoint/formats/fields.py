"""The named fields of a CSV row or a JSON object, and the entry that they make."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from .entries import Entry, FluentEntry, InputError, Offsets, ReadOptions, read_date, shown


class Field(NamedTuple):
    """The names that a field may have, best first, and the option that gives it another."""

    names: tuple[str, ...]
    is_required: bool
    option: str | None = None

    def missing(self, found: Iterable[str]) -> str:
        fix = f"Name the right one with {self.option}." if self.option else "Add it."
        return f"Expected {self.names[0]!r} among {shown(list(found))}. {fix}"


Fields = dict[str, Field]
Record = tuple[str, dict[str, Any]]
"""A place, and the value of each field that is there."""

# pandas writes the whole numbers of a column with gaps as 11.0.
_OFFSET = re.compile(r"(\d{1,12})(?:\.0)?")
_FLUENT_EXAMPLE = '{"relation": "employer", "subject": "Ada Fenn", "object": [20, 35]}'


def document_fields(options: ReadOptions) -> Fields:
    def field(chosen: str | None, *names: str) -> Field:
        is_required = chosen is not None or names[0] == "text"
        return Field(names if chosen is None else (chosen,), is_required, f"--{names[0]}-column")

    return {
        "text": field(options.text_column, "text"),
        "id": field(options.id_column, "id"),
        "date": field(options.date_column, "date", "dct"),
        "fluents": Field(("fluents",), False),
    }


def plain_name(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def find_fields(names: list[str], fields: Fields) -> dict[str, int]:
    """The position of each field among the names, in any letter case."""
    plain = [plain_name(name) for name in names]
    positions = {}
    for key, field in fields.items():
        name = next((name for name in map(plain_name, field.names) if name in plain), None)
        if name is None and field.is_required:
            raise ValueError(field.missing(names))
        if name is not None and plain.count(name) > 1:
            raise ValueError(f"{name!r} is there {plain.count(name)} times. Rename all but one.")
        if name is not None:
            positions[key] = plain.index(name)
    return positions


def make_entry(place: str, values: dict[str, Any], date_order: str) -> Entry | InputError:
    text, id_ = values["text"], values.get("id")
    try:
        if not isinstance(text, str):
            raise ValueError(f"The text must be a string; got {shown(text)}.")
        if isinstance(id_, (bool, list, dict)):
            raise ValueError(f"The id must be a string or a number; got {shown(id_)}.")
        if id_ != id_ or id_ is None:
            id_ = ""
        id_ = id_ if isinstance(id_, int) else str(id_).strip() or place
        date = read_date(values.get("date"), date_order)
        return Entry(id_, place, text, date, read_fluents(values.get("fluents") or [], text))
    except ValueError as error:
        return InputError(place, str(error))


def read_fluents(fluents: Any, text: str) -> tuple[FluentEntry, ...]:
    if not isinstance(fluents, list):
        raise ValueError(f"Fluents are a list, like [{_FLUENT_EXAMPLE}]; got {shown(fluents)}.")
    entries = []
    for fluent in fluents:
        is_whole = isinstance(fluent, dict) and {"subject", "object"} <= fluent.keys()
        if not is_whole or not isinstance(fluent.get("relation"), str):
            raise ValueError(f"A fluent is like {_FLUENT_EXAMPLE}; got {shown(fluent)}.")
        subject, object_ = (read_span(fluent[role], text) for role in ("subject", "object"))
        entries.append(FluentEntry(fluent["relation"], subject, object_))
    return tuple(entries)


def read_span(given: Any, text: str) -> Offsets:
    """Offsets from `[start, end]`, from `start` and `end`, or from words that occur once.

    Where both offsets and `text` are given, they must agree. Whitespace at the ends is left out.
    """
    words = given.get("text") if isinstance(given, dict) else given
    if isinstance(given, dict):
        given = [given.get("start"), given.get("end")] if "start" in given else words
    if isinstance(given, str) and given.strip():
        return _only_mention(given.strip(), text)
    offsets = [_OFFSET.fullmatch(str(n)) for n in given] if isinstance(given, list) else []
    if len(offsets) != 2 or not all(offsets):
        raise ValueError(f"Expected words of the text or [start, end]; got {shown(given)}.")
    start, end = (int(offset[1]) for offset in offsets if offset)
    covered = text[start:end]
    if not 0 <= start < end <= len(text) or not covered.strip():
        raise ValueError(f"{given} covers no words of the text, which has {len(text)} characters.")
    if isinstance(words, str) and words.split() != covered.split():
        raise ValueError(f"The text at {given} is {shown(covered)}, not {shown(words)}.")
    return end - len(covered.lstrip()), start + len(covered.rstrip())


def _only_mention(words: str, text: str) -> Offsets:
    pattern = r"\s+".join(map(re.escape, words.split()))
    mentions = list(islice(re.finditer(rf"(?<!\w){pattern}(?!\w)", text), 2))
    if len(mentions) != 1:
        where = "more than once in" if mentions else "not in"
        raise ValueError(f"{shown(words)} is {where} the text. Give its offsets as [start, end].")
    return mentions[0].span()
