"""The feature kernel, and its sum with a tree kernel for each view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .subset_trees import Bags, Numbers, Tree, TreeKernel
from .trees import VIEWS

PARTS = ("features", *VIEWS)


@dataclass(frozen=True)
class Settings:
    """What training can be told. The defaults were chosen on the dev split."""

    decay: float = 0.1
    """The weight of a tree fragment, for each node that it expands."""
    degree: int = 2
    """Of the polynomial kernel on the features."""
    cost: float = 0.5
    """The SVM's C."""
    min_type_probability: float = 0.01
    """The threshold of the type filter; 0 turns it off."""

    def __post_init__(self) -> None:
        checks = {
            "decay": (0 < self.decay <= 1, "above 0 and at most 1"),
            "degree": (isinstance(self.degree, int) and self.degree >= 1, "a whole number from 1"),
            "cost": (self.cost > 0, "above 0"),
            "min_type_probability": (0 <= self.min_type_probability < 1, "from 0 to below 1"),
        }
        for name, (is_valid, expected) in checks.items():
            if not is_valid:
                raise ValueError(f"{name} must be {expected}; got {getattr(self, name)!r}.")


class Instance(NamedTuple):
    features: tuple[str, ...]
    trees: tuple[Tree, ...]


class Kernel:
    """Compares an instance with each of `instances`."""

    def __init__(self, instances: Sequence[Instance], settings: Settings) -> None:
        self.settings = settings
        self._features = Bags([instance.features for instance in instances])
        self._n_features = np.array([len(instance.features) for instance in instances])
        self._views = [
            TreeKernel([instance.trees[view] for instance in instances], settings.decay)
            for view in range(len(VIEWS))
        ]

    def parts(self, instance: Instance) -> Numbers:
        """A row for each of `PARTS`, normalised."""
        features, trees = instance
        cosines = self._features.dot(features) / np.sqrt(self._n_features * len(features))
        views = (view.normalized(tree) for view, tree in zip(self._views, trees, strict=True))
        return np.stack([cosines**self.settings.degree, *views])

    def __call__(self, instance: Instance) -> Numbers:
        return self.parts(instance).sum(axis=0)


def gram_matrices(instances: Sequence[Instance], settings: Settings) -> Numbers:
    """A square matrix for each of `PARTS`, in single precision."""
    kernel = Kernel(instances, settings)
    grams = np.empty((len(PARTS), len(instances), len(instances)), dtype=np.float32)
    for i, instance in enumerate(instances):
        grams[:, i] = kernel.parts(instance)
    return grams
