"""Spells a model's layers as a cases file."""

import math
import pathlib
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ewcheck._arrays import DTYPES, FLOATS
from ewcheck._models import ModelError, cells
from ewcheck._models.layers import (
    LARGEST_LISTED_CONSTANT,
    UNBOUNDED,
    Array,
    Layer,
    Reading,
    Tensor,
    Uncovered,
)

Number = int | float | str


def _shortest(values: Array) -> list[Number]:
    """Each float with the fewest digits that read back as the same value of its type."""
    with np.errstate(all="ignore"):
        exact = values.astype(np.float64)
        if values.dtype == DTYPES["bf16"]:
            # NumPy has no shortest form for this type, which never needs over four digits.
            trials = [np.char.mod(f"%.{digits}g", exact) for digits in (4, 3, 2, 1)]
        else:
            trials = [values.astype(str)]
        best = exact
        for texts in trials:
            trial = texts.astype(np.float64)
            best = np.where(trial.astype(values.dtype) == values, trial, best)
    return [value if math.isfinite(value) else str(value) for value in best.tolist()]


def _f32(value: float) -> Number:
    return _shortest(np.array([value], np.float32))[0]


def _numbers(values: Array, type: str) -> list[Number]:
    if type in FLOATS:
        return _shortest(values.ravel())
    return [int(value) for value in values.ravel().tolist()]


def _bound(value: float, none: float) -> Number | None:
    if value == none:
        return None
    return value if isinstance(value, int) else _f32(value)


def _values(tensor: Tensor) -> Array | None:
    values = tensor.values()
    if values is None:
        return None
    return np.asarray(values, DTYPES[tensor.form.type], order="C").reshape(tensor.shape)


class _Activations:
    """The folder of real values, which holds each tensor once."""

    def __init__(self, folder: pathlib.Path) -> None:
        self._folder = folder.absolute()
        self._paths: dict[Hashable, str] = {}

    def save(self, tensors: dict[str, Tensor]) -> dict[str, str]:
        """The file of each tensor, or nothing unless all their values are known."""
        arrays = {letter: _values(tensor) for letter, tensor in tensors.items()}
        known = {letter: array for letter, array in arrays.items() if array is not None}
        if len(known) < len(tensors):
            return {}
        return {letter: self._path(tensors[letter], array) for letter, array in known.items()}

    def _path(self, tensor: Tensor, array: Array) -> str:
        key = (tensor.key, array.shape, array.dtype)
        if key not in self._paths:
            path = self._folder / f"{len(self._paths)}.npy"
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                np.save(path, array)
            except OSError as error:
                raise ModelError(f"cannot write {path}: {error.strerror or error}") from None
            self._paths[key] = str(path)
        return self._paths[key]


def _entry(layer: Layer, activations: _Activations | None) -> dict[str, Any]:
    entry: dict[str, Any] = dict(cells.selection(layer))
    entry["shape"] = [list(tensor.shape) for tensor in layer.inputs]
    inputs = dict(zip("abc", layer.inputs, strict=False))
    forms = {letter: tensor.form for letter, tensor in inputs.items()} | {"o": layer.out}
    for letter, form in forms.items():
        if form.quantization:
            entry[f"q{letter}"] = [_f32(form.quantization[0]), form.quantization[1]]
    if layer.alpha is not None:
        entry["alpha"] = _f32(layer.alpha)
    if layer.clamp is not None:
        entry["clamp"] = list(map(_bound, layer.clamp, UNBOUNDED))

    constants = {}
    for letter, tensor in inputs.items():
        listed = tensor.constant and math.prod(tensor.shape) <= LARGEST_LISTED_CONSTANT
        if listed and (values := _values(tensor)) is not None:
            constants[letter] = _numbers(values, tensor.form.type)
    if constants:
        entry["constants"] = constants
    others = {letter: tensor for letter, tensor in inputs.items() if letter not in constants}
    if activations and (paths := activations.save(others)):
        entry["activations"] = paths
    return entry


def _unique(name: str, taken: set[str]) -> str:
    name = "".join(char if char.isprintable() else "?" for char in name)
    unique, count = name, 1
    while unique in taken:
        count += 1
        unique = f"{name}~{count}"
    taken.add(unique)
    return unique


def cases_file(
    file: str, readings: Iterable[Reading], folder: pathlib.Path | None
) -> dict[str, Any]:
    activations = _Activations(folder) if folder else None
    names: set[str] = set()
    cases, uncovered, nodes = [], [], 0
    for reading in readings:
        nodes += 1
        reason = reading.reason
        try:
            for layer in reading.layers:
                cells.check(layer)
        except Uncovered as error:
            reason = str(error)
        if reason:
            name = _unique(reading.name, names)
            uncovered.append({"name": name, "op": reading.op, "reason": reason})
            continue
        for step, layer in enumerate(reading.layers, 1):
            name = f"{reading.name}#{step}" if len(reading.layers) > 1 else reading.name
            cases.append({"name": _unique(name, names), **_entry(layer, activations)})
    model = {
        "file": file,
        "elementwise_nodes": nodes,
        "covered_nodes": nodes - len(uncovered),
        "uncovered": uncovered,
    }
    return {"format": "ewcheck-cases", "version": 1, "model": model, "cases": cases}
