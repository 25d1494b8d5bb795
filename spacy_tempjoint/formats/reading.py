"""Reads documents from users' files, in any of the input formats."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .csv_reader import read_csv
from .entries import ID_KEY, Entry, FluentEntry, InputError, ReadOptions, read_date, read_text
from .fields import document_fields, make_entry
from .file_dates import MANIFEST_NAME, Manifest, date_in_name
from .files import Paths, Source, list_sources
from .jsonl_reader import read_jsonl
from .timeml_reader import parse_timeml

_FORMATS = {
    **dict.fromkeys([".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".tml", ".xml"], "timeml"),
    **dict.fromkeys([".spacy", ".docbin"], "docbin"),
}
_OFFICE_FILES = (".pdf", ".doc", ".docx", ".rtf", ".odt", ".xls", ".xlsx", ".ods")


class Inputs:
    """The documents under some paths. Iterating gives an entry or an error for each."""

    def __init__(self, paths: Paths, options: ReadOptions) -> None:
        self.options = options
        self.default_date = read_date(options.date, options.date_order)
        sources = list_sources(paths, None if options.input_format else _FORMATS)
        self.manifests: dict[Path | None, Manifest] = {}
        if options.manifest:
            self.manifests[None] = Manifest(Path(options.manifest), options)
        else:
            for path, folder in sources:
                if folder and path == folder / MANIFEST_NAME:
                    self.manifests[folder] = Manifest(path, options)
        manifests = [manifest.path for manifest in self.manifests.values()]
        self.sources = [
            source
            for source in sources
            if not any(source.path.name == m.name and m.samefile(source.path) for m in manifests)
        ]
        self.paths = [source.path for source in self.sources] + manifests

    @property
    def n_documents(self) -> int | None:
        """None if a file may hold several."""
        formats = {self._format(source) for source in self.sources}
        return len(self.sources) if formats <= {"text", "timeml"} else None

    def __iter__(self) -> Iterator[Entry | InputError]:
        for source in self.sources:
            try:
                with source.open() as stream:
                    for entry in self._read(source, stream):
                        if isinstance(entry, Entry) and entry.date is None:
                            entry = replace(entry, date=self.default_date)
                        yield entry
            except InputError as error:
                yield error
        for manifest in self.manifests.values():
            manifest.warn_of_unused_rows()

    def _format(self, source: Source) -> str:
        return self.options.input_format or _FORMATS.get(source.suffix, "text")

    def _read(self, source: Source, stream: BinaryIO) -> Iterator[Entry | InputError]:
        name, options, format_ = source.name, self.options, self._format(source)
        if source.suffix in _OFFICE_FILES and not options.input_format:
            raise InputError(name, f"{source.suffix} is not read. Save it as plain text or CSV.")
        if format_ == "text":
            yield Entry(name, name, read_text(stream, name, options.encoding), self._date(source))
        elif format_ == "timeml":
            timeml = parse_timeml(stream, name, options.encoding)
            yield make_entry(name, timeml.as_record(), options.date_order)
        elif format_ == "docbin":
            for number, doc in enumerate(read_docbin(stream, name), 1):
                yield _doc_entry(doc, f"{name}:{number}")
        else:
            read = read_csv if format_ == "csv" else read_jsonl
            for record in read(stream, name, document_fields(options), options.encoding):
                if isinstance(record, InputError):
                    yield record
                else:
                    yield make_entry(*record, options.date_order)

    def _date(self, source: Source) -> str | None:
        manifest = self.manifests.get(source.folder) or self.manifests.get(None)
        if date := manifest and manifest.date_of(source.path):
            return date
        # A date typed beside a file's own name is meant for that file.
        if not self.options.name_dates or self.default_date and not source.folder:
            return None
        return date_in_name(source.path, self.options.date_order)


def read_docbin(stream: BinaryIO, name: str) -> Iterator[Doc]:
    try:
        yield from DocBin().from_bytes(stream.read()).get_docs(Vocab())
    except ValueError, KeyError, TypeError, zlib.error:
        raise InputError(name, "This is not a whole spaCy DocBin. Save it again.") from None


def _doc_entry(doc: Doc, place: str) -> Entry | InputError:
    try:
        fluents = tuple(
            FluentEntry(f.relation, *((s.start_char, s.end_char) for s in (f.subject, f.object)))
            for f in doc._.fluents
        )
    except ValueError as error:
        return InputError(place, str(error))
    id_ = doc.user_data.get(ID_KEY, place)
    return Entry(id_, place, doc.text, doc._.dct, fluents, doc.to_bytes())
