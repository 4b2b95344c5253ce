"""Calls a function of PyTorch tensors on the sweep's arrays, on the CPU or on a GPU."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ewcheck._backend import Array, Call
from ewcheck._device_memory import DeviceTensors
from ewcheck._errors import Unavailable, WrongResult
from ewcheck._torch_arrays import to_numpy, to_torch

VERSION = str(torch.__version__)

# Given the input tensors and the output tensor, it returns the call to make.
Arrange = Callable[[Sequence[torch.Tensor], torch.Tensor], Callable[[], Any]]


def open_device(device: str) -> str:
    """Returns the model of a GPU, or nothing for the CPU. Raises `Unavailable` if it is absent."""
    try:
        chosen = torch.empty(0, device=device).device
    except (AssertionError, RuntimeError) as error:
        raise Unavailable(f"PyTorch cannot use the device '{device}': {error}") from error
    if chosen.type not in ("cpu", "cuda"):
        raise Unavailable(f"the device must be 'cpu' or a CUDA device, not '{device}'")
    torch.set_grad_enabled(False)
    return str(torch.cuda.get_device_name(chosen)) if chosen.type == "cuda" else ""


def _never_uncompiled(call: Callable[[], Any]) -> Callable[[], Any]:
    """Past its limit of variants, torch.compile would quietly run the uncompiled function."""
    if "torch._dynamo" not in sys.modules:
        return call
    torch._dynamo.config.fail_on_recompile_limit_hit = True

    def run() -> Any:
        try:
            return call()
        except torch._dynamo.exc.FailOnRecompileLimitHit:
            raise NotImplementedError(
                "it needs more variants than torch._dynamo.config.recompile_limit allows"
            ) from None

    return run


def _synchronized(call: Callable[[], Any], device: str) -> Callable[[], Any]:
    def wait() -> None:
        try:
            torch.cuda.synchronize(device)
        except RuntimeError as error:
            # Such an error stays for the life of the process, so the sweep needs a new worker.
            print(str(error).partition("\n")[0], file=sys.stderr)
            os.abort()

    def run() -> Any:
        try:
            return call()
        finally:
            wait()

    return run


def bind_torch(
    arrange: Arrange,
    inputs: Sequence[Array],
    out: Array,
    device: str,
    store: Callable[[object, Array], None] | None,
) -> Call:
    """`store` puts a returned result into `out`. It is None if the call writes there itself."""
    copies = None if device == "cpu" else DeviceTensors(inputs, out, device)
    if copies:
        call = _synchronized(_never_uncompiled(arrange(copies.inputs, copies.out)), device)
    else:
        call = _never_uncompiled(arrange([to_torch(array) for array in inputs], to_torch(out)))

    def finish(result: object) -> None:
        try:
            if copies:
                copies.copy_back()
        finally:
            if store and not isinstance(result, torch.Tensor):
                raise WrongResult(f"it returned {type(result).__name__}, not a PyTorch tensor")
            if store and isinstance(result, torch.Tensor):
                store(to_numpy(result), out)

    return Call(call, finish)
