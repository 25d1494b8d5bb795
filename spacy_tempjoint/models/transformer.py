"""The trainable encoder: a model for spacy-transformers' `transformer`, and its listener.

This module needs the `train` or the `large` extra.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import FullTransformerBatch, TransformerData, WordpieceBatch
from spacy_transformers.layers import TransformerListener
from spacy_transformers.layers.transformer_model import (
    TransformerModel,
    huggingface_from_pretrained,
)
from thinc.api import Model, chain
from thinc.types import Ragged
from transformers.modeling_outputs import BaseModelOutput

from ..sheet import Analysis, start_analysis
from .heads import Floats
from .layout import Ints, prepare_tokenizer
from .onnx_encoder import ENCODER_FOLDER

Packed = tuple[Ints, Ints, Ints, Ints]

_PIECES_AT_ONCE = 4096
_PIECES_AT_ONCE_ON_GPU = 32768


def build_window_transformer(name: str, window_pieces: int, config: dict[str, Any]) -> Model:
    """Run a Hugging Face encoder over the windows of `lay_out`.

    `name` is a model on the hub, a folder with one, or an exported pipeline to go on from.
    """
    model = TransformerModel(name, _no_spans, {}, dict(config))
    model._func = _forward
    model.init = _init
    model.attrs["window_pieces"] = window_pieces
    return model


def _no_spans(docs: list[Doc]) -> list:
    raise NotImplementedError("windows are cut by word pieces, not by a span getter")


def _init(model: Any, X: Any = None, Y: Any = None) -> None:
    if model.attrs["has_transformer"]:
        return
    name, config = model.attrs["name"], model._init_transformer_config
    if (Path(name) / ENCODER_FOLDER).is_dir():
        from .quantized import load_quantized

        objects = load_quantized(Path(name) / ENCODER_FOLDER, config)
    else:
        objects = huggingface_from_pretrained(name, {}, config)
    model.attrs["set_transformer"](model, objects)


class _Batch(FullTransformerBatch):
    """Holds each document's windows end to end, without padding."""

    def unsplit_by_doc(self, arrays: Any) -> Any:
        return np.concatenate([tensors[0][0] for tensors in arrays])


def _forward(model: Any, docs: list[Doc], is_train: bool) -> tuple[_Batch, Callable]:
    # Not in `attrs`, which Thinc would save with the weights.
    if not hasattr(model, "piece_tokenizer"):
        model.piece_tokenizer = prepare_tokenizer(model.tokenizer.backend_tokenizer.to_str())
    analyses = [
        start_analysis(doc, model.piece_tokenizer, model.attrs["window_pieces"]) for doc in docs
    ]
    windows = [ids for analysis in analyses for ids in analysis.layout.window_ids]
    encoded = encode_windows(model.transformer, windows, is_train)
    batch = batch_of(docs, analyses, encoded.detach().cpu().numpy())

    def backprop(d_encoded: Floats) -> list[Doc]:
        if encoded.requires_grad:
            encoded.backward(torch.from_numpy(d_encoded).to(encoded.device))
        return docs

    return batch, backprop


def batch_of(docs: list[Doc], analyses: list[Analysis], rows: Floats) -> _Batch:
    """What `transformer` hands to its listeners, from the rows of all windows end to end."""
    lengths = [sum(map(len, analysis.layout.window_ids)) for analysis in analyses]
    vectors = np.split(rows, np.cumsum(lengths)[:-1])
    empty = FullTransformerBatch.empty(len(docs))
    doc_data = list(map(_transformer_data, docs, analyses, vectors, strict=True))
    return _Batch(empty.spans, empty.wordpieces, empty.model_output, empty.align, doc_data)


def _transformer_data(doc: Doc, analysis: Analysis, vectors: Floats) -> TransformerData:
    """Tokens are aligned to their first piece, so that spaCy's own listeners work too."""
    layout = analysis.layout
    aligned = [token for token in doc if not token.is_space]
    rows = layout.rows(layout.words((token.idx, token.idx + 1) for token in aligned)[:, 0])
    counts: Any = np.array([not token.is_space for token in doc], dtype=np.int32)
    align = Ragged(rows.astype(np.int32), counts)  # type: ignore[arg-type]
    return TransformerData(WordpieceBatch.empty(), _output(vectors), align)


