"""NumPy as a back end. Each cell is one call, which writes into the output if it can."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ewcheck._arrays import FLOATS, QUANTIZED, store
from ewcheck._backend import Array, Backend, Call, Cell, Job, Kernel
from ewcheck._runtimes.limits import decline_undefined, is_integer, try_cell

# The name of each op's function in NumPy.
FUNCTIONS = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "div": "divide",
    "min": "minimum",
    "max": "maximum",
    "pow": "power",
    "equal": "equal",
    "not_equal": "not_equal",
    "greater": "greater",
    "greater_equal": "greater_equal",
    "less": "less",
    "less_equal": "less_equal",
    "exp": "exp",
    "log": "log",
    "sin": "sin",
    "round": "rint",
    "neg": "negative",
    "abs": "absolute",
    "relu": "maximum",
    "clamp": "clip",
    "sqrt": "sqrt",
    "square": "square",
    "reciprocal": "reciprocal",
    "floor": "floor",
    "ceil": "ceil",
    "copysign": "copysign",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "not": "invert",
    "select": "where",
    "cast": "copyto",
    "cos": "cos",
    "atan": "arctan",
    "tanh": "tanh",
}

ON_BOOL = {"and": "logical_and", "or": "logical_or", "xor": "logical_xor", "not": "logical_not"}


def _function_name(cell: Cell) -> str:
    if cell.op == "div" and cell.out not in FLOATS:
        return "floor_divide"  # Without a sign, the floor is the truncated quotient.
    if cell.out == "bool" and cell.op in ON_BOOL:
        return ON_BOOL[cell.op]
    return FUNCTIONS[cell.op]


def _arrange(
    function: Callable[..., Any], job: Job, inputs: Sequence[Array], out: Array
) -> Callable[[], Any]:
    cell = job.cell
    if cell.op == "select":
        a, b, condition = inputs
        return partial(function, condition, a, b)
    if cell.op == "cast":
        return partial(function, out, *inputs, casting="unsafe")
    if not cell.compares and set(cell.inputs) != {cell.out}:
        # Given only `out`, NumPy would compute in the inputs' type and widen afterwards.
        return partial(function, *inputs, out=out, dtype=out.dtype)
    bounds = (0,) if cell.op == "relu" else job.clamp or ()
    return partial(function, *inputs, *map(out.dtype.type, bounds), out=out)


class NumPy(Backend):
    version = np.__version__

    def check_cell(self, cell: Cell) -> None:
        types = {*cell.inputs, cell.out}
        if types & QUANTIZED:
            raise NotImplementedError("NumPy has no quantized types")
        if "bf16" in types:
            raise NotImplementedError("NumPy has no bf16 of its own")
        if cell.op not in FUNCTIONS:
            raise NotImplementedError("NumPy has no single function for this op")
        if cell.overflow == "saturate":
            raise NotImplementedError("NumPy's integers wrap and do not saturate")
        if cell.op == "div" and is_integer(cell.out) and cell.out.startswith("s"):
            raise NotImplementedError("NumPy's integer division rounds down, not toward zero")
        try_cell(cell, self.prepare, (TypeError,))

    def prepare(self, job: Job) -> Kernel:
        name = _function_name(job.cell)

        def bind(inputs: Sequence[Array], out: Array) -> Call:
            decline_undefined(job.cell, inputs)
            run = _arrange(getattr(np, name), job, inputs, out)
            return Call(run, lambda result: store(result, out) if name == "where" else None)

        return Kernel(f"numpy.{name}", bind)
