"""The way into training. Every mistake that can be found without torch is found first."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from g2p.corpus.describe import announce
from g2p.errors import NunchiError
from g2p.runs import destination
from g2p.runs.config import load_config

log = logging.getLogger(__name__)


class Trained(NamedTuple):
    folder: Path
    metrics: dict[int, dict[str, Any]]  # By seed, as in metrics.json.


def train(
    config: str | Path = "default",
    overrides: Iterable[str] = (),
    *,
    out: str | Path | None = None,
    seeds: Sequence[int] = (1,),
    resume: bool = False,
    processes: bool = False,
) -> Trained:
    """Train one model for each seed, as `nunchi train` does.

    `config` is a path or a shipped name, and `overrides` are strings such as "train.epochs=5".
    `processes` trains seeds side by side; a script that sets it needs a `__main__` guard.
    """
    settings, seeds = load_config(config, overrides), list(dict.fromkeys(seeds))
    if not seeds or not all(0 <= seed < 1 << 32 for seed in seeds):
        raise NunchiError("Seeds are whole numbers from 0, as in --seeds 1 2 3.")
    if settings.data.reverse and settings.model.unpaired != "none":
        raise NunchiError("model.unpaired learns from UR to SR. Leave data.reverse out.")
    if settings.data.sampling != "type" and settings.model.unpaired != "none":
        raise NunchiError("Unpaired forms have no frequencies. Leave data.sampling out.")
    folder = Path(out) if out else destination.default_folder(Path(config).stem, resume)
    settings = destination.as_begun(folder, settings)
    destination.check(folder, seeds, settings, resume)
    corpus = settings.corpus()
    for name in ("train", "dev", "test"):
        if not getattr(corpus, name):
            raise NunchiError(
                f"The corpus is too small: its {name} split is empty. "
                "Add words, or give data.dev and data.test files."
            )
    if settings.model.unpaired != "none" and not corpus.unpaired["surface"]:
        raise NunchiError(
            f"{settings.model.unpaired} needs unpaired forms. Give data.unpaired_surface=FILE, "
            "or set data.max_words and data.unpaired_words to draw them from the other "
            "training words."
        )
    destination.check(folder, seeds, settings, resume, corpus.checksum)
    announce(corpus)
    sizes = (len(corpus.examples), len(corpus.dev), len(corpus.test))
    log.info("Training in %s on %d pairs, with %d for dev and %d for test.", folder, *sizes)
    from g2p.training.seeds import train_seeds

    return Trained(folder, train_seeds(settings, corpus, folder, seeds, resume, processes))
