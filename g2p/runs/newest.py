"""Which run is meant when none is named: the one that finished last."""

import logging
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from g2p.errors import NunchiError
from g2p.io.files import read_json
from g2p.runs import folders

log = logging.getLogger(__name__)
_NAMED = 5  # Runs that were passed over.


class Run(NamedTuple):
    name: str
    seeds: list[folders.Seed]


def _finished(seed: Path) -> float:
    """A copy has new file times, so these are the last resort."""
    try:
        return datetime.fromisoformat(
            read_json(seed / folders.METRICS)["train"]["finished"]
        ).timestamp()
    except (NunchiError, KeyError, TypeError, ValueError):
        # Not every run of format 1 records its end. TensorBoard names a file by when it began.
        stamps = [path.name.split(".")[3] for path in seed.glob("events.out.tfevents.[0-9]*.*")]
        return max(map(float, stamps), default=(seed / folders.METRICS).stat().st_mtime)


def _choose(run: str | Path | None) -> tuple[str, list[str]]:
    """The run that is meant, and the others that were passed over for it."""
    if run:
        return str(run), []
    begun = [path.parent for path in folders.RUNS.glob(f"**/seed-*/{folders.RECORD}")]
    finished = [seed for seed in begun if (seed / folders.METRICS).exists()]
    # A backup finished when its original did, but its files were made later.
    finished.sort(
        key=lambda seed: (-_finished(seed), (seed / folders.METRICS).stat().st_ctime_ns, seed)
    )
    names = list(dict.fromkeys(str(seed.parent) for seed in finished))
    unfinished = sorted({str(seed.parent) for seed in begun} - set(names))
    chosen, *older = names or [folders.BUNDLED + "default"]
    return chosen, [f"{name} (unfinished)" for name in unfinished] + older


def open_run(run: str | Path | None) -> Run:
    """Where Nunchi chose it, the log says what it is."""
    name, others = _choose(run)
    log.info("Run: %s", name)
    seeds = folders.read_run(name)
    if not run:
        errors = [read_json(seed.folder / folders.METRICS)["test"]["wer"] for seed in seeds]
        error = "" if None in errors else f", and {sum(errors) / len(errors):.1f}% test word error"
        count = f"{len(seeds)} seed{'s' * (len(seeds) > 1)}"
        log.info("It has %s, trained on %s%s.", count, Path(seeds[0].config.data.train).name, error)
    if others:
        more = f" and {len(others) - _NAMED} more" * (len(others) > _NAMED)
        log.info("Passed over: %s%s. Choose one with --run.", ", ".join(others[:_NAMED]), more)
    return Run(name, seeds)
