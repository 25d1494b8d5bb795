"""Support vector machines on the summed kernel. Only fitting them needs scikit-learn."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .kernel import Instance, Kernel, Settings
from .subset_trees import Numbers


def fit_one_against_all(
    gram: Numbers, answers: Sequence[Any], labels: Sequence[Any], cost: float, *, balanced: bool
) -> tuple[Numbers, Numbers]:
    """An SVM for each label: the weights of the instances (instances, labels), and intercepts.

    With `balanced`, the instances with a label weigh as much as those without it.
    """
    from sklearn.svm import SVC

    weights, intercepts = np.zeros((len(answers), len(labels))), np.zeros(len(labels))
    for column, label in enumerate(labels):
        has_label = np.array([answer == label for answer in answers])
        if has_label.all() or not has_label.any():
            intercepts[column] = 1 if has_label.any() else -1
            continue
        svm = SVC(C=cost, kernel="precomputed", class_weight="balanced" if balanced else None)
        svm.fit(gram, has_label)
        weights[svm.support_, column], intercepts[column] = svm.dual_coef_[0], svm.intercept_[0]
    return weights, intercepts


@dataclass
class Classifier:
    """The support vectors of one SVM for each label."""

    labels: list[str]
    support: list[Instance]
    weights: Numbers
    intercepts: Numbers
    settings: Settings

    @classmethod
    def fit(
        cls,
        instances: Sequence[Instance],
        answers: Sequence[str],
        labels: Sequence[str],
        settings: Settings,
        *,
        balanced: bool,
    ) -> Classifier:
        rows = map(Kernel(instances, settings), instances)
        gram = np.fromiter(rows, dtype=(float, len(instances)), count=len(instances))
        weights, intercepts = fit_one_against_all(
            gram, answers, labels, settings.cost, balanced=balanced
        )
        used = np.flatnonzero(weights.any(axis=1)).tolist()
        return cls(list(labels), [instances[i] for i in used], weights[used], intercepts, settings)

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(self.support, self.settings)

    def margins(self, instance: Instance) -> Numbers:
        return self._kernel(instance) @ self.weights + self.intercepts

    def best_label(self, instance: Instance) -> str:
        return self.labels[self.margins(instance).argmax()]

    def to_plain(self) -> dict[str, Any]:
        """Values that JSON can hold."""
        return {
            "labels": self.labels,
            "support": [list(instance) for instance in self.support],
            "weights": self.weights.tolist(),
            "intercepts": self.intercepts.tolist(),
            "settings": asdict(self.settings),
        }

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Classifier:
        return cls(
            plain["labels"],
            [
                Instance(tuple(features), tuple(tuple(map(tuple, tree)) for tree in trees))
                for features, trees in plain["support"]
            ],
            np.array(plain["weights"]).reshape(-1, len(plain["labels"])),
            np.array(plain["intercepts"]),
            Settings(**plain["settings"]),
        )
