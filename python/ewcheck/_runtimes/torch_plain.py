"""PyTorch's op for each cell that has no quantized tensor."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch.nn import functional

from ewcheck._arrays import DTYPES, FLOATS
from ewcheck._backend import Cell, Job
from ewcheck._torch_calls import Arrange


class Op(NamedTuple):
    """One op of PyTorch, with the job's parameters filled in."""

    name: str
    arrange: Arrange
    returns: bool  # Whether it returns a new tensor, and does not write into the output.


# The functions in `torch` that take `out`.
WRITING = {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "div": "div",
    "min": "minimum",
    "max": "maximum",
    "pow": "pow",
    "equal": "eq",
    "not_equal": "ne",
    "greater": "gt",
    "greater_equal": "ge",
    "less": "lt",
    "less_equal": "le",
    "rsqrt": "rsqrt",
    "exp": "exp",
    "log": "log",
    "sin": "sin",
    "round": "round",
    "neg": "neg",
    "abs": "abs",
    "clamp": "clamp",
    "sqrt": "sqrt",
    "square": "square",
    "reciprocal": "reciprocal",
    "floor": "floor",
    "ceil": "ceil",
    "copysign": "copysign",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "not": "bitwise_not",
    "select": "where",
    "cos": "cos",
    "atan": "atan",
    "tanh": "tanh",
    "erf": "erf",
    "sigmoid": "sigmoid",
}

ON_BOOL = {"and": "logical_and", "or": "logical_or", "xor": "logical_xor", "not": "logical_not"}

# The functions in `torch.nn.functional`, none of which documents an `out`.
RETURNING = {
    "squared_diff": "mse_loss",
    "prelu": "prelu",
    "relu": "relu",
    "leaky_relu": "leaky_relu",
    "silu": "silu",
    "gelu": "gelu",
    "gelu_tanh": "gelu",
    "elu": "elu",
    "softplus": "softplus",
    "hard_swish": "hardswish",
}


def check_cell(cell: Cell) -> None:
    if cell.op != "cast" and cell.op not in WRITING | RETURNING:
        raise NotImplementedError("PyTorch has no single function for this op")
    if cell.overflow == "saturate":
        raise NotImplementedError("PyTorch's integers wrap and do not saturate")


def _keywords(job: Job) -> dict[str, Any]:
    op = job.cell.op
    if op == "div" and job.out.type not in FLOATS:
        return {"rounding_mode": "trunc"}
    if op == "clamp" and job.clamp:
        return {"min": job.clamp[0], "max": job.clamp[1]}
    if op == "leaky_relu":
        # Our slope is a value of the tensor's type, and PyTorch's is whatever it is given.
        return {"negative_slope": float(DTYPES[job.out.type].type(job.alpha))}
    constants: dict[str, dict[str, Any]] = {
        "elu": {"alpha": job.alpha},
        "gelu_tanh": {"approximate": "tanh"},
        "squared_diff": {"reduction": "none"},
    }
    return constants.get(op, {})


def _writing(job: Job) -> Op:
    cell = job.cell
    name = (WRITING | ON_BOOL if cell.out == "bool" else WRITING)[cell.op]
    function = partial(getattr(torch, name), **_keywords(job))

    def arrange(inputs: Sequence[torch.Tensor], out: torch.Tensor) -> Callable[[], Any]:
        if cell.op == "select":
            a, b, condition = inputs
            return partial(function, condition, a, b, out=out)
        # The output has no say in type promotion, and an input of rank 0 has little.
        if cell.op in ("add", "sub", "mul") and torch.result_type(*inputs) != out.dtype:
            raise NotImplementedError("PyTorch would compute in u8 and widen afterwards")
        return partial(function, *inputs, out=out)

    return Op(f"torch.{name}", arrange, returns=False)


def choose(job: Job) -> Op:
    op = job.cell.op
    if op == "cast":
        return Op("Tensor.copy_", lambda inputs, out: partial(out.copy_, *inputs), returns=False)
    if op in WRITING:
        return _writing(job)
    if op == "squared_diff" and job.inputs[0].shape != job.inputs[1].shape:
        raise NotImplementedError("mse_loss takes inputs of one shape")
    function = partial(getattr(functional, RETURNING[op]), **_keywords(job))
    name = f"torch.nn.functional.{RETURNING[op]}"
    return Op(name, lambda inputs, out: partial(function, *inputs), returns=True)
