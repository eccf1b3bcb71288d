"""Run folders: finding them, and reading what they record. docs/runs.md gives the format."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from g2p import shipped, yamlfile
from g2p.config import Config
from g2p.corpus.corpus import Corpus, restore_corpus
from g2p.corpus.vocabulary import Vocabulary
from g2p.errors import NunchiError, suggest
from g2p.files import read_json, write_json, write_whole
from g2p.phonology.scheme import Scheme
from g2p.version import VERSION

if TYPE_CHECKING:
    from g2p.models.network import Network

FORMAT = 1
RUNS = Path("runs")
BUNDLED = "bundled:"
CONFIG, RECORD, PAIRS = "config.yaml", "run.json", "corpus.json"
WEIGHTS, METRICS, CHECKPOINT = "model.safetensors", "metrics.json", "checkpoint.safetensors"


@dataclass
class Seed:
    """One seed's folder."""

    folder: Path
    number: int
    config: Config
    scheme: Scheme
    source: Vocabulary
    target: Vocabulary
    corpus_checksum: str

    @classmethod
    def describe(cls, folder: Path, number: int, config: Config, corpus: Corpus) -> "Seed":
        return cls(folder, number, config, corpus.scheme, *corpus.vocabularies(), corpus.checksum)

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
                yamlfile.validate(Config, yamlfile.read(folder / CONFIG), folder / CONFIG),
                Scheme(**record["scheme"]),
                Vocabulary(record["source"]),
                Vocabulary(record["target"]),
                record["corpus_checksum"],
            )
        except (KeyError, TypeError):
            raise NunchiError(f"{folder / RECORD} is damaged. Restore it from a copy.") from None

    def untrained(self) -> "Network":
        """The seed's network as it was before training."""
        from g2p.models.learners import build  # Finding and checking runs needs no torch.

        places = list(map(self.scheme.place, self.source.symbols))
        return build(self.config.model, places, len(self.target), self.number)

    def corpus(self) -> Corpus:
        return restore_corpus(self.config, read_json(self.folder / PAIRS))

    def write(self, corpus_record: dict[str, Any]) -> None:
        write_whole(self.folder / CONFIG, yamlfile.dump(self.config))
        write_json(self.folder / PAIRS, corpus_record, indent=None)
        record = {
            "format": FORMAT,
            "version": VERSION,
            "seed": self.number,
            "scheme": asdict(self.scheme),
            "corpus_checksum": self.corpus_checksum,
            "source": self.source.symbols,
            "target": self.target.symbols,
        }
        write_json(self.folder / RECORD, record, indent=None)  # Last: it marks the run as begun.


def seed_folder(run: Path, seed: int) -> Path:
    return run / f"seed-{seed}"


def name_of(run: str | Path | None) -> str:
    """The run that is meant: by default the newest finished one, else the bundled model."""
    if run:
        return str(run)
    finished = sorted(RUNS.glob(f"**/seed-*/{METRICS}"), key=lambda path: path.stat().st_mtime)
    return str(finished[-1].parent.parent) if finished else BUNDLED + "default"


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
    first = seeds[0]
    for seed in seeds:
        if (seed.scheme, seed.corpus_checksum, seed.config.model, seed.source.symbols) != (
            first.scheme,
            first.corpus_checksum,
            first.config.model,
            first.source.symbols,
        ):
            raise NunchiError(
                f"{seed.folder} and {first.folder} differ in their model or corpus. "
                "Give one seed's folder."
            )
    return sorted(seeds, key=lambda seed: seed.number)
