"""Positions are relative only, so a long word is made of what short words have taught.

Queries and keys are rotated by their position (RoPE), which lets a head ask for an exact offset.
A fixed penalty on distance (ALiBi) keeps far segments from drowning out near ones.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor

_BASE = 100.0  # Words are short, so even the slowest rotation should show within one.


@cache
def _turns(start: int, length: int, size: int, roles: str, device: torch.device) -> Tensor:
    """[role, 1, 1, position, size / 2], for the queries and keys among the roles."""
    speeds = _BASE ** -torch.linspace(0, 1, size // 2)
    angles = torch.arange(start, start + length)[:, None] * speeds
    turns = torch.polar(torch.ones_like(angles), angles)
    by_role = {"q": turns * size**-0.5, "k": turns}
    return torch.stack([by_role[role] for role in roles.rstrip("v")])[:, None, None].to(device)


def _rotated(parts: Tensor, turns: Tensor) -> tuple[Tensor, ...]:
    packed = parts.permute(2, 0, 3, 1, 4).to(
        torch.float32, memory_format=torch.contiguous_format, copy=True
    )
    packed.view(torch.complex64)[: len(turns)].mul_(turns)
    return packed.unbind()


class _Rotation(torch.autograd.Function):
    """Written out so that both passes turn in place, which autograd would not do."""

    @staticmethod
    def forward(context: Any, parts: Tensor, turns: Tensor) -> tuple[Tensor, ...]:
        context.back, context.dtype = turns.conj(), parts.dtype
        return _rotated(parts, turns)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        packed = torch.stack(gradients)
        packed.view(torch.complex64)[: len(context.back)].mul_(context.back)
        return packed.permute(1, 3, 0, 2, 4).to(
            context.dtype, memory_format=torch.contiguous_format
        ), None


def rotate(parts: Tensor, roles: str) -> tuple[Tensor, ...]:
    """From [word, position, role, head, size], one float32 [word, head, position, size] a role.

    Queries (q) and keys (k) turn by their position, and values (v) stay. The same product scales
    queries by 1/√size.
    """
    turns = _turns(0, parts.shape[1], parts.shape[4], roles, parts.device)
    return (_Rotation.apply if parts.requires_grad else _rotated)(parts, turns)


@cache
def _row_turns(
    start: int, length: int, heads: int, size: int, roles: str, device: torch.device
) -> Tensor:
    """[position, 1, role, head, size / 2]. With no axis to broadcast within a row, it is quick."""
    turns = _turns(start, length, size, roles, device).permute(3, 1, 0, 2, 4)
    whole = turns.new_ones(length, 1, len(roles), heads, size // 2)
    whole[:, :, : turns.shape[2]] = turns
    return whole


def rotate_in_place(parts: Tensor, start: int, roles: str) -> Tensor:
    """The same for float32 [position, word, role, head, size], with positions from `start`."""
    length, _, _, heads, size = parts.shape
    parts.view(torch.complex64).mul_(_row_turns(start, length, heads, size, roles, parts.device))
    return parts


@cache
def distance_bias(
    start: int, queries: int, keys: int, heads: int, causal: bool, device: torch.device
) -> Tensor:
    """[1, head, query, key]. If `causal`, later keys are masked."""
    slopes = 2 ** -torch.linspace(1, 4, heads, device=device)
    offsets = (
        torch.arange(keys, device=device)
        - torch.arange(start, start + queries, device=device)[:, None]
    )
    bias = -slopes[None, :, None, None] * offsets.abs()
    return bias.masked_fill(offsets > 0, -torch.inf) if causal else bias


@cache
def step_bias(step: int, keys: int, heads: int, device: torch.device) -> Tensor:
    """The same for one query, as [key, 1, head]."""
    return distance_bias(step, 1, keys, heads, False, device)[0].permute(2, 1, 0).contiguous()
