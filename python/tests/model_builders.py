"""Builds small ONNX and TFLite models for the tests."""

import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

import flatbuffers
import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import DTypeLike
from onnx import helper

# A name's type and axes. A symbolic axis is a string.
Signatures = Mapping[str, tuple[DTypeLike, Sequence[int | str] | None]]


def onnx_node(op: str, inputs: str, outputs: str, **attributes: Any) -> onnx.NodeProto:
    """Tensors are separated by commas, and the op may start with a domain."""
    domain, _, name = op.rpartition(".")
    reads = inputs.split(",") if inputs else []
    return helper.make_node(name, reads, outputs.split(","), domain=domain, **attributes)


def onnx_graph(
    nodes: Sequence[onnx.NodeProto],
    inputs: Signatures,
    constants: Mapping[str, Any] | None = None,
    outputs: Sequence[str] | None = None,
) -> onnx.GraphProto:
    """By default, the outputs are those of the last node."""
    return helper.make_graph(
        nodes,
        "graph",
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(t)), axes)
            for name, (t, axes) in inputs.items()
        ],
        [onnx.ValueInfoProto(name=name) for name in outputs or nodes[-1].output],
        [onnx.numpy_helper.from_array(np.asarray(v), n) for n, v in (constants or {}).items()],
    )


def save_onnx(
    path: pathlib.Path,
    graph: onnx.GraphProto,
    opset: int = 21,
    functions: Sequence[onnx.FunctionProto] = (),
    **save_options: Any,
) -> str:
    domains = {node.domain for node in graph.node} - {""}
    opsets = [helper.make_opsetid("", opset), *(helper.make_opsetid(name, 1) for name in domains)]
    model = helper.make_model(graph, ir_version=10, opset_imports=opsets, functions=functions)
    onnx.save(model, path, format="protobuf", **save_options)
    return str(path)


class TfliteGraph:
    """One subgraph. Its methods return the indices of the tensors that they add."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.table = schema.SubGraphT()
        self.table.tensors, self.table.operators = [], []
        self.table.inputs, self.table.outputs = [], []
        self.index = len(model.subgraphs)
        model.subgraphs.append(self.table)

    def tensor(
        self,
        name: str,
        dtype: DTypeLike,
        shape: Sequence[int],
        quantization: tuple[Any, Any] | None = None,
    ) -> int:
        """An extent of -1 is symbolic. A scale and a zero point may be lists."""
        tensor = schema.TensorT()
        tensor.name = name
        tensor.type = getattr(schema.TensorType, np.dtype(dtype).name.upper())
        tensor.shape = [abs(extent) for extent in shape]
        tensor.shapeSignature = list(shape) if -1 in shape else None
        if quantization:
            tensor.quantization = schema.QuantizationParametersT()
            tensor.quantization.scale = np.ravel(quantization[0]).tolist()
            tensor.quantization.zeroPoint = np.ravel(quantization[1]).tolist()
        self.table.tensors.append(tensor)
        return len(self.table.tensors) - 1

    def input(self, *tensor: Any) -> int:
        index = self.tensor(*tensor)
        self.table.inputs.append(index)
        return index

    def constant(self, name: str, values: Any, quantization: tuple[Any, Any] | None = None) -> int:
        array = np.asarray(values)
        index = self.tensor(name, array.dtype, array.shape, quantization)
        buffer = schema.BufferT()
        buffer.data = np.frombuffer(array.tobytes(), np.uint8)
        self.table.tensors[index].buffer = len(self._model.buffers)
        self._model.buffers.append(buffer)
        return index

    def op(
        self, op: str, inputs: Sequence[int], output: int, options: str = "", **fields: Any
    ) -> int:
        """Adds an op, whose output becomes the graph's. `options` is a name such as "Add"."""
        code = schema.OperatorCodeT()
        code.builtinCode = getattr(schema.BuiltinOperator, op, schema.BuiltinOperator.CUSTOM)
        code.deprecatedBuiltinCode = min(code.builtinCode, 127)
        code.customCode = None if hasattr(schema.BuiltinOperator, op) else op
        operator = schema.OperatorT()
        operator.opcodeIndex = len(self._model.operatorCodes)
        operator.inputs, operator.outputs = list(inputs), [output]
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            operator.builtinOptions = getattr(schema, f"{options}OptionsT")()
            vars(operator.builtinOptions).update(fields)
        self._model.operatorCodes.append(code)
        self.table.operators.append(operator)
        self.table.outputs = [output]
        return output


class TfliteModel:
    def __init__(self) -> None:
        self.table = schema.ModelT()
        self.table.version = 3
        self.table.operatorCodes, self.table.subgraphs = [], []
        self.table.buffers = [schema.BufferT()]
        self.main = self.subgraph()

    def subgraph(self) -> TfliteGraph:
        return TfliteGraph(self.table)

    def save(self, path: pathlib.Path) -> str:
        builder = flatbuffers.Builder(1024)
        builder.Finish(self.table.Pack(builder), file_identifier=b"TFL3")
        path.write_bytes(builder.Output())
        return str(path)


def quantized_tflite_model(path: pathlib.Path, batch: int = 1) -> str:
    """An int8 model that LiteRT runs. Its input "image" is f32 of shape [batch, 8, 8, 4].

    Its element-wise layers are quantize, bias (a constant operand and a fused ReLU6), gate, gated,
    residual and dequantize. A max pool lies among them. A batch of -1 is symbolic.
    """
    model = TfliteModel()
    graph = model.main
    large, small = [batch, 8, 8, 4], [batch, 4, 4, 4]

    def codes(name: str, shape: list[int], scale: float, zero_point: int) -> int:
        return graph.tensor(name, np.int8, shape, (scale, zero_point))

    image = graph.input("image", np.float32, large)
    x = graph.op("QUANTIZE", [image], codes("quantize", large, 0.05, -3))
    offsets = graph.constant("offsets", np.array([-100, -1, 7, 127], np.int8), (0.02, 0))
    relu6 = schema.ActivationFunctionType.RELU6
    x = graph.op(
        "ADD", [x, offsets], codes("bias", large, 0.03, -128), "Add", fusedActivationFunction=relu6
    )
    window = {"strideW": 2, "strideH": 2, "filterWidth": 2, "filterHeight": 2}
    x = graph.op("MAX_POOL_2D", [x], codes("pool", small, 0.03, -128), "Pool2D", **window)
    gate = graph.op("LOGISTIC", [x], codes("gate", small, 1 / 256, -128))
    gated = graph.op("MUL", [x, gate], codes("gated", small, 0.025, -128), "Mul")
    x = graph.op("SUB", [gated, x], codes("residual", small, 0.01, 100), "Sub")
    graph.op("DEQUANTIZE", [x], graph.tensor("dequantize", np.float32, small))
    return model.save(path)
