"""The date of a text file, from a manifest or from the file's name."""

import datetime
import re
import warnings
from contextlib import suppress
from pathlib import Path, PurePosixPath

from .csv_reader import read_csv
from .entries import InputError, ReadOptions, read_date
from .fields import Field
from .jsonl_reader import read_jsonl

MANIFEST_NAME = "manifest.csv"

_MANIFEST_FIELDS = {
    "file": Field(("file", "file name", "filename", "path", "name", "id"), True),
    "date": Field(("date", "dct"), True),
}
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY, _YEAR, _GAP = r"(\d\d?)(?:st|nd|rd|th)?", r"([12]\d{3})", r"[-_., ]{0,2}"
# Each spelling, and how to write its parts for the date parser. Earlier ones take their text first.
_SPELLINGS = [
    (re.compile(rf"(?<!\d){pattern}(?!\d)", re.IGNORECASE), template)
    for pattern, template in (
        (rf"{_YEAR}([-_. ])(\d\d?)\2(\d\d?)", "{0}-{2:0>2}-{3:0>2}"),
        (rf"(\d\d?)([-_. ])(\d\d?)\2{_YEAR}", "{0}/{2}/{3}"),
        (rf"{_DAY}{_GAP}({_MONTH}){_GAP}{_YEAR}", "{0} {1} {2}"),
        (rf"(?<![a-z])({_MONTH}){_GAP}{_DAY}[-_., ]{{1,2}}{_YEAR}", "{1} {0} {2}"),
        (rf"{_YEAR}{_GAP}({_MONTH}){_GAP}{_DAY}", "{2} {1} {0}"),
    )
]
_COMPACT = re.compile(r"(?<!\d)((?:19|20)\d{6})(?:\d{4}|\d{6})?(?!\d)")


def date_in_name(path: Path, date_order: str) -> str | None:
    """The one complete date in a file's name."""
    rest, dates = path.name, set()
    try:
        for pattern, template in _SPELLINGS:
            for parts in pattern.findall(rest):
                dates.add(read_date(template.format(*parts), date_order))
            rest = pattern.sub("|", rest)
    except ValueError as error:
        raise InputError(
            str(path), f"In the file's name, {error} If it is no date, add --no-name-dates."
        ) from None
    for digits in _COMPACT.findall(rest):
        with suppress(ValueError):  # Eight digits that are no date are a serial number.
            dates.add(datetime.date.fromisoformat(digits).isoformat())
    if len(dates) > 1:
        raise InputError(
            str(path), "The name holds several dates. Use --manifest, or add --no-name-dates."
        )
    return dates.pop() if dates else None


class Manifest:
    """A table of files and their dates. A file is named by any tail of its path."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path = path
        self._date_order = options.date_order
        self._rows: dict[tuple[str, ...], tuple[str, object]] = {}
        read = read_jsonl if path.suffix.lower() in (".jsonl", ".ndjson") else read_csv
        with path.open("rb") as stream:
            for record in read(stream, str(path), _MANIFEST_FIELDS, options.encoding):
                if isinstance(record, InputError):
                    raise record
                place, values = record
                parts = PurePosixPath(str(values["file"]).strip().replace("\\", "/")).parts
                if self._rows.setdefault(parts, (place, values["date"]))[1] != values["date"]:
                    raise InputError(place, f"{values['file']!r} is listed with two dates.")
        if not any(date for _, date in self._rows.values()):
            warnings.warn(f"{path}: This manifest lists no dates.", stacklevel=2)
        self._unused = dict.fromkeys(self._rows)

    def date_of(self, file: Path) -> str | None:
        *folders, _ = file.absolute().parts
        for start in range(len(folders) + 1):
            for name in (file.name, file.stem):
                if (parts := (*folders[start:], name)) in self._rows:
                    self._unused.pop(parts, None)
                    place, date = self._rows[parts]
                    try:
                        return read_date(date, self._date_order)
                    except ValueError as error:
                        raise InputError(place, str(error)) from None
        return None

    def warn_of_unused_rows(self) -> None:
        if self._unused:
            first = next(iter(self._unused))
            warnings.warn(
                f"{self._rows[first][0]}: {'/'.join(first)!r} is not among the text files "
                f"(rows that name no file: {len(self._unused)}).",
                stacklevel=2,
            )
