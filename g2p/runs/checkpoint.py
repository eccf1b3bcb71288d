"""Everything that training needs in order to go on, in one file that is replaced whole."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from torch import Tensor

from g2p.io.tensorfile import read_notes, read_tensors, write_tensors
from g2p.runs.migrations import FORMAT


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_step: int = 0
    best_wer: float = float("inf")
    best_loss: float = float("inf")
    # Words and seconds of training alone: in the first epoch, and in those after it.
    first_words: int = 0
    first_seconds: float = 0.0
    later_words: int = 0
    later_seconds: float = 0.0

    def count(self, epoch: int, words: int, seconds: float) -> None:
        if epoch:
            self.later_words += words
            self.later_seconds += seconds
        else:
            self.first_words += words
            self.first_seconds += seconds

    @property
    def words_per_second(self) -> float:
        if self.later_words:
            return self.later_words / self.later_seconds
        return self.first_words / self.first_seconds


def save(path: Path, state: dict[str, Tensor], progress: Progress) -> None:
    write_tensors(path, state, {"format": str(FORMAT), "progress": json.dumps(asdict(progress))})


def format_of(path: Path) -> int:
    """A run that was begun in one format may have been resumed in a later one."""
    return int(read_notes(path).get("format", 1))


def progress_of(path: Path) -> Progress:
    return Progress(**json.loads(read_notes(path)["progress"]))


def restore(path: Path, state: dict[str, Tensor]) -> Progress:
    """Fill `state` in place."""
    saved = read_tensors(path, like=state)
    for name, tensor in state.items():
        tensor.copy_(saved[name])
    return progress_of(path)
