"""Loads an ONNX file without its large external weights, and brings it into a plain form."""

import itertools
import math
import os
import pathlib
from collections.abc import Iterator, Sequence
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from onnx import AttributeProto, FunctionProto, GraphProto, ModelProto, NodeProto, TensorProto

from ewcheck._models import ModelError, weights
from ewcheck._models.layers import Array

_Functions = dict[tuple[str, str, str], FunctionProto]

# Shape inference reads tensors that hold shapes and axes, and only if they are inside the model.
_LARGEST_EMBEDDED = 64
_DEEPEST_CALL = 64


def subgraphs(node: NodeProto) -> Iterator[tuple[str, GraphProto]]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.name, attribute.g
        for index, graph in enumerate(attribute.graphs):
            yield f"{attribute.name}{index}", graph


def all_graphs(graph: GraphProto) -> Iterator[GraphProto]:
    yield graph
    for node in graph.node:
        for _, inner in subgraphs(node):
            yield from all_graphs(inner)


def attribute(node: NodeProto, name: str, default: Any = None) -> Any:
    for one in node.attribute:
        if one.name == name:
            value = onnx.helper.get_attribute_value(one)
            return value.decode() if isinstance(value, bytes) else value
    return default


def node_name(node: NodeProto) -> str:
    return str(node.name or next(filter(None, node.output), node.op_type))


def full_op(node: NodeProto) -> str:
    return f"{node.domain}.{node.op_type}" if node.domain else node.op_type


def _extent(tensor: TensorProto, folder: str) -> weights.Extent:
    keys = {entry.key: entry.value for entry in tensor.external_data}
    length = int(keys["length"]) if "length" in keys else None
    return weights.locate(folder, keys.get("location", ""), int(keys.get("offset", 0)), length)


def _embedded(tensor: TensorProto, folder: str) -> TensorProto:
    data = _extent(tensor, folder).read()
    return TensorProto(
        name=tensor.name, dims=tensor.dims, data_type=tensor.data_type, raw_data=data
    )


def values_of(tensor: TensorProto, folder: str) -> Array:
    external = tensor.data_location == TensorProto.EXTERNAL
    return onnx.numpy_helper.to_array(_embedded(tensor, folder) if external else tensor)


def _external_tensors(model: ModelProto) -> Iterator[TensorProto]:
    for graph in all_graphs(model.graph):
        attributes = [one.t for node in graph.node for one in node.attribute if one.HasField("t")]
        for tensor in (*graph.initializer, *attributes):
            if tensor.data_location == TensorProto.EXTERNAL:
                yield tensor


def find_weights(model: ModelProto, path: str) -> str:
    """Checks the external weights, and returns the folder that their names now start from."""
    folder = os.path.dirname(path)
    files = []
    for tensor in _external_tensors(model):
        file = pathlib.Path(_extent(tensor, folder).path).resolve()
        if math.prod(tensor.dims) <= _LARGEST_EMBEDDED:
            tensor.CopyFrom(_embedded(tensor, folder))
        else:
            files.append((tensor, file))
    # A download cache links a model and its weights to blobs in one other folder. ONNX Runtime
    # accepts that when it opens a model by name, but here it gets the model as bytes.
    blobs = pathlib.Path(path).resolve().parent
    if not all(file.is_relative_to(blobs) for _, file in files):
        return folder
    for tensor, file in files:
        for entry in tensor.external_data:
            if entry.key == "location":
                entry.value = str(file.relative_to(blobs))
    return str(blobs)


def _body(call: NodeProto, function: FunctionProto, prefix: str) -> Sequence[NodeProto]:
    """The function's nodes, on the tensors and attributes of the call."""
    names = {"": ""} | dict.fromkeys(function.input, "")
    names |= zip(function.input, call.input, strict=False)
    names |= {
        formal: actual
        for formal, actual in zip(function.output, call.output, strict=False)
        if actual
    }
    given = {one.name: one for one in (*function.attribute_proto, *call.attribute)}

    def renamed(name: str) -> str:
        return names.get(name, prefix + name)

    body = GraphProto(node=function.node)
    for node in body.node:
        node.name = f"{node_name(call)}/{node_name(node)}"
    for graph in list(all_graphs(body)):
        for value in (*graph.input, *graph.output, *graph.value_info):
            value.name = renamed(value.name)
        for tensor in graph.initializer:
            tensor.name = renamed(tensor.name)
        for node in graph.node:
            node.name = node_name(node)
            node.input[:] = [renamed(name) for name in node.input]
            node.output[:] = [renamed(name) for name in node.output]
            for index in reversed(range(len(node.attribute))):
                one: AttributeProto = node.attribute[index]
                name, reference = one.name, one.ref_attr_name
                if reference in given:
                    one.CopyFrom(given[reference])
                    one.name = name
                elif reference:
                    del node.attribute[index]
    return list(body.node)


def _inline(graph: GraphProto, functions: _Functions) -> None:
    """Puts each function's body in place of its calls. Unlike onnx.inliner, this names the path."""
    calls = itertools.count()

    def expand(nodes: Sequence[NodeProto], depth: int) -> Iterator[NodeProto]:
        if depth > _DEEPEST_CALL:
            raise ModelError("its functions call each other without end")
        for node in nodes:
            function = functions.get((node.domain, node.op_type, node.overload))
            if function is not None:
                yield from expand(_body(node, function, f"call {next(calls)}/"), depth + 1)
                continue
            for _, inner in subgraphs(node):
                replace_nodes(inner, depth + 1)
            yield node

    def replace_nodes(graph: GraphProto, depth: int) -> None:
        expanded = GraphProto(node=list(expand(graph.node, depth)))
        del graph.node[:]
        graph.node.extend(expanded.node)

    replace_nodes(graph, 0)


def load(path: str) -> ModelProto:
    model = ModelProto()
    try:
        with open(path, "rb") as file:
            model.ParseFromString(file.read())
    except DecodeError:
        raise ModelError("it is truncated or damaged, or is not an ONNX model") from None
    # A file that is cut between two fields still parses, and the operator sets follow the graph.
    if not model.HasField("graph") or not model.opset_import:
        raise ModelError("it is truncated or is not an ONNX model: it lacks a graph or an opset")

    if model.functions:
        _inline(model.graph, {(f.domain, f.name, f.overload): f for f in model.functions})
        for function in model.functions:
            domains = {opset.domain for opset in model.opset_import}
            model.opset_import.extend(o for o in function.opset_import if o.domain not in domains)
        del model.functions[:]
    for opset in model.opset_import:
        if opset.domain == "ai.onnx":
            opset.domain = ""
    for graph in all_graphs(model.graph):
        for node in graph.node:
            if node.domain == "ai.onnx":
                node.domain = ""
    return model
