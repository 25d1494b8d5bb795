"""Goes on training an exported model on users' labels, mixed with generated text."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy

from ...models.onnx_encoder import ENCODER_FOLDER
from ..examples import write_golds
from ..export import export_pipeline
from ..finetune_defaults import LEARN_RATE, REHEARSAL, STEPS
from ..generated import generate
from ..gold import Gold
from .reading import Labelled

CONFIG = Path(__file__).with_name("small.cfg")
"""A link to the project's configs/small.cfg, which a wheel holds as a file."""

_WORDS_PER_STEP = 1000
_WORDS_PER_PASSAGE = 25
_MOST_PASSAGES = 20_000
_N_SHOWN = 10
_SEED = 1


def finetune(
    labelled: Labelled,
    output: str | Path,
    *,
    dev: Labelled | None = None,
    model: str | Path = "small",
    steps: int = STEPS,
    learn_rate: float = LEARN_RATE,
    rehearsal: float = REHEARSAL,
) -> None:
    """Run `spacy train` from `model`, and export the result to `output`.

    `rehearsal` is the part of the training text that is generated. It keeps up what the labels
    do not cover. `dev` is only scored along the way: the last weights are the result.
    """
    from spacy.cli.train import train

    golds, output = labelled.checked(), Path(output)
    if steps < 1 or learn_rate <= 0 or not 0 <= rehearsal < 1:
        raise ValueError(
            "Expected 1 or more steps, a learn rate above 0, and a rehearsal from 0 to below 1; "
            f"got {steps}, {learn_rate} and {rehearsal}."
        )
    if not all(map(find_spec, ("spacy_transformers", "onnx"))):
        raise ValueError("Training needs more packages: pip install 'spacy-tempjoint[train]'.")
    start, width = _starting_point(str(model))
    _check_output(output, start)
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f"{output.name}.", suffix=".partial", dir=output.parent) as name:
        folder = Path(name)
        write_golds(folder / "dev.spacy", dev.checked() if dev else golds[:_N_SHOWN])
        overrides = {
            "paths.start": str(start),
            "paths.train": str(folder / "train"),
            "paths.dev": str(folder / "dev.spacy"),
            "corpora.train.shares": _write_mixture(folder / "train", golds, steps, rehearsal),
            "vars.width": width,
            "vars.steps": steps,
            "vars.learn_rate": learn_rate,
            "training.optimizer.learn_rate.warmup_steps": steps // 10,
            "training.eval_frequency": max(steps // 4, 10),
        }
        train(CONFIG, folder / "trained", overrides=overrides)
        export_pipeline(folder / "trained" / "model-last", folder / "exported")
        if output.exists():
            output.rename(folder / "replaced")
        (folder / "exported").rename(output)


def _starting_point(model: str) -> tuple[Path, int]:
    if model == "large":
        raise ValueError("Fine-tuning starts from the small model or from a folder of your own.")
    component: Any = spacy.blank("en").create_pipe("tempjoint", config={"model": model})
    components = component.pipeline.config.interpolate()["components"]
    if ENCODER_FOLDER not in components:
        raise ValueError(
            f"{model!r} is not exported. Run `python -m spacy_tempjoint.training export` on it."
        )
    return component.folder, components["tempjoint_events"]["model"]["width"]


def _check_output(output: Path, start: Path) -> None:
    if output.resolve() == start.resolve():
        raise ValueError(f"{str(output)!r} is the model to start from. Name another folder.")
    if output.exists():
        names = {path.name for path in output.iterdir()}
        is_model = ENCODER_FOLDER in names and all(
            name.startswith("tempjoint_") or (start / name).exists() for name in names
        )
        if names and not is_model or output.resolve() == Path.cwd():
            raise ValueError(f"{str(output)!r} is in use for other things. Name a new folder.")


def _write_mixture(
    folder: Path, golds: list[Gold], steps: int, rehearsal: float
) -> dict[str, float]:
    """Write the training files, and return the share of each that goes into a round."""
    write_golds(folder / "own.spacy", golds)
    if not rehearsal:
        return {"own": 1.0}
    n_passages = int(steps * _WORDS_PER_STEP * rehearsal / _WORDS_PER_PASSAGE) + 1
    generated = list(generate(min(n_passages, _MOST_PASSAGES), seed=_SEED))
    write_golds(folder / "generated.spacy", generated)
    own_size, generated_size = (sum(len(g.text) for g in texts) for texts in (golds, generated))
    return {"own": 1.0, "generated": rehearsal / (1 - rehearsal) * own_size / generated_size}
