"""What the user's label names mean."""

from collections.abc import Mapping, Sequence

from ...labels import TIME_TYPES
from ...reasoning.algebra import DEFINITE
from ..news import TIMEML_LABELS

UserMapping = Mapping[str, str | Sequence[str]]
Meaning = tuple[str, ...]

IGNORE = "IGNORE"
DOCUMENT_DATE_LABEL = "DCT"
MENTION_LABELS = ("EVENT", *TIME_TYPES, DOCUMENT_DATE_LABEL)
RELATIONS = (*DEFINITE, "VAGUE")

_OVERLAPS = ("INCLUDES", "IS_INCLUDED", "SIMULTANEOUS")
_BUILT_IN: dict[str, Meaning] = {
    **TIMEML_LABELS,
    # As in TempEval-1 and TempEval-2, where OVERLAP is any shared stretch of time.
    "OVERLAP": _OVERLAPS,
    "BEFORE_OR_OVERLAP": ("BEFORE", *_OVERLAPS),
    "OVERLAP_OR_AFTER": ("AFTER", *_OVERLAPS),
    **dict.fromkeys(["NONE", "UNKNOWN", "SIGNAL"], (IGNORE,)),
    **dict.fromkeys(["TIMEX", "TIMEX3"], ("DATE",)),
    **{label: (label,) for label in MENTION_LABELS},
}


def _plain(label: str) -> str:
    return label.strip().upper().replace("-", "_")


class LabelMap:
    """The built-in meanings and the user's own, in any letter case."""

    def __init__(self, mapping: UserMapping) -> None:
        self._meanings = dict(_BUILT_IN)
        for name, target in mapping.items():
            parts = target.replace("|", ",").split(",") if isinstance(target, str) else target
            meaning = tuple(dict.fromkeys(map(_plain, parts)))
            is_single = len(meaning) == 1 and meaning[0] in (*MENTION_LABELS, IGNORE)
            if not meaning or not (is_single or set(meaning) <= set(RELATIONS)):
                raise ValueError(
                    f"{name!r} cannot mean {target!r}. A link's label means one or more of "
                    f"{', '.join(RELATIONS)}; a span's means one of {', '.join(MENTION_LABELS)}; "
                    f"either can mean {IGNORE}."
                )
            self._meanings[_plain(name)] = meaning

    def meaning(self, label: str, allowed: Sequence[str]) -> Meaning | None:
        meaning = self._meanings.get(_plain(label))
        return meaning if meaning and meaning[0] in (*allowed, IGNORE) else None
