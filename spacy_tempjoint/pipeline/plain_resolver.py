"""The resolver with the paper's own objective, which can also train the heads before it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.training import Example

from ..reasoning.algebra import VAGUE
from ..reasoning.objective import PlainObjective, scored_problem
from ..reasoning.resolver import Constraints, Problem
from ..sheet import Analysis, current_analysis
from .resolver import Resolver


class PlainResolver(Resolver):
    """`tempjoint_resolver` with an `objective`: it links events only, and reads no calendar.

    Where the heads' teachers leave their steps open, `update` finishes them with the SSVM loss.
    """

    # It has a loss to log, but no weights of its own.
    is_trainable = True
    model = None

    def __init__(
        self, name: str, *, min_score: float, constraints: Constraints, objective: PlainObjective
    ) -> None:
        super().__init__(name, min_score=min_score, constraints=constraints)
        self.objective = objective

    def problem(self, graph: Any, analysis: Analysis) -> Problem:
        assert analysis.pairs is not None
        pairs, probabilities = analysis.pairs
        if (pairs >= len(analysis.events)).any() or analysis.datings is not None:
            raise ValueError(
                f"With an objective, {self.name!r} links events only. Give 'tempjoint_pairs' the "
                "suggester spacy-tempjoint.event_pair_suggester.v1, and remove 'tempjoint_linker'."
            )
        scores = probabilities.astype(float)
        scores[:, :VAGUE][graph.beliefs[:, :VAGUE] < self.min_score] = -np.inf
        if analysis.events_are_given:
            return Problem(len(analysis.events), pairs, scores)
        beliefs = np.array([event["score"] for event in analysis.events])
        events = self.objective.event_weight * np.stack([1 - beliefs, beliefs], axis=1)
        return scored_problem(events, pairs, scores)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **kwargs: Any
    ) -> dict[str, float]:
        from ..training.structured import finish_steps

        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        if any(len(example.predicted) for example in examples):
            analyses = [current_analysis(example.predicted, self.name) for example in examples]
            losses[self.name] += finish_steps(examples, analyses, self.objective, self.constraints)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """End to end, under the paper protocol and in the corpus's own metric."""
        from ..training.dense import score_end_to_end

        return score_end_to_end(examples)
