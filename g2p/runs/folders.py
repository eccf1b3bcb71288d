"""Run folders: finding them, and reading what they record. docs/runs.md gives the format."""

import hashlib
import logging
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from g2p.corpus.corpus import Corpus
from g2p.corpus.vocabulary import Vocabulary
from g2p.errors import NunchiError, suggest
from g2p.io import shipped, yamlfile
from g2p.io.files import read_json, write_json, write_whole
from g2p.phonology.language import Language
from g2p.phonology.languages import language_of
from g2p.runs import migrations, snapshots
from g2p.runs.config import LENGTH_KEYS, Config, differences
from g2p.runs.migrations import FORMAT
from g2p.version import VERSION

if TYPE_CHECKING:
    from g2p.networks.network import Network

log = logging.getLogger(__name__)
RUNS = Path("runs")
BUNDLED = "bundled:"
CONFIG, RECORD, PAIRS = "config.yaml", "run.json", "corpus.json"
WEIGHTS, METRICS, CHECKPOINT = "model.safetensors", "metrics.json", "checkpoint.safetensors"
EXTENSION = "extension.safetensors"  # The checkpoint of further steps after a finished run.


def _read_config(folder: Path, record: dict[str, Any]) -> Config:
    """Some keys, such as the heads, change what the weights mean and not their shapes."""
    config = yamlfile.validate(
        Config, migrations.upgrade_config(yamlfile.read(folder / CONFIG)), folder / CONFIG
    )
    trained = yamlfile.validate(
        Config, migrations.upgrade_config(record.get("config", config)), folder / RECORD
    )
    for key, (old, new) in differences(trained, config).items():
        if key not in LENGTH_KEYS:
            raise NunchiError(
                f"{folder / CONFIG} was edited: {key} is {new}, but the model was trained with "
                f"{old}. Undo that. To try another value, train a new run."
            )
    return config


