"""Loads a TFLite file, and says what it declares of its graphs and tensors."""

import mmap
import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from ewcheck._arrays import DTYPES
from ewcheck._models import ModelError, weights
from ewcheck._models.inputs import Declared
from ewcheck._models.layers import Array, Form, Shape, quantized


def names_of(enumeration: type) -> dict[int, str]:
    return {code: name for name, code in vars(enumeration).items() if name.isupper()}


_OPS = names_of(schema.BuiltinOperator)
_TYPE_NAMES = names_of(schema.TensorType)
_TYPES = {
    "FLOAT32": "f32",
    "FLOAT16": "f16",
    "BFLOAT16": "bf16",
    "INT8": "s8",
    "INT16": "s16",
    "INT32": "s32",
    "INT64": "s64",
    "UINT8": "u8",
    "UINT16": "u16",
    "UINT32": "u32",
    "BOOL": "bool",
    "FLOAT64": "f64",
    "UINT64": "u64",
}
_INPUT_DTYPES: dict[str, Any] = dict(DTYPES) | {
    "f64": np.float64,
    "u64": np.uint64,
    "complex64": np.complex64,
    "complex128": np.complex128,
}

# For each op that runs other subgraphs on whole tensors, its options that name them.
_CALLS = {
    "IF": {"then": "thenSubgraphIndex", "else": "elseSubgraphIndex"},
    "WHILE": {"cond": "condSubgraphIndex", "body": "bodySubgraphIndex"},
    "STABLEHLO_WHILE": {"cond": "condSubgraphIndex", "body": "bodySubgraphIndex"},
    "STABLEHLO_CASE": {"branch": "branchSubgraphIndices"},
    "STABLEHLO_COMPOSITE": {"body": "decompositionSubgraphIndex"},
    "CALL": {"body": "subgraph"},
    "CALL_ONCE": {"init": "initSubgraphIndex"},
}

# The outputs of these vary even where their inputs are constants.
_VARYING = frozenset(
    {"RANDOM_STANDARD_NORMAL", "RANDOM_UNIFORM", "MULTINOMIAL", "VAR_HANDLE", "HASHTABLE", *_CALLS}
)


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="replace")


def _integers(vector: Any) -> tuple[int, ...]:
    return () if vector is None else tuple(int(item) for item in vector)


def _item(items: list[Any] | None, index: int, what: str) -> Any:
    if not items or not 0 <= index < len(items):
        raise ModelError(f"it is damaged: it refers to {what} {index}, which it does not have")
    return items[index]


@dataclass(eq=False)
class Value:
    """One tensor of the model."""

    index: int
    name: str
    type: str
    shape: Shape
    signature: Shape  # The shape, with -1 for each extent that can change.
    quantization: Any
    stored: Array | weights.Extent | None
    constant: bool  # It is stored, or is computed from stored tensors alone.
    known: bool = True  # Whether the shape holds for the user's input.
    seen: Array | None = None  # Its values in the run.

    def is_quantized(self) -> bool:
        scales = None if self.quantization is None else self.quantization.scale
        return scales is not None and len(scales) > 0 and self.type[0] in "sui"

    def form(self) -> Form:
        if self.quantization is not None and self.quantization.detailsType:
            return quantized(self.type, np.empty(0), np.empty(0))  # It has blocks of scales.
        if not self.is_quantized():
            return Form(self.type)
        zero_points = np.array(_integers(self.quantization.zeroPoint) or 0)
        return quantized(self.type, np.asarray(self.quantization.scale), zero_points)

    def values(self) -> Array | None:
        if self.stored is None or self.type not in DTYPES:
            return self.seen
        raw = self.stored.read() if isinstance(self.stored, weights.Extent) else self.stored.data
        return np.frombuffer(raw, DTYPES[self.type]).reshape(self.shape)

    def declared(self) -> Declared:
        axes = tuple(
            f"axis {index}" if extent < 0 else extent for index, extent in enumerate(self.signature)
        )
        dtype = np.dtype(_INPUT_DTYPES.get(self.type, object))
        return Declared(self.name, dtype, axes, self.is_quantized())


@dataclass
class Node:
    name: str
    op: str
    inputs: list[Value]
    outputs: list[Value]
    options: Any

    def option(self, name: str, default: Any) -> Any:
        return getattr(self.options, name, default)

    def calls(self) -> Iterator[tuple[str, int]]:
        for role, option in _CALLS.get(self.op, {}).items():
            indices = self.option(option, None)
            if isinstance(indices, int):
                yield role, indices
            else:
                yield from ((f"{role}{n}", index) for n, index in enumerate(_integers(indices)))


