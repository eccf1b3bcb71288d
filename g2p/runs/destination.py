"""Deciding where a run goes, and whether it may write there. This needs no torch."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from g2p.corpus.corpus import Corpus
from g2p.errors import NunchiError
from g2p.io.files import write_whole
from g2p.io.tidy import as_csv
from g2p.runs import folders, snapshots
from g2p.runs.config import LENGTH_KEYS, Config, differences

_LOCK = ".lock"


def default_folder(name: str, resume: bool) -> Path:
    """After runs/NAME come runs/NAME-2 and so on: the next of them, or to resume, the last."""
    found = (
        re.fullmatch(rf"{re.escape(name)}(?:-([1-9][0-9]*))?", record.parents[1].name)
        for record in folders.RUNS.glob(f"*/seed-*/{folders.RECORD}")
    )
    number = max((int(match[1] or 1) for match in found if match), default=0) + (not resume)
    return folders.RUNS / (f"{name}-{number}" if number > 1 else name)


def as_begun(out: Path, config: Config) -> Config:
    """A run that began without the inflected pairs goes on so, unless the config asks for them."""
    record = next(out.glob(f"seed-*/{folders.RECORD}"), None)
    if record is None or "inflected_pairs" in config.data.model_fields_set:
        return config
    begun = folders.Seed.read(record.parent).config.data.inflected_pairs
    return config.model_copy(
        update={"data": config.data.model_copy(update={"inflected_pairs": begun})}
    )


def check(
    out: Path, seeds: Sequence[int], config: Config, resume: bool, checksum: str | None = None
) -> None:
    """Refuse to overwrite a run, or to mix two configs or corpora in one folder."""
    if (out / folders.RECORD).exists():
        raise NunchiError(
            f"{out} is one seed's folder. Give the run folder, {out.parent}, as --out."
        )
    for folder in (folders.seed_folder(out, seed) for seed in seeds):
        if (folder / folders.RECORD).exists() and not resume:
            state = "a finished" if (folder / folders.METRICS).exists() else "an unfinished"
            raise NunchiError(
                f"{folder} holds {state} run. Choose another --out, or go on with --resume."
            )
        if (folder / folders.WEIGHTS).exists() and not all(
            (folder / name).exists() for name in (folders.RECORD, folders.CHECKPOINT)
        ):
            raise NunchiError(
                f"{folder} holds a model that cannot be resumed. Choose another --out."
            )
    for record in out.glob(f"seed-*/{folders.RECORD}"):
        earlier = folders.Seed.read(record.parent)
        changed = [
            f"{key} was {old} and is now {new}"
            for key, (old, new) in differences(earlier.config, config).items()
            # A seed may be trained on for longer, and need not be as long as the others.
            if key not in LENGTH_KEYS or (new < old and earlier.number in seeds)
        ]
        if checksum not in (None, earlier.corpus_checksum):
            changed.append(
                f"the pairs differ from those in {record.parent / folders.PAIRS} (if the file is "
                "the same, see data.columns, data.cut_words and data.cut_pronunciations)"
            )
        if changed:
            raise NunchiError(
                f"{record.parent} was trained otherwise: {'; '.join(changed)}. "
                "Undo the change, or choose another --out."
            )


def _forget_if_empty(folder: Path) -> None:
    """A run that failed before it saved anything must not block the mended command."""
    if all(path.parent.name == snapshots.FOLDER for path in folder.rglob("*.safetensors")):
        logs = ("events.out.tfevents.*", f"{snapshots.FOLDER}/step-*.safetensors")
        for pattern in (folders.RECORD, folders.CONFIG, folders.PAIRS, *logs):
            for path in folder.rglob(pattern):
                path.unlink()


@contextmanager
def claim(seed: folders.Seed, corpus: Corpus, resume: bool) -> Iterator[None]:
    """Hold the seed's folder against other processes, and record the run in it."""
    if int(os.environ.get("RANK", 0)):
        yield
        return
    seed.folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(seed.folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise NunchiError(
            f"Another process is training in {seed.folder}. Wait for it, or choose another seed."
        ) from None
    with lock:
        check(seed.folder.parent, [seed.number], seed.config, resume, corpus.checksum)
        seed.write(corpus.record)
        skipped = [
            {"file": file.path, "line": line, "cause": cause}
            for file in corpus.files
            for line, cause in file.problems
        ]
        if skipped:
            write_whole(seed.folder / "skipped-rows.csv", as_csv(skipped))
        try:
            yield
        finally:
            _forget_if_empty(seed.folder)
