"""What a reader finds in a model, in terms that do not depend on the model's format."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ewcheck._arrays import DTYPES, FLOATS

Array = NDArray[Any]
Shape = tuple[int, ...]
Bounds = tuple[float, float]

UNBOUNDED = (-math.inf, math.inf)
LARGEST_LISTED_CONSTANT = 65536
NO_SUCH_OP = "ewcheck has no such op"
COMPARISONS = frozenset({"equal", "not_equal", "greater", "greater_equal", "less", "less_equal"})

_QUANTIZED_FORMS = {"u8": "qasymm8", "s8": "qasymm8_signed", "s16": "qsymm16"}
_STEPS: dict[str, Callable[[Array, Array], Array]] = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
}


class Uncovered(Exception):
    """An element-wise node cannot become a case. The message is the reason."""


class Form(NamedTuple):
    """A type, with its scale and zero point if it is quantized."""

    type: str  # ewcheck's name for it, or else any other name.
    quantization: tuple[float, int] | None = None


@dataclass(frozen=True)
class Tensor:
    key: Hashable  # It is the same wherever the model uses the tensor.
    form: Form
    shape: Shape
    constant: bool
    # It gives None unless the tensor is a constant or its real values were asked for and seen.
    values: Callable[[], Array | None]


@dataclass(frozen=True)
class Layer:
    op: str
    inputs: Sequence[Tensor]
    out: Form
    alpha: float | None = None
    clamp: Bounds | None = None


@dataclass
class Reading:
    """One element-wise node. If it has neither layers nor a reason, another's layer includes it."""

    name: str
    op: str  # As the model spells it.
    layers: Sequence[Layer] = field(default_factory=list)
    reason: str = ""


def quantized(storage: str, scales: Array, zero_points: Array) -> Form:
    if scales.size != 1 or zero_points.size != 1:
        raise Uncovered(
            "it has a scale for each channel or block, and ewcheck takes one per tensor"
        )
    if storage not in _QUANTIZED_FORMS:
        raise Uncovered(f"ewcheck has no quantized type with {storage} codes")
    return Form(_QUANTIZED_FORMS[storage], (float(scales.item()), int(zero_points.item())))


def broadcast(tensors: Sequence[Tensor]) -> Shape:
    rank = max(len(tensor.shape) for tensor in tensors)
    shapes = [(1,) * (rank - len(tensor.shape)) + tensor.shape for tensor in tensors]
    axes = [set(extents) - {1} for extents in zip(*shapes, strict=True)]
    if any(len(extents) > 1 for extents in axes):
        raise Uncovered("the shapes of its inputs do not broadcast")
    return tuple(max(extents, default=1) for extents in axes)


def aligned_at(axis: int, tensor: Tensor, rank: int) -> Tensor:
    """The tensor with its first axis at `axis`, for ops that do not line up the last axes."""
    return replace(tensor, shape=tensor.shape + (1,) * (rank - axis - len(tensor.shape)))


def _as_bytes(tensor: Tensor) -> Tensor:
    return replace(tensor, form=Form("u8")) if tensor.form.type == "bool" else tensor


def copy(a: Tensor) -> Layer:
    """A clamp with no bounds is the one op that returns every value as it is."""
    a = _as_bytes(a)
    return Layer("clamp", [a], a.form, clamp=UNBOUNDED)


def cast(a: Tensor, out: Form) -> Layer:
    return copy(a) if a.form == out and not out.quantization else Layer("cast", [a], out)


def compare(op: str, a: Tensor, b: Tensor) -> Layer:
    """A model's bool is a byte that holds 0 or 1, so it compares as `u8` does."""
    return Layer(op, [_as_bytes(a), _as_bytes(b)], Form("u8"))


def power(a: Tensor, b: Tensor) -> Layer:
    """An exponent of another type will do if it is a constant that a's type holds exactly."""
    if a.form.type in FLOATS and b.form != a.form:
        values = b.values() if b.constant else None
        if values is None:
            raise Uncovered(f"its exponent is {b.form.type}, not {a.form.type}, and is no constant")
        converted = converted_exactly(values, DTYPES[a.form.type])
        if converted is None:
            raise Uncovered(f"{a.form.type} cannot hold its exponent")
        b = replace(b, form=a.form, values=lambda: converted)
    return Layer("pow", [a, b], a.form)


def converted_exactly(values: Array, dtype: np.dtype[Any]) -> Array | None:
    """The values in another type, or None if any would change."""

    def widened(array: Array) -> Array:
        # A long double holds every 64-bit integer, but bfloat16 converts only to the usual types.
        usual = array.astype(np.float32) if array.dtype == DTYPES["bf16"] else array
        return usual.astype(np.longdouble)

    with np.errstate(all="ignore"):
        converted = values.astype(dtype)
        same = np.array_equal(widened(converted), widened(values), equal_nan=True)
    return converted if same else None


def result_of(layer: Layer) -> Tensor:
    """What one step of a node hands to the next, which the model has no tensor for."""
    a, b = layer.inputs

    def values() -> Array | None:
        x, y = a.values(), b.values()
        if x is None or y is None:
            return None
        return np.asarray(_STEPS[layer.op](x.reshape(a.shape), y.reshape(b.shape)))

    key = (layer.op, a.key, b.key)
    return Tensor(key, layer.out, broadcast(layer.inputs), a.constant and b.constant, values)


def chain(op: str, inputs: Sequence[Tensor]) -> list[Layer]:
    """An op on any number of inputs, as steps from left to right."""
    first, *others = inputs
    if any(tensor.form.quantization for tensor in inputs):
        raise Uncovered("it takes several steps, and the model has no scale between them")
    layers: list[Layer] = []
    for tensor in others:
        layers.append(Layer(op, [result_of(layers[-1]) if layers else first, tensor], first.form))
    return layers or [copy(first)]
