"""Reads the element-wise nodes of an ONNX model."""

from collections.abc import Iterator, Sequence

from ewcheck._models import onnx_file, onnx_run
from ewcheck._models.inputs import are_real, resolve
from ewcheck._models.layers import Reading, Uncovered
from ewcheck._models.onnx_folding import fold
from ewcheck._models.onnx_graph import Scope, declared_inputs, with_shapes
from ewcheck._models.onnx_ops import Node, is_elementwise, layers_of


def _readings(scope: Scope, opset: int) -> Iterator[Reading]:
    readings = {}
    for index, node in enumerate(scope.nodes):
        if is_elementwise(node):
            reading = Reading(scope.path + onnx_file.node_name(node), node.op_type)
            try:
                reading.layers = layers_of(Node(node, scope, opset))
            except Uncovered as error:
                reading.reason = str(error)
            readings[index] = reading
    fold(scope, readings)
    for index in range(len(scope.nodes)):
        if index in readings:
            yield readings[index]
        for inner in scope.inner.get(index, {}).values():
            yield from _readings(inner, opset)


def read(path: str, texts: Sequence[str], activations: bool) -> list[Reading]:
    model = onnx_file.load(path)
    folder = onnx_file.find_weights(model, path)
    inputs = resolve(declared_inputs(model), texts)
    model = with_shapes(model, inputs)
    root = Scope(model.graph, folder)
    onnx_run.complete(model, root, inputs, activations and are_real(inputs))
    opset = next((one.version for one in model.opset_import if not one.domain), 0)
    return list(_readings(root, opset))
