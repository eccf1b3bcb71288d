"""A finished run, with its networks loaded."""

from functools import cached_property
from pathlib import Path

import torch

from g2p.corpus.corpus import Corpus
from g2p.corpus.forms import HANGUL, Cut, read_pronunciations, unwrap
from g2p.decoding.transducer import Transducer
from g2p.errors import NunchiError
from g2p.io.cells import clean
from g2p.io.tables import UNDERLYING, WORD
from g2p.networks import cores, devices
from g2p.networks.network import Network
from g2p.phonology import ipa
from g2p.phonology.korean import notations
from g2p.phonology.korean.notations import Notation
from g2p.phonology.segments import Form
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

    @property
    def word_headers(self) -> tuple[str, ...]:
        """Of a table's `word` and `UR`, a model that reads segments takes the UR."""
        return WORD if self.language.is_spelt else ("input", *UNDERLYING, *WORD)

    def read_word(self, word: str, notation: Notation) -> str:
        """A word as the user wrote it, in the model's own script."""
        spelt = notations.read(clean(word), notation)
        return spelt if self.language.script == "letters" else unwrap(spelt)

    def read_output(self, text: str, notation: Notation) -> Form:
        """An SR as the user wrote it, cut into the model's own symbols."""
        text, symbols = clean(text), self.transducer.target.ids
        cut: Cut = self.language.pronunciation_script or "spaced"
        if cut == "spaced" and " " not in text and unwrap(text) not in symbols:
            cut = "tied-ipa" if ipa.has_ties("".join(symbols)) else "ipa"
        if cut == "hangul" and notation == "hangul" and not HANGUL.search(text):
            notation = "narrow"  # It reads plain IPA too.
        form, *others = read_pronunciations(text, cut, notation)
        if others:
            raise NunchiError("give each variant a row of its own")
        return ipa.regroup(form, symbols) if "ipa" in cut else form

    def require_transducer(self) -> None:
        if not self.transducer.predicts:
            raise NunchiError(
                f"{self.name} is a language model, which only scores forms. Use 'nunchi score'."
            )
