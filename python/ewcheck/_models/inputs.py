"""Matches `--input` options with a model's inputs, and makes up the data that they leave out."""

import math
import re
import shlex
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ewcheck._arrays import DTYPES
from ewcheck._errors import one_line
from ewcheck._models import ModelError
from ewcheck._models.layers import Array, Shape, converted_exactly

T = TypeVar("T")

_MOST_MADE_UP_ELEMENTS = 2**28


class Declared(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    axes: tuple[int | str, ...] | None  # A symbolic axis is its name. None is an unknown rank.
    quantized: bool = False


class Input(NamedTuple):
    declared: Declared
    shape: Shape
    data: Array | None = None
    named: bool = False


class RunFailed(Exception):
    """The runtime could not run the model. The message is its reason."""


def _spelled(axes: Sequence[int | str]) -> str:
    return f"[{', '.join(map(str, axes))}]"


def _load(path: str, declared: Declared) -> Array:
    try:
        with open(path, "rb") as file:
            data: Array = np.lib.format.read_array(file, allow_pickle=False)
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from None
    except Exception as error:
        raise ModelError(f"{path} is not a readable .npy file ({one_line(error)})") from None
    wanted = declared.dtype
    if wanted == DTYPES["bf16"] and data.dtype == np.dtype("V2"):
        data = data.view(wanted)  # This is how NumPy saves that type.
    if data.dtype == wanted or (wanted.kind == "O" and data.dtype.kind == "U"):
        return np.asarray(data, wanted, order="C")
    problem = f"input {declared.name!r} takes {wanted}, but {path} holds {data.dtype}"
    if declared.quantized and data.dtype.kind == "f":
        raise ModelError(f"{problem}; it is quantized, so give its codes")
    if data.dtype.kind not in "biuf" or wanted.kind in "OSc":
        raise ModelError(problem)
    converted = converted_exactly(data, wanted)
    if converted is None:
        raise ModelError(f"{problem}, and converting it would change its values")
    return np.asarray(converted, order="C")


def _given(declared: Declared, value: str) -> Input:
    data = None
    if value.lower().endswith(".npy"):
        data = _load(value, declared)
        shape = data.shape
    elif value == "scalar":
        shape = ()
    elif re.fullmatch(r"[0-9]{1,18}(x[0-9]{1,18})*", value):
        shape = tuple(map(int, value.split("x")))
    else:
        raise ModelError(
            f"input {declared.name!r} takes a shape such as 1x128 or scalar, or a .npy file, "
            f"not {value!r}"
        )
    axes = declared.axes
    if axes is not None:
        problem = f"input {declared.name!r} has shape {_spelled(axes)}, not {_spelled(shape)}"
        if len(axes) != len(shape):
            raise ModelError(f"{problem}: its rank is {len(axes)}")
        for index, (axis, extent) in enumerate(zip(axes, shape, strict=True)):
            if isinstance(axis, int) and axis != extent:
                raise ModelError(f"{problem}: axis {index} is fixed at {axis}")
    return Input(declared, shape, data, named=True)


def is_symbolic(declared: Declared) -> bool:
    return declared.axes is None or any(isinstance(axis, str) for axis in declared.axes)


def _missing(inputs: Sequence[Declared]) -> ModelError:
    problems, options = [], []
    for declared in inputs:
        if declared.axes is None:
            problems.append(f"input {declared.name!r} has no declared shape")
            example = "1x128"
        else:
            symbols = ", ".join(axis for axis in declared.axes if isinstance(axis, str))
            problems.append(f"input {declared.name!r} has symbolic axes ({symbols})")
            example = "x".join(
                str(axis) if isinstance(axis, int) else "128" if index else "1"
                for index, axis in enumerate(declared.axes)
            )
        options.append(f"--input {shlex.quote(f'{declared.name}={example}')}")
    return ModelError(
        f"{'; '.join(problems)}. Give a shape or a .npy file, such as: {' '.join(options)}"
    )


def resolve(declared: Sequence[Declared], texts: Sequence[str]) -> list[Input]:
    """Each of the model's inputs with its shape, and with its data if an option gives any."""
    given: dict[str, Input] = {}
    for text in texts:
        # Both a name and a path may hold "=", so the model's names decide where the text splits.
        matches = [one for one in declared if text.startswith(f"{one.name}=")]
        if "=" not in text:
            raise ModelError(f"--input takes NAME=1x128 or NAME=data.npy, not {text!r}")
        if not matches:
            names = ", ".join(repr(one.name) for one in declared) or "none"
            raise ModelError(f"it has no input {text.partition('=')[0]!r}; its inputs are {names}")
        match = max(matches, key=lambda one: len(one.name))
        if match.name in given:
            raise ModelError(f"input {match.name!r} is given twice")
        given[match.name] = _given(match, text[len(match.name) + 1 :])
    if missing := [one for one in declared if one.name not in given and is_symbolic(one)]:
        raise _missing(missing)
    return [given.get(one.name) or Input(one, tuple(map(int, one.axes or ()))) for one in declared]


def are_real(inputs: Sequence[Input]) -> bool:
    named = [one for one in inputs if one.named]
    return bool(named) and all(one.data is not None for one in named)


def disagreement(inputs: Sequence[Input]) -> str:
    """Names a symbolic axis that was given two extents, if there is one."""
    first: dict[str, tuple[int, str]] = {}
    for one in inputs:
        for axis, extent in zip(one.declared.axes or (), one.shape, strict=False):
            if isinstance(axis, str) and not axis.startswith("axis "):
                other, name = first.setdefault(axis, (extent, one.declared.name))
                if other != extent:
                    return f"{axis} is {other} in {name!r} but {extent} in {one.declared.name!r}"
    return ""


def _made_up(one: Input, inputs: Sequence[Input], whole: int) -> Array:
    name, dtype = one.declared.name.lower(), one.declared.dtype
    if math.prod(one.shape) > _MOST_MADE_UP_ELEMENTS:
        raise RunFailed(f"input {one.declared.name!r} is too large to make up")
    if dtype.kind in "OS":
        return np.full(one.shape, "a", dtype)
    value = whole if dtype.kind in "iu" and "mask" not in name else 1
    if dtype.kind in "iu" and len(one.shape) <= 1 and re.search(r"length|(\b|_)lens?(\b|_)", name):
        # A length of 1 would mask out most of the sequence, and shrink the layers after that.
        length = next((other.shape[1] for other in inputs if len(other.shape) > 1), value)
        value = min(length, np.iinfo(dtype).max)
    return np.full(one.shape, value, dtype)


def run_on(inputs: Sequence[Input], run: Callable[[list[Array]], T]) -> T:
    """Runs a model on its inputs, with made-up data in those that have none.

    Ones keep masks open, divisors valid and loops short. They fail as an index into a table of
    one row, so integers are zeros at the second try.
    """

    def data(whole: int) -> list[Array]:
        return [_made_up(one, inputs, whole) if one.data is None else one.data for one in inputs]

    try:
        return run(data(1))
    except RunFailed:
        if not any(one.data is None and one.declared.dtype.kind in "iu" for one in inputs):
            raise
        return run(data(0))
