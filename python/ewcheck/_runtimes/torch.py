"""PyTorch in eager mode as a back end, on the CPU or on a CUDA device. Each cell is one op."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
import torch

from ewcheck._arrays import QUANTIZED, store
from ewcheck._backend import Array, Backend, Call, Cell, Job, Kernel
from ewcheck._runtimes import torch_plain, torch_quantized
from ewcheck._runtimes.limits import decline_undefined, try_cell
from ewcheck._torch_calls import VERSION, bind_torch, open_device


def _is_quantized(cell: Cell) -> bool:
    return not QUANTIZED.isdisjoint((*cell.inputs, cell.out))


def _as_channels(job: Job) -> tuple[int, ...]:
    """The shape of prelu's input that has the slopes along axis 1, where PyTorch wants them."""
    shape, slopes = (tensor.shape for tensor in job.inputs)
    slopes = (1,) * (len(job.out.shape) - len(slopes)) + slopes
    axes = [axis for axis, extent in enumerate(slopes) if extent != 1]
    first, end = (axes[0], axes[-1] + 1) if axes else (0, 0)
    whole = job.out.shape
    if math.prod(shape) != math.prod(whole) or slopes[first:end] != whole[first:end]:
        raise NotImplementedError("prelu takes one slope, or one for each channel")
    if not axes or (first, end) == (1, 2):
        return whole
    batch, channels, rest = map(math.prod, (whole[:first], whole[first:end], whole[end:]))
    return (batch, channels) if rest == 1 else (batch, channels, rest)


def _view(array: Array, shape: tuple[int, ...]) -> Array:
    view = array.reshape(shape)
    if array.size and not np.may_share_memory(view, array):
        raise NotImplementedError("in this layout the channels of prelu are not one axis")
    return view


class Torch(Backend):
    version = VERSION
    threads = True
    rounding = "half_even"
    torch_device = "cpu"

    def __init__(self) -> None:
        # Every worker would repeat the notice that quantized tensors are deprecated.
        warnings.filterwarnings("ignore", message=".*quantize.*deprecated")
        torch.set_num_threads(1)
        self.device = open_device(self.torch_device)

    def check_cell(self, cell: Cell) -> None:
        (torch_quantized if _is_quantized(cell) else torch_plain).check_cell(cell)
        output = torch_quantized.required_output(cell) or (1.0, 0)
        try_cell(cell, self.prepare, (RuntimeError,), output)

    def fuses_clamp(self, cell: Cell) -> bool:
        return _is_quantized(cell) and cell.op in torch_quantized.FUSING

    def fixed_options(self, cell: Cell) -> dict[str, str]:
        output = torch_quantized.required_output(cell)
        return {"qo": f"{output[0]},{output[1]}"} if output else {}

    def prepare(self, job: Job) -> Kernel:
        op = (torch_quantized if _is_quantized(job.cell) else torch_plain).choose(job)
        channels = _as_channels(job) if job.cell.op == "prelu" else None

        def bind(inputs: Sequence[Array], out: Array) -> Call:
            decline_undefined(job.cell, inputs)
            if channels is not None:
                a, slopes = inputs
                inputs = _view(a, channels), _view(slopes, (slopes.size,))
                out = _view(out, channels)
            if torch.get_num_threads() != job.threads:
                torch.set_num_threads(job.threads)
            put = store if op.returns else None
            run, finish = bind_torch(op.arrange, inputs, out, self.torch_device, put)
            if job.out.type in QUANTIZED:
                return Call(run, lambda result: finish(torch_quantized.codes_of(result, job.out)))
            return Call(run, finish)

        return Kernel(op.name, bind)


class TorchCuda(Torch):
    threads = False
    torch_device = "cuda"
