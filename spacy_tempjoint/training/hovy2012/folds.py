"""Ten-fold cross-validation on Gram matrices that are computed once."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.scorer import PRFScore

from ...kernels.candidates import Candidate, best_times
from ...kernels.kernel import PARTS, Settings, gram_matrices
from ...kernels.subset_trees import Numbers
from ...kernels.svm import fit_one_against_all
from ...kernels.type_filter import TypeFilter
from ...models.layout import Ints
from .tasks import UNLINKED

N_FOLDS = 10
TASK_C_LABELS = ("BEFORE", "AFTER", "OVERLAP")

Flags = NDArray[np.bool_]


def count_links(predicted: Flags, wanted: Flags) -> PRFScore:
    counts = PRFScore()
    counts.score_set(set(np.flatnonzero(predicted)), set(np.flatnonzero(wanted)))
    return counts


class Result(NamedTuple):
    pooled: PRFScore
    fold_f1s: list[float]

    def p_value(self, other: Result) -> float:
        """Of a paired, two-tailed t-test on the folds' F1."""
        from scipy.stats import ttest_rel

        return float(ttest_rel(self.fold_f1s, other.fold_f1s).pvalue)


class CrossValidation:
    """The candidates of one task. Those with the same number in `documents` share a fold."""

    def __init__(
        self,
        candidates: list[Candidate],
        labels: Sequence[str],
        documents: Sequence[int],
        settings: Settings,
    ) -> None:
        self.candidates = candidates
        self.labels = np.array(labels)
        self.is_linked = self.labels != UNLINKED
        self.settings = settings
        numbers, indices = np.unique(documents, return_inverse=True)
        self.n_documents = len(numbers)
        self._shuffled = np.random.default_rng(0).permutation(self.n_documents)[indices]
        self.folds = self._shuffled % N_FOLDS
        self._grams = gram_matrices([candidate.instance for candidate in candidates], settings)

    def split(self, fold: int, share: float = 1.0) -> tuple[Ints, Ints]:
        """Training rows, from that share of the other folds' documents; and test rows."""
        is_used = (self.folds != fold) & (self._shuffled < share * self.n_documents)
        return np.flatnonzero(is_used), np.flatnonzero(self.folds == fold)

    def score(self, predicted: Sequence[bool] | Flags) -> Result:
        predicted = np.asarray(predicted)
        in_folds = (self.folds == fold for fold in range(N_FOLDS))
        return Result(
            count_links(predicted, self.is_linked),
            [count_links(predicted[rows], self.is_linked[rows]).fscore for rows in in_folds],
        )

    def link(self, parts: Collection[str], *, filtered: bool, share: float = 1.0) -> Result:
        """Score the SVM on those of `PARTS`. A link that the type filter drops is a miss."""
        gram, margins = self._gram(parts), np.full(len(self.candidates), -np.inf)
        for fold in range(N_FOLDS):
            train, test = self.split(fold, share)
            if filtered:
                seen = (self.candidates[i] for i in train)
                type_filter = TypeFilter.fit(seen, self.settings.min_type_probability)
                is_allowed = np.array([type_filter.allows(c) for c in self.candidates])
                train, test = train[is_allowed[train]], test[is_allowed[test]]
            margins[test] = self._margins(gram, train, test, self.is_linked, [True], balanced=True)[
                :, 0
            ]
        predicted = np.zeros(len(margins), dtype=bool)
        predicted[best_times([c.target for c in self.candidates], margins.tolist())] = True
        return self.score(predicted)

    def task_c_accuracy(self, parts: Collection[str]) -> float:
        """Every pair gets one of `TASK_C_LABELS`, so any other gold label is an error."""
        gram, n_right = self._gram(parts), 0
        for fold in range(N_FOLDS):
            train, test = self.split(fold)
            margins = self._margins(gram, train, test, self.labels, TASK_C_LABELS, balanced=False)
            n_right += (np.array(TASK_C_LABELS)[margins.argmax(axis=1)] == self.labels[test]).sum()
        return n_right / len(self.labels)

    def _gram(self, parts: Collection[str]) -> Numbers:
        return np.sum(self._grams, axis=0, where=np.isin(PARTS, list(parts))[:, None, None])

    def _margins(
        self,
        gram: Numbers,
        train: Ints,
        test: Ints,
        answers: NDArray,
        labels: Sequence,
        *,
        balanced: bool,
    ) -> Numbers:
        weights, intercepts = fit_one_against_all(
            gram[np.ix_(train, train)],
            answers[train].tolist(),
            labels,
            self.settings.cost,
            balanced=balanced,
        )
        return gram[np.ix_(test, train)] @ weights + intercepts
