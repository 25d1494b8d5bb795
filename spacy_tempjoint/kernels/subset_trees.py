"""The subset-tree kernel (Collins and Duffy 2002) on flat trees."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.floating]
Term = tuple[str, ...]
"""A node's label, then the tokens under it."""
Tree = tuple[Term, ...]
"""The children of the root."""


class Bags:
    """Multisets in an inverted index, for dot products with all of them at once."""

    def __init__(self, bags: Sequence[Iterable[Hashable]]) -> None:
        owners = defaultdict(list)
        for i, bag in enumerate(bags):
            for item in bag:
                owners[item].append(i)
        self._postings = {
            item: np.unique(indices, return_counts=True) for item, indices in owners.items()
        }
        self._size = len(bags)

    def dot(self, bag: Iterable[Hashable]) -> NDArray[np.intp]:
        products = np.zeros(self._size, dtype=np.intp)
        for item, count in Counter(bag).items():
            if item in self._postings:
                owners, counts = self._postings[item]
                products[owners] += count * counts
        return products


class TreeKernel:
    """Counts the fragments that a tree shares with each of `trees`.

    A fragment holds all of a node's children or none, and weighs `decay` for each node that it
    expands. In a flat tree it is therefore one term, or the root with any subset of the terms
    expanded. Two roots with the same row of labels and m equal terms in the same places share
    fragments that weigh decay * (1 + decay) ** m in all, so no recursion is needed.
    """

    def __init__(self, trees: Sequence[Tree], decay: float) -> None:
        self.decay = decay
        self._terms = Bags(trees)
        by_shape = defaultdict(list)
        for i, tree in enumerate(trees):
            by_shape[_shape(tree)].append(i)
        self._roots = {
            shape: (np.array(indices), Bags([enumerate(trees[i]) for i in indices]))
            for shape, indices in by_shape.items()
        }
        self._norms = np.array([self._norm(tree) for tree in trees])

    def shared(self, tree: Tree) -> Numbers:
        weights = self.decay * self._terms.dot(tree)
        if same_shape := self._roots.get(_shape(tree)):
            indices, placed_terms = same_shape
            weights[indices] += self.decay * (1 + self.decay) ** placed_terms.dot(enumerate(tree))
        return weights

    def normalized(self, tree: Tree) -> Numbers:
        """The kernel scaled so that a tree scores 1 with itself."""
        return self.shared(tree) / (self._norms * self._norm(tree))

    def _norm(self, tree: Tree) -> float:
        n_term_pairs = sum(count**2 for count in Counter(tree).values())
        return (self.decay * (n_term_pairs + (1 + self.decay) ** len(tree))) ** 0.5


def _shape(tree: Tree) -> tuple[str, ...]:
    return tuple(term[0] for term in tree)
