"""The output formats. Each turns a Doc into a part, which a worker can send, and joins parts.

Some parts are pickles. They pass only between the processes of one run, and are never stored.
"""

import json
import pickle
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from ..api import to_dict
from ..collector import collector_paused
from .destination import Destination, Part
from .entries import ID_KEY
from .rows import COLUMNS, csv_lines, to_rows
from .spans import SPANS_KEY, to_spans
from .table import to_table
from .terminal import escape_controls, printable
from .timeml_writer import to_timeml


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    encode: Callable[[Doc, Any], bytes]
    join: Callable[[Iterable[Part]], Iterator[bytes]]


def _table(doc: Doc, id_: Any) -> bytes:
    return to_table(doc, str(id_)).encode()


def _jsonl(doc: Doc, id_: Any) -> bytes:
    line = json.dumps({"id": id_} | to_dict(doc), ensure_ascii=False)
    return f"{escape_controls(line)}\n".encode()


def _csv(doc: Doc, id_: Any) -> bytes:
    return csv_lines((row | {"id": id_}).values() for row in to_rows(doc)).encode()


def _timeml(doc: Doc, id_: Any) -> bytes:
    return to_timeml(doc, str(id_)).encode()


def _docbin(doc: Doc, id_: Any) -> bytes:
    """A DocBin's attributes: its own serialisation is slow, and is needed only once a file."""
    stored_id = id_ if isinstance(id_, int) else _encodable(str(id_))
    with _lent(doc.user_data, ID_KEY, stored_id), _lent(doc.spans, SPANS_KEY, to_spans(doc)):
        return pickle.dumps(vars(DocBin(store_user_data=True, docs=[doc])))


def _html(doc: Doc, id_: Any) -> bytes:
    from ..views.document import describe

    return pickle.dumps(describe(doc, printable(_encodable(str(id_)))))


@contextmanager
def _lent(entries: MutableMapping, key: str, value: Any) -> Iterator[None]:
    """Set an entry for a while, which costs far less than a copy of its Doc."""
    own = {key: entries[key]} if key in entries else {}
    entries[key] = value
    try:
        yield
    finally:
        if own:
            entries.update(own)
        else:
            del entries[key]


def _encodable(name: str) -> str:
    """A file's name can hold bytes that are not UTF-8."""
    return name.encode(errors="replace").decode()


def _join_lines(parts: Iterable[Part]) -> Iterator[bytes]:
    return (part.content for part in parts)


def _join_tables(parts: Iterable[Part]) -> Iterator[bytes]:
    return (b"\n\n" * bool(n) + part.content for n, part in enumerate(parts))


def _join_csv(parts: Iterable[Part]) -> Iterator[bytes]:
    yield csv_lines([COLUMNS]).encode()
    yield from _join_lines(parts)


def _join_timeml(parts: Iterable[Part]) -> Iterator[bytes]:
    only = None
    for part in parts:
        if only is not None:
            raise ValueError("A TimeML file holds one document. Name a folder as the output.")
        only = part.content
    yield only or b""


def _join_docbins(parts: Iterable[Part]) -> Iterator[bytes]:
    merged, one = DocBin(store_user_data=True), DocBin()
    for part in parts:
        vars(one).update(pickle.loads(part.content))
        merged.merge(one)
    yield merged.to_bytes()


def _join_html(parts: Iterable[Part]) -> Iterator[bytes]:
    from ..views.page import join_documents

    pickles = [part.content for part in parts]
    with collector_paused():
        page = join_documents(list(map(pickle.loads, pickles)))
    yield page.encode()


FORMATS = {
    "table": Format((".txt",), _table, _join_tables),
    "jsonl": Format((".jsonl", ".ndjson", ".json"), _jsonl, _join_lines),
    "csv": Format((".csv",), _csv, _join_csv),
    "timeml": Format((".tml", ".xml"), _timeml, _join_timeml),
    "html": Format((".html", ".htm"), _html, _join_html),
    "docbin": Format((".spacy", ".docbin"), _docbin, _join_docbins),
}


def choose_format(name: str | None, output: Path | None) -> str:
    """The format that is named, or else the one that the output's suffix stands for."""
    if name is None and output is None:
        return "table"
    if name is None and output is not None:
        name = next((n for n, f in FORMATS.items() if output.suffix.lower() in f.suffixes), None)
    if name not in FORMATS:
        given = f"{str(output)!r} does not say which" if name is None else f"got {name!r}"
        raise ValueError(f"The format must be one of {', '.join(FORMATS)}; {given}.")
    return name


def encode(doc: Doc, id_: Any, format_: str) -> Part:
    return Part(id_, FORMATS[format_].encode(doc, id_))


def write_parts(parts: Iterable[Part], destination: Destination, format_: str) -> None:
    path = destination.path
    if format_ == "timeml" and path and (path.is_dir() or not (path.suffix or path.exists())):
        destination.write_folder(parts, FORMATS[format_].suffixes[0])
    else:
        destination.write(FORMATS[format_].join(parts))


def write_docs(docs: Doc | Iterable[Doc], output: str | Path, format: str | None = None) -> None:
    """Write annotated Docs as `tempjoint extract` does. The format defaults to the suffix's.

    A document's id is its `user_data["id"]`, or else its position.
    """
    format_ = choose_format(format, Path(output))
    parts = (
        encode(doc, doc.user_data.get(ID_KEY, position), format_)
        for position, doc in enumerate([docs] if isinstance(docs, Doc) else docs)
    )
    write_parts(parts, Destination(Path(output)), format_)