@dataclass
class Seed:
    """One seed's folder."""

    folder: Path
    number: int
    config: Config
    language: Language
    source: Vocabulary
    target: Vocabulary
    corpus_checksum: str

    @classmethod
    def describe(cls, folder: Path, number: int, config: Config, corpus: Corpus) -> "Seed":
        source, target = corpus.vocabularies()
        if config.model.embeddings == "features":
            features, chart = corpus.language.features, corpus.record.get("features", {})
            source, target = (side.with_features(features, chart) for side in (source, target))
        return cls(folder, number, config, corpus.language, source, target, corpus.checksum)

    @classmethod
    def read(cls, folder: Path) -> "Seed":
        record = read_json(folder / RECORD)
        try:
            if record["format"] > FORMAT:
                raise NunchiError(
                    f"{folder} has format {record['format']}, and this Nunchi reads up to "
                    f"{FORMAT}. Upgrade Nunchi."
                )
            return cls(
                folder,
                record["seed"],
                _read_config(folder, record),
                language_of(**record["scheme"]),
                Vocabulary(
                    record["source"], record.get("source_features"), record.get("unheard", ())
                ),
                Vocabulary(record["target"], record.get("target_features")),
                record["corpus_checksum"],
            )
        except (KeyError, TypeError):
            raise NunchiError(f"{folder / RECORD} is damaged. Restore it from a copy.") from None

    @property
    def is_finished(self) -> bool:
        return (self.folder / METRICS).exists()

    @cached_property
    def weights_checksum(self) -> str:
        try:
            with open(self.folder / WEIGHTS, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            raise NunchiError(
                f"{self.folder / WEIGHTS} is missing. Restore it from a copy."
            ) from None

    def untrained(self) -> "Network":
        """The seed's network as it was before training."""
        from g2p.networks.learners import build

        places = list(map(self.language.place, self.source.symbols))
        bundles = (self.source.bundles, self.target.bundles)
        return build(self.config.model, places, len(self.target), self.number, *bundles)

    def snapshot_steps(self) -> set[int]:
        """Any after the finished model's last step come from further steps that never ended."""
        last = read_json(self.folder / METRICS)["train"]["steps"]
        return {step for step in snapshots.steps_in(self.folder) if step <= last}

    def load(self, network: "Network", step: int | None = None) -> "Network":
        """Give the network the finished weights, or those of a snapshot."""
        from g2p.io.tensorfile import read_tensors

        path = self.folder / WEIGHTS if step is None else snapshots.path(self.folder, step)
        network.load_state_dict(read_tensors(path, network.state_dict(), migrations.weight_name))
        return network

    def trained(self) -> "Network":
        return self.load(self.untrained())

    def corpus(self) -> Corpus:
        return self.config.corpus(read_json(self.folder / PAIRS))

    def write(self, corpus_record: dict[str, Any]) -> None:
        """A finished run keeps its record, and so stays usable, until any further steps end."""
        if self.is_finished:
            return
        write_whole(self.folder / CONFIG, yamlfile.dump(self.config))
        write_json(self.folder / PAIRS, corpus_record, indent=None)
        record = {
            "format": FORMAT,
            "version": VERSION,
            "seed": self.number,
            "scheme": {
                key: value for key, value in vars(self.language).items() if key != "features"
            },
            "corpus_checksum": self.corpus_checksum,
            "source": self.source.symbols,
            "target": self.target.symbols,
            "source_features": self.source.bundles,
            "target_features": self.target.bundles,
            "unheard": self.source.unheard,
            "config": self.config.model_dump(mode="json"),
        }
        write_json(self.folder / RECORD, record, indent=None)  # Last: it marks the run as begun.


def seed_folder(run: Path, seed: int) -> Path:
    return run / f"seed-{seed}"


def _check_alike(seeds: list[Seed]) -> None:
    """Seeds are pooled as draws from one learner, so they must be that, and be different draws."""
    for first, seed in combinations(seeds, 2):
        both = f"{first.folder} and {seed.folder}"
        if first.number == seed.number or first.weights_checksum == seed.weights_checksum:
            raise NunchiError(f"{both} are copies of one seed. Move one of them out of the run.")
        causes = [
            f"{key} ({old} and {new})"
            for key, (old, new) in differences(first.config, seed.config).items()
            if key not in LENGTH_KEYS
        ]
        if (first.language, first.corpus_checksum) != (seed.language, seed.corpus_checksum):
            causes.append("their corpus")
        if causes:
            raise NunchiError(
                f"{both} are not seeds of one run: they differ in {', '.join(causes)}. Give one "
                "seed's folder, or move them into two runs."
            )
    if len(lengths := {(s.config.train.epochs, s.config.train.min_steps) for s in seeds}) > 1:
        log.warning(
            "The seeds of %s were trained for different lengths (%s epochs), which pooling hides.",
            seeds[0].folder.parent,
            " and ".join(f"{epochs:g}" for epochs, _ in sorted(lengths)),
        )


def read_run(name: str) -> list[Seed]:
    """The finished seeds of a run folder, of one seed's folder, or of a bundled model."""
    folder = Path(name)
    if name.startswith(BUNDLED):
        folder = shipped.MODELS / name.removeprefix(BUNDLED)
        if not folder.is_dir():
            choices = sorted(BUNDLED + path.name for path in shipped.MODELS.glob("*"))
            raise NunchiError(f"There is no model '{name}'. {suggest(name, choices)}")
    begun = [path.parent for path in (*folder.glob(RECORD), *folder.glob(f"seed-*/{RECORD}"))]
    if not begun:
        raise NunchiError(
            f"{name} is not a run folder. Give one that training wrote, or bundled:default."
        )
    seeds = [Seed.read(path) for path in begun if (path / METRICS).exists()]
    if not seeds:
        raise NunchiError(
            f"{name} has not finished training. Wait for it, or train on with --resume."
        )
    _check_alike(seeds)
    return sorted(seeds, key=lambda seed: seed.number)
