"""ONNX Runtime's CPU provider as a back end. It reads and writes the sweep's own arrays."""

import functools
import os
import re
import tempfile
from collections.abc import Sequence
from typing import Any

import onnx

from ewcheck._arrays import DTYPES, FLOATS, QUANTIZED
from ewcheck._backend import Array, Backend, Call, Cell, Job, Kernel, Tensor
from ewcheck._runtimes.limits import decline_undefined
from ewcheck._runtimes.onnxruntime_model import (
    MICROSOFT,
    OPSET,
    OUTPUT,
    Constant,
    Input,
    Node,
    build,
    constant,
    element_type,
)

# Without this, the import starts a thread that uploads telemetry, and the parent could not fork.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as state

PROVIDER = "CPUExecutionProvider"
FATAL_ONLY = 4
MOST_SESSIONS = 16

# These ops have the same name in ONNX, in camel case.
_SAME_NAME = """
    add sub mul div min max pow equal greater less exp log sin cos atan tanh erf round floor ceil
    neg abs sqrt reciprocal relu leaky_relu elu sigmoid gelu softplus hard_swish cast"""

_PLAIN = {
    **{op: op.title().replace("_", "") for op in _SAME_NAME.split()},
    **{op: f"Bitwise{op.title()}" for op in ("and", "or", "xor", "not")},
    "greater_equal": "GreaterOrEqual",
    "less_equal": "LessOrEqual",
    "prelu": "PRelu",
    "clamp": "Clip",
    "select": "Where",
    "gelu_tanh": "Gelu",
    "silu": f"{MICROSOFT}.QuickGelu",  # Its optimizer turns x * Sigmoid(x) into this.
}
_LOGICAL = {"and": "And", "or": "Or", "xor": "Xor", "not": "Not", "select": "Where", "cast": "Cast"}
_QLINEAR = {
    op: f"{MICROSOFT}.QLinear{_PLAIN[op]}" for op in ("add", "mul", "sigmoid", "leaky_relu")
}
_ATTRIBUTES: dict[str, dict[str, float | str]] = {
    "gelu_tanh": {"approximate": "tanh"},
    "silu": {"alpha": 1.0},
}


def _operator(cell: Cell) -> tuple[str, str]:
    """The domain and the name of the cell's op."""
    a = cell.inputs[0]
    if cell.overflow == "saturate":
        raise NotImplementedError("it has no saturating integer ops")
    if cell.op == "cast" and (a in QUANTIZED) != (cell.out in QUANTIZED):
        return "", "DequantizeLinear" if a in QUANTIZED else "QuantizeLinear"
    name = (_QLINEAR if a in QUANTIZED else _LOGICAL if a == "bool" else _PLAIN).get(cell.op)
    if name is None:
        raise NotImplementedError("it has no single op for this cell")
    if cell.op in ("add", "sub", "mul") and len({*cell.inputs, cell.out}) > 1:
        raise NotImplementedError("it has no widening ops")
    domain, _, op = name.rpartition(".")
    return domain, op


def _quantization(tensor: Tensor, real: str) -> list[Constant]:
    """The scale has the type of the node's floats."""
    if tensor.type not in QUANTIZED:
        return []
    if float(DTYPES[real].type(tensor.scale)) != tensor.scale:
        raise NotImplementedError(f"it holds this scale in {real}, which would round it")
    return [constant(real, tensor.scale), constant(tensor.type, tensor.zero_point)]


def _node(job: Job) -> Node:
    cell = job.cell
    real = next((type for type in (*cell.inputs, cell.out) if type in FLOATS), "f32")
    operands: list[Input | Constant] = []
    for name, tensor in zip("abc", job.inputs, strict=False):
        operands += [Input(name, tensor.type), *_quantization(tensor, real)]
    operands += _quantization(job.out, real)
    if cell.op == "select":
        operands.insert(0, operands.pop())
    if cell.op == "clamp" and job.clamp:
        operands += [constant(cell.out, bound) for bound in job.clamp]

    domain, op = _operator(cell)
    attributes = dict(_ATTRIBUTES.get(cell.op, {}))
    if job.alpha is not None:
        # The op holds an f32, and ewcheck's leaky_relu is defined by the value that the type holds.
        held = real if cell.op == "leaky_relu" else "f32"
        attributes["alpha"] = float(DTYPES[held].type(job.alpha))
    if op == "Cast":
        attributes["to"] = element_type(cell.out)
    out = "bool" if cell.compares else cell.out
    return Node(domain, op, tuple(operands), out, tuple(attributes.items()))


