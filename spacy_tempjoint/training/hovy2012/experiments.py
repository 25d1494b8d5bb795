"""The experiments of Hovy et al. 2012, section 5, on public corpora."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy

from ...kernels.baselines import closest, syntactic_head
from ...kernels.kernel import PARTS, Settings
from ...kernels.trees import VIEWS
from ..examples import read_golds
from ..tempeval2 import read_tempeval2
from .folds import CrossValidation, Result
from .page import Table, prf_cells
from .parsed import Parsed, parse, read_parsed
from .tasks import Task, dating_pairs, describe_task, fluent_pairs, overlap_pairs, task_c_pairs

FEATURES, KERNELS = "Features", "Features and kernels"
SYSTEMS = {FEATURES: PARTS[:1], KERNELS: PARTS}
CURVE_SHARES = (0.1, 0.25, 0.5, 0.75)

_PAPER = {"events": "0.76", "fluents": "0.72", "task C": "0.65"}
# HyperRED does not name its articles, whose sentences are neighbours.
_SENTENCES_PER_BLOCK = 50


@dataclass
class Findings:
    name: str
    kind: str
    sizes: list[int]
    systems: dict[str, Result]
    ablations: dict[str, Result]
    curves: dict[str, list[Result]]


def run_experiments(
    config_path: Path, corpora: Path, data: Path
) -> tuple[dict[str, Table], list[Findings]]:
    """The tables, by their names in the page, and what lies behind them."""
    config: Any = spacy.util.load_config(config_path)
    settings = Settings(**config["initialize"]["components"]["tempjoint_kernel_linker"]["settings"])
    parser, cache = config["paths"]["parser"], data / "parsed"
    news, hyperred = (
        read_parsed([data / split / f"{name}.spacy" for split in ("train", "dev")], parser, cache)
        for name in ("news", "hyperred")
    )
    held_out = {gold.id for gold in read_golds(data / "test" / "tbdense.spacy")}
    tempeval2 = [gold for gold in read_tempeval2(corpora / "tempeval2") if gold.id not in held_out]

    def folds(task: Task, texts: list[Parsed], block: int = 1) -> CrossValidation:
        candidates, labels = describe_task(task, texts)
        return CrossValidation(
            candidates, labels, [c.source // block for c in candidates], settings
        )

    task_c = _task_c_table(folds(task_c_pairs, parse(tempeval2, parser, cache)))
    findings = [
        study("Events, all times", "events", folds(overlap_pairs, news)),
        study("Events, dates only", "events", folds(dating_pairs, news)),
        study("Fluents", "fluents", folds(fluent_pairs, hyperred, _SENTENCES_PER_BLOCK)),
    ]
    tables: dict[str, Callable[[list[Findings]], Table]] = {
        "sizes": _sizes_table,
        "systems": _systems_table,
        "t-tests": _significance_table,
        "ablations": _ablation_table,
    }
    return {name: table(findings) for name, table in tables.items()} | {"task C": task_c}, findings


def study(name: str, kind: str, folds: CrossValidation) -> Findings:
    filtered = kind == "fluents"
    systems = {"Closest": folds.score(closest(folds.candidates))}
    if not filtered:
        systems["Syntactic head"] = folds.score(syntactic_head(folds.candidates))
    systems |= {system: folds.link(parts, filtered=filtered) for system, parts in SYSTEMS.items()}
    ablations = {view: folds.link(set(PARTS) - {view}, filtered=filtered) for view in VIEWS}
    if filtered:
        ablations["type filter"] = folds.link(PARTS, filtered=False)
    curves = {
        system: [
            *(folds.link(parts, filtered=filtered, share=share) for share in CURVE_SHARES),
            systems[system],
        ]
        for system, parts in SYSTEMS.items()
    }
    sizes = [folds.n_documents, len(folds.candidates), int(folds.is_linked.sum())]
    return Findings(name, kind, sizes, systems, ablations, curves)


def _sizes_table(findings: list[Findings]) -> Table:
    rows = [[found.name, *(f"{size:,}" for size in found.sizes)] for found in findings]
    return [["Task", "Documents or blocks", "Pairs", "Linked"], *rows]


def _systems_table(findings: list[Findings]) -> Table:
    rows = [
        [found.name, system, *prf_cells(result.pooled), _PAPER[found.kind] * (system == KERNELS)]
        for found in findings
        for system, result in found.systems.items()
    ]
    return [["Task", "System", "Precision", "Recall", "F1", "The paper's F1, on other data"], *rows]


def _significance_table(findings: list[Findings]) -> Table:
    table = [["Task", "System", "Against", "Gain in F1", "p"]]
    for found in findings:
        names = list(found.systems)
        for system in SYSTEMS:
            for other in names[: names.index(system)]:
                result, rival = found.systems[system], found.systems[other]
                p = result.p_value(rival)
                shown = "< 0.001" if p < 0.001 else f"{p:.3f}"
                table.append([found.name, system, other, _gain(result, rival), shown])
    return table


def _ablation_table(findings: list[Findings]) -> Table:
    table = [["Left out", *(found.name for found in findings)]]
    for part in dict.fromkeys(part for found in findings for part in found.ablations):
        changes = (
            _gain(found.ablations[part], found.systems[KERNELS]) if part in found.ablations else ""
            for found in findings
        )
        table.append([part.capitalize(), *changes])
    return table


def _gain(result: Result, other: Result) -> str:
    return f"{result.pooled.fscore - other.pooled.fscore:+z.3f}"


def _task_c_table(folds: CrossValidation) -> Table:
    label, count = Counter(folds.labels.tolist()).most_common(1)[0]
    n_pairs = len(folds.labels)
    return [
        ["System", f"Accuracy on {n_pairs} pairs", "The paper's, on the task's test set"],
        [f"Always {label}", f"{count / n_pairs:.3f}", ""],
        *(
            [system, f"{folds.task_c_accuracy(parts):.3f}", _PAPER["task C"] * (system == KERNELS)]
            for system, parts in SYSTEMS.items()
        ),
    ]


def plot_curves(findings: list[Findings], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.2), layout="constrained")
    percentages = [100 * share for share in (*CURVE_SHARES, 1)]
    panels = figure.subplots(1, len(findings), sharey=True, squeeze=False)[0]
    for panel, found in zip(panels, findings, strict=True):
        for (system, results), style in zip(found.curves.items(), ("s--", "o-"), strict=True):
            panel.plot(percentages, [r.pooled.fscore for r in results], style, label=system)
        panel.set(title=found.name, xlabel="Training documents used (%)")
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("F1")
    panels[0].legend()
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=100)
