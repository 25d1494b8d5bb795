"""Keeps an optimizer's progress in a file, so that a stopped run can go on."""

from dataclasses import dataclass
from pathlib import Path

import torch


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: str
    """A run goes on only from a checkpoint of the same settings."""

    def save(self, optimizer: torch.optim.Optimizer, step: int) -> None:
        state = {
            "settings": self.settings,
            "step": step,
            "weights": optimizer.param_groups[0]["params"],
            "optimizer": optimizer.state_dict(),
        }
        torch.save(state, partial := self.path.with_suffix(".partial"))
        partial.replace(self.path)

    def restore(self, optimizer: torch.optim.Optimizer) -> int:
        """Put back the optimizer's state and weights. Returns the number of steps taken."""
        if not self.path.exists():
            return 0
        state = torch.load(self.path, map_location="cpu")
        if state["settings"] != self.settings:
            raise ValueError(
                f"{self.path} is from a run with other settings ({state['settings']}). "
                "Use those, or delete it."
            )
        optimizer.load_state_dict(state["optimizer"])
        weights = optimizer.param_groups[0]["params"]
        for weight, saved in zip(weights, state["weights"], strict=True):
            weight.data.copy_(saved)
        return state["step"]
