"""Figures from the stored counts: means over seeds, in per cent."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

MODELS = ("single_task", "multi_task", "pipeline_joint", "structured_joint")
CLASS_WEIGHTS = (1, 2, 4, 10)
RARE_LABELS = ("INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")
_N_SHUFFLES = 100_000


def sweep_name(class_weight: int) -> str:
    return "single_task" if class_weight == 1 else f"class_weight_{class_weight}"


def result_path(folder: Path, scheme: str, name: str, seed: int) -> Path:
    return folder / scheme / name / f"{seed}.json"


def precision_recall_f1(counts: Sequence[int] | np.ndarray) -> np.ndarray:
    """From [hits, false positives, misses] on the last axis."""
    hits, false, missed = np.moveaxis(np.asarray(counts, dtype=float), -1, 0)
    totals = np.stack([hits + false, hits + missed, hits + (false + missed) / 2], axis=-1)
    return 100 * hits[..., None] / np.maximum(totals, 0.5)


def paired_p_value(first: np.ndarray, second: np.ndarray) -> float:
    """A two-sided randomisation test of the difference in F1, from each document's counts.

    Whole documents are swapped between the systems, since the pairs of one are not independent.
    """
    swaps = np.random.default_rng(0).integers(2, size=(_N_SHUFFLES, len(first)))
    moved = np.vstack([np.zeros(len(first), dtype=int), swaps]) @ (second - first)
    scores = precision_recall_f1(np.stack([first.sum(axis=0) + moved, second.sum(axis=0) - moved]))
    differences = np.abs(scores[0, :, 2] - scores[1, :, 2])
    return float(np.mean(differences >= differences[0] - 1e-9))


class Results:
    def __init__(self, folder: Path, n_seeds: int) -> None:
        self.folder = folder
        self.n_seeds = n_seeds

    def each(self, scheme: str, name: str, key: str) -> list[Any]:
        paths = (result_path(self.folder, scheme, name, seed) for seed in range(self.n_seeds))
        return [json.loads(path.read_text())[key] for path in paths]

    def events(self, scheme: str, name: str, key: str = "events") -> float:
        return 100 * float(np.mean([run["events_f"] for run in self.each(scheme, name, key)]))

    def prf(self, scheme: str, name: str, key: str = "relations", label: str = "all") -> np.ndarray:
        counts = [run.get(label, [0, 0, 0]) for run in self.each(scheme, name, key)]
        return precision_recall_f1(np.array(counts)).mean(axis=0)

    def f1(self, scheme: str, name: str, key: str = "relations", label: str = "all") -> float:
        return float(self.prf(scheme, name, key, label)[2])

    def p_value(self, scheme: str, first: str, second: str) -> float:
        """With several seeds, a document's counts are summed over them."""
        counts = (np.sum(self.each(scheme, name, "documents"), axis=0) for name in (first, second))
        return paired_p_value(*counts)
