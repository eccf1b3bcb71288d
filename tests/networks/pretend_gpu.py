"""A GPU in name only. It computes on the CPU, and fails on misplaced tensors."""

from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

CUDA = torch.device("cuda", 0)
MAY_MIX = {"copy_", "_has_compatible_shallow_copy_type", "__set__"}
INDEXING = {"__getitem__", "__setitem__"}  # A GPU tensor may have CPU indices, but not the reverse.


def tensors(value):
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors(item)


def on_gpu(tensor):
    return getattr(tensor.untyped_storage(), "on_gpu", False)


def placed(result, gpu):
    for tensor in tensors(result) if gpu else ():
        tensor.untyped_storage().on_gpu = True
    return result


class PretendGpu(TorchFunctionMode):
    """A storage carries the mark, so that views share it."""

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), func.__name__
        if name == "__get__":
            gpu = on_gpu(args[0])
            answers = {"device": CUDA, "is_cuda": True, "is_cpu": False} if gpu else {}
            attribute = func.__self__.__name__
            return answers[attribute] if attribute in answers else placed(func(*args), gpu)
        if name in ("to", "cpu"):
            return self.move(func, args, kwargs)
        inputs = list(tensors((args, kwargs)))
        gpu = any(map(on_gpu, inputs))
        if gpu and name in ("numpy", "__array__"):
            raise TypeError("can't convert a cuda tensor to numpy")
        checked = inputs
        if name in INDEXING and on_gpu(args[0]):
            checked = list(tensors(args[2:]))
        if gpu and name not in MAY_MIX and any(x.ndim and not on_gpu(x) for x in checked):
            raise RuntimeError(f"{name} got tensors on both devices")
        if kwargs.get("device") is not None and torch.device(kwargs["device"]).type != "meta":
            gpu, kwargs["device"] = torch.device(kwargs["device"]).type == "cuda", "cpu"
        return placed(func(*args, **kwargs), gpu and name != "copy_")

    def move(self, func, args, kwargs):
        tensor, *rest = args
        given = [kwargs.pop("device", None), *rest]
        named = [torch.device(x).type for x in given if isinstance(x, str | torch.device)]
        gpu = named == ["cuda"] if named or func.__name__ == "cpu" else on_gpu(tensor)
        result = func(
            tensor, *("cpu" if isinstance(x, str | torch.device) else x for x in rest), **kwargs
        )
        return placed(result.clone() if result is tensor and gpu != on_gpu(tensor) else result, gpu)


@contextmanager
def pretend_gpu(monkeypatch):
    """The CPU's generator stands in for the GPU's."""
    for name, value in {
        "is_available": lambda: True,
        "device_count": lambda: 1,
        "current_device": lambda: 0,
        "device": lambda device: nullcontext(),
        "get_device_capability": lambda device: (7, 5),
        "get_device_properties": lambda device: SimpleNamespace(total_memory=8e9),
        "manual_seed": torch.default_generator.manual_seed,
        "get_rng_state": lambda device: torch.get_rng_state(),
        "set_rng_state": lambda state, device: torch.set_rng_state(state),
    }.items():
        monkeypatch.setattr(torch.cuda, name, value)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    with PretendGpu():
        yield
