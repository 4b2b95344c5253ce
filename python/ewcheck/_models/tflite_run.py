"""Runs a TFLite model once, to see the shapes and values that reach its element-wise nodes."""

import contextlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ewcheck._arrays import DTYPES
from ewcheck._errors import one_line
from ewcheck._models import ModelError
from ewcheck._models.inputs import Input, RunFailed, run_on
from ewcheck._models.layers import LARGEST_LISTED_CONSTANT, Array
from ewcheck._models.tflite_file import Model, Node, Value, walk
from ewcheck._models.tflite_ops import RULES


def _is_listed(value: Value) -> bool:
    return value.constant and math.prod(value.shape) <= LARGEST_LISTED_CONSTANT


def _is_consistent(node: Node) -> bool:
    """Whether the output has the shape of the inputs. Some converters leave shapes out."""
    if node.op == "SELECT":
        return all(value.shape == node.inputs[-1].shape for value in node.outputs)
    try:
        shape = np.broadcast_shapes(*(value.shape for value in node.inputs))
    except ValueError:
        return False
    return all(value.shape == shape for value in node.outputs)


def _doubt_shapes(model: Model, resized: bool) -> None:
    for entry, _, _, node in walk(model):
        if node.op not in RULES:
            continue
        stale = (resized and entry == 0) or not _is_consistent(node)
        for value in node.inputs:
            if value.stored is None and (stale or min((*value.signature, *value.shape, 0)) < 0):
                value.known = False


def _invoke(path: str, model: Model, data: list[Array]) -> Any:
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    try:
        interpreter = Interpreter(
            model_path=path,
            num_threads=1,
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
            experimental_preserve_all_tensors=True,
        )
        given = list(zip(model.graphs[0].inputs, data, strict=True))
        for value, array in given:
            interpreter.resize_tensor_input(value.index, np.array(array.shape, np.int32))
        interpreter.allocate_tensors()
        for value, array in given:
            interpreter.set_tensor(value.index, array)
        interpreter.invoke()
    except (ValueError, RuntimeError) as error:
        raise RunFailed(one_line(error)) from None
    return interpreter


def _record(interpreter: Any, model: Model, operands: dict[Value, int], real: bool) -> None:
    shapes = {
        (graph, details["index"]): tuple(details["shape"].tolist())
        for graph in set(operands.values())
        for details in interpreter.get_tensor_details(graph)
    }
    for value, graph in operands.items():
        if (graph, value.index) not in shapes:
            continue
        value.shape, value.known = shapes[graph, value.index], True
        # A subgraph may not have run, and a loop writes over its inputs, so only shapes count.
        if graph == 0 and value.type in DTYPES and (real or _is_listed(value)):
            with contextlib.suppress(ValueError):  # An empty tensor has no memory to read.
                value.seen = np.asarray(interpreter.get_tensor(value.index))


def complete(path: str, model: Model, inputs: Sequence[Input], real: bool) -> str:
    """Runs the model if that shows more than the file does, and says why a shape may be unknown."""
    given = list(zip(model.graphs[0].inputs, inputs, strict=True))
    _doubt_shapes(model, resized=any(value.shape != one.shape for value, one in given))
    for value, one in given:
        value.shape, value.known = one.shape, True
    operands = {
        value: graph
        for entry, graph, _, node in walk(model)
        for value in node.inputs
        if entry == 0 and node.op in RULES and value.stored is None
    }
    if real or any(not value.known or _is_listed(value) for value in operands):
        try:
            interpreter = run_on(inputs, lambda data: _invoke(path, model, data))
        except RunFailed as error:
            if real:
                raise ModelError(f"LiteRT cannot run it on this input: {error}") from None
            return f"LiteRT cannot run the model: {error}"
        _record(interpreter, model, operands, real)
    return "only the model's first signature is run"
