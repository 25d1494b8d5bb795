"""The component factories.

spaCy imports this module whenever it makes a pipeline, so each factory imports its component
only when it is called.
"""

from collections.abc import Callable, Collection
from typing import Any

from spacy.language import Language
from thinc.api import Model

from .extensions import register_extensions
from .labels import SCHEMES

DATE_ORDERS = ("auto", "mdy", "dmy")


def _check_host(nlp: Language, name: str) -> None:
    if nlp.lang != "en":
        raise ValueError(
            f"{name!r} reads English only, and this pipeline's language is {nlp.lang!r}. "
            "Add it to an English pipeline, such as spacy.blank('en')."
        )
    if taken := register_extensions():
        raise ValueError(
            f"{name!r} needs doc._.{taken[0]}, which other code has registered. "
            f"Rename that extension, or call Doc.remove_extension({taken[0]!r})."
        )


def _check_choice(setting: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"{setting} must be one of {', '.join(choices)}; got {value!r}.")


def _head_config(architecture: str, hidden_width: int) -> dict[str, Any]:
    return {
        "model": {
            "@architectures": f"spacy-tempjoint.{architecture}.v1",
            "width": 384,
            "hidden_width": hidden_width,
            "encoder": {"@architectures": "spacy-tempjoint.TransformerListener.v1"},
        }
    }


@Language.factory(
    "tempjoint",
    assigns=["doc._.events", "doc._.timexes", "doc._.tlinks", "doc._.timeline", "doc._.fluents"],
    default_config={
        "model": "small",
        "base": None,
        "events_from": None,
        "scheme": "default",
        "min_score": 0.0,
        "date_order": "auto",
        "threads": 1,
    },
)
def make_tempjoint(
    nlp: Language,
    name: str,
    model: str,
    base: str | None,
    events_from: str | None,
    scheme: str,
    min_score: float,
    date_order: str,
    threads: int,
) -> Any:
    from .pipeline.tempjoint import TempJoint

    _check_host(nlp, name)
    _check_choice("scheme", scheme, SCHEMES)
    _check_choice("date_order", date_order, DATE_ORDERS)
    _check_min_score(min_score)
    _check_threads(threads)
    settings: dict[str, dict[str, Any]] = {
        "tempjoint_encoder": {"threads": threads},
        "tempjoint_events": {"events_from": events_from, "scheme": scheme},
        "tempjoint_normalizer": {"date_order": date_order},
        "tempjoint_resolver": {"min_score": min_score},
    }
    return TempJoint(name, model=model, base=base, settings=settings)


def _check_min_score(min_score: float) -> None:
    if not 0 <= min_score <= 1:
        raise ValueError(f"min_score is a probability from 0 to 1; got {min_score!r}.")


def _check_threads(threads: int) -> None:
    if threads < 1:
        raise ValueError(f"threads must be 1 or more; got {threads!r}.")


@Language.factory("tempjoint_encoder", default_config={"window_pieces": 144, "threads": 1})
def make_encoder(nlp: Language, name: str, window_pieces: int, threads: int) -> Any:
    from .pipeline.encoder import Encoder

    _check_host(nlp, name)
    _check_threads(threads)
    return Encoder(name, window_pieces=window_pieces, threads=threads)


@Language.factory(
    "tempjoint_events",
    assigns=["doc._.events"],
    default_config=_head_config("EventTagger", 128)
    | {"scheme": "default", "events_from": None, "threshold": None, "teacher": None},
    default_score_weights={"events_f": 1.0, "events_p": None, "events_r": None},
)
def make_events(
    nlp: Language,
    name: str,
    model: Model,
    scheme: str,
    events_from: str | None,
    threshold: float | None,
    teacher: Callable | None,
) -> Any:
    from .pipeline.events import EventTagger

    _check_host(nlp, name)
    _check_choice("scheme", scheme, SCHEMES)
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"threshold is a probability from 0 to 1; got {threshold!r}.")
    return EventTagger(
        nlp.vocab,
        model,
        name,
        scheme=scheme,
        events_from=events_from,
        threshold=threshold,
        teacher=teacher,
    )


