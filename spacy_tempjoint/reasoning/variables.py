"""The objective of Han et al. 2019, equation 2, as costs of as few free variables as possible."""

from collections.abc import Iterable, Iterator

import numpy as np

from .algebra import INVERSE_IDS, LABELS, NONE, VAGUE
from .problem import Constraints, Problem, Solution
from .solvers import Nogood

# The values of a candidate's variable and of a couple's, as bit masks.
DROPPED, KEPT = 1 << 0, 1 << 1
_INVERSE = np.array(INVERSE_IDS)


class Variables:
    """A variable for each link, then for each undecided candidate, then for each couple.

    A link is a pair with its lower node first; under symmetry, it stands for both directions.
    Its variable is the label that it takes if both ends exist. What it earns by existing, its
    best score less that of NONE, goes to its undecided end. If it has two, it goes to a couple:
    a variable that nogoods hold equal to "both are kept". So dropping a candidate changes one
    variable, and event-relation consistency needs no constraint for the other links.
    """

    def __init__(self, problem: Problem, constraints: Constraints) -> None:
        self.constraints = constraints
        pairs, scores = problem.checked_arrays()
        self._merge_directions(pairs, scores, problem.n_nodes)
        scores = self.scores.copy() if constraints.one_label else self._scores_of_sets()
        none_scores = scores[:, NONE].copy()
        if constraints.event_consistency:
            scores[:, NONE] = -np.inf
        if not constraints.strict_table:
            # VAGUE constrains nothing, so no label that scores less is ever needed.
            scores[scores < np.maximum(scores[:, VAGUE], scores[:, NONE])[:, None]] = -np.inf
        best = scores.max(axis=1)

        self.candidates = np.array(sorted(problem.event_scores), dtype=int)
        gains = np.zeros(problem.n_nodes)
        for node, (as_other, as_event) in problem.event_scores.items():
            gains[node] = as_event - as_other
        undecided = np.zeros(problem.n_nodes, dtype=bool)
        earnings = best - none_scores
        if constraints.event_consistency:
            undecided[self.candidates] = True
            # The ends of a link that may not be NONE have to exist.
            required = self.links[np.isinf(earnings)]
            undecided[required] = False
            gains[required] = np.inf
        of_node = np.full(problem.n_nodes, -1)
        of_node[self.candidates] = len(self.links) + np.arange(len(self.candidates))
        is_open = undecided[self.links]
        rows, sides = (is_open & ~is_open[:, ::-1]).nonzero()
        np.add.at(gains, self.links[rows, sides], earnings[rows])
        coupled = is_open[:, 0] & is_open[:, 1]
        self.couples = of_node[self.links[coupled]]
        # Each undecided end of a link, as the link and the end's variable.
        self._open_links, self._open_variables = is_open.nonzero()[0], of_node[self.links[is_open]]
        self._open_ends: dict[int, list[int]] = {}
        for link, end in zip(self._open_links.tolist(), self._open_variables.tolist(), strict=True):
            self._open_ends.setdefault(link, []).append(end)

        gains = np.concatenate([gains[self.candidates], earnings[coupled]])
        binary = np.full((len(gains), len(LABELS)), np.inf)
        binary[:, 0], binary[:, 1] = np.maximum(gains, 0), np.maximum(-gains, 0)
        self.costs = np.concatenate([best[:, None] - scores, binary])

    def _merge_directions(self, pairs: np.ndarray, scores: np.ndarray, n_nodes: int) -> None:
        self.flipped = pairs[:, 0] > pairs[:, 1]
        pairs = np.array([np.minimum(*pairs.T), np.maximum(*pairs.T)]).T
        keys = pairs[:, 0] * n_nodes + pairs[:, 1]
        order = keys.argsort(kind="stable")
        is_first = np.ones(len(keys), dtype=bool)
        if self.constraints.symmetry:
            is_first[1:] = keys[order[1:]] != keys[order[:-1]]
        self.link_of_pair = np.empty_like(order)
        self.link_of_pair[order] = is_first.cumsum() - 1
        self.links = pairs[order[is_first]]
        self.scores = self._turn(scores)[order]
        if not is_first.all():
            self.scores = np.add.reduceat(self.scores, np.flatnonzero(is_first))

    def _turn(self, by_label: np.ndarray) -> np.ndarray:
        """Rows by label, from the direction of the pairs to that of the links, or back."""
        turned = by_label.copy()
        turned[self.flipped] = by_label[self.flipped][:, _INVERSE]
        return turned

    def _free_labels(self) -> np.ndarray:
        """Without `one_label`: the labels that pay, and that no constraint keeps a link from."""
        free = self.scores > 0
        free[:, :VAGUE] &= not self.constraints.transitivity
        free[:, NONE] &= not self.constraints.event_consistency
        return free

    def _scores_of_sets(self) -> np.ndarray:
        """Without `one_label`: a link holds its free labels, and at most one that competes."""
        free = np.where(self._free_labels(), self.scores, 0).sum(axis=1)
        scores = np.full_like(self.scores, -np.inf)
        scores[:, VAGUE] = free
        if self.constraints.transitivity:
            scores[:, :VAGUE] = self.scores[:, :VAGUE] + free[:, None]
        if self.constraints.event_consistency:
            none = self.scores[:, NONE]
            scores[:, NONE] = np.where(np.isinf(none), none, np.maximum(none, 0))
        return scores

    def labels(self, values: np.ndarray) -> np.ndarray:
        """The label of each link, NONE where an end is dropped."""
        labels = values[: len(self.links)].copy()
        labels[self._open_links[values[self._open_variables] == 0]] = NONE
        return labels

    def nogood(self, links: list[int], masks: Iterable[int]) -> Nogood:
        """Forbids these labels of these links, as long as all of their ends exist."""
        literals = tuple(zip(links, masks, strict=True))
        if self._open_ends.keys().isdisjoint(links):
            return literals
        ends = {variable for link in links for variable in self._open_ends.get(link, ())}
        return literals + tuple((variable, KEPT) for variable in sorted(ends))

    def broken_couples(self, values: np.ndarray) -> Iterator[Nogood]:
        """A nogood for each couple that claims more than its ends allow."""
        if not len(self.couples):
            return
        first = len(values) - len(self.couples)
        wrong = np.flatnonzero(values[first:] != values[self.couples].min(axis=1))
        for couple, ends in zip(
            (first + wrong).tolist(), self.couples[wrong].tolist(), strict=True
        ):
            if values[couple]:
                yield from (((couple, KEPT), (end, DROPPED)) for end in ends)
            else:
                yield ((couple, DROPPED), (ends[0], KEPT), (ends[1], KEPT))

    def solution(self, values: np.ndarray, labels: np.ndarray, exact: bool) -> Solution:
        """The result in terms of the problem's own pairs."""
        held = None
        if not self.constraints.one_label:
            held = self._free_labels() | (np.arange(len(LABELS)) == labels[:, None])
            held[:, VAGUE:] &= self.scores[:, VAGUE:] > 0
            held[labels == NONE, :NONE] = False
            best = np.where(held, self.scores, -np.inf).argmax(axis=1)
            labels = np.where(held.any(axis=1), best, labels)
            held = self._turn(held[self.link_of_pair])
        labels = labels[self.link_of_pair]
        labels = np.where(self.flipped, _INVERSE[labels], labels)
        kept = values[len(self.links) :][: len(self.candidates)]
        return Solution(labels, set(self.candidates[kept == 0].tolist()), exact, held)
