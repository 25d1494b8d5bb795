"""A frozen encoder under trained BiLSTMs (Han et al. 2019, section 3.2).

It is a model for spacy-transformers' `transformer`, and needs the `train` extra.
"""

import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import Model, chain
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..sheet import start_analysis
from .bilstm import build_bilstm
from .heads import Floats
from .layout import Ints, lay_out, prepare_tokenizer
from .transformer import batch_of, encode_windows

_TWO_SENTENCES = 0
"""The `window_pieces` that makes every window a pair of adjacent sentences."""
_WINDOWS_AT_ONCE = 128


@cache
def _tokenizer(name: str) -> Tokenizer:
    loaded: Any = AutoTokenizer.from_pretrained(name)
    return prepare_tokenizer(loaded.backend_tokenizer.to_str())


@cache
def _config(name: str) -> Any:
    return AutoConfig.from_pretrained(name)


@cache
def _transformer(name: str, n_layers: int) -> Any:
    def average_layers(module: Any, inputs: Any, output: Any) -> None:
        output.last_hidden_state = torch.stack(output.hidden_states[-n_layers:]).float().mean(0)

    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    transformer = AutoModel.from_pretrained(name, output_hidden_states=True).to(dtype)
    transformer.register_forward_hook(average_layers)
    return transformer


@dataclass(frozen=True)
class FrozenEncoder:
    """The mean of the last `n_layers` layers of the Hugging Face model `name`.

    With a `folder`, each window's vectors are computed once and kept there. The model is loaded
    only when a window is missing.
    """

    name: str
    n_layers: int
    folder: Path | None

    def __post_init__(self) -> None:
        depth = _config(self.name).num_hidden_layers
        if not 1 <= self.n_layers <= depth:
            raise ValueError(
                f"n_layers must be from 1 to {depth} for {self.name!r}; got {self.n_layers!r}."
            )

    def read(self, windows: list[Ints]) -> Floats:
        """The rows of all windows, end to end."""
        rows = list(map(np.load, self._files(windows))) if self.folder else self._encode(windows)
        return torch.from_numpy(np.concatenate(rows)).float().numpy()

    def prepare(self, texts: Iterable[str]) -> None:
        """Fill the folder in large batches, which need less padding than those of training."""
        layouts = (lay_out(text, _tokenizer(self.name), _TWO_SENTENCES) for text in texts)
        self._files([window for layout in layouts for window in layout.window_ids])

    def _encode(self, windows: list[Ints]) -> list[np.ndarray]:
        rows = encode_windows(_transformer(self.name, self.n_layers), windows, is_train=False)
        return np.split(rows.half().numpy(), np.cumsum([len(window) for window in windows])[:-1])

    def _files(self, windows: list[Ints]) -> list[Path]:
        assert self.folder is not None
        keys = (repr((self.name, self.n_layers, window.tolist())).encode() for window in windows)
        files = [self.folder / f"{hashlib.sha256(key).hexdigest()[:32]}.npy" for key in keys]
        missing = {file: ids for file, ids in zip(files, windows, strict=True) if not file.exists()}
        for part in minibatch(sorted(missing, key=lambda f: len(missing[f])), _WINDOWS_AT_ONCE):
            self.folder.mkdir(parents=True, exist_ok=True)
            for file, rows in zip(part, self._encode([missing[f] for f in part]), strict=True):
                unfinished = file.with_suffix(f".{os.getpid()}.npy")
                np.save(unfinished, rows)
                unfinished.replace(file)
        return files


def build_frozen_bilstm(encoder: FrozenEncoder, state_width: int, n_lstms: int) -> Model:
    """The states of `n_lstms` separate BiLSTMs, side by side. Only they are saved."""
    lstms = [build_bilstm(_config(encoder.name).hidden_size, state_width) for _ in range(n_lstms)]

    def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
        analyses = [start_analysis(doc, _tokenizer(encoder.name), _TWO_SENTENCES) for doc in docs]
        windows = [ids for analysis in analyses for ids in analysis.layout.window_ids]
        if not windows:
            no_rows = np.zeros((0, model.get_dim("nO")), dtype=np.float32)
            return batch_of(docs, analyses, no_rows), lambda d_rows: docs
        inputs = encoder.read(windows), np.array([len(window) for window in windows])
        states, backprops = zip(*(lstm(inputs, is_train) for lstm in model.layers), strict=True)

        def backprop(d_rows: Floats) -> list[Doc]:
            for send, d_states in zip(backprops, np.hsplit(d_rows, n_lstms), strict=True):
                send(d_states)
            return docs

        return batch_of(docs, analyses, np.hstack(states)), backprop

    def init(model: Model, X: Any = None, Y: Any = None) -> None:
        for lstm in model.layers:
            lstm.initialize()

    dims: Any = {"nO": 2 * state_width * n_lstms}
    return Model("tempjoint_frozen_bilstm", forward, init=init, layers=lstms, dims=dims)


def build_columns(encoder: Model, start: int, width: int) -> Model:
    """Gives a head only some columns of each row, such as those of its own BiLSTM."""

    def forward(model: Model, tables: list[Floats], is_train: bool) -> tuple[list, Callable]:
        def backprop(d_parts: list[Floats]) -> list[Floats]:
            d_tables = [np.zeros_like(table) for table in tables]
            for d_table, d_part in zip(d_tables, d_parts, strict=True):
                d_table[:, start : start + width] = d_part
            return d_tables

        return [table[:, start : start + width].copy() for table in tables], backprop

    return chain(encoder, Model("tempjoint_columns", forward))
