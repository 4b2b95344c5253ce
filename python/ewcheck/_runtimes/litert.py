"""LiteRT's interpreter as two back ends, with its default delegate and without.

The interpreter owns its tensors, so data is copied in and out, and the sweep's guards cannot see a
stray access. That copying is not timed.
"""

import contextlib
import math
import mmap
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import ai_edge_litert
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from ewcheck._arrays import DTYPES, FLOATS, QUANTIZED, store
from ewcheck._backend import Array, Backend, Call, Cell, Job, Kernel, Tensor
from ewcheck._runtimes.limits import decline_undefined
from ewcheck._runtimes.litert_model import Node, build
from ewcheck._worker import CELLS

_DEFAULT = OpResolverType.AUTO
_BUILTIN = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES

# These ops have the same name in LiteRT, in capitals.
_SAME_NAME = """
    add sub mul div pow prelu equal not_equal greater greater_equal less less_equal rsqrt exp log
    sin cos tanh round floor ceil neg abs sqrt square relu leaky_relu elu gelu hard_swish cast"""

# The ops that may compute a cell. The first one that takes its types is used.
_OPERATORS: dict[str, tuple[str, ...]] = {
    **{op: (op.upper(),) for op in _SAME_NAME.split()},
    "add": ("ADD", "STABLEHLO_ADD"),
    "sub": ("SUB", "STABLEHLO_SUBTRACT"),
    "mul": ("MUL", "STABLEHLO_MULTIPLY"),
    "div": ("DIV", "STABLEHLO_DIVIDE"),
    "min": ("MINIMUM", "STABLEHLO_MINIMUM"),
    "max": ("MAXIMUM", "STABLEHLO_MAXIMUM"),
    "and": ("LOGICAL_AND", "STABLEHLO_AND"),
    "or": ("LOGICAL_OR", "STABLEHLO_OR"),
    "xor": ("BITWISE_XOR",),
    "not": ("LOGICAL_NOT",),
    "squared_diff": ("SQUARED_DIFFERENCE",),
    "clamp": ("RELU6",),
    "select": ("SELECT_V2",),
    "sigmoid": ("LOGISTIC",),
    "gelu_tanh": ("GELU",),
}

# Most ops read a narrow integer as a quantized code, and abort or give nonsense if it has no scale.
# These ops take the listed ones as plain integers, and so does each op of StableHLO.
_NARROW = ("s8", "u8", "s16", "u16")
_COMPARISONS = ("EQUAL", "NOT_EQUAL", "GREATER", "GREATER_EQUAL", "LESS", "LESS_EQUAL")
_PLAIN_INTEGERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("MINIMUM", "MAXIMUM", "NEG", "BITWISE_XOR", "SELECT_V2", "CAST"), _NARROW),
    **dict.fromkeys(("ADD", "MUL", "ABS", *_COMPARISONS), ("s16",)),
}

_FUSING = ("ADD", "SUB", "MUL", "DIV")
_ACTIVATIONS = {
    "NONE": (-math.inf, math.inf),
    "RELU": (0.0, math.inf),
    "RELU6": (0.0, 6.0),
    "RELU_N1_TO_1": (-1.0, 1.0),
    "RELU_0_TO_1": (0.0, 1.0),
}
_FUSED = ("NONE", "RELU", "RELU6", "RELU_N1_TO_1")
_CLAMPING = ("RELU", "RELU6", "RELU_N1_TO_1", "RELU_0_TO_1")

# LiteRT's specification of quantization allows these ops one scale and zero point for the output.
_FIXED_OUTPUTS = {
    "sigmoid/qasymm8": (1 / 256, 0),
    "sigmoid/qasymm8_signed": (1 / 256, -128),
    "tanh/qasymm8": (1 / 128, 128),
    "tanh/qasymm8_signed": (1 / 128, 0),
}
# These cells work on the codes, so all their quantized tensors must be quantized alike.
_ON_CODES = {
    *(f"{op}/{type}" for op in ("min", "max") for type in QUANTIZED),
    *(f"{op}/qsymm16" for op in ("greater", "greater_equal", "less", "less_equal")),
}
_SHARED_SCALES = {"qasymm8": "0.05,120", "qasymm8_signed": "0.05,-8", "qsymm16": "0.0005,0"}
# The bits by which ADD and SUB shift their inputs to the left.
_HEADROOM = {"qasymm8": 20, "qasymm8_signed": 20, "qsymm16": 15}

# Asking LiteRT about every cell takes 0.2 s, and a worker starts anew after each crash. So the
# answers are kept in memory that the parent shares with its workers, one byte for each cell.
_UNASKED, _LACKED, _FIRST_CANDIDATE = range(3)
_PLACES = {name: place for place, name in enumerate(CELLS)}
_ANSWERS = {resolver: mmap.mmap(-1, len(CELLS)) for resolver in (_DEFAULT, _BUILTIN)}


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """LiteRT logs to stderr, and Python has no setting for that."""
    with open(os.devnull, "wb") as nowhere:
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


