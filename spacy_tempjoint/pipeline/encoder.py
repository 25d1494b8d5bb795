"""The exported encoder, which takes the place of `transformer` at inference."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from thinc.api import Model

from ..models.onnx_encoder import OnnxEncoder
from ..sheet import edit_sheet, missing_component, start_analysis
from .head import each_doc


class Encoder(Pipe):
    """Runs the int8 encoder over a Doc's windows, for the heads that follow."""

    def __init__(self, name: str, *, window_pieces: int, threads: int) -> None:
        self.name = name
        self.window_pieces = window_pieces
        self.network = OnnxEncoder(threads)

    def __call__(self, doc: Doc) -> Doc:
        analysis = start_analysis(doc, self.network.tokenizer, self.window_pieces)
        analysis.vectors = self.network.encode(analysis.layout.window_ids)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return each_doc(self, stream)

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        for name, content in self.network.files.items():
            (Path(path) / name).write_bytes(content)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Encoder:
        self.network.load({name: (Path(path) / name).read_bytes() for name in OnnxEncoder.FILES})
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.network.files)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Encoder:
        files: Any = srsly.msgpack_loads(data)
        self.network.load(files)
        return self


def build_encoder_output() -> Model:
    """Gives a head the rows that `tempjoint_encoder` computed."""
    return Model("tempjoint_encoder_output", _read_vectors)


def _read_vectors(model: Model, docs: list[Doc], is_train: bool) -> tuple[list, Callable]:
    analyses = [edit_sheet(doc).analysis for doc in docs]
    vectors = [analysis and analysis.vectors for analysis in analyses]
    if any(rows is None for rows in vectors):
        raise missing_component("spacy-tempjoint.EncoderOutput.v1", "'tempjoint_encoder'")
    return vectors, lambda d_vectors: []
