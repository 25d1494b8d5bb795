"""Runs the int8 encoder with ONNX Runtime."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .layout import Ints, prepare_tokenizer

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from .heads import Floats

ENCODER_FOLDER = "tempjoint_encoder"
GRAPH_FILE, TOKENIZER_FILE, CONFIG_FILE = "encoder.onnx", "tokenizer.json", "config.json"


class OnnxEncoder:
    """The session is made on first use and left out of pickles, for worker processes."""

    FILES = (GRAPH_FILE, TOKENIZER_FILE, CONFIG_FILE)

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.files: dict[str, bytes] = {}

    def load(self, files: dict[str, bytes]) -> None:
        self.__dict__ = {"threads": self.threads, "files": files}

    def __getstate__(self) -> dict[str, Any]:
        return {"threads": self.threads, "files": self.files}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if not self.files:
            raise ValueError(
                "This 'tempjoint_encoder' has no weights. Take it from a trained pipeline: "
                "nlp.add_pipe('tempjoint_encoder', source=spacy.load(spacy_tempjoint.SMALL_MODEL))."
            )
        return prepare_tokenizer(self.files[TOKENIZER_FILE].decode())

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        options.enable_mem_pattern = False
        return onnxruntime.InferenceSession(
            self.files[GRAPH_FILE], options, providers=["CPUExecutionProvider"]
        )

    def encode(self, windows: list[Ints]) -> Floats:
        """The vectors of all windows, end to end.

        One window a call: activations are quantised per call, so in a batch each window's
        result would depend on the others.
        """
        width = self._session.get_outputs()[0].shape[-1]
        vectors = np.empty((sum(map(len, windows)), width), dtype=np.float32)
        start = 0
        for ids in windows:
            (output,) = self._session.run(None, {"ids": ids[None].astype(np.int64)})
            vectors[start : start + len(ids)] = output[0]
            start += len(ids)
        return vectors
