"""Folds DequantizeLinear, a float op and QuantizeLinear into one quantized layer."""

import math
from collections import Counter
from dataclasses import replace

from ewcheck._arrays import FLOATS, QUANTIZED
from ewcheck._models import cells
from ewcheck._models.layers import COMPARISONS, Layer, Reading, Uncovered
from ewcheck._models.onnx_graph import Scope

_TAKE_A_CLAMP = frozenset({"add", "sub", "mul", "div"})


def _quantizes(layer: Layer) -> bool:
    return (
        layer.op == "cast" and layer.inputs[0].form.type in FLOATS and layer.out.type in QUANTIZED
    )


def _dequantizes(layer: Layer) -> bool:
    return (
        layer.op == "cast" and layer.inputs[0].form.type in QUANTIZED and layer.out.type in FLOATS
    )


def fold(scope: Scope, readings: dict[int, Reading]) -> None:
    """Rewrites the readings, which are by node index. What has no quantized cell stays as it is."""
    layers = {index: one.layers[0] for index, one in readings.items() if len(one.layers) == 1}
    outputs = {index: scope.nodes[index].output[0] for index in layers}
    readers = {name: index for index in layers for name in scope.nodes[index].input[:1]}
    dequantizers: dict[object, int] = {
        scope.values[outputs[index]]: index for index, one in layers.items() if _dequantizes(one)
    }

    def only_reader(index: int) -> int | None:
        return readers.get(outputs[index]) if scope.uses[outputs[index]] == 1 else None

    def with_output(index: int) -> tuple[Layer, list[int]] | None:
        """The layer as far as its quantized output, and the later nodes that this takes in."""
        layer, taken = layers[index], []
        if layer.op in COMPARISONS or _quantizes(layer):
            return layer, []
        if layer.op == "cast":
            return None  # Its rounding to another float type would be lost.
        after = only_reader(index)
        if (
            after is not None
            and layer.op in _TAKE_A_CLAMP
            and layers[after].op in ("relu", "clamp")
        ):
            layer = replace(layer, clamp=layers[after].clamp or (0, math.inf))
            taken.append(after)
            after = only_reader(after)
        if after is None or not _quantizes(layers[after]):
            return None
        return replace(layer, out=layers[after].out), [*taken, after]

    folded_uses: Counter[int] = Counter()
    for index, layer in layers.items():
        sources = [dequantizers[one.key] for one in layer.inputs if one.key in dequantizers]
        if len(sources) < len(layer.inputs) or (found := with_output(index)) is None:
            continue
        codes = [
            replace(layers[source].inputs[0], shape=tensor.shape)
            for source, tensor in zip(sources, layer.inputs, strict=True)
        ]
        folded = replace(found[0], inputs=codes)
        try:
            cells.check(folded)
        except Uncovered:
            continue
        readings[index].layers = [folded]
        for later in found[1]:
            readings[later].layers = []
        folded_uses.update(sources)
    # A DequantizeLinear that also feeds something else remains a layer of its own.
    for source, count in folded_uses.items():
        if count == scope.uses[outputs[source]]:
            readings[source].layers = []
