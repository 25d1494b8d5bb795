"""Makes `link.score` the probability that the link is right, and measures how well it is."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import load_config

from ..labels import SCHEMES
from ..pipeline.link_kinds import KINDS, calibrated, link_kinds, log_odds
from ..sheet import edit_sheet
from .examples import gold_of
from .scoring import Scores, in_text_order, offsets

_N_BINS = 10
_FEWEST_LINKS = 50
_THRESHOLDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95)
_JUDGED = np.dtype([("text", int), ("kind", int), ("score", float), ("is_right", bool)])


def judge_links(examples: Iterable[Example], scheme: str = "default") -> np.ndarray:
    """The predicted links whose pair has a label, once for each label."""
    judged = []
    for number, example in enumerate(examples):
        doc = example.predicted
        links, sheet = doc._.tlinks, edit_sheet(doc)
        pairs = np.array([link[:2] for link in sheet["tlinks"]], dtype=np.intp).reshape(-1, 2)
        kinds = link_kinds(scheme, sheet["events"], sheet["timexes"], pairs)
        predicted = {}
        for link, kind in zip(links, kinds, strict=True):
            pair, label = in_text_order(offsets(link.source), offsets(link.target), link.label)
            predicted[pair] = label, kind, link.score
        for _, source, target, labels in gold_of(example).links_in(scheme):
            allowed = [in_text_order(source, target, label) for label in labels]
            if (pair := allowed[0][0]) in predicted:
                label, kind, score = predicted[pair]
                judged.append((number, kind, score, (pair, label) in allowed))
    return np.array(judged, dtype=_JUDGED)


def calibration_error(scores: np.ndarray, is_right: np.ndarray) -> float:
    """The expected calibration error, in ten bins of equal width."""
    bins = (scores * _N_BINS).astype(int).clip(max=_N_BINS - 1)
    return float(np.abs(np.bincount(bins, scores - is_right)).sum() / len(scores))


def score_confidence(examples: Iterable[Example]) -> Scores:
    if len(judged := judge_links(examples)) < _FEWEST_LINKS:
        return {}
    scores = {"calibration error": calibration_error(judged["score"], judged["is_right"])}
    for threshold in _THRESHOLDS:
        if len(kept := judged[judged["score"] >= threshold]):
            scores[f"links from {threshold}: share"] = len(kept) / len(judged)
            scores[f"links from {threshold}: precision"] = float(kept["is_right"].mean())
    return scores


def fit(judged: np.ndarray) -> dict[str, list[float]]:
    from sklearn.linear_model import LogisticRegression

    calibration = {}
    for i, kind in enumerate(KINDS):
        links = judged[judged["kind"] == i]
        if len(links) >= _FEWEST_LINKS and len(set(links["is_right"])) == 2:
            line = LogisticRegression().fit(log_odds(links["score"])[:, None], links["is_right"])
            calibration[kind] = [round(x.item(), 3) for x in (line.coef_, line.intercept_)]
    return calibration


def calibrate(folder: Path, dev: Path) -> None:
    """Fit the scores of the pipeline in `folder` to dev data, and store that in its config."""
    from .evaluate import annotate
    from .examples import read_golds

    _store(folder, {})
    golds = [gold for gold in read_golds(dev) if gold.links]
    by_scheme = []
    for scheme in SCHEMES:
        labelled = [gold for gold in golds if any(gold.links_in(scheme))]
        by_scheme.append(judge_links(annotate(str(folder), labelled, scheme), scheme))
    _store(folder, fit(np.concatenate(by_scheme)))
    for scheme, judged in zip(SCHEMES, by_scheme, strict=True):
        if len(judged):
            before, after = (
                calibration_error(scores, judged["is_right"])
                for scores in (judged["score"], _cross_fitted(judged))
            )
            print(f"{scheme}: error {before:.3f} before, {after:.3f} on texts left out of the fit")


def _cross_fitted(judged: np.ndarray, n_folds: int = 5) -> np.ndarray:
    scores = np.zeros(len(judged))
    for fold in range(n_folds):
        left_out = judged["text"] % n_folds == fold
        links = judged[left_out]
        fitted = calibrated(links["score"][:, None], links["kind"], fit(judged[~left_out]))
        scores[left_out] = fitted[:, 0]
    return scores


def _store(folder: Path, calibration: dict[str, list[float]]) -> None:
    config: Any = load_config(folder / "config.cfg")
    config["components"]["tempjoint_resolver"]["calibration"] = calibration
    config.to_disk(folder / "config.cfg", interpolate=False)