@Language.factory(
    "tempjoint_times",
    assigns=["doc._.timexes"],
    default_config=_head_config("TimeTagger", 64),
    default_score_weights={"times_f": 1.0, "times_p": None, "times_r": None},
)
def make_times(nlp: Language, name: str, model: Model) -> Any:
    from .pipeline.times import TimeTagger

    _check_host(nlp, name)
    return TimeTagger(nlp.vocab, model, name)


@Language.factory(
    "tempjoint_linker",
    requires=["doc._.events", "doc._.timexes"],
    default_config=_head_config("Linker", 192),
    default_score_weights={"datings_f": 1.0, "datings_p": None, "datings_r": None},
)
def make_linker(nlp: Language, name: str, model: Model) -> Any:
    from .pipeline.linker import Linker

    _check_host(nlp, name)
    return Linker(nlp.vocab, model, name)


@Language.factory(
    "tempjoint_fluents",
    requires=["doc._.timexes"],
    assigns=["doc._.fluents"],
    default_config=_head_config("FluentLinker", 192),
    default_score_weights={"fluents_f": 1.0, "fluents_p": None, "fluents_r": None},
)
def make_fluents(nlp: Language, name: str, model: Model) -> Any:
    from .pipeline.linker import FluentLinker

    _check_host(nlp, name)
    return FluentLinker(nlp.vocab, model, name)


@Language.factory(
    "tempjoint_kernel_linker",
    requires=["token.tag", "token.pos", "token.lemma", "token.dep", "doc.ents", "doc._.timexes"],
    default_score_weights={"datings_f": 1.0, "fluents_f": 1.0},
)
def make_kernel_linker(nlp: Language, name: str) -> Any:
    from .pipeline.kernel_linker import KernelLinker

    _check_host(nlp, name)
    return KernelLinker(name)


@Language.factory(
    "tempjoint_normalizer",
    assigns=["doc._.timexes"],
    default_config={"date_order": "auto", "times_from": None},
)
def make_normalizer(nlp: Language, name: str, date_order: str, times_from: str | None) -> Any:
    from .pipeline.normalizer import Normalizer

    _check_host(nlp, name)
    _check_choice("date_order", date_order, DATE_ORDERS)
    return Normalizer(name, date_order=date_order, times_from=times_from)


@Language.factory(
    "tempjoint_pairs",
    requires=["doc._.events"],
    default_config=_head_config("PairScorer", 192) | {"suggester": None, "teacher": None},
)
def make_pairs(
    nlp: Language, name: str, model: Model, suggester: Callable | None, teacher: Callable | None
) -> Any:
    from .pipeline.pairs import PairScorer

    _check_host(nlp, name)
    return PairScorer(nlp.vocab, model, name, suggester=suggester, teacher=teacher)


@Language.factory(
    "tempjoint_resolver",
    requires=["doc._.events"],
    assigns=["doc._.tlinks", "doc._.timeline"],
    default_config={
        "min_score": 0.0,
        "one_label": True,
        "event_consistency": True,
        "symmetry": True,
        "transitivity": True,
        "strict_table": False,
        "objective": None,
        "calibration": {},
    },
    default_score_weights={"tlinks_f": 1.0, "tlinks_p": None, "tlinks_r": None},
)
def make_resolver(
    nlp: Language,
    name: str,
    min_score: float,
    one_label: bool,
    event_consistency: bool,
    symmetry: bool,
    transitivity: bool,
    strict_table: bool,
    objective: Any,
    calibration: dict[str, list[float]],
) -> Any:
    from .pipeline.resolver import Resolver
    from .reasoning.resolver import Constraints

    _check_host(nlp, name)
    _check_min_score(min_score)
    constraints = Constraints(
        one_label=one_label,
        event_consistency=event_consistency,
        symmetry=symmetry,
        transitivity=transitivity,
        strict_table=strict_table,
    )
    if objective is not None:
        from .pipeline.plain_resolver import PlainResolver

        return PlainResolver(
            name, min_score=min_score, constraints=constraints, objective=objective
        )
    return Resolver(name, min_score=min_score, constraints=constraints, calibration=calibration)
