"""The registered model architectures. Those that need torch import it only when called."""

from importlib import import_module
from typing import Any

from spacy.util import registry
from thinc.api import Model

from .labels import EVENT_COLUMNS, FLUENT_LABELS, PAIR_COLUMNS, TIME_TAGS
from .models.heads import build_head
from .models.scorers import build_tuple_scorer, build_word_scorer


def _n_outputs(columns: dict[str, slice]) -> int:
    return max(part.stop for part in columns.values())


def _torch_module(name: str) -> Any:
    try:
        return import_module(f".models.{name}", __package__)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"A trainable tempjoint pipeline needs {error.name!r}. Install spacy-tempjoint with "
            "its 'train' extra, or use an exported pipeline."
        ) from None


@registry.architectures("spacy-tempjoint.WindowTransformer.v1")
def window_transformer(
    name: str, window_pieces: int = 144, transformer_config: dict | None = None
) -> Model:
    return _torch_module("transformer").build_window_transformer(
        name, window_pieces, transformer_config or {}
    )


@registry.architectures("spacy-tempjoint.AdaptedTransformer.v1")
def adapted_transformer(name: str, rank: int, window_pieces: int = 144) -> Model:
    return _torch_module("adapters").build_adapted_transformer(name, rank, window_pieces)


@registry.architectures("spacy-tempjoint.TransformerListener.v1")
def transformer_listener(upstream: str = "*") -> Model:
    return _torch_module("transformer").build_listener(upstream)


@registry.architectures("spacy-tempjoint.EncoderOutput.v1")
def encoder_output() -> Model:
    from .pipeline.encoder import build_encoder_output

    return build_encoder_output()


@registry.architectures("spacy-tempjoint.EventTagger.v1")
def event_tagger(encoder: Model, width: int, hidden_width: int) -> Model:
    return build_head(encoder, build_word_scorer(width, hidden_width, _n_outputs(EVENT_COLUMNS)))


@registry.architectures("spacy-tempjoint.TimeTagger.v1")
def time_tagger(encoder: Model, width: int, hidden_width: int) -> Model:
    return build_head(encoder, build_word_scorer(width, hidden_width, len(TIME_TAGS)))


@registry.architectures("spacy-tempjoint.Linker.v1")
def linker(encoder: Model, width: int, hidden_width: int) -> Model:
    return build_head(encoder, build_tuple_scorer(width, hidden_width, 2, 2))


@registry.architectures("spacy-tempjoint.FluentLinker.v1")
def fluent_linker(encoder: Model, width: int, hidden_width: int) -> Model:
    return build_head(encoder, build_tuple_scorer(width, hidden_width, 3, len(FLUENT_LABELS)))


@registry.architectures("spacy-tempjoint.PairScorer.v1")
def pair_scorer(encoder: Model, width: int, hidden_width: int) -> Model:
    return build_head(encoder, build_tuple_scorer(width, hidden_width, 2, _n_outputs(PAIR_COLUMNS)))
