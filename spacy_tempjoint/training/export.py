"""Turns a trained pipeline into one that runs on the int8 encoder, and loads its heads back."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import registry

from ..models.onnx_encoder import ENCODER_FOLDER
from ..pipeline.head import Head
from ..pipeline.tempjoint import FORMAT_KEY, PIPELINE_FORMAT


def export_pipeline(trained_path: Path, output: Path) -> None:
    """Write a pipeline to ship. Unless it has adapters, it needs neither torch nor the network."""
    trained = spacy.load(trained_path)
    exported = trained if "base" in trained.config["paths"] else _quantized(trained)
    exported.meta |= {
        "name": "tempjoint",
        "description": "Events, times and temporal links",
        "requirements": ["spacy-tempjoint"],
        FORMAT_KEY: PIPELINE_FORMAT,
    }
    output.parent.mkdir(parents=True, exist_ok=True)
    exported.to_disk(output)


def _quantized(trained: Any) -> Language:
    from ..models.quantized import quantize_encoder

    exported: Any = spacy.blank("en")
    for name, component in trained.pipeline:
        config = trained.config.interpolate()["components"][name]
        factory = config.pop("factory")
        if factory == "transformer":
            window = {"window_pieces": config["model"]["window_pieces"]}
            encoder = exported.add_pipe(ENCODER_FOLDER, config=window)
            model = component.model
            encoder.network.load(quantize_encoder(model.transformer, model.tokenizer))
        elif isinstance(component, Head):
            config["model"]["encoder"] = {"@architectures": "spacy-tempjoint.EncoderOutput.v1"}
            _copy_scorer(component, exported.add_pipe(factory, name, config=config))
        else:
            exported.add_pipe(factory, name, config=config)
    return exported


def _copy_scorer(source: Any, target: Any) -> None:
    target.model.get_ref("scorer").from_bytes(source.model.get_ref("scorer").to_bytes())


@registry.callbacks("spacy-tempjoint.load_heads.v1")
def create_head_loader(path: str) -> Callable[[Language], Language]:
    """If `path` is an exported pipeline, give each head the weights of its namesake there."""

    def load_heads(nlp: Language) -> Language:
        if (Path(path) / ENCODER_FOLDER).is_dir():
            for name, component in spacy.load(path).pipeline:
                if isinstance(component, Head) and name in nlp.pipe_names:
                    _copy_scorer(component, nlp.get_pipe(name))
        return nlp

    return load_heads