def _candidates(cell: Cell) -> list[str]:
    a = cell.inputs[0]
    if cell.overflow == "saturate":
        raise NotImplementedError("it has no saturating integer ops")
    if cell.op == "cast" and (a in QUANTIZED or cell.out in QUANTIZED):
        return ["QUANTIZE" if cell.out in QUANTIZED else "DEQUANTIZE"]
    if cell.op not in _OPERATORS:
        raise NotImplementedError("it has no single op for this cell")
    if cell.op == "neg" and a in QUANTIZED:
        raise NotImplementedError("its NEG negates the code, whatever the scale and zero point")
    if cell.name == "prelu/qsymm16":
        raise NotImplementedError("its 16-bit PRELU reads a slope of 8 bits")
    if cell.op in ("add", "sub", "mul") and len({*cell.inputs, cell.out}) > 1:
        raise NotImplementedError("it has no widening ops")

    def suits(op: str) -> bool:
        if op.startswith("STABLEHLO"):
            return a not in QUANTIZED  # These kernels ignore scales.
        return a not in _NARROW or a in _PLAIN_INTEGERS.get(op, ())

    return [op for op in _OPERATORS[cell.op] if suits(op) and hasattr(schema.BuiltinOperator, op)]


def _activation(job: Job, names: Sequence[str]) -> str:
    """The one of these activations that has the job's bounds."""
    type = job.out.type
    for name in names:
        low, high = _ACTIVATIONS[name]
        if type not in FLOATS | QUANTIZED:
            limits = np.iinfo(DTYPES[type])
            if -math.inf < low < limits.min:
                continue
            low, high = max(low, limits.min), min(high, limits.max)
        bounds = job.clamp or (low, high)
        if bounds == (low, high) and math.copysign(1, bounds[0]) == math.copysign(1, low):
            return name
    raise NotImplementedError(f"its only bounds here are those of {', '.join(names)}")


def _node(op: str, job: Job) -> Node:
    if op in _FUSING:
        fused = getattr(schema.ActivationFunctionType, _activation(job, _FUSED))
        # With pot_scale_int16, 16-bit ADD and SUB would take a path that is meant for LSTMs.
        general = (("potScaleInt16", False),) if op in ("ADD", "SUB") else ()
        return Node(op, f"{op.title()}Options", (("fusedActivationFunction", fused), *general))
    if op == "RELU6" and job.clamp:
        return Node(_activation(job, _CLAMPING))
    if op == "GELU":
        return Node(op, "GeluOptions", (("approximate", job.cell.op == "gelu_tanh"),))
    if op == "LEAKY_RELU" and job.alpha is not None:
        # The op holds an f32, and ewcheck's is defined by the value that the tensor's type holds.
        held = job.out.type if job.out.type in FLOATS else "f32"
        return Node(op, "LeakyReluOptions", (("alpha", float(DTYPES[held].type(job.alpha))),))
    if op == "ELU" and job.alpha != 1:
        raise NotImplementedError("its ELU has an alpha of 1")
    return Node(op)


def _check_scales(job: Job) -> None:
    """Declines scales that LiteRT rules out or asserts on. It refuses some others by itself."""
    cell = job.cell
    if cell.inputs[0] not in QUANTIZED:
        return
    out = job.out.scale, job.out.zero_point
    if _FIXED_OUTPUTS.get(cell.name, out) != out:
        scale, zero_point = _FIXED_OUTPUTS[cell.name]
        raise NotImplementedError(f"its output must have scale {scale} and zero point {zero_point}")
    if cell.name in _ON_CODES:
        tensors = job.inputs if cell.compares else (*job.inputs, job.out)
        if len({(tensor.scale, tensor.zero_point) for tensor in tensors}) > 1:
            raise NotImplementedError("its tensors must share one scale and zero point")
    elif cell.compares and any(tensor.scale == 1 for tensor in job.inputs):
        raise NotImplementedError("it asserts that no scale of a comparison is exactly 1")
    if cell.op in ("add", "sub", "squared_diff"):
        power, headroom = (2, 7) if cell.op == "squared_diff" else (1, _HEADROOM[cell.out])
        common = 2 * max(tensor.scale for tensor in job.inputs)
        last = (common / 2**headroom) ** power / job.out.scale
        if last == 1 or (last > 1 and cell.op != "sub"):
            raise NotImplementedError("it asserts on an output scale this much below the inputs'")


def _check_shapes(op: str, job: Job) -> None:
    broadcasts = any(tensor.shape != job.out.shape for tensor in job.inputs)
    if broadcasts and op.startswith("STABLEHLO"):
        raise NotImplementedError("it has this type only in StableHLO, which does not broadcast")


