"""A finished run, with its networks loaded."""

from functools import cached_property
from pathlib import Path

import torch

from g2p.corpus.corpus import Corpus
from g2p.decoding.transducer import Transducer
from g2p.errors import NunchiError
from g2p.networks import cores, devices
from g2p.networks.network import Network
from g2p.phonology.korean import notations
from g2p.phonology.korean.notations import Notation
from g2p.runs.newest import Run, open_run


class TrainedRun:
    """The seeds of one run. They predict as an ensemble, and are analysed one by one."""

    def __init__(
        self, run: str | Path | Run | None = None, device: str | torch.device = "auto"
    ) -> None:
        self.name, self.seeds = run if isinstance(run, Run) else open_run(run)
        first = self.seeds[0]
        self.config, self.language = first.config, first.language
        self.device = devices.choose_device(device)
        with cores.borrowed():
            networks = [seed.trained().to(self.device) for seed in self.seeds]
        self.transducer = Transducer(networks, first.source, first.target)

    @property
    def networks(self) -> list[Network]:
        """Each seed's `nn.Module`, in the order of the seeds."""
        return list(self.transducer.networks)

    @cached_property
    def corpus(self) -> Corpus:
        """The pairs that the model was trained, tuned and tested on."""
        return self.seeds[0].corpus()

    @property
    def identity(self) -> list[tuple[int, str]]:
        """What tells these seeds from any others, whatever their folder is called."""
        return [(seed.number, seed.weights_checksum) for seed in self.seeds]

    def notation(self, name: str, default: Notation) -> Notation:
        """Check that the model can use this notation."""
        if name != default and not self.language.has_notations:
            raise NunchiError(
                f"The notation '{name}' needs a model trained on Hangul pairs. "
                "This one reads and writes the symbols of its training file: leave the "
                "notation out."
            )
        return notations.check(name)

    def require_transducer(self) -> None:
        if not self.transducer.predicts:
            raise NunchiError(
                f"{self.name} is a language model, which only scores forms. Use 'nunchi score'."
            )
