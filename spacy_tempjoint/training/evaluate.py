"""Scores a model on converted corpora, through the `tempjoint` component as users run it."""

import warnings
from collections.abc import Iterable
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.training import Example

from ..records import span_at
from . import scoring
from .calibration import score_confidence
from .examples import gold_of, make_example, read_golds
from .gold import Gold
from .order_scores import score_listing, score_questions
from .scoring import LabelledPair, Scores

_GOLD_EVENTS = "gold_events"


@cache
def _pipeline(model: str, scheme: str, events_from: str | None) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint", config={"model": model, "scheme": scheme, "events_from": events_from})
    return nlp


def annotate(
    model: str, golds: Iterable[Gold], scheme: str = "default", *, given: str | None = None
) -> list[Example]:
    """Run a model on labelled text. `given` names a scheme whose gold events are supplied."""
    nlp = _pipeline(model, scheme, _GOLD_EVENTS if given else None)
    examples = [make_example(nlp, gold) for gold in golds]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*date_order")
        for example in examples:
            doc = example.predicted
            if given:
                spans = gold_of(example).scheme_events(given)
                doc.spans[_GOLD_EVENTS] = [span_at(doc, *span) for span in spans]
            nlp(doc)
    return examples


def _relation_scores(name: str, documents: list[list[LabelledPair]], scheme: str) -> Scores:
    count = partial(scoring.relation_counts, count_vague=scheme == "tbdense")
    counts = count(chain.from_iterable(documents))
    scores = scoring.prf(name, counts.pop("all", scoring.PRFScore()))
    scores |= scoring.interval(name, [count(pairs)["all"] for pairs in documents])
    return scores | {f"{name}_per_type": {key: counts[key].to_dict() for key in sorted(counts)}}


def _scheme_scores(model: str, golds: list[Gold], scheme: str) -> Scores:
    def collect(examples: list[Example], pairs: Any, **options: Any) -> list[list[LabelledPair]]:
        return [pairs(each.predicted, gold_of(each), scheme, **options) for each in examples]

    found = annotate(model, golds, scheme)
    settings = {
        "gold events, default scheme": collect(
            annotate(model, golds, given=scheme), scoring.pairs_by_relation
        ),
        "gold events, own scheme": collect(
            annotate(model, golds, scheme, given=scheme), scoring.pairs_with_gold_events
        ),
        "end to end, paper protocol": collect(found, scoring.pairs_end_to_end, whole=False),
        "end to end, whole document": collect(found, scoring.pairs_end_to_end, whole=True),
    }
    metric = "VAGUE counted" if scheme == "tbdense" else "VAGUE negative"
    scores = {f"{scheme} {k}": v for k, v in scoring.score_events(found, scheme).items()}
    for setting, pairs in settings.items():
        scores |= _relation_scores(f"{scheme}, {setting} ({metric})", pairs, scheme)
    return scores


def score_model(model: str, golds: list[Gold]) -> Scores:
    """Every score for which `golds` have labels."""
    examples = annotate(model, golds)
    scores: Scores = {}
    for score in (
        scoring.score_events,
        scoring.score_times,
        scoring.score_datings,
        scoring.score_fluents,
        scoring.score_links,
        score_confidence,
    ):
        scores |= score(examples)
    scores |= scoring.interval("events", [scoring.count_events([e], "default") for e in examples])
    if with_distant := [example for example in examples if any(gold_of(example).links_in("rank"))]:
        scores |= score_listing(annotate(model, map(gold_of, with_distant), given="default"))
        scores |= score_questions(with_distant)
    for scheme in ("matres", "tbdense"):
        if labelled := [gold for gold in golds if scheme in gold.complete]:
            scores |= _scheme_scores(model, labelled, scheme)
    return {key: value for key, value in scores.items() if value is not None}


def print_scores(title: str, scores: Scores) -> None:
    print(f"{title:<68}{'P':>6}{'R':>6}{'F1':>6}  95% interval")
    for name in (key[:-2] for key in scores if key.endswith("_f")):
        rows = {name: {part: scores[f"{name}_{part}"] for part in "prf"}}
        rows |= {f"  {k}": v for k, v in scores.get(f"{name}_per_type", {}).items()}
        for label, row in rows.items():
            figures = [*(row[part] for part in "prf"), *scores.get(f"{label}_interval", ())]
            print(f"  {label:<66}" + "".join(f"{100 * figure:6.1f}" for figure in figures))
    for name, share in scores.items():
        if isinstance(share, float) and not name.endswith(("_p", "_r", "_f")):
            print(f"  {name:<78}{100 * share:6.1f}")


def evaluate(model: str, data: Path, output: Path | None) -> None:
    results = {}
    for path in sorted(data.glob("*.spacy")) or [data]:
        results[path.stem] = score_model(model, read_golds(path))
        print_scores(path.stem, results[path.stem])
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(output, results)
