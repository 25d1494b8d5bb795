"""A frozen encoder under trained BiLSTMs (Han et al. 2019, section 3.2).

It is a model for spacy-transformers' `transformer`, and needs the `train` extra.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, chain
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..sheet import start_analysis
from .bilstm import build_bilstm
from .heads import Floats
from .layout import Ints, prepare_tokenizer
from .transformer import batch_of, encode_windows

TWO_SENTENCES = 0
"""The `window_pieces` that makes every window a pair of adjacent sentences."""
_WINDOWS_AT_ONCE = 128


@cache
def frozen_tokenizer(name: str) -> Tokenizer:
    loaded: Any = AutoTokenizer.from_pretrained(name)
    return prepare_tokenizer(loaded.backend_tokenizer.to_str())


@cache
def _width(name: str) -> int:
    return AutoConfig.from_pretrained(name).hidden_size


@cache
def _transformer(name: str) -> Any:
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    return AutoModel.from_pretrained(name).to(dtype)


def _encode(name: str, windows: list[Ints]) -> list[np.ndarray]:
    rows = encode_windows(_transformer(name), windows, is_train=False).half().numpy()
    return np.split(rows, np.cumsum([len(window) for window in windows])[:-1])


def fill_cache(name: str, windows: list[Ints], folder: Path) -> list[Path]:
    """The file that holds each window's vectors, written if it is not there."""
    keys = (name.encode() + window.astype(np.int64).tobytes() for window in windows)
    files = [folder / f"{hashlib.sha256(key).hexdigest()[:32]}.npy" for key in keys]
    missing = {file: ids for file, ids in zip(files, windows, strict=True) if not file.exists()}
    # Windows of like length need the least padding.
    queue = sorted(missing, key=lambda file: len(missing[file]))
    for start in range(0, len(queue), _WINDOWS_AT_ONCE):
        part = queue[start : start + _WINDOWS_AT_ONCE]
        folder.mkdir(parents=True, exist_ok=True)
        for file, rows in zip(part, _encode(name, [missing[file] for file in part]), strict=True):
            unfinished = file.with_suffix(f".{os.getpid()}.npy")
            np.save(unfinished, rows)
            unfinished.replace(file)
    return files


def build_frozen_bilstm(name: str, folder: Path | None, state_width: int, n_lstms: int) -> Model:
    """The states of `n_lstms` separate BiLSTMs, side by side. Only they are saved."""
    lstms = [build_bilstm(_width(name), state_width) for _ in range(n_lstms)]

    def read(windows: list[Ints]) -> Floats:
        if folder is None:
            rows = _encode(name, windows)
        else:
            rows = [np.load(file) for file in fill_cache(name, windows, folder)]
        return torch.from_numpy(np.concatenate(rows)).float().numpy()

    def forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
        analyses = [start_analysis(doc, frozen_tokenizer(name), TWO_SENTENCES) for doc in docs]
        windows = [ids for analysis in analyses for ids in analysis.layout.window_ids]
        if not windows:
            no_rows = np.zeros((0, model.get_dim("nO")), dtype=np.float32)
            return batch_of(docs, analyses, no_rows), lambda d_rows: docs
        inputs = read(windows), np.array([len(window) for window in windows])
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
