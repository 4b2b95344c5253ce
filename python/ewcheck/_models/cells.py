"""Finds a layer's cell, and refuses every layer that the harness would refuse."""

import functools
import math

import numpy as np

from ewcheck._arrays import DTYPES, FLOATS
from ewcheck._models.layers import COMPARISONS, Form, Layer, Uncovered, broadcast

_HIGHEST_RANK = 8
_MOST_ELEMENTS = 2**26


@functools.cache
def _cells() -> frozenset[str]:
    from ewcheck._native import cell_names

    return frozenset(cell_names())


def _cell_of(layer: Layer) -> str:
    types = [tensor.form.type for tensor in layer.inputs]
    for type in (*types, layer.out.type):
        if type not in DTYPES:
            raise Uncovered(f"ewcheck has no type {type}")
    if layer.op == "cast":
        return f"cast/{types[0]}.{layer.out.type}"
    if layer.op == "select" and types.pop() != "bool":
        raise Uncovered("its condition is not bool")
    if layer.op not in COMPARISONS:
        types.append(layer.out.type)
    return f"{layer.op}/{types[0] if len(set(types)) == 1 else '.'.join(types)}"


def _check_shapes(layer: Layer) -> None:
    shape = broadcast(layer.inputs)
    if len(shape) > _HIGHEST_RANK:
        raise Uncovered(f"it has {len(shape)} axes, and ewcheck takes up to {_HIGHEST_RANK}")
    if 0 in shape:
        raise Uncovered("it has no elements")
    if math.prod(shape) > _MOST_ELEMENTS:
        raise Uncovered(f"it has {math.prod(shape)} elements, and ewcheck takes up to 2^26")


def _check_quantization(form: Form) -> None:
    if form.quantization is None:
        return
    scale, zero_point = form.quantization
    floats, codes = np.finfo(np.float32), np.iinfo(DTYPES[form.type])
    if not float(floats.smallest_normal) <= scale <= float(floats.max):
        raise Uncovered(f"its scale {scale:g} is not a positive, finite, normal f32")
    if not codes.min <= zero_point <= codes.max or (form.type == "qsymm16" and zero_point):
        raise Uncovered(f"{form.type} cannot have its zero point {zero_point}")


def _check_parameters(layer: Layer) -> None:
    if layer.alpha is not None:
        rounded = layer.op == "leaky_relu" and layer.out.type in FLOATS
        held = layer.out.type if rounded else "f32"
        with np.errstate(over="ignore"):
            if not np.isfinite(DTYPES[held].type(layer.alpha)):
                raise Uncovered(f"its alpha {layer.alpha:g} is not finite in {held}")
    if layer.clamp is not None:
        low, high = ((bound, math.copysign(1, bound)) for bound in layer.clamp)
        if any(math.isnan(bound) for bound in layer.clamp) or low > high:
            raise Uncovered(f"its bounds {low[0]:g} and {high[0]:g} are not in order")
        whole = all(math.isinf(bound) or bound == int(bound) for bound in layer.clamp)
        if not (whole or layer.out.type in FLOATS or layer.out.quantization):
            raise Uncovered("its bounds are not whole numbers")


def check(layer: Layer) -> None:
    """Raises Uncovered unless the harness takes the layer."""
    cell = _cell_of(layer)
    if cell not in _cells():
        raise Uncovered(f"ewcheck has no cell {cell}")
    _check_shapes(layer)
    for form in (*(tensor.form for tensor in layer.inputs), layer.out):
        _check_quantization(form)
    _check_parameters(layer)


def selection(layer: Layer) -> dict[str, str]:
    """The keys of an entry that select the layer's cell and no other."""
    types = [tensor.form.type for tensor in layer.inputs]
    keys = {"op": layer.op, "type": types[0]}
    may_widen = any(f"{layer.op}/{types[0]}.{b}.s16" in _cells() for b in ("u8", "s16"))
    if may_widen:
        keys["type_b"] = types[1]
    if may_widen or layer.op == "cast":
        keys["out_type"] = layer.out.type
    if _cell_of(layer).replace("/", ".saturate/") in _cells():
        keys["overflow"] = "wrap"  # Neither format has an integer op that saturates.
    return keys
