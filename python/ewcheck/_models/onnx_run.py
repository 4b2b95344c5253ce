"""Runs an ONNX model once, to see the shapes and values that reach its element-wise nodes.

A runtime shows nothing of what happens inside If, Loop and Scan. So each subgraph then runs as a
model of its own, on the values that it saw in its first iteration.
"""

import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper

from ewcheck._arrays import DTYPES
from ewcheck._errors import one_line
from ewcheck._models import ModelError
from ewcheck._models.inputs import Input, RunFailed, disagreement, run_on
from ewcheck._models.layers import LARGEST_LISTED_CONSTANT, Array
from ewcheck._models.onnx_file import all_graphs, attribute, full_op
from ewcheck._models.onnx_graph import RANDOM_OPS, TYPES, Scope, Value
from ewcheck._models.onnx_ops import has_rule
from ewcheck._runtimes import install_line

# Each is an array, or a list of them for a sequence.
Feeds = dict[str, Any]

# It changes nothing in how a graph runs, and runtimes refuse a version newer than they are.
_IR_VERSION = 8


def _operands(scope: Scope) -> list[str]:
    names = (name for node in scope.nodes if has_rule(node) for name in node.input)
    return [name for name in dict.fromkeys(names) if name and scope.values[name].stored is None]


def _is_listed(value: Value) -> bool:
    small = value.shape is None or math.prod(value.shape) <= LARGEST_LISTED_CONSTANT
    return value.constant and small and value.element in TYPES


def _has_gaps(root: Scope) -> bool:
    values = (scope.values[name] for scope in root.all_scopes() for name in _operands(scope))
    return any(one.shape is None or not one.element or _is_listed(one) for one in values)


def _signature(name: str, feed: Any, value: Value) -> ValueInfoProto:
    if isinstance(feed, np.ndarray):
        element = helper.np_dtype_to_tensor_dtype(feed.dtype)
        return helper.make_tensor_value_info(name, element, feed.shape)
    return ValueInfoProto(name=name, type=value.declared)


def _standalone(model: ModelProto, scope: Scope, feeds: Feeds) -> ModelProto:
    alone = ModelProto(ir_version=_IR_VERSION, opset_import=model.opset_import)
    graph = alone.graph
    graph.name = "probe"
    graph.node.extend(scope.nodes)
    graph.initializer.extend(scope.graph.initializer)
    graph.sparse_initializer.extend(scope.graph.sparse_initializer)
    graph.input.extend(_signature(name, feed, scope.values[name]) for name, feed in feeds.items())
    for name in scope.captured():
        if (stored := scope.values[name].stored) is not None:
            graph.initializer.append(stored)
            graph.initializer[-1].name = name
    return alone


def _execute(model: ModelProto, folder: str, feeds: Feeds) -> list[Any]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", os.path.abspath(folder)
    )

    def passed(feed: Any) -> Any:
        if not isinstance(feed, np.ndarray) or feed.dtype != DTYPES["bf16"]:
            return feed
        wrap = onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type
        return wrap(feed.view(np.uint16), TensorProto.BFLOAT16)

    try:
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        return list(session.run(None, {name: passed(feed) for name, feed in feeds.items()}))
    except Exception as error:  # The runtime's errors have no base class of their own.
        raise RunFailed(one_line(error)) from None


def _observe(model: ModelProto, scope: Scope, feeds: Feeds, real: bool, inner: bool) -> Feeds:
    """Runs one graph and records what it shows. With `inner`, it keeps what subgraphs need."""
    handed_in: list[str] = []
    for index, scopes in scope.inner.items() if inner else ():
        handed_in += scope.nodes[index].input
        handed_in += (name for one in scopes.values() for name in one.captured())

    alone = _standalone(model, scope, feeds)
    probes: list[tuple[str, bool]] = []
    for name in dict.fromkeys((*_operands(scope), *handed_in)):
        if not name or name in feeds or (value := scope.values[name]).stored is not None:
            continue
        # A shape alone is far smaller, and lets the runtime reuse the tensor's memory.
        wanted = _is_listed(value) or (real and value.element in TYPES)
        whole = wanted or name in handed_in or not value.element
        output = f"ewcheck probe {len(probes)}"
        if not whole:
            alone.graph.node.append(helper.make_node("Shape", [name], [output]))
        elif value.element == TensorProto.BFLOAT16:
            alone.graph.node.append(
                helper.make_node("Cast", [name], [output], to=TensorProto.FLOAT)
            )
        else:
            output = name
        alone.graph.output.append(ValueInfoProto(name=output))
        probes.append((name, whole))

    seen = dict(feeds)
    results = _execute(alone, scope.folder, feeds) if probes else []
    for (name, whole), result in zip(probes, results, strict=True):
        if not whole:
            scope.values[name].shape = tuple(result.tolist())
        elif scope.values[name].element == TensorProto.BFLOAT16:
            seen[name] = result.astype(DTYPES["bf16"])
        else:
            seen[name] = result
    for name, result in seen.items():
        if isinstance(result, np.ndarray):
            value = scope.values[name]
            value.element = helper.np_dtype_to_tensor_dtype(result.dtype)
            value.shape, value.seen = result.shape, result
    scope.real = real
    return seen


