"""`tempjoint`: a trained pipeline's components behind one name."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .. import LARGE_MODEL, SMALL_MODEL
from ..collector import collector_paused
from ..sheet import edit_sheet
from .head import each_doc
from .lazy_tokenizer import LAZY_TOKENIZER

FORMAT_KEY = "tempjoint_format"
PIPELINE_FORMAT = 1
_SHIPPED = {"small": SMALL_MODEL, "large": LARGE_MODEL}
_TRF_DATA: Any = ("._.", "trf_data", None, None)


class TempJoint(Pipe):
    """Sets `doc._.events`, `timexes`, `tlinks` and `timeline`, and the times of `doc._.fluents`.

    A user's own model is saved with the host pipeline. A shipped one is only named there.
    """

    def __init__(
        self, name: str, *, model: str, base: str | None, settings: dict[str, dict[str, Any]]
    ) -> None:
        self.name = name
        self.model_name = model
        self.base = base
        self.settings = settings
        self.folder = _SHIPPED.get(model) or Path(model).absolute()
        if model == "large":
            self._require_torch()

    def _require_torch(self) -> None:
        if not find_spec("spacy_transformers"):
            raise ValueError(
                f"The model {self.model_name!r} needs spacy-transformers and torch. "
                "Install spacy-tempjoint with its 'large' extra."
            )

    @cached_property
    @collector_paused()
    def pipeline(self) -> Language:
        """The pipeline inside. It is loaded on first use, since `from_disk` may yet replace it."""
        if not (self.folder / "config.cfg").is_file():
            raise ValueError(
                f"model must be {' or '.join(map(repr, _SHIPPED))} or the folder of a trained or "
                f"exported pipeline, and {self.model_name!r} is neither."
            )
        stored = spacy.util.load_meta(self.folder / "meta.json").get(FORMAT_KEY, PIPELINE_FORMAT)
        if stored > PIPELINE_FORMAT:
            raise ValueError(
                f"{self.model_name!r} is in format {stored}, and this version of spacy-tempjoint "
                f"reads up to format {PIPELINE_FORMAT}. Upgrade spacy-tempjoint."
            )
        config = spacy.util.load_config(self.folder / "config.cfg")
        factories = {name: block.get("factory") for name, block in config["components"].items()}
        if "tempjoint_events" not in factories.values():
            raise ValueError(f"The pipeline in {self.model_name!r} has no 'tempjoint_events'.")
        if "transformer" in factories.values():
            self._require_torch()
        overrides: dict[str, Any] = {
            f"components.{name}.{setting}": value
            for name, factory in factories.items()
            for setting, value in self.settings.get(factory, {}).items()
        }
        if self.base is not None:
            if "base" not in config["paths"]:
                raise ValueError(f"{self.model_name!r} holds its own encoder. Leave 'base' unset.")
            overrides["paths.base"] = self.base
        if self.model_name in _SHIPPED:  # Any other is saved with the host, tokenizer and all.
            overrides["nlp.tokenizer.@tokenizers"] = LAZY_TOKENIZER
        return spacy.load(self.folder, exclude=["tokenizer"], config=overrides)

    def _threads(self) -> AbstractContextManager:
        """torch has one number of threads for the whole process, where ONNX has one per model."""
        if not self.pipeline.has_pipe("transformer"):
            return nullcontext()
        from ..models.transformer import torch_threads

        return torch_threads(self.settings["tempjoint_encoder"]["threads"])

    def __call__(self, doc: Doc) -> Doc:
        # A trained pipeline's transformer writes where the host's own may have written.
        host_data = doc.user_data.pop(_TRF_DATA, None)
        try:
            with self._threads():
                for _, component in self.pipeline.pipeline:
                    doc = component(doc)
        finally:
            edit_sheet(doc).analysis = None
            doc.user_data.pop(_TRF_DATA, None)
            if host_data is not None:
                doc.user_data[_TRF_DATA] = host_data
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return each_doc(self, stream)

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        if self.model_name not in _SHIPPED:
            self.pipeline.to_disk(path)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> TempJoint:
        if self.model_name not in _SHIPPED:
            self.folder = Path(path).absolute()
            self.__dict__.pop("pipeline", None)
            _ = self.pipeline
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b"" if self.model_name in _SHIPPED else self.pipeline.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> TempJoint:
        if data:
            self.pipeline.from_bytes(data)
        return self
