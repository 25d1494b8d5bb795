"""Trains and scores each model once, keeping every result as it finishes."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config, load_model

from ..models.frozen import FrozenEncoder
from ..training.examples import read_golds
from .corpus import instances
from .measure import measure
from .results import CLASS_WEIGHTS, MODELS, RARE_LABELS, result_path, sweep_name

Settings = dict[str, Any]
_MATRES: Settings = {"training.eval_frequency": 225}
MATRES_SETTINGS: dict[str, Settings] = {
    "single_task": _MATRES,
    "multi_task": _MATRES,
    "pipeline_joint": _MATRES | {"training.before_update.gold_epochs": 1},
    "structured_joint": {
        "components.tempjoint_resolver.objective.event_weight": 1.0,
        "training.max_epochs": 2,
        "training.eval_frequency": 75,
    },
}
"""Where MATRES differs from the configs. It has about four times TB-Dense's instances."""


@dataclass(frozen=True)
class Experiment:
    """The folders of an experiment, and config settings that apply to all of its runs."""

    configs: Path
    data: Path
    trained: Path
    results: Path
    cache: Path
    settings: Settings

    def run_all(self, n_seeds: int) -> None:
        for seed in range(n_seeds):
            for scheme in ("tbdense", "matres"):
                for model in MODELS:
                    self.run(scheme, model, seed)
            for weight in CLASS_WEIGHTS[1:]:
                self.run("tbdense", "single_task", seed, weight)

    def run(self, scheme: str, model: str, seed: int, class_weight: int = 1) -> None:
        name = model if class_weight == 1 else sweep_name(class_weight)
        result = result_path(self.results, scheme, name, seed)
        if result.exists():
            print(f"{result} is there already; delete it to train that model again.")
            return
        settings = {}
        if class_weight != 1:
            weights = dict.fromkeys(RARE_LABELS, class_weight)
            settings["components.tempjoint_pairs.teacher.label_weights"] = weights
        started = time.process_time()
        nlp = load_model(self.train(scheme, model, seed, name, settings))
        counts = measure(nlp, read_golds(self.data / scheme / "test.spacy"), model)
        run = {"dev": nlp.meta["performance"]["tlinks_f"], "seconds": time.process_time() - started}
        result.parent.mkdir(parents=True, exist_ok=True)
        result.write_text(json.dumps(run | counts))

    def train(self, scheme: str, model: str, seed: int, name: str, settings: Settings) -> Path:
        """As `spacy train` does, but in this process. Returns the best pipeline on dev."""
        overrides = {
            "vars.scheme": scheme,
            "system.seed": seed,
            "paths.train": str(self.data / scheme / "train.spacy"),
            "paths.dev": str(self.data / scheme / "dev.spacy"),
            "paths.cache": str(self.cache),
        }
        if model == "structured_joint":
            start = self.trained / scheme / "pipeline_joint" / str(seed) / "model-best"
            overrides["paths.start"] = str(start)
        overrides |= MATRES_SETTINGS[model] if scheme == "matres" else {}
        config = load_config(self.configs / f"{model}.cfg", overrides | self.settings | settings)
        encoder = FrozenEncoder(config["paths"]["encoder"], config["vars"]["n_layers"], self.cache)
        golds = read_golds(Path(config["paths"]["train"]))
        encoder.prepare(instance.text for gold in golds for instance in instances(gold))
        output = self.trained / scheme / name / str(seed)
        output.mkdir(parents=True, exist_ok=True)
        print(f"Training {output}", flush=True)
        train(init_nlp(config), output)
        return output / "model-best"
