"""TFLite models of one node."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import flatbuffers
from ai_edge_litert import schema_py_generated as schema

from ewcheck._arrays import DTYPES, QUANTIZED
from ewcheck._backend import Tensor


class Node(NamedTuple):
    op: str  # A builtin operator, such as "ADD".
    options: str = ""  # Its table of options, such as "AddOptions".
    fields: tuple[tuple[str, float], ...] = ()


def _tensor(tensor: Tensor) -> Any:
    table = schema.TensorT()
    table.type = getattr(schema.TensorType, DTYPES[tensor.type].name.upper())
    table.shape = list(tensor.shape)
    table.hasRank = True
    if tensor.type in QUANTIZED:
        table.quantization = schema.QuantizationParametersT()
        table.quantization.scale = [tensor.scale]
        table.quantization.zeroPoint = [tensor.zero_point]
    return table


def build(node: Node, inputs: Sequence[Tensor], out: Tensor) -> bytes:
    """The inputs are the model's first tensors, and the output follows. None is a constant."""
    code = schema.OperatorCodeT()
    code.builtinCode = getattr(schema.BuiltinOperator, node.op)
    code.deprecatedBuiltinCode = min(
        code.builtinCode, schema.BuiltinOperator.PLACEHOLDER_FOR_GREATER_OP_CODES
    )

    graph, operator = schema.SubGraphT(), schema.OperatorT()
    graph.tensors = [_tensor(tensor) for tensor in (*inputs, out)]
    graph.inputs = operator.inputs = list(range(len(inputs)))
    graph.outputs = operator.outputs = [len(inputs)]
    graph.operators = [operator]
    if node.options:
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, node.options)
        operator.builtinOptions = getattr(schema, f"{node.options}T")()
        vars(operator.builtinOptions).update(node.fields)

    model = schema.ModelT()
    model.version = 3
    model.operatorCodes, model.subgraphs, model.buffers = [code], [graph], [schema.BufferT()]
    builder = flatbuffers.Builder(1024)
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())
