"""The functions that `configs/han2019` names. Each imports its code only when called."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model, registry
from thinc.api import Model, Optimizer

from ..labels import PAIR_COLUMNS


@registry.architectures("spacy-tempjoint.FrozenBiLSTM.v1")
def frozen_bilstm(
    name: str, n_layers: int, cache: str | None, state_width: int, n_lstms: int
) -> Model:
    from ..models.frozen import FrozenEncoder, build_frozen_bilstm

    encoder = FrozenEncoder(name, n_layers, Path(cache) if cache else None)
    return build_frozen_bilstm(encoder, state_width, n_lstms)


@registry.architectures("spacy-tempjoint.Columns.v1")
def columns(encoder: Model, start: int, width: int) -> Model:
    from ..models.frozen import build_columns

    return build_columns(encoder, start, width)


@registry.architectures("spacy-tempjoint.ConcatPairScorer.v1")
def concat_pair_scorer(encoder: Model, width: int, hidden_width: int) -> Model:
    from ..models.concat_pairs import build_concat_scorer
    from ..models.heads import build_head

    n_outputs = max(part.stop for part in PAIR_COLUMNS.values())
    return build_head(encoder, build_concat_scorer(width, hidden_width, n_outputs))


@registry.misc("spacy-tempjoint.event_pair_suggester.v1")
def event_pair_suggester() -> Callable:
    from ..models.concat_pairs import suggest_event_pairs

    return suggest_event_pairs


@registry.misc("spacy-tempjoint.EventTeacher.v1")
def event_teacher(weight: float, attribute_weight: float) -> Callable:
    from .teachers import EventTeacher

    return EventTeacher(weight, attribute_weight)


@registry.misc("spacy-tempjoint.PairTeacher.v1")
def pair_teacher(label_weights: dict[str, float]) -> Callable:
    from .teachers import PairTeacher

    return PairTeacher(dict(label_weights))


@registry.misc("spacy-tempjoint.StructuredEventTeacher.v1")
def structured_event_teacher() -> Callable:
    from ..training.structured import open_event_lessons

    return open_event_lessons


@registry.misc("spacy-tempjoint.StructuredPairTeacher.v1")
def structured_pair_teacher() -> Callable:
    from ..training.structured import open_pair_lessons

    return open_pair_lessons


@registry.misc("spacy-tempjoint.PlainObjective.v1")
def plain_objective(event_weight: float, margin_augmented: bool = False) -> Any:
    from ..reasoning.objective import PlainObjective

    return PlainObjective(event_weight, margin_augmented)


@registry.optimizers("spacy-tempjoint.MomentumSGD.v1")
def momentum_sgd(learn_rate: float, momentum: float, L2: float) -> Optimizer:
    from .optimizer import MomentumSGD

    return MomentumSGD(learn_rate, momentum, L2)


def _given(path: str | None, setting: str) -> Path:
    if path is None:
        raise ValueError(f"This config needs a path. Set --paths.{setting}.")
    return Path(path)


@registry.readers("spacy-tempjoint.Instances.v1")
def instances(path: str | None) -> Callable[[Language], Iterator[Example]]:
    """The pairs of adjacent sentences that hold a gold pair."""
    from ..training.examples import make_example, read_golds
    from . import corpus

    return lambda nlp: (
        make_example(nlp, instance)
        for gold in read_golds(_given(path, "train"))
        for instance in corpus.instances(gold)
    )


@registry.readers("spacy-tempjoint.EventTags.v1")
def event_tags(path: str | None, tagger: str) -> list[str]:
    """The parts of speech that the pipeline `tagger` gives to the events of a corpus."""
    from ..pipeline.events import tags_at
    from ..training.examples import read_golds

    nlp = load_model(tagger, enable=["tok2vec", "tagger"])
    return sorted(
        {
            tag
            for gold in read_golds(_given(path, "train"))
            for tag in tags_at(nlp(gold.text), [start for start, _ in gold.events])
        }
    )


@registry.callbacks("spacy-tempjoint.own_candidates.v1")
def own_candidates(gold_epochs: int) -> Callable[[Language, dict[str, Any]], None]:
    """After `gold_epochs`, the pair scorer learns from the event tagger's candidates."""

    def before_update(nlp: Any, progress: dict[str, Any]) -> None:
        nlp.get_pipe("tempjoint_pairs").teacher.own_candidates = progress["epoch"] >= gold_epochs

    return before_update


@registry.callbacks("spacy-tempjoint.load_weights.v1")
def load_weights(path: str | None) -> Callable[[Language], Language]:
    """Start the encoder and both heads from the weights of the trained pipeline at `path`."""

    def after_init(nlp: Any) -> Language:
        for name in ("transformer", "tempjoint_events", "tempjoint_pairs"):
            nlp.get_pipe(name).model.from_disk(_given(path, "start") / name / "model")
        return nlp

    return after_init
