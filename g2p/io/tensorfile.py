"""Tensors on disk, as safetensors: loading them never runs code."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from g2p.errors import NunchiError
from g2p.io.files import replacing


def write_tensors(
    path: Path, tensors: Mapping[str, Tensor], notes: dict[str, str] | None = None
) -> None:
    # A view of the flat parameters must be copied out. A whole tensor need not be.
    whole = {
        name: x.detach().to("cpu", copy=x.nbytes != x.untyped_storage().nbytes())
        for name, x in tensors.items()
    }
    with replacing(path) as (partial,):
        partial.touch()
        mode = partial.stat().st_mode  # Some versions of safetensors make their files private.
        try:
            save_file(whole, partial, notes)
        except SafetensorError as error:
            raise OSError(None, str(error), str(path)) from None
        partial.chmod(mode)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "pt") as file:
            yield file
    except (SafetensorError, OSError) as error:
        raise NunchiError(
            f"{path} is missing or damaged ({error}). Restore it from a copy."
        ) from None


def read_notes(path: Path) -> dict[str, str]:
    with _opened(path) as file:
        return file.metadata() or {}


def read_tensors(
    path: Path, like: Mapping[str, Tensor], rename: Callable[[str], str] = str
) -> dict[str, Tensor]:
    """The tensors, which once renamed must have the names and shapes of `like`."""
    with _opened(path) as file:
        tensors = {rename(name): file.get_tensor(name) for name in list(file.keys())}
    if {name: x.shape for name, x in tensors.items()} != {
        name: x.shape for name, x in like.items()
    }:
        raise NunchiError(
            f"{path} does not fit the config.yaml beside it. Undo any edit to that file."
        )
    return tensors