def _first_iteration(node: NodeProto, branch: str, given: list[Any]) -> tuple[list[Any], bool]:
    """The inputs of a node's subgraph, and whether the model really enters it."""
    op = full_op(node)
    if op == "If":
        return [], bool(given[0].item()) == (branch == "then_branch")
    if op == "Loop":
        trips, condition = (*given, None, None)[:2]
        condition = np.array(True) if condition is None else condition
        entered = bool(condition.item()) and (trips is None or trips.item() > 0)
        return [np.array(0, np.int64), condition, *given[2:]], entered
    if op == "Scan" and given[0] is not None:
        count = attribute(node, "num_scan_inputs")
        axes = attribute(node, "scan_input_axes", [0] * count)
        backwards = attribute(node, "scan_input_directions", [0] * count)
        scanned = list(zip(given[-count:], axes, backwards, strict=True))
        if all(array.shape[axis] for array, axis, _ in scanned):
            slices = [np.asarray(np.take(array, -back, axis)) for array, axis, back in scanned]
            return [*given[:-count], *slices], True
    if op == "SequenceMap" and given[0]:
        return [one[0] if isinstance(one, list) else one for one in given], True
    raise RunFailed(f"the inputs of this {node.op_type}'s subgraph are not known")


def _give_up(root: Scope, error: RunFailed, what: str) -> None:
    for scope in root.all_scopes():
        scope.failure = f"ONNX Runtime cannot run {what}: {error}"


def _run(model: ModelProto, scope: Scope, feeds: Feeds, real: bool) -> None:
    inner = any(_operands(one) for one in scope.all_scopes() if one is not scope)
    seen = _observe(model, scope, feeds, real, inner)
    for index, scopes in scope.inner.items() if inner else ():
        node = scope.nodes[index]
        given = [seen.get(name, scope.array(name)) if name else None for name in node.input]
        for branch, subgraph in scopes.items():
            captured = {name: seen[name] for name in subgraph.captured() if name in seen}
            try:
                values, entered = _first_iteration(node, branch, given)
                names = [one.name for one in subgraph.graph.input]
                own = dict(zip(names, values, strict=False))
                _run(model, subgraph, captured | own, real and entered)
            except RunFailed as error:
                _give_up(subgraph, error, "its subgraph on this input")


def _seed(model: ModelProto) -> None:
    nodes = (node for graph in all_graphs(model.graph) for node in graph.node)
    for index, node in enumerate(nodes):
        if full_op(node) in RANDOM_OPS and attribute(node, "seed") is None:
            node.attribute.append(helper.make_attribute("seed", float(index)))


def complete(model: ModelProto, root: Scope, inputs: Sequence[Input], real: bool) -> None:
    """Runs the model if that shows more than the file does. With `real`, it keeps all values."""
    if not (real or _has_gaps(root)):
        return
    if line := install_line({"onnxruntime": "onnxruntime"}):
        raise ModelError(f"it has to be run once, which needs another package; run: {line}")
    _seed(model)

    def run(data: list[Array]) -> None:
        feeds = {one.declared.name: array for one, array in zip(inputs, data, strict=True)}
        for one in root.graph.input:
            if one.name not in feeds and not root.values[one.name].constant:
                raise RunFailed(f"input {one.name!r} is not a tensor, so it cannot be given")
        _run(model, root, feeds, real)

    try:
        run_on(inputs, run)
    except RunFailed as error:
        if (conflict := disagreement(inputs)) or real:
            where = f", where {conflict}" if conflict else ""
            raise ModelError(f"ONNX Runtime cannot run it on this input{where}: {error}") from None
        _give_up(root, error, "the model")
