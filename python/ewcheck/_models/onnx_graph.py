"""What is known of the tensors of an ONNX graph and its subgraphs."""

import contextlib
from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, TypeProto

from ewcheck._models import ModelError
from ewcheck._models.inputs import Declared, Input, is_symbolic
from ewcheck._models.layers import Array, Form, Shape, Tensor, Uncovered
from ewcheck._models.onnx_file import (
    all_graphs,
    attribute,
    full_op,
    node_name,
    subgraphs,
    values_of,
)

TYPES: dict[int, str] = {
    TensorProto.FLOAT: "f32",
    TensorProto.FLOAT16: "f16",
    TensorProto.BFLOAT16: "bf16",
    TensorProto.INT8: "s8",
    TensorProto.INT16: "s16",
    TensorProto.INT32: "s32",
    TensorProto.INT64: "s64",
    TensorProto.UINT8: "u8",
    TensorProto.UINT16: "u16",
    TensorProto.UINT32: "u32",
    TensorProto.BOOL: "bool",
    TensorProto.DOUBLE: "f64",
    TensorProto.UINT64: "u64",
}

RANDOM_OPS = frozenset(
    {"RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}
    | {"Multinomial", "Bernoulli"}
)

_LITERALS = {
    "value_float": np.float32,
    "value_floats": np.float32,
    "value_int": np.int64,
    "value_ints": np.int64,
}


def type_name(element: int) -> str:
    return TYPES.get(element) or str(TensorProto.DataType.Name(element)).lower()


@dataclass(eq=False)
class Value:
    """One tensor of the model. The element type is 0 while it is unknown."""

    declared: TypeProto | None = None
    element: int = 0
    shape: Shape | None = None
    stored: TensorProto | None = None
    constant: bool = False  # It is stored, or is computed from stored tensors alone.
    seen: Array | None = None  # Its values in the run.


def _axes(type: TypeProto) -> tuple[int | str, ...] | None:
    if not type.tensor_type.HasField("shape"):
        return None
    return tuple(
        dim.dim_value
        if dim.HasField("dim_value") and dim.dim_value >= 0
        else dim.dim_param or f"axis {index}"
        for index, dim in enumerate(type.tensor_type.shape.dim)
    )


def _declared(type: TypeProto | None) -> Value:
    if type is None:
        return Value()
    axes = _axes(type)
    extents = tuple(axis for axis in axes or () if isinstance(axis, int))
    return Value(type, type.tensor_type.elem_type, extents if extents == axes else None)


def _stored(tensor: TensorProto) -> Value:
    if any(extent < 0 for extent in tensor.dims):
        raise ModelError(f"it is damaged: tensor {tensor.name!r} has a negative extent")
    return Value(None, tensor.data_type, tuple(tensor.dims), tensor, constant=True)


def _literal(node: NodeProto) -> TensorProto | None:
    if full_op(node) != "Constant":
        return None
    for name, dtype in _LITERALS.items():
        if (value := attribute(node, name)) is not None:
            return onnx.numpy_helper.from_array(np.array(value, dtype))
    tensor: TensorProto | None = attribute(node, "value")
    return tensor


def declared_inputs(model: ModelProto) -> list[Declared]:
    """The tensors that a caller must supply. Old files list the weights as inputs too."""
    stored = {tensor.name for tensor in model.graph.initializer}
    return [
        Declared(one.name, onnx.helper.tensor_dtype_to_np_dtype(element), _axes(one.type))
        for one in model.graph.input
        if one.name not in stored and (element := one.type.tensor_type.elem_type)
    ]


def with_shapes(model: ModelProto, inputs: Sequence[Input]) -> ModelProto:
    """The model with the inputs' shapes, and with all that follows from them without a run."""
    if any(is_symbolic(one.declared) for one in inputs):
        # Exporters record the extents of the example that they traced, which no longer hold.
        # The outputs of subgraphs keep their shapes, without which Scan does not run.
        recorded = [value for graph in all_graphs(model.graph) for value in graph.value_info]
        for value in (*recorded, *model.graph.output):
            if value.type.HasField("tensor_type"):
                value.type.tensor_type.ClearField("shape")
    shapes = {one.declared.name: one.shape for one in inputs}
    for value in model.graph.input:
        if value.name in shapes:
            element = value.type.tensor_type.elem_type
            value.type.CopyFrom(onnx.helper.make_tensor_type_proto(element, shapes[value.name]))
    # If inference gives up, a run may still find the shapes.
    with contextlib.suppress(onnx.shape_inference.InferenceError, onnx.checker.ValidationError):
        model = onnx.shape_inference.infer_shapes(model)
    return model


class Scope:
    """A graph, with the tensors that its nodes can see."""

    def __init__(
        self, graph: GraphProto, folder: str, path: str = "", outer: "Scope | None" = None
    ):
        self.graph = graph
        self.nodes = list(graph.node)
        self.folder = folder
        self.path = path
        self.values: ChainMap[str, Value] = outer.values.new_child() if outer else ChainMap()
        self.inner: dict[int, dict[str, Scope]] = {}  # By the node's index and the attribute.
        self.uses = Counter(value.name for value in graph.output)
        self.real = False  # Whether the run on the user's data passed through this graph.
        self.failure = ""  # Why it could not be run.

        types = {one.name: one.type for one in (*graph.output, *graph.value_info, *graph.input)}
        self.values.update({one.name: _declared(one.type) for one in graph.input})
        self.values.update({tensor.name: _stored(tensor) for tensor in graph.initializer})
        for sparse in graph.sparse_initializer:
            element, shape = sparse.values.data_type, tuple(sparse.dims)
            self.values[sparse.values.name] = Value(None, element, shape, constant=True)
        for index, node in enumerate(self.nodes):
            self._add(index, node, types)
        if unknown := [name for name in self.uses if name not in self.values]:
            raise ModelError(f"it is damaged: nothing produces the output {unknown[0]!r}")

    def _add(self, index: int, node: NodeProto, types: dict[str, TypeProto]) -> None:
        inputs = [name for name in node.input if name]
        if unknown := [name for name in inputs if name not in self.values]:
            raise ModelError(
                f"it is damaged: node {node_name(node)!r} reads {unknown[0]!r}, "
                "which nothing before it produces"
            )
        self.uses.update(inputs)
        for name, graph in subgraphs(node):
            inner = Scope(graph, self.folder, f"{self.path}{node_name(node)}/{name}/", self)
            self.inner.setdefault(index, {})[name] = inner
            self.uses.update(inner.captured())
        varies = index in self.inner or node.op_type in RANDOM_OPS
        constant = not varies and all(self.values[name].constant for name in inputs)
        literal = _literal(node)
        for name in filter(None, node.output):
            value = _declared(types.get(name)) if literal is None else _stored(literal)
            value.constant = constant
            self.values[name] = value

    def captured(self) -> list[str]:
        """The tensors that the graph takes from the graphs around it."""
        return [name for name in self.uses if name not in self.values.maps[0]]

    def all_scopes(self) -> Iterator["Scope"]:
        yield self
        for scopes in self.inner.values():
            for scope in scopes.values():
                yield from scope.all_scopes()

    def array(self, name: str) -> Array | None:
        value = self.values[name]
        return value.seen if value.stored is None else values_of(value.stored, self.folder)

    def tensor(self, name: str) -> Tensor:
        value = self.values[name]
        kind = value.declared.WhichOneof("value") if value.declared else None
        if kind not in (None, "tensor_type"):
            raise Uncovered("its input is not a tensor")
        if value.shape is None or not value.element:
            cause = f", since {self.failure}" if self.failure else ""
            raise Uncovered(f"its shape is unknown{cause}")
        return Tensor(
            value,
            Form(type_name(value.element)),
            value.shape,
            value.constant,
            lambda: self.array(name) if value.constant or self.real else None,
        )
