"""Models that are kept along the way, for the learning curves."""

import re
from pathlib import Path

FOLDER = "snapshots"
_FIRST = 8  # Nothing has been learned before this step.


def schedule(steps: int, count: int) -> list[int]:
    """Each is a fixed multiple of the one before, since most is learned early."""
    first, found = min(_FIRST, max(1, steps // 50)), [0]
    for n in range(1, count + 1):
        step = round(first * (steps / first) ** ((n - 1) / (count - 1))) if count > 1 else steps
        found.append(max(step, found[-1] + 1))
    return [step for step in found[1:] if step <= steps]


def path(seed: Path, step: int) -> Path:
    return seed / FOLDER / f"step-{step}.safetensors"


def steps_in(seed: Path) -> set[int]:
    names = (
        re.fullmatch(r"step-([0-9]+)", file.stem) for file in seed.glob(f"{FOLDER}/*.safetensors")
    )
    return {int(name[1]) for name in names if name}
