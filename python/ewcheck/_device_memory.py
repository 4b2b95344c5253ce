"""Copies of a job's tensors on a GPU, where guard pages cannot see a stray write."""

from collections.abc import Sequence

import numpy as np
import torch

from ewcheck._backend import Array
from ewcheck._errors import StrayWrite
from ewcheck._torch_arrays import to_torch

# Each tensor has this many bytes of a known pattern before it and after it.
MARGIN = 16384
PATTERN = 0xA7


def _bytes_of(array: Array) -> Array:
    """The memory from the array's first element to its last, gaps included."""
    if array.size == 0:
        return np.empty(0, np.uint8)
    last = sum((extent - 1) * step for extent, step in zip(array.shape, array.strides, strict=True))
    first = array[(None, ...)][(slice(1),) * (array.ndim + 1)].reshape(1).view(np.uint8)
    return np.lib.stride_tricks.as_strided(first, (last + array.itemsize,), (1,))


class _Copy:
    def __init__(self, array: Array, device: str) -> None:
        self.host = torch.from_numpy(_bytes_of(array))
        # The copy is aligned as the original is, up to 256 bytes.
        self.start = MARGIN + array.ctypes.data % 256
        self.end = self.start + len(self.host)
        self.block = torch.full((self.end + MARGIN,), PATTERN, dtype=torch.uint8, device=device)
        self.block[self.start : self.end] = self.host

    def view_as(self, array: Array) -> torch.Tensor:
        like = to_torch(array)
        elements = self.block.view(like.dtype)
        return elements.as_strided(like.shape, like.stride(), self.start // array.itemsize)

    def copy_back(self, name: str) -> None:
        block = self.block.cpu()
        self.host.copy_(block[self.start : self.end])
        for margin, side in (block[self.end :], "after"), (block[: self.start], "before"):
            if changed := int((margin != PATTERN).sum()):
                raise StrayWrite(f"wrote {changed} byte(s) {side} {name} on the device")


class DeviceTensors:
    """A job's tensors on the device, with the strides and the sharing of the originals."""

    def __init__(self, inputs: Sequence[Array], out: Array, device: str) -> None:
        self._copies: dict[int, tuple[str, _Copy]] = {}
        self.out = self._place(out, "the output", device)
        self.inputs = [
            self._place(array, f"input {name}", device)
            for array, name in zip(inputs, "abc", strict=False)
        ]

    def _place(self, array: Array, name: str, device: str) -> torch.Tensor:
        key = array.ctypes.data if array.size else id(array)
        if key not in self._copies:
            self._copies[key] = name, _Copy(array, device)
        return self._copies[key][1].view_as(array)

    def copy_back(self) -> None:
        """Copies every tensor back, so that the sweep also sees a changed input or gap."""
        for name, copy in self._copies.values():
            copy.copy_back(name)
