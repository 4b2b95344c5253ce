"""PyTorch's op for each cell that has a quantized tensor."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from ewcheck._arrays import DTYPES, QUANTIZED
from ewcheck._backend import Cell, Job, Tensor
from ewcheck._errors import WrongResult
from ewcheck._runtimes.torch_plain import WRITING, Op

TYPES = {"qasymm8": "quint8", "qasymm8_signed": "qint8"}

# The ops in `torch.ops.quantized`, which are told the output's scale and zero point.
REQUANTIZING = {
    "add": "add",
    "mul": "mul",
    "prelu": "prelu",
    "leaky_relu": "leaky_relu",
    "sigmoid": "sigmoid",
    "elu": "elu",
    "hard_swish": "hardswish",
}

# The functions in `torch` that choose the output's scale and zero point themselves. All but tanh
# keep the input's.
CHOOSING = {
    "relu": "relu",
    "clamp": "clamp",
    "tanh": "tanh",
    "gelu": "nn.functional.gelu",
    "gelu_tanh": "nn.functional.gelu",
}
TANH_OUTPUT = {"qasymm8": (1 / 128, 128), "qasymm8_signed": (1 / 128, 0)}

# Each of these has a second form whose name ends in "_relu".
FUSING = ("add", "mul")


def check_cell(cell: Cell) -> None:
    if "qsymm16" in (*cell.inputs, cell.out):
        raise NotImplementedError("PyTorch has no 16-bit quantized type")
    if cell.op == "cast":
        if cell.inputs[0] in QUANTIZED and cell.out != "f32":
            raise NotImplementedError("PyTorch converts a quantized tensor only to f32")
    elif not cell.compares and cell.op not in REQUANTIZING | CHOOSING:
        raise NotImplementedError("PyTorch has no quantized form of this op")


def required_output(cell: Cell) -> tuple[float, int] | None:
    """The output's scale and zero point, if the op has only one of each."""
    return TANH_OUTPUT.get(cell.out) if cell.op == "tanh" else None


def _quantization(tensor: Tensor) -> tuple[float, int]:
    return tensor.scale, tensor.zero_point


def _as_quantized(codes: torch.Tensor, tensor: Tensor) -> torch.Tensor:
    """No public function makes a quantized tensor without a copy, which would have no guards."""
    if tensor.type not in QUANTIZED:
        return codes
    empty = torch._empty_affine_quantized(
        [0],
        scale=tensor.scale,
        zero_point=tensor.zero_point,
        dtype=getattr(torch, TYPES[tensor.type]),
        device=codes.device,
    )
    return empty.set_(codes.untyped_storage(), codes.storage_offset(), codes.shape, codes.stride())


def codes_of(result: object, out: Tensor) -> torch.Tensor:
    if not isinstance(result, torch.Tensor):
        raise WrongResult(f"it returned {type(result).__name__}, not a PyTorch tensor")
    got = result.q_scale(), result.q_zero_point()
    if got != _quantization(out):
        raise WrongResult(f"it returned scale and zero point {got}, not {_quantization(out)}")
    return result.int_repr()


def _fused_suffix(job: Job) -> str:
    limits = np.iinfo(DTYPES[job.out.type])
    if job.clamp_codes == (job.out.zero_point, limits.max):
        return "_relu"
    if job.clamp_codes in (None, (limits.min, limits.max)):
        return ""
    raise NotImplementedError("the only clamp that PyTorch fuses is a ReLU")


def _bounds(job: Job) -> tuple[float | None, float | None]:
    low, high = job.clamp or (-math.inf, math.inf)
    if (low, high) == (-math.inf, math.inf):
        raise NotImplementedError("a quantized clamp needs a bound")
    return None if low == -math.inf else low, None if high == math.inf else high


def _function(job: Job) -> tuple[str, tuple[Any, ...]]:
    """The function's name in `torch`, and the arguments that follow the tensors."""
    op = job.cell.op
    output = _quantization(job.out)
    if job.cell.compares:
        return WRITING[op], ()
    if op == "cast" and job.out.type in QUANTIZED:
        return "quantize_per_tensor", (*output, getattr(torch, TYPES[job.out.type]))
    if op == "cast":
        return "dequantize", ()
    if op in CHOOSING:
        if op == "tanh" and output != required_output(job.cell):
            raise NotImplementedError("the output of quantized tanh always spans -1 to 1")
        if op != "tanh" and output != _quantization(job.inputs[0]):
            raise NotImplementedError("this op keeps its input's scale and zero point")
        return CHOOSING[op], _bounds(job) if op == "clamp" else ()
    if op == "add" and job.inputs[0].shape != job.out.shape:
        # It makes the output in a's shape, and warns on every call that has to resize it.
        raise NotImplementedError("stretching the first input of quantized add is deprecated")
    name = f"ops.quantized.{REQUANTIZING[op]}{_fused_suffix(job) if op in FUSING else ''}"
    in_place = False
    arguments = {"leaky_relu": (job.alpha, in_place, *output), "elu": (*output, job.alpha)}
    return name, arguments.get(op, output)


def choose(job: Job) -> Op:
    name, arguments = _function(job)
    function = operator.attrgetter(name)(torch)
    if job.cell.op == "gelu_tanh":
        function = partial(function, approximate="tanh")

    def arrange(inputs: Sequence[torch.Tensor], out: torch.Tensor) -> Callable[[], Any]:
        tensors = map(_as_quantized, inputs, job.inputs)
        return partial(function, *tensors, *arguments, **{"out": out} if job.cell.compares else {})

    return Op(f"torch.{name}", arrange, returns=not job.cell.compares)
