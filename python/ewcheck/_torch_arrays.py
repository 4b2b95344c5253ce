"""Moves arrays between NumPy and PyTorch, with their strides."""

import numpy as np
import torch

from ewcheck._arrays import DTYPES
from ewcheck._backend import Array


def to_torch(array: Array) -> torch.Tensor:
    """Returns a tensor on the CPU that shares the array's memory."""
    if array.dtype.name == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def to_numpy(tensor: torch.Tensor) -> Array:
    tensor = tensor.detach().cpu()
    bits = tensor.view(torch.int16) if tensor.dtype == torch.bfloat16 else tensor
    array: Array = bits.numpy(force=True)
    return array.view(DTYPES["bf16"]) if tensor.dtype == torch.bfloat16 else array