@dataclass
class Graph:
    values: list[Value]
    inputs: list[Value]
    nodes: list[Node]


@dataclass
class Model:
    graphs: list[Graph]
    entries: dict[int, str]  # The graphs that a caller can run, with the prefix of their names.


def _stored(model: Any, tensor: Any, file: mmap.mmap, folder: str) -> Array | weights.Extent | None:
    if external := getattr(tensor, "externalBuffer", 0):
        [buffer] = (one for one in model.externalBuffers if one.id == external)
        group = _item(model.externalBufferGroups, buffer.group, "weights file")
        return weights.locate(folder, _text(group.name), buffer.offset, buffer.length)
    if tensor.buffer == 0:
        return None
    buffer = _item(model.buffers, tensor.buffer, "buffer")
    if buffer.offset > 1:  # A model of over 2 GB keeps its weights after the FlatBuffer.
        if buffer.offset + buffer.size > len(file):
            raise ModelError("it is truncated: its weights run past its end")
        return np.frombuffer(file, np.uint8, buffer.size, buffer.offset)
    data: Array | None = buffer.data
    return data if data is not None and len(data) else None


def _value(index: int, tensor: Any, stored: Array | weights.Extent | None) -> Value:
    type = _TYPE_NAMES.get(tensor.type, f"number {tensor.type}")
    shape = _integers(tensor.shape)
    constant = stored is not None and not tensor.isVariable
    return Value(
        index,
        _text(tensor.name) or f"tensor{index}",
        _TYPES.get(type, type.lower()),
        shape,
        _integers(tensor.shapeSignature) or shape,
        tensor.quantization,
        stored if constant and tensor.sparsity is None else None,
        constant,
    )


def _node(model: Any, operator: Any, values: list[Value]) -> Node:
    code = _item(model.operatorCodes, operator.opcodeIndex, "operator")
    number = max(code.builtinCode, code.deprecatedBuiltinCode)
    op = _text(code.customCode) or _OPS.get(number, f"operator {number}")
    inputs, outputs = (
        [_item(values, index, "tensor") for index in _integers(indices) if index != -1]
        for indices in (operator.inputs, operator.outputs)
    )
    if inputs and op not in _VARYING and all(value.constant for value in inputs):
        for value in outputs:
            value.constant = True
    options = operator.builtinOptions or operator.builtinOptions2
    return Node(outputs[0].name if outputs else op, op, inputs, outputs, options)


def load(path: str) -> Model:
    with open(path, "rb") as opened:
        file = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    if file[4:8] != b"TFL3":
        raise ModelError("it is not a TFLite model: it lacks the identifier TFL3")
    try:
        model = schema.ModelT.InitFromPackedBuf(file, 0)
    except (struct.error, ValueError, TypeError, IndexError):
        raise ModelError("it is truncated or damaged: a part of it lies outside the file") from None

    graphs = []
    for subgraph in model.subgraphs or ():
        values = [
            _value(index, tensor, _stored(model, tensor, file, os.path.dirname(path)))
            for index, tensor in enumerate(subgraph.tensors or ())
        ]
        inputs = [_item(values, index, "tensor") for index in _integers(subgraph.inputs)]
        nodes = [_node(model, operator, values) for operator in subgraph.operators or ()]
        graphs.append(Graph(values, inputs, nodes))
    entries = {0: ""}
    for signature in model.signatureDefs or ():
        entries.setdefault(signature.subgraphIndex, f"{_text(signature.signatureKey)}/")
    called = [index for graph in graphs for node in graph.nodes for _, index in node.calls()]
    for index in (*entries, *called):
        _item(graphs, index, "subgraph")
    return Model(graphs, entries)


def walk(model: Model) -> Iterator[tuple[int, int, str, Node]]:
    """Each node once, after the indices of its entry and its graph, and the prefix of its name."""
    visited: set[int] = set()

    def visit(entry: int, index: int, prefix: str) -> Iterator[tuple[int, int, str, Node]]:
        if index in visited:
            return
        visited.add(index)
        for node in model.graphs[index].nodes:
            yield entry, index, prefix, node
            for role, inner in node.calls():
                yield from visit(entry, inner, f"{prefix}{node.name}/{role}/")

    for entry, prefix in model.entries.items():
        yield from visit(entry, entry, prefix)
