"""Opening users' text files, and writing files whole or not at all."""

import io
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from g2p.errors import NunchiError

MAX_BYTES = 256 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252", "cp932"]


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    """A file's contents, or standard input's for `-`."""
    try:
        with sys.stdin.buffer if str(path) == "-" else open(path, "rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise NunchiError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(raw) > limit:
        raise NunchiError(f"{path} is over the limit of {limit >> 20} MB. Split it.")
    return raw


def open_text(path: str | Path, limit: int = MAX_BYTES) -> TextIO:
    from charset_normalizer import from_bytes

    raw = read_bytes(path, limit)
    # The likeliest, but UTF-8 first: the library finds IPA odd, and would take it for Japanese.
    matches = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=10)
    match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
    if match is None:
        raise NunchiError(f"{path} is not text in an encoding that Nunchi knows. Save it as UTF-8.")
    return io.TextIOWrapper(io.BytesIO(raw), encoding=match.encoding, newline="")


@contextmanager
def replacing(*paths: Path) -> Iterator[list[Path]]:
    """Files to write, which replace `paths` only once all of them are on the disk.

    So a crash or a full disk leaves the old files intact.
    """
    partials = [path.with_name(path.name + ".partial") for path in paths]
    try:
        yield partials
        for partial in partials:
            with open(partial, "r+b") as file:
                os.fsync(file.fileno())
        for partial, path in zip(partials, paths, strict=True):
            partial.replace(path)
    finally:
        for partial in partials:
            partial.unlink(missing_ok=True)


def write_together(files: Mapping[Path, str | bytes]) -> None:
    with replacing(*files) as partials:
        for partial, content in zip(partials, files.values(), strict=True):
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(content.encode() if isinstance(content, str) else content)


def write_whole(path: Path, content: str | bytes) -> None:
    write_together({path: content})


def write_new(files: Mapping[Path, str]) -> None:
    """Write files that must not replace anything else."""
    for path, text in files.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise NunchiError(f"{path} exists. Choose another place, or remove it first.")
    write_together(files)


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    write_whole(path, json.dumps(value, ensure_ascii=False, indent=indent, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise NunchiError(f"{path} is damaged ({error}). Restore it from a copy.") from None
