"""Drops fluents whose arguments are of the wrong types for their relation."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from .candidates import Candidate


@dataclass
class TypeFilter:
    """Counts, for each relation, the types of the subjects and objects of its training fluents.

    A type is an entity label or, outside an entity, the part of speech.
    """

    counts: dict[str, list[dict[str, int]]]
    min_probability: float

    @classmethod
    def fit(cls, candidates: Iterable[Candidate], min_probability: float) -> TypeFilter:
        types = defaultdict(list)
        for fluent in {candidate.target: candidate for candidate in candidates}.values():
            types[fluent.type].append(fluent.entity_types)
        counts = {
            relation: [dict(Counter(argument)) for argument in zip(*rows, strict=True)]
            for relation, rows in types.items()
        }
        return cls(counts, min_probability)

    def allows(self, candidate: Candidate) -> bool:
        """The candidate is counted too, so a rare or unknown relation rules nothing out."""
        return all(
            (seen.get(type_, 0) + 1) / (sum(seen.values()) + 1) >= self.min_probability
            for seen, type_ in zip(
                self.counts.get(candidate.type, ()), candidate.entity_types, strict=False
            )
        )
