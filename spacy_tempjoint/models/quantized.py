"""Writes a BERT encoder as an int8 ONNX graph, and reads such a graph back for more training.

The graph is built here from ONNX Runtime's fused operators, so that each weight keeps the name
that it has in the Hugging Face model. This module needs the `train` extra.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from spacy_transformers.data_classes import HFObjects
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from .onnx_encoder import CONFIG_FILE, GRAPH_FILE, TOKENIZER_FILE

_SCALE = ":scale"
_WORDS = "embeddings.word_embeddings.weight"
_QKV = ("query", "key", "value")
_FUSED = "com.microsoft"
# x86 processors without VNNI add two 8-bit products in 16 bits, which larger weights overflow.
_LARGEST_FACTOR = 64


def quantize_encoder(transformer: Any, tokenizer: Any) -> dict[str, bytes]:
    """The files of an `OnnxEncoder`."""
    config = transformer.config
    if config.model_type != "bert" or config.hidden_act != "gelu":
        raise ValueError(
            f"Only BERT encoders can be exported, and this one is {config.model_type!r}. "
            "Use the trained pipeline's folder as the model instead."
        )
    weights = {name: value.cpu().numpy() for name, value in transformer.state_dict().items()}
    settings = {key: value for key, value in config.to_diff_dict().items() if key[0] != "_"}
    return {
        GRAPH_FILE: _Graph(weights, config).build().SerializeToString(),
        TOKENIZER_FILE: tokenizer.backend_tokenizer.to_str().encode(),
        CONFIG_FILE: json.dumps(settings, indent=2).encode(),
    }


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray], config: Any) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, np.ndarray] = {}

    def build(self) -> onnx.ModelProto:
        hidden = self._embeddings()
        for i in range(self.config.num_hidden_layers):
            hidden = self._layer(hidden, f"encoder.layer.{i}")
        width = self.config.hidden_size
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "pieces"])],
            [helper.make_tensor_value_info(hidden, TensorProto.FLOAT, [1, "pieces", width])],
            [numpy_helper.from_array(value, name) for name, value in self.constants.items()],
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _op(self, kind: str, *inputs: str, n_outputs: int = 1, **attributes: Any) -> Any:
        outputs = [f"{kind}_{len(self.nodes)}_{i}" for i in range(n_outputs)]
        self.nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs[0] if n_outputs == 1 else outputs

    def _constant(self, name: str, value: np.ndarray | None = None) -> str:
        self.constants[name] = self.weights[name] if value is None else value
        return name

    def _int8(self, name: str, matrix: np.ndarray, *, is_factor: bool) -> tuple[str, str]:
        """Each row of the matrix gets its own scale. A factor of a product is stored transposed."""
        largest = _LARGEST_FACTOR if is_factor else 127
        scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / largest
        values = np.rint(matrix / scale[:, None]).astype(np.int8)
        stored = (values.T, scale) if is_factor else (values, scale[:, None])
        return self._constant(name, stored[0]), self._constant(name + _SCALE, stored[1])

    def _embeddings(self) -> str:
        values, scales = self._int8(_WORDS, self.weights[_WORDS], is_factor=False)
        words = self._op("Cast", self._op("Gather", values, "ids"), to=TensorProto.FLOAT)
        words = self._op("Mul", words, self._op("Gather", scales, "ids"))
        zero = self._constant("zero", np.array([0]))
        table = self._constant("embeddings.position_embeddings.weight")
        positions = self._op("Slice", table, zero, self._op("Shape", "ids", start=1))
        segment = self._op(
            "Gather", self._constant("embeddings.token_type_embeddings.weight"), zero
        )
        return self._add_and_normalize(words, self._op("Add", positions, segment), "embeddings")

    def _layer(self, hidden: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in _QKV]
        matrix, bias = (
            np.concatenate([self.weights[f"{part}.{kind}"] for part in parts])
            for kind in ("weight", "bias")
        )
        self.weights[f"{name}.attention.qkv.dense.weight"] = matrix
        self.weights[f"{name}.attention.qkv.dense.bias"] = bias
        projected = self._dense(hidden, f"{name}.attention.qkv")
        attended = self._op(
            "MultiHeadAttention",
            *self._op("Split", projected, axis=-1, n_outputs=len(_QKV)),
            domain=_FUSED,
            num_heads=self.config.num_attention_heads,
        )
        attended = self._dense(attended, f"{name}.attention.output")
        hidden = self._add_and_normalize(attended, hidden, f"{name}.attention.output")
        widened = self._op("Gelu", self._dense(hidden, f"{name}.intermediate"), domain=_FUSED)
        narrowed = self._dense(widened, f"{name}.output")
        return self._add_and_normalize(narrowed, hidden, f"{name}.output")

    def _dense(self, hidden: str, name: str) -> str:
        weight = f"{name}.dense.weight"
        values, scales = self._int8(weight, self.weights[weight], is_factor=True)
        bias = self._constant(f"{name}.dense.bias")
        return self._op("DynamicQuantizeMatMul", hidden, values, scales, "", bias, domain=_FUSED)

    def _add_and_normalize(self, hidden: str, skipped: str, name: str) -> str:
        gain, bias = (self._constant(f"{name}.LayerNorm.{kind}") for kind in ("weight", "bias"))
        total = self._op("Add", hidden, skipped)
        return self._op("LayerNormalization", total, gain, bias, epsilon=self.config.layer_norm_eps)


def load_quantized(folder: Path, overrides: dict[str, Any]) -> HFObjects:
    """A trainable model with the weights of an exported one."""
    graph = onnx.load(folder / GRAPH_FILE).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    weights = {}
    for name, value in stored.items():
        if name + _SCALE in stored:
            value = value * stored[name + _SCALE]
            value = value if name == _WORDS else value.T
        if ".qkv." in name and not name.endswith(_SCALE):
            for part, third in zip(_QKV, np.split(value, 3), strict=True):
                weights[name.replace("qkv.dense", f"self.{part}")] = third
        else:
            weights[name] = value
    config = BertConfig(**json.loads((folder / CONFIG_FILE).read_bytes()) | overrides)
    transformer = BertModel(config)
    # The pooler is not used, and so not exported.
    transformer.load_state_dict(
        {
            name: value if name.startswith("pooler.") else torch.tensor(weights[name])
            for name, value in transformer.state_dict().items()
        }
    )
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / TOKENIZER_FILE))
    return HFObjects(tokenizer, transformer, None)
