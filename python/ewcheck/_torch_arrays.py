"""Moves arrays between NumPy and PyTorch, with their strides."""

import numpy as np
import torch

from ewcheck._arrays import DTYPES, store
from ewcheck._backend import Array, Unavailable, WrongResult


def device_model(device: str) -> str:
    """Returns the name of a GPU, or nothing for the CPU. Raises Unavailable if it is not there."""
    try:
        chosen = torch.empty(0, device=device).device
    except (AssertionError, RuntimeError) as error:
        raise Unavailable(f"PyTorch cannot use the device '{device}': {error}") from error
    if chosen.type == "cuda":
        return str(torch.cuda.get_device_name(chosen))
    return "" if chosen.type == "cpu" else str(chosen)


def to_torch(array: Array) -> torch.Tensor:
    """Returns a tensor on the CPU that shares the array's memory."""
    if array.dtype == DTYPES["bf16"]:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def to_numpy(tensor: torch.Tensor) -> Array:
    tensor = tensor.detach().cpu()
    bits = tensor.view(torch.int16) if tensor.dtype == torch.bfloat16 else tensor
    array: Array = bits.numpy(force=True)
    return array.view(DTYPES["bf16"]) if tensor.dtype == torch.bfloat16 else array


def store_tensor(result: object, out: Array) -> None:
    if not isinstance(result, torch.Tensor):
        raise WrongResult(f"it returned {type(result).__name__}, not a PyTorch tensor")
    store(to_numpy(result), out)
