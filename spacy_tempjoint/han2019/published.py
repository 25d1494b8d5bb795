"""The figures that Han et al. (2019) report, in per cent."""

EVENTS = {
    "tbdense": (88.6, 89.2, 90.3, 90.9),
    "matres": (86.9, 86.4, 87.2, 87.8),
}
"""Table 3, in the order of `MODELS`, as are the next two."""
RELATIONS = {
    "tbdense": (44.3, 48.4, 48.5, 49.4),
    "matres": (57.2, 58.7, 58.5, 59.6),
}
RELATIONS_WITH_GOLD_EVENTS = {
    "tbdense": (61.9, 64.5),
    "matres": (75.3, 75.5),
}

BY_LABEL: dict[tuple[str, str], dict[str, tuple[float, float, float]]] = {
    ("tbdense", "pipeline_joint"): {
        "BEFORE": (59.0, 46.9, 52.3),
        "AFTER": (69.3, 45.3, 54.8),
        "VAGUE": (45.1, 55.0, 49.5),
        "all": (51.5, 45.9, 48.5),
    },
    ("tbdense", "structured_joint"): {
        "BEFORE": (59.8, 46.9, 52.6),
        "AFTER": (71.9, 46.7, 56.6),
        "VAGUE": (45.9, 55.8, 50.4),
        "all": (52.6, 46.5, 49.4),
    },
    ("matres", "structured_joint"): {"all": (59.0, 60.2, 59.6)},
}
"""Precision, recall and F1, from tables 2 and 4."""

CONSISTENCY_GAIN = {"tbdense": 0.9, "matres": 1.0}
"""Section 6.4."""
MATRES_ERRORS = {"missed_event": 189, "false_pair": 135, "vague": 87}
"""Table 7."""
