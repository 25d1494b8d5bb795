"""Scores a model on users' labels."""

from pathlib import Path

from ..awareness import score_awareness
from ..evaluate import annotate, score_model
from ..scoring import Scores, score_links
from .reading import Labelled


def evaluate_labels(labelled: Labelled, model: str | Path = "small") -> Scores:
    """Precision, recall and F1 of each layer that the labels have, from 0 to 1."""
    golds, model = labelled.checked(), str(model)
    scores = score_model(model, golds)
    if linked := [gold for gold in golds if any(gold.links_in("default"))]:
        scores |= score_awareness(annotate(model, linked))
        given = annotate(model, linked, given="default")
        for key, value in (score_links(given) | score_awareness(given)).items():
            scores[f"gold_events_{key}"] = value
    if not any(time.value for gold in golds for time in gold.times.values()):
        scores = {key: value for key, value in scores.items() if not key.startswith("values_")}
    return {key: value for key, value in scores.items() if value is not None}