def _simplest_node(cell: Cell) -> Node:
    *inputs, out = (Tensor(type, (), (), 1.0, 0) for type in (*cell.inputs, cell.out))
    alpha = 1.0 if cell.takes_alpha else None
    return _node(Job(cell, tuple(inputs), out, "half_even", alpha, (0, 1), None, 1))


def _open_session(node: Node, threads: int, optimized_path: str = "") -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = FATAL_ONLY
    options.optimized_model_filepath = optimized_path
    try:
        return onnxruntime.InferenceSession(build(node), options, [PROVIDER], enable_fallback=False)
    except (state.NotImplemented, state.InvalidGraph) as error:
        raise NotImplementedError("it has no kernel for this type") from error
    except state.Fail as error:
        if re.search("Type Error|not a registered function", str(error)):
            raise NotImplementedError("it has no kernel for this type") from error
        raise


@functools.cache
def _kernel_name(cell: Cell) -> str:
    """Says what a session makes of the node. Where it lacks a kernel, it always rewrites that."""
    node = _simplest_node(cell)
    with tempfile.TemporaryFile() as file:
        _open_session(node, 1, f"/proc/self/fd/{file.fileno()}")
        ops = [step.op_type for step in onnx.load_model_from_string(file.read()).graph.node]
    if ops == [node.op]:
        return "cpu"
    expanded = ", expanded into other ops" if node.op not in ops else ""
    widened = ", through casts to f32" if "Cast" in ops and "f16" in cell.inputs else ""
    return f"cpu{expanded}{widened}"


def _registered_kernels() -> set[tuple[str, str, int]]:
    """The domain, op and element type of each kernel that has one type to choose."""
    types = {f"tensor({name.lower()})": type for name, type in onnx.TensorProto.DataType.items()}
    return {
        (kernel.domain, kernel.op_name, types[name])
        for kernel in state.get_all_opkernel_def()
        if kernel.provider == PROVIDER
        and kernel.version_range[0] <= OPSET <= kernel.version_range[1]
        for name in kernel.type_constraints.get("T1" if kernel.op_name == "Cast" else "T", ())
        if name in types
    }


class OnnxRuntime(Backend):
    threads = True
    strides = False
    in_place = False
    rounding = "half_even"

    def __init__(self) -> None:
        onnxruntime.set_default_logger_severity(FATAL_ONLY)
        self.version = onnxruntime.__version__
        self._registered = _registered_kernels()
        self._session = functools.lru_cache(MOST_SESSIONS)(_open_session)

    def check_cell(self, cell: Cell) -> None:
        # A session is slow to open, so one is asked only if the list of kernels does not say yes.
        type = "f32" if cell.inputs[0] == "f16" else cell.inputs[0]
        if (*_operator(cell), element_type(type)) not in self._registered:
            _open_session(_simplest_node(cell), 1)

    def prepare(self, job: Job) -> Kernel:
        if job.cell.op == "prelu" and job.inputs[0].shape != job.out.shape:
            raise NotImplementedError("its PRelu broadcasts only the slope")
        node = _node(job)
        session = self._session(node, job.threads)

        def place(type: str, array: Array) -> tuple[str, int, int, tuple[int, ...], int]:
            return "cpu", 0, element_type(type), array.shape, array.ctypes.data

        def bind(inputs: Sequence[Array], out: Array) -> Call:
            decline_undefined(job.cell, inputs)
            binding = session.io_binding()
            for name, tensor, array in zip("abc", job.inputs, inputs, strict=False):
                binding.bind_input(name, *place(tensor.type, array))
            binding.bind_output(OUTPUT, *place(node.out, out))
            return Call(functools.partial(session.run_with_iobinding, binding), lambda _: None)

        return Kernel(_kernel_name(job.cell), bind)
