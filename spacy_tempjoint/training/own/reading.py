"""Reads users' labelled files: TimeML, brat standoff, JSONL, and converted `.spacy` files."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ...formats.destination import Destination
from ...formats.entries import InputError, ReadOptions
from ...formats.fields import Field, document_fields
from ...formats.files import Paths, Source, list_sources
from ...formats.jsonl_reader import read_jsonl
from ...formats.terminal import aligned
from ...formats.timeml_reader import parse_timeml
from ..examples import read_golds, write_golds
from ..gold import Gold
from .alignment import Aligner, Tally
from .annotations import JSONL_LAYERS, Annotations, from_jsonl, from_timeml
from .brat import read_brat
from .mapping import LabelMap, UserMapping

LAYERS = ("events", "times")
_TIMEML, _JSONL = (".tml", ".xml"), (".jsonl", ".ndjson")
_SUFFIXES = (*_TIMEML, *_JSONL, ".ann", ".spacy")


@dataclass
class Labelled:
    """Labelled documents, and a report on what could not be used.

    `errors` are files that could not be read and labels that have no meaning.
    """

    golds: list[Gold] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    paths: list[Path] = field(default_factory=list)

    @property
    def warnings(self) -> list[InputError]:
        return self.tally.warnings

    def summary(self) -> str:
        layers = ("events", "times", "links", "fluents")
        counts = {"documents": len(self.golds)}
        counts |= {layer: sum(len(getattr(g, layer)) for g in self.golds) for layer in layers}
        rows = [
            (label, str(n), " or ".join(meaning))
            for (label, meaning), n in sorted(self.tally.meanings.items())
        ]
        lines = [", ".join(f"{n} {name}" for name, n in counts.items() if n) or "No documents"]
        lines += aligned([("Label", "Uses", "Meaning"), *rows], "  ") if rows else ()
        if self.tally.n_shortened:
            lines.append(f"Events of several words, cut to their head: {self.tally.n_shortened}")
        return "\n".join(lines)

    def to_disk(self, path: str | Path) -> None:
        """Write a `.spacy` file, which `finetune`, `evaluate` and `spacy train` read."""
        destination = Destination(Path(path), self.paths)
        with TemporaryDirectory() as folder:
            write_golds(file := Path(folder) / "labels.spacy", self.golds)
            destination.write([file.read_bytes()])

    def checked(self) -> list[Gold]:
        """The documents, unless there are none or some labels were lost to an error."""
        if self.errors:
            raise self.errors[0]
        if not any(gold.events or gold.times or gold.fluents for gold in self.golds):
            raise ValueError("These files label no events, times or fluents. Check the paths.")
        return self.golds


def read_labels(
    paths: Paths,
    *,
    mapping: UserMapping | None = None,
    partial: Collection[str] = (),
    encoding: str | None = None,
    date_order: str = "auto",
) -> Labelled:
    """Read labelled files and folders.

    `mapping` says what the user's own labels mean. Where any document of a folder or a JSONL file
    labels events or times, unlabelled words there are negatives, unless `partial` names the layer.
    """
    if wrong := set(partial) - set(LAYERS):
        raise ValueError(f"A partial layer is 'events' or 'times'; got {wrong.pop()!r}.")
    options, labels = ReadOptions(encoding=encoding, date_order=date_order), LabelMap(mapping or {})
    result = Labelled()
    sets = defaultdict(list)
    for source in list_sources(paths, _SUFFIXES, companions=(".txt", ".conf")):
        result.paths += [source.path, source.path.with_suffix(".txt")]
        try:
            if source.suffix == ".spacy":
                result.golds += _read_converted(source)
                continue
            for document in _read(source, options):
                if isinstance(document, InputError):
                    result.errors.append(document)
                    continue
                result.golds.append(Aligner(document, labels, result.tally).align())
                home = source.path if source.suffix in _JSONL else source.path.parent
                sets[home].append(result.golds[-1])
        except InputError as error:
            result.errors.append(error)
    for golds in sets.values():
        labelled = (layer for layer in LAYERS if any(getattr(gold, layer) for gold in golds))
        complete = tuple(layer for layer in labelled if layer not in partial)
        for gold in golds:
            # A file with no label at all has most likely not been annotated yet.
            gold.complete = complete if gold.events or gold.times else ()
    for (label, choices), places in result.tally.unknown.items():
        result.errors.append(
            InputError(
                places[0],
                f"The label {label!r} has no meaning (uses: {len(places)}). Add --map "
                f"{label}=MEANING, with {', '.join(choices)} or IGNORE.",
            )
        )
    return result


def _read_converted(source: Source) -> list[Gold]:
    try:
        with source.open():
            return read_golds(source.path)
    except InputError:
        raise
    except ValueError:
        problem = "This is not a file from `tempjoint convert`. Use TimeML, brat or JSONL labels."
        raise InputError(source.name, problem) from None


def _read(source: Source, options: ReadOptions) -> Iterator[Annotations | InputError]:
    name, encoding, date_order = source.name, options.encoding, options.date_order
    if source.suffix not in _SUFFIXES:
        raise InputError(name, f"Expected a folder, or a file ending in {', '.join(_SUFFIXES)}.")
    if source.suffix == ".ann":
        yield read_brat(source.path, encoding, date_order)
        return
    with source.open() as stream:
        if source.suffix in _TIMEML:
            yield from_timeml(parse_timeml(stream, name, encoding), name, date_order)
            return
        fields = document_fields(options) | {key: Field((key,), False) for key in JSONL_LAYERS}
        for record in read_jsonl(stream, name, fields, encoding):
            try:
                yield record if isinstance(record, InputError) else from_jsonl(*record, date_order)
            except InputError as error:
                yield error
