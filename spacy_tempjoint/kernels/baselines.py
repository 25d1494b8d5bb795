"""The baselines of Hovy et al. 2012, section 5.2. Each says which candidates are linked."""

from collections.abc import Hashable, Sequence

from .candidates import Candidate


def closest(candidates: Sequence[Candidate]) -> list[bool]:
    """Each time goes to the event or fluent that is the fewest tokens away, or to all that tie."""
    least: dict[Hashable, int] = {}
    for candidate in candidates:
        least[candidate.time] = min(
            candidate.distance, least.get(candidate.time, candidate.distance)
        )
    return [candidate.distance == least[candidate.time] for candidate in candidates]


def syntactic_head(candidates: Sequence[Candidate]) -> list[bool]:
    """Each time goes to its head in the parse, if that is an event."""
    return [candidate.is_head for candidate in candidates]