def _check_values(job: Job, inputs: Sequence[Array]) -> None:
    decline_undefined(job.cell, inputs)
    if job.cell.inputs[0] not in QUANTIZED:
        return
    op, last, zero = job.cell.op, inputs[-1], job.inputs[-1].zero_point
    if op == "div" and np.any(last == zero):
        raise NotImplementedError("it refuses to divide by a quantized zero")
    if op in ("sqrt", "rsqrt") and np.any(last < zero):
        raise NotImplementedError("it refuses the root of a negative quantized value")


def _in_node_order(job: Job, inputs: Sequence[Any]) -> list[Any]:
    return [inputs[2], *inputs[:2]] if job.cell.op == "select" else list(inputs)


def _interpreter(resolver: Any, op: str, job: Job) -> Any:
    if any(extent >= 2**31 for tensor in (*job.inputs, job.out) for extent in tensor.shape):
        raise NotImplementedError("its extents have 32 bits")
    out = replace(job.out, type="bool") if job.cell.compares else job.out
    model = build(_node(op, job), _in_node_order(job, job.inputs), out)
    try:
        with _quiet():
            interpreter = Interpreter(
                model_content=model,
                num_threads=job.threads,
                experimental_op_resolver_type=resolver,
            )
            interpreter.allocate_tensors()
    except (ValueError, RuntimeError) as error:
        raise NotImplementedError(f"it refuses the model: {error}") from error
    return interpreter


def _takes(resolver: Any, op: str, cell: Cell) -> bool:
    """Some kernels look at their types only when they run, and some change the output's."""
    scale, zero_point = _FIXED_OUTPUTS.get(cell.name, (0.5, 0))
    inputs = tuple(Tensor(type, (1,), (1,), 0.5, 0) for type in cell.inputs)
    out = Tensor(cell.out, (1,), (1,), scale, zero_point)
    job = Job(cell, inputs, out, "half_away", 1.0, None, None, 1)
    try:
        interpreter = _interpreter(resolver, op, job)
        for index, type in enumerate(_in_node_order(job, cell.inputs)):
            interpreter.set_tensor(index, np.ones(1, DTYPES[type]))
        interpreter.invoke()
        result = interpreter.get_tensor(len(inputs))
    except (ValueError, RuntimeError):  # NotImplementedError is one of the second kind.
        return False
    return bool(result.dtype == DTYPES["bool" if cell.compares else cell.out])


def _operator(resolver: Any, cell: Cell) -> str:
    answers, place, candidates = _ANSWERS[resolver], _PLACES[cell.name], _candidates(cell)
    if answers[place] == _UNASKED:
        numbered = enumerate(candidates, _FIRST_CANDIDATE)
        answers[place] = next((n for n, op in numbered if _takes(resolver, op, cell)), _LACKED)
    if answers[place] == _LACKED:
        raise NotImplementedError("it has no builtin kernel for this type")
    return candidates[answers[place] - _FIRST_CANDIDATE]


class LiteRt(Backend):
    threads = True
    strides = False
    in_place = False
    rounding = "half_away"
    resolver = _DEFAULT

    def __init__(self) -> None:
        self.version = ai_edge_litert.__version__

    def check_cell(self, cell: Cell) -> None:
        _operator(self.resolver, cell)

    def fuses_clamp(self, cell: Cell) -> bool:
        return _operator(self.resolver, cell) in _FUSING

    def fixed_options(self, cell: Cell) -> dict[str, str]:
        """Where it takes few values of an option, varying that would leave most cases declined."""
        if cell.name in _FIXED_OUTPUTS:
            return {"qo": ",".join(map(str, _FIXED_OUTPUTS[cell.name]))}
        if cell.name in _ON_CODES:
            keys = ("qa", "qb") if cell.compares else ("qa", "qb", "qo")
            return dict.fromkeys(keys, _SHARED_SCALES[cell.inputs[0]])
        return {"elu": {"alpha": "1"}, "clamp": {"clamp": "0,6"}}.get(cell.op, {})

    def prepare(self, job: Job) -> Kernel:
        op = _operator(self.resolver, job.cell)
        _check_shapes(op, job)
        _check_scales(job)
        interpreter = _interpreter(self.resolver, op, job)
        # A delegate adds a node of its own for the one that it takes over.
        delegated = len(interpreter._get_ops_details()) > 1
        if not delegated and _operator(_BUILTIN, job.cell) != op:
            raise NotImplementedError("only its delegate has this op for this type")
        output = len(job.inputs)

        def bind(inputs: Sequence[Array], out: Array) -> Call:
            _check_values(job, inputs)
            # The output goes in too, so that an element which is never written keeps its mark.
            for index, array in enumerate((*_in_node_order(job, inputs), out)):
                if array.size:
                    interpreter.set_tensor(index, array)

            def finish(_: None) -> None:
                if out.size:
                    store(interpreter.tensor(output)(), out)

            return Call(interpreter.invoke, finish)

        return Kernel("xnnpack" if delegated else "builtin", bind)


class LiteRtBuiltin(LiteRt):
    resolver = _BUILTIN
