"""What each trained head can say. Changing these means training again."""

from itertools import accumulate

SCHEMES = ("default", "matres", "tbdense")
TIME_TYPES = ("DATE", "TIME", "DURATION", "SET")
FLUENT_ROLES = ("start", "end", "point", "duration")

EVENT_ATTRIBUTES = {
    "event_class": (
        "OCCURRENCE",
        "REPORTING",
        "I_ACTION",
        "STATE",
        "I_STATE",
        "ASPECTUAL",
        "PERCEPTION",
    ),
    "tense": ("NONE", "PAST", "PRESENT", "FUTURE", "INFINITIVE", "PRESPART", "PASTPART"),
    "aspect": ("NONE", "PERFECTIVE", "PROGRESSIVE", "PERFECTIVE_PROGRESSIVE"),
    "polarity": ("POS", "NEG"),
    "modality": ("NONE", "would", "could", "may", "might", "can", "must", "should"),
    "status": ("actual", "negated", "planned", "hypothetical"),
}


def _columns(widths: dict[str, int]) -> dict[str, slice]:
    ends = accumulate(widths.values())
    return {
        name: slice(end - width, end)
        for (name, width), end in zip(widths.items(), ends, strict=True)
    }


EVENT_COLUMNS = _columns(
    dict.fromkeys(SCHEMES, 2)
    | {name: len(values) for name, values in EVENT_ATTRIBUTES.items()}
    | {"rank": 1}
)
"""The event tagger's output: no or yes for each scheme, each attribute, and the rank score."""

TIME_TAGS = ("O", *(f"{position}-{type_}" for type_ in TIME_TYPES for position in "BI"))

PAIR_COLUMNS = _columns(dict.fromkeys(SCHEMES, 7))
"""The pair scorer's output: the six labels and NONE, for each scheme."""

FLUENT_LABELS = ("none", *FLUENT_ROLES)
