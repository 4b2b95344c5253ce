"""TFLite models of one node."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import flatbuffers
from ai_edge_litert import schema_py_generated as schema

from ewcheck._arrays import DTYPES, QUANTIZED
from ewcheck._backend import Array, Tensor

MOST_TEMPLATES = 128


class Node(NamedTuple):
    op: str  # A builtin operator, such as "ADD".
    options: str = ""  # Its table of options, such as "AddOptions".
    fields: tuple[tuple[str, float], ...] = ()


def _blank_tensor(type: str, rank: int) -> Any:
    table = schema.TensorT()
    table.type = getattr(schema.TensorType, DTYPES[type].name.upper())
    table.shape = [1] * rank
    table.hasRank = True
    if type in QUANTIZED:
        table.quantization = schema.QuantizationParametersT()
        table.quantization.scale, table.quantization.zeroPoint = [1.0], [0]
    return table


def _blank_model(node: Node, forms: Sequence[tuple[str, int]]) -> bytearray:
    code = schema.OperatorCodeT()
    code.builtinCode = getattr(schema.BuiltinOperator, node.op)
    code.deprecatedBuiltinCode = min(
        code.builtinCode, schema.BuiltinOperator.PLACEHOLDER_FOR_GREATER_OP_CODES
    )

    graph, operator = schema.SubGraphT(), schema.OperatorT()
    graph.tensors = [_blank_tensor(type, rank) for type, rank in forms]
    graph.inputs = operator.inputs = list(range(len(forms) - 1))
    graph.outputs = operator.outputs = [len(forms) - 1]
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
    return bytearray(builder.Output())


# A zero and a negative zero are one key, and so the fields come a second time as text.
@functools.lru_cache(MOST_TEMPLATES)
def _template(
    node: Node, _fields: str, forms: tuple[tuple[str, int], ...]
) -> tuple[bytearray, list[list[Array]]]:
    """A model, and for each tensor the views of its shape and of any scale and zero point."""
    model = _blank_model(node, forms)
    graph = schema.Model.GetRootAs(model).Subgraphs(0)
    views = []
    for tensor in map(graph.Tensors, range(len(forms))):
        views.append([tensor.ShapeAsNumpy()])
        if quantization := tensor.Quantization():
            views[-1] += [quantization.ScaleAsNumpy(), quantization.ZeroPointAsNumpy()]
    return model, views


def build(node: Node, inputs: Sequence[Tensor], out: Tensor) -> bytes:
    """The inputs are the model's first tensors, and the output follows. None is a constant.

    Packing a model takes longer than the rest of a case, so the numbers go into a packed one.
    """
    tensors = (*inputs, out)
    forms = tuple((tensor.type, len(tensor.shape)) for tensor in tensors)
    model, views = _template(node, repr(node.fields), forms)
    for tensor, places in zip(tensors, views, strict=True):
        values = tensor.shape, tensor.scale, tensor.zero_point
        for place, value in zip(places, values, strict=False):
            place[:] = value
    return bytes(model)
