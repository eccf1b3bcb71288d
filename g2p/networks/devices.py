"""Choosing the device and the precision, and saying why a GPU cannot be used."""

import logging
import re
import shutil
import warnings
from functools import cache

import torch

from g2p.errors import NunchiError
from g2p.networks.config import DEVICE

log = logging.getLogger(__name__)
CPU = torch.device("cpu")
_TURING = (7, 5)  # CUDA 13 runs on no older GPU.


def _install(build: str) -> str:
    return (
        "pip install --force-reinstall torch==2.13.0 --index-url "
        f"https://download.pytorch.org/whl/{build}"
    )


def _obstacle(device: torch.device) -> str | None:
    """Why nothing can run on this GPU, and what to do about it."""
    if not torch.backends.cuda.is_built():
        return (
            "this torch was built without CUDA, as PyPI's is for Windows and macOS. For an NVIDIA "
            f"GPU, run: {_install('cu130')} (for a GPU from before 2018, end it in cu126)"
        )
    if not torch.cuda.is_available():
        return "torch finds no GPU. See whether nvidia-smi does, and update the NVIDIA driver"
    if (device.index or 0) >= (count := torch.cuda.device_count()):
        return f"there is no {device}: the last GPU here is cuda:{count - 1}"
    try:
        with warnings.catch_warnings(action="ignore"):  # Torch's own, on an old GPU, fill a screen.
            torch.ones(1, device=device).add_(1).item()
    except RuntimeError as error:
        if torch.cuda.get_device_capability(device) < _TURING:
            return f"this build of torch leaves out GPUs as old as yours. Run: {_install('cu126')}"
        return str(error).partition("\n")[0]
    return None


@cache
def _best() -> torch.device:
    gpu = torch.device("cuda")
    obstacle = _obstacle(gpu)
    if obstacle and (torch.cuda.is_available() or shutil.which("nvidia-smi")):
        log.warning("Using the CPU, for %s.", obstacle)
    return CPU if obstacle else gpu


def choose_device(name: str | torch.device = "auto") -> torch.device:
    """`auto` is a GPU if one works, and else the CPU."""
    if not re.fullmatch(DEVICE, str(name)):
        raise NunchiError(
            f"Nunchi cannot use the device '{name}'. Choose auto, cpu, cuda, or one GPU as cuda:1."
        )
    if name == "auto":
        return _best()
    device = torch.device(name)
    if device.type == "cuda" and (obstacle := _obstacle(device)):
        raise NunchiError(f"CUDA was asked for, but {obstacle}.")
    return device


def choose_dtype(name: str, device: torch.device) -> torch.dtype:
    """`auto` is bf16 only where the hardware has it: emulated, it is slower than float32."""
    if name != "auto":
        return torch.bfloat16 if name == "bf16" else torch.float32
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        has_instructions = torch.cpu.get_capabilities().get("avx512_bf16", False)
        native = has_instructions and torch.backends.mkldnn.is_available()
    return torch.bfloat16 if native else torch.float32
