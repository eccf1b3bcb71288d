"""Writing an analysis into a folder, and touching nothing there that it did not write."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal

from g2p.errors import NunchiError
from g2p.io.files import read_json, write_json, write_together
from g2p.version import VERSION

Kind = Literal["report", "word"]
# Each kind has a list of its own files, so that neither deletes the other's.
_MANIFESTS = {"report": ".nunchi-files.json", "word": ".nunchi-word.json"}
_IDENTITY = ".nunchi-analysis"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def identify(*parts: object) -> str:
    """A checksum of what an analysis depends on. Another version may give other results."""
    return _digest(repr((VERSION, *parts)).encode())


def free_folder(wanted: Path, identity: str) -> Path:
    """`wanted`, or `wanted-2` and so on: the first that is new, or holds this very analysis."""
    folders = (wanted.with_name(wanted.name + f"-{n}" * (n > 1)) for n in count(1))
    return next(
        folder
        for folder in folders
        if not (folder.exists() and (folder.is_file() or any(folder.iterdir())))
        or any(path.read_bytes() == identity.encode() for path in folder.glob(f"{_IDENTITY}-*"))
    )


def write_folder(
    folder: Path, files: Mapping[str, str | bytes], kind: Kind = "report", identity: str = ""
) -> None:
    """Replace an earlier analysis, wholly or not at all.

    A file is its own only while it is as it was written. `identity` is what `free_folder` seeks.
    """
    contents = {
        name: text.encode() if isinstance(text, str) else text
        for name, text in {**files, f"{_IDENTITY}-{kind}": identity}.items()
    }
    digests = {name: [_digest(content)] for name, content in contents.items()}
    manifest = folder / _MANIFESTS[kind]
    earlier: dict[str, list[str]] = read_json(manifest) if manifest.exists() else {}
    known = {name: earlier.get(name, []) + digests.get(name, []) for name in earlier | digests}
    present = {
        name
        for name in known
        if (folder / name).exists() and folder.resolve() in (folder / name).resolve().parents
    }
    own = {name for name in present if _digest((folder / name).read_bytes()) in known[name]}
    if foreign := sorted(name for name in set(contents) - own if (folder / name).exists()):
        raise NunchiError(
            f"{folder / foreign[0]} was edited, or not written by an analysis. Move it, or "
            "choose another --out."
        )
    # The list holds both old and new at first, in case a crash cuts the renaming short.
    write_together({manifest: json.dumps(known)} | {folder / n: c for n, c in contents.items()})
    for name in own - set(contents):
        (folder / name).unlink()
    with suppress(OSError):  # The longer list will do, if the disk has just filled up.
        write_json(manifest, digests)
