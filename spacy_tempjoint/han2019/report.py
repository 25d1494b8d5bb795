"""Writes the tables and the plot of the page, with the paper's figures in brackets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ..reasoning.algebra import LABELS, NONE
from . import published
from .results import CLASS_WEIGHTS, MODELS, RARE_LABELS, Results, sweep_name

CORPORA = {"tbdense": "TB-Dense", "matres": "MATRES"}
PLOT = "images/han2019_class_weights.svg"
_TITLES = dict(
    zip(MODELS, ("Single-task", "Multi-task", "Pipeline joint", "Structured joint"), strict=True)
)
_SINGLE, _MULTI, _PIPELINE, _STRUCTURED = MODELS
_ERRORS = {
    "missed_event": "1. A gold pair with an event that was not found",
    "false_pair": "2. A link where the corpus has no pair",
    "vague": "3. VAGUE for another label, or the reverse",
    "other_label": "Another wrong label",
    "unlinked": "Both events found, but never paired",
}
_TOLERANCE = 1.5

Row = Sequence[str]


def _table(header: Row, rows: Iterable[Row]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def _beside(ours: float, theirs: float | None = None, spec: str = ".1f") -> str:
    return f"{ours:{spec}}" + ("" if theirs is None else f" ({theirs:{spec}})")


def _models(results: Results) -> str:
    def row(scheme: str, i: int, model: str) -> Row:
        with_gold = dict(enumerate(published.RELATIONS_WITH_GOLD_EVENTS[scheme])).get(i)
        return [
            CORPORA[scheme],
            _TITLES[model],
            _beside(results.events(scheme, model), published.EVENTS[scheme][i]),
            _beside(results.f1(scheme, model), published.RELATIONS[scheme][i]),
            _beside(results.events(scheme, model, "events_whole")),
            _beside(results.f1(scheme, model, "relations_whole")),
            _beside(results.f1(scheme, model, "relations_gold"), with_gold) if with_gold else "",
            _beside(100 * float(np.mean(results.each(scheme, model, "dev")))),
        ]

    header = ["Corpus", "Model", "Events", "Relations", "Events, whole documents"]
    header += ["Relations, whole documents", "Relations, gold events", "Relations on dev"]
    rows = (row(scheme, i, model) for scheme in CORPORA for i, model in enumerate(MODELS))
    return f"Seeds: {results.n_seeds}.\n\n" + _table(header, rows)


def _labels(results: Results) -> str:
    def cells(scheme: str, model: str, label: str) -> Iterator[str]:
        theirs = published.BY_LABEL.get((scheme, model), {}).get(label, [None] * 3)
        return map(_beside, results.prf(scheme, model, label=label), theirs, strict=True)

    scored = {"tbdense": LABELS[:NONE], "matres": ("BEFORE", "AFTER", "SIMULTANEOUS")}
    header = ["Corpus", "Label", "Pipeline joint P", "R", "F1", "Structured joint P", "R", "F1"]
    rows = (
        [name, label, *cells(scheme, _PIPELINE, label), *cells(scheme, _STRUCTURED, label)]
        for scheme, name in CORPORA.items()
        for label in (*scored[scheme], "all")
    )
    return _table(header, rows)


def _ablated(results: Results, scheme: str, name: str) -> float:
    return results.f1(scheme, _STRUCTURED, "ablations", name)


def _ablations(results: Results) -> str:
    names = results.each("tbdense", _STRUCTURED, "ablations")[0]
    inexact = (sum(results.each(scheme, _STRUCTURED, "inexact")) for scheme in CORPORA)
    rows = [
        ["all", *(_beside(results.f1(scheme, _STRUCTURED)) for scheme in CORPORA)],
        *([name, *(_beside(_ablated(results, s, name)) for s in CORPORA)] for name in names),
        ["(documents not proved optimal under all)", *map(str, inexact)],
    ]
    return _table(["Constraints", *CORPORA.values()], rows)


def _sweep(results: Results, label: str) -> list[float]:
    return [results.f1("tbdense", sweep_name(w), "relations_gold", label) for w in CLASS_WEIGHTS]


def _class_weights(results: Results) -> str:
    rows = ([label, *map(_beside, _sweep(results, label))] for label in ("all", *RARE_LABELS))
    table = _table(["Class weight", *map(str, CLASS_WEIGHTS)], rows)
    return f"![F1 by class weight, as in the table below]({PLOT})\n\n{table}"


def _errors(results: Results) -> str:
    def cell(scheme: str, kind: str) -> str:
        counts = [run.get(kind, 0) for run in results.each(scheme, _STRUCTURED, "errors")]
        theirs = published.MATRES_ERRORS.get(kind) if scheme == "matres" else None
        return _beside(float(np.mean(counts)), theirs, ".0f")

    rows = ([name, *(cell(scheme, kind) for scheme in CORPORA)] for kind, name in _ERRORS.items())
    return _table(["Pairs", *CORPORA.values()], rows)


def _significance(results: Results) -> str:
    rows = (
        [
            name,
            str(len(results.each(scheme, _STRUCTURED, "documents")[0])),
            f"{results.f1(scheme, _STRUCTURED) - results.f1(scheme, _PIPELINE):+.1f}",
            f"{results.p_value(scheme, _STRUCTURED, _PIPELINE):.2f}",
        ]
        for scheme, name in CORPORA.items()
    )
    return _table(["Corpus", "Documents", "Structured less pipeline joint", "p"], rows)


def _targets(results: Results) -> str:
    rows = (
        [
            name,
            what,
            _beside(ours, theirs),
            "yes" if round(ours - theirs, 1) >= -_TOLERANCE else "**no**",
        ]
        for scheme, name in CORPORA.items()
        for what, ours, theirs in (
            ("Relations", results.f1(scheme, _STRUCTURED), published.RELATIONS[scheme][-1]),
            ("Events", results.events(scheme, _STRUCTURED), published.EVENTS[scheme][-1]),
        )
    )
    return _table(["Corpus", "Structured joint", "F1", f"At most {_TOLERANCE} below"], rows)


def _gains(results: Results, scheme: str) -> Iterator[tuple[str, float, float]]:
    """Each gain that the paper claims: what it is, ours and theirs."""
    relations, events = published.RELATIONS[scheme], published.EVENTS[scheme]
    for better, worse in ((1, 0), (3, 2), (3, 0)):
        ours = results.f1(scheme, MODELS[better]) - results.f1(scheme, MODELS[worse])
        claim = f"{_TITLES[MODELS[better]]} beats {_TITLES[MODELS[worse]].lower()}, end to end"
        yield claim, ours, relations[better] - relations[worse]
    ours = results.events(scheme, _STRUCTURED) - results.events(scheme, _SINGLE)
    yield "Structured joint beats single-task on events", ours, events[3] - events[0]
    single, multi = (results.f1(scheme, model, "relations_gold") for model in (_SINGLE, _MULTI))
    theirs = published.RELATIONS_WITH_GOLD_EVENTS[scheme]
    yield "Multi-task beats single-task with gold events", multi - single, theirs[1] - theirs[0]
    ours = _ablated(results, scheme, "without transitivity")
    ours -= _ablated(results, scheme, "without either of those two")
    yield "Event-relation consistency helps", ours, published.CONSISTENCY_GAIN[scheme]


def _findings(results: Results) -> str:
    def cell(ours: float, theirs: float) -> str:
        gain = round(ours, 1) + 0.0
        verdict = "yes" if gain >= theirs / 2 else "weaker" if gain > 0 else "**no**"
        return f"{verdict}: {_beside(gain, theirs, '+.1f')}"

    rows = (
        [gains[0][0], *(cell(ours, theirs) for _, ours, theirs in gains)]
        for gains in zip(*(_gains(results, scheme) for scheme in CORPORA), strict=True)
    )
    return _table(["Does it reproduce?", *CORPORA.values()], rows)


def _plot(results: Results, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for label, marker in zip(("all", *RARE_LABELS), "os^x", strict=True):
        axes.plot(CLASS_WEIGHTS, _sweep(results, label), marker=marker, label=label)
    axes.set(xlabel="Weight of the three rare labels", ylabel="F1", xticks=CLASS_WEIGHTS)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    with rc_context({"svg.hashsalt": "han2019", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


TABLES = {
    "targets": _targets,
    "findings": _findings,
    "models": _models,
    "labels": _labels,
    "ablations": _ablations,
    "class_weights": _class_weights,
    "errors": _errors,
    "significance": _significance,
}


def write_page(results: Results, page: Path) -> None:
    """Replace each table between its `<!-- name -->` and `<!-- end -->`, or else append it."""
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    for name, table in TABLES.items():
        block = f"<!-- {name} -->\n{table(results)}<!-- end -->"
        old = re.search(rf"<!-- {name} -->.*?<!-- end -->", text, re.DOTALL)
        text = text.replace(old[0], block) if old else f"{text}\n{block}\n"
    _plot(results, page.parent / PLOT)
    page.write_text(text, encoding="utf-8")
