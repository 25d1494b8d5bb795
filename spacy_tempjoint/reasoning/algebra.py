"""The labels, what they say about end points, and the transitivity tables that follow."""

from functools import cache
from itertools import combinations, product

LABELS = ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "VAGUE", "NONE")
BEFORE, AFTER, INCLUDES, IS_INCLUDED, SIMULTANEOUS, VAGUE, NONE = range(len(LABELS))
DEFINITE = LABELS[:VAGUE]
INVERSE: dict[str, str] = {
    "BEFORE": "AFTER",
    "AFTER": "BEFORE",
    "INCLUDES": "IS_INCLUDED",
    "IS_INCLUDED": "INCLUDES",
    "SIMULTANEOUS": "SIMULTANEOUS",
    "VAGUE": "VAGUE",
    "NONE": "NONE",
}
INVERSE_IDS = tuple(LABELS.index(INVERSE[label]) for label in LABELS)
START_ORDER = {"INCLUDES": "BEFORE", "IS_INCLUDED": "AFTER"}
"""What a label becomes where only starts are compared, as in MATRES. The others stay."""

# A known place on a calendar: (frame, begin, end), end exclusive. Frames are not comparable.
Extent = tuple[str, int, int]

A_START, A_END, B_START, B_END = range(4)
# By label id, each (p, q) such that a link from a to b says p <= q.
# INCLUDES and IS_INCLUDED also say that their two orderings are not both equalities.
ORDERINGS: tuple[tuple[tuple[int, int], ...], ...] = (
    ((A_END, B_START),),
    ((B_END, A_START),),
    ((A_START, B_START), (B_END, A_END)),
    ((B_START, A_START), (A_END, B_END)),
    ((A_START, B_START), (B_START, A_START), (A_END, B_END), (B_END, A_END)),
    (),
    (),
)


def compare_intervals(a: tuple[int, int], b: tuple[int, int]) -> str:
    """The label from one (start, end) to another; VAGUE for a partial overlap."""
    points = (*a, *b)
    for label in (SIMULTANEOUS, BEFORE, AFTER, INCLUDES, IS_INCLUDED):
        if all(points[p] <= points[q] for p, q in ORDERINGS[label]):
            return LABELS[label]
    return "VAGUE"


def compare_extents(a: Extent, b: Extent) -> str:
    """The label from one extent to another; VAGUE across frames."""
    return compare_intervals((a[1], a[2]), (b[1], b[2])) if a[0] == b[0] else "VAGUE"


@cache
def transitivity_table(strict: bool = False) -> dict[tuple[str, str], frozenset[str]]:
    """For the labels of (a, b) and (b, c), the labels that (a, c) may take.

    VAGUE and NONE constrain nothing and are always allowed, except that the `strict` table
    (Han et al. 2019, section 3.3.2) forbids VAGUE where the two labels entail a third.
    """
    # Six places are enough for every arrangement of three intervals.
    intervals = list(combinations(range(6), 2))
    between = {(a, b): compare_intervals(a, b) for a, b in product(intervals, repeat=2)}
    possible: dict[tuple[str, str], set[str]] = {}
    for a, b, c in product(intervals, repeat=3):
        possible.setdefault((between[a, b], between[b, c]), set()).add(between[a, c])
    table = dict.fromkeys(product(LABELS, LABELS), frozenset(LABELS))
    for key in product(DEFINITE, DEFINITE):
        entailed = strict and len(possible[key]) == 1
        table[key] = frozenset(possible[key] | ({"NONE"} if entailed else {"VAGUE", "NONE"}))
    return table
