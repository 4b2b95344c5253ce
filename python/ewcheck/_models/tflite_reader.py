"""Reads the element-wise nodes of a TFLite model."""

from collections.abc import Sequence

from ewcheck._models import tflite_file, tflite_run
from ewcheck._models.inputs import are_real, resolve
from ewcheck._models.layers import Reading, Uncovered
from ewcheck._models.tflite_ops import is_elementwise, layers_of


def read(path: str, texts: Sequence[str], activations: bool) -> list[Reading]:
    model = tflite_file.load(path)
    inputs = resolve([value.declared() for value in model.graphs[0].inputs], texts)
    failure = tflite_run.complete(path, model, inputs, activations and are_real(inputs))
    readings = []
    for _, _, prefix, node in tflite_file.walk(model):
        if is_elementwise(node):
            reading = Reading(prefix + node.name, node.op)
            try:
                reading.layers = layers_of(node, failure)
            except Uncovered as error:
                reading.reason = str(error)
            readings.append(reading)
    return readings