def _output(vectors: Any) -> Any:
    return BaseModelOutput(last_hidden_state=vectors[None])


@contextmanager
def torch_threads(n_threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(n_threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def attention_for(device: torch.device) -> str:
    """On a CPU, in windows this short, plain attention is over twice as fast as the fused kind."""
    return "eager" if device.type == "cpu" else "sdpa"


def has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def encode_windows(transformer: Any, windows: list[Ints], is_train: bool) -> torch.Tensor:
    """The vectors of all windows, end to end."""
    if not windows:
        return torch.zeros((0, transformer.config.hidden_size))
    # Most pieces are not in labelled text: frozen, they stay comparable with those that are.
    transformer.get_input_embeddings().requires_grad_(False)
    return encode_packed(transformer, pack(windows), is_train)


def encode_packed(transformer: Any, packed: Packed, is_train: bool) -> torch.Tensor:
    if transformer.training != is_train:
        transformer.train(is_train)
    ids, segments, positions, slots = packed
    first_position = getattr(transformer.embeddings, "padding_idx", -1) + 1
    device = transformer.device
    is_stored_in_bf16 = any(weight.dtype == torch.bfloat16 for weight in transformer.parameters())
    in_bf16 = is_stored_in_bf16 or is_train and has_bf16(device)
    at_once = _PIECES_AT_ONCE if device.type == "cpu" else _PIECES_AT_ONCE_ON_GPU
    n_lines = max(1, at_once // ids.shape[1])
    parts = (
        torch.from_numpy(array).to(device).split(n_lines) for array in (ids, segments, positions)
    )
    with torch.set_grad_enabled(is_train), torch.autocast(device.type, torch.bfloat16, in_bf16):
        outputs = [
            transformer(
                input_ids=part_ids,
                token_type_ids=torch.zeros_like(part_ids),
                position_ids=part_positions + first_position,
                attention_mask=_mask(part_segments, torch.bfloat16 if in_bf16 else torch.float32),
            ).last_hidden_state
            for part_ids, part_segments, part_positions in zip(*parts, strict=True)
        ]
        rows = torch.cat(outputs).flatten(0, 1)
        return rows.index_select(0, torch.from_numpy(slots).to(device)).float()


def _mask(segments: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """Added to the attention scores, so that windows on one line do not see each other."""
    is_apart = segments[:, None, :, None] != segments[:, None, None, :]
    return is_apart.to(dtype) * torch.finfo(dtype).min


def pack(windows: list[Ints]) -> Packed:
    """Put several short windows on a line, since padding costs as much as text.

    Returns, for the lines, the piece ids, the window of each piece and its position in that
    window; and where each piece of each window went.
    """
    longest_first = sorted(range(len(windows)), key=lambda i: -len(windows[i]))
    length = len(windows[longest_first[0]])
    used: list[int] = []
    starts = [0] * len(windows)
    for i in longest_first:
        line = next((n for n, size in enumerate(used) if size + len(windows[i]) <= length), None)
        if line is None:
            line = len(used)
            used.append(0)
        starts[i] = line * length + used[line]
        used[line] += len(windows[i])
    lengths = [len(window) for window in windows]
    within = np.concatenate([np.arange(n) for n in lengths])
    slots = np.repeat(starts, lengths) + within
    lines = np.zeros((3, len(used) * length), dtype=np.int64)
    lines[:, slots] = [np.concatenate(windows), np.repeat(range(len(windows)), lengths) + 1, within]
    ids, segments, positions = lines.reshape(3, len(used), length)
    return ids, segments, positions, slots


def build_listener(upstream: str) -> Model:
    """Gives a head the rows of the upstream `transformer`, and sends its gradient back."""
    listener: Any = TransformerListener(upstream_name=upstream)
    return chain(listener, Model("tempjoint_rows", _rows_forward))


def _rows_forward(
    model: Model, doc_data: list[TransformerData], is_train: bool
) -> tuple[list[Floats], Callable]:
    def backprop(d_vectors: list[Floats]) -> list[TransformerData]:
        return [
            TransformerData(data.wordpieces, _output(d_rows), data.align)
            for data, d_rows in zip(doc_data, d_vectors, strict=True)
        ]

    return [data.tensors[0][0] for data in doc_data], backprop  # type: ignore[misc]
