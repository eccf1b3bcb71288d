"""Nunchi: train a model on Korean phonology, and see what it relies on when it applies a rule.

    model = g2p.load("bundled:default")
    model.predict(["갈등", "국밥"])
    g2p.analyze(model, rule="lten")

Each name is imported on first use, so that `import g2p` does not wait for torch.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from g2p.errors import NunchiError
from g2p.version import VERSION

if TYPE_CHECKING:
    import torch

    from g2p.api.model import Model
    from g2p.api.phrases import Prediction
    from g2p.api.study import Study, analyze
    from g2p.training.start import train

__version__ = VERSION
__all__ = ["Model", "NunchiError", "Prediction", "Study", "analyze", "load", "train"]
_HOMES = {
    "Model": "api.model",
    "Prediction": "api.phrases",
    "Study": "api.study",
    "analyze": "api.study",
    "train": "training.start",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'g2p' has no attribute '{name}'")
    return getattr(import_module(f"g2p.{_HOMES[name]}"), name)


def load(run: str | Path | None = None, device: "str | torch.device" = "auto") -> "Model":
    """Load a run folder, one seed's folder, or a bundled model such as `bundled:classic`.

    With no run, it is the newest finished one under runs/, else `bundled:default`.
    """
    from g2p.api.model import Model

    return Model(run, device)
