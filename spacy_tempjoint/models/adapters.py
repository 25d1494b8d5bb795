"""A frozen encoder with low-rank adapters (Hu et al. 2021), of which only the adapters are saved.

This module needs the `large` extra.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import safetensors.torch
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Model, Optimizer
from tokenizers import Regex, normalizers
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from .transformer import attention_for, best_device, build_window_transformer, has_bf16

_ADAPTER_SCALE = 2.0
_SETTINGS: dict[str, Any] = {
    "add_pooling_layer": False,
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
}


class AdaptedLinear(torch.nn.Module):
    """A frozen layer plus a trained product of two thin matrices, which starts at zero."""

    def __init__(self, frozen: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Linear(frozen.in_features, rank, bias=False)
        self.up = torch.nn.Linear(rank, frozen.out_features, bias=False)
        torch.nn.init.zeros_(self.up.weight)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.frozen(rows) + self.up(_ADAPTER_SCALE * self.down(rows))


def build_adapted_transformer(name: str, rank: int, window_pieces: int) -> Model:
    """`name` is a model on the Hugging Face hub or a folder with one. It is read at each load."""
    model = build_window_transformer(name, window_pieces, {})
    wrapper = model.layers[0]
    wrapper.shims[0] = _AdapterShim(partial(_load, name, rank))
    model.init = _init
    return model


def _init(model: Any, X: Any = None, Y: Any = None) -> None:
    if not model.attrs["has_transformer"]:
        model.attrs["set_transformer"](model, model.layers[0].shims[0].load())


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the warning that the language-model head is unused, or progress bars in a pipe."""
    verbosity = logging.get_verbosity()
    hides_bars = logging.is_progress_bar_enabled() and not sys.stderr.isatty()
    logging.set_verbosity_error()
    if hides_bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if hides_bars:
            logging.enable_progress_bar()


def _load(name: str, rank: int) -> HFObjects:
    device = best_device()
    try:
        with _quietly():
            tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
            transformer = AutoModel.from_pretrained(
                name, attn_implementation=attention_for(device), **_SETTINGS
            )
    except (OSError, ValueError) as error:
        raise OSError(
            f"The base encoder {name!r} could not be loaded from a folder or from the Hugging Face "
            "hub. Without a network, copy its files to a folder and name that in the setting "
            f"'base'. The cause: {error}"
        ) from error
    # Byte-level pieces would tell a wrapped line from a space.
    tokenizer.backend_tokenizer.normalizer = normalizers.Replace(Regex(r"\s+"), " ")
    transformer.requires_grad_(False)
    for parent in list(transformer.encoder.modules()):
        for key, layer in list(parent.named_children()):
            if isinstance(layer, torch.nn.Linear):
                frozen = layer.bfloat16() if has_bf16(device) else layer
                setattr(parent, key, AdaptedLinear(frozen, rank))
    return HFObjects(tokenizer, transformer.to(device), None)


class _AdapterShim(HFShim):
    def __init__(self, load: Callable[[], HFObjects]) -> None:
        super().__init__(HFObjects(None, None, None))
        self.load = load
        self.adam: torch.optim.AdamW | None = None

    def finish_update(self, optimizer: Optimizer) -> None:
        """One fused step. Thinc's takes each tensor in turn, and on a GPU it needs CuPy."""
        adapters = list(self._adapters().values())
        self.adam = self.adam or torch.optim.AdamW(adapters, fused=True)
        self.adam.param_groups[0] |= {"lr": optimizer.learn_rate, "weight_decay": optimizer.L2}
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(adapters, optimizer.grad_clip)
        self.adam.step()
        self.adam.zero_grad()

    def _adapters(self) -> dict[str, torch.Tensor]:
        named = self._model.named_parameters() if self._model is not None else ()
        return {name: weight for name, weight in named if weight.requires_grad}

    def to_bytes(self) -> bytes:
        halved = {name: weight.detach().cpu().half() for name, weight in self._adapters().items()}
        return safetensors.torch.save(halved)

    def from_bytes(self, data: bytes) -> _AdapterShim:
        if stored := safetensors.torch.load(data):
            self._hfmodel = self.load()
            self._model, self.adam = self._hfmodel.transformer, None
            shapes = {name: weight.shape for name, weight in self._adapters().items()}
            if shapes != {name: weight.shape for name, weight in stored.items()}:
                raise ValueError(
                    f"These adapters do not fit {self._model.name_or_path!r}. The setting 'base' "
                    "must name a copy of the encoder that they were trained on."
                )
            self._model.load_state_dict(stored, strict=False)
        return self
