"""Reads what `kempelen lab positions` writes."""

from typing import BinaryIO, NamedTuple

import torch
from network import CONTEXT, PLANES, SQUARES
from torch import Tensor

HEADER = b"kempelen-positions 1\n"
END = b"end\n"
# In bytes: the planes, the legal moves, the context, the move, the result and the game's number.
FIELDS = [8 * PLANES, 8 * SQUARES, 4 * CONTEXT, 2, 2, 4]
CASTLING_PLANES = [6, 21]
IS_MIRRORED = 22


class Batch(NamedTuple):
    planes: Tensor
    context: Tensor
    legal: Tensor
    move: Tensor
    result: Tensor


def read(source: BinaryIO, device: str) -> Tensor:
    """A row of bytes for each position."""
    if source.readline(len(HEADER)) != HEADER:
        raise SystemExit("error: the input is not from this version of `kempelen lab positions`")
    data = bytearray()
    while part := source.read(1 << 24):
        data += part
    if data[len(data) // sum(FIELDS) * sum(FIELDS) :] != END:
        raise SystemExit("error: the input is cut short")
    return torch.frombuffer(data, dtype=torch.uint8)[: -len(END)].view(-1, sum(FIELDS)).to(device)


def games(rows: Tensor) -> Tensor:
    return rows[:, -FIELDS[-1] :].contiguous().view(torch.int32)[:, 0]


def unpack(rows: Tensor, mirrored_share: float) -> Batch:
    """This share of the boards on which nobody may castle is mirrored from left to right."""
    planes, legal, context, move, result, _ = (own.contiguous() for own in rows.split(FIELDS, 1))
    shifts = torch.arange(8, device=rows.device, dtype=torch.uint8)
    planes = (planes[..., None] >> shifts & 1).bool().view(-1, PLANES, 8, 8)
    legal = (legal[..., None] >> shifts & 1).bool().view(-1, 8, 8, 8, 8)
    mirror = torch.rand(len(rows), device=rows.device) < mirrored_share
    mirror &= ~planes[:, CASTLING_PLANES].flatten(1).any(1)
    planes = torch.where(mirror.view(-1, 1, 1, 1), planes.flip(3), planes)
    legal = torch.where(mirror.view(-1, 1, 1, 1, 1), legal.flip(2, 4), legal)
    context = context.view(torch.float32).clone()
    context[:, IS_MIRRORED] = mirror
    move, result = (own.view(torch.int16)[:, 0].long() for own in (move, result))
    move ^= mirror * (7 * SQUARES + 7)
    return Batch(planes.flatten(2).mT.float(), context, legal.flatten(1), move, result)
