"""Runs single jobs of a runtime's back end in the test's own process, which is quick."""

import functools
import json
from typing import Any

import ewcheck
import numpy as np
from ewcheck._arrays import DTYPES, FLOATS, QUANTIZED
from ewcheck._backend import Array, Cell, Job, Tensor
from ewcheck._runtimes import open_runtime
from ewcheck._worker import CELLS, Opened

# Each tensor has a scale of its own, so that one which is passed in the wrong place shows.
SCALES = {"qa": (0.125, 0), "qb": (0.25, 0), "qo": (0.0625, 0)}


@functools.cache
def opened(backend: str) -> Opened:
    with np.errstate():  # Opening changes NumPy's settings.
        return Opened(open_runtime(backend), "")


def covered(backend: str) -> list[str]:
    return [name for name in CELLS if name not in opened(backend).refusals]


def run_job(backend: str, name: str, *data: Any, **options: Any) -> tuple[Array, str]:
    """Returns the result and the kernel's name. `options` are those of `ewcheck.reference`."""
    cell, runtime = CELLS[name], opened(backend).backend
    runtime.check_cell(cell)
    inputs = [np.asarray(x, DTYPES[type]) for x, type in zip(data, cell.inputs, strict=True)]
    shape = np.broadcast_shapes(*(x.shape for x in inputs))
    out = np.zeros(shape, np.bool_ if cell.compares else DTYPES[cell.out])

    def tensor(type: str, array: Array, key: str) -> Tensor:
        strides = tuple(stride // array.itemsize for stride in array.strides)
        return Tensor(type, array.shape, strides, *options.get(key, (1.0, 0)))

    tensors = tuple(map(tensor, cell.inputs, inputs, ("qa", "qb", "")))
    alpha, clamp, rounding = options.get("alpha"), options.get("clamp"), str(runtime.rounding)
    job = Job(cell, tensors, tensor(cell.out, out, "qo"), rounding, alpha, clamp, None, 1)
    kernel = runtime.prepare(job)
    call = kernel.bind(inputs, out)
    call.finish(call.run())
    return out, kernel.name


def _usual_options(backend: str, cell: Cell) -> dict[str, Any]:
    types = dict(zip(("qa", "qb"), cell.inputs, strict=False), qo=cell.out)
    options: dict[str, Any] = {key: SCALES[key] for key in types if types[key] in QUANTIZED}
    if cell.takes_alpha:
        options["alpha"] = 0.5
    if cell.op == "clamp":
        options["clamp"] = (2, 5)
    for key, text in opened(backend).fixed_options.get(cell.name, {}).items():
        options[key] = json.loads(text if key == "alpha" else f"[{text}]")
    return {key: tuple(v) if isinstance(v, list) else v for key, v in options.items()}


def assert_near_reference(backend: str, name: str, **more: Any) -> None:
    """A check of the wrapper, on values so mild that no fault of the runtime shows."""
    cell = CELLS[name]
    options = _usual_options(backend, cell) | more
    unsigned = any(DTYPES[type].kind == "u" for type in (cell.inputs[0], cell.out))
    positive = cell.op in ("log", "sqrt", "rsqrt", "pow") or (unsigned and not cell.compares)
    first = 1 if positive or DTYPES[cell.inputs[0]].kind == "u" else -2
    values = [first, 3, 7, 2], [2, 3, 4, 1], [1, 0, 0, 1]
    data = [np.array(x).astype(DTYPES[type]) for x, type in zip(values, cell.inputs, strict=False)]
    if cell.inputs[0] == "bool":
        data[:2] = [np.array([0, 1, 0, 1], bool), np.array([0, 0, 1, 1], bool)][: len(data)]
    got = run_job(backend, name, *data, **options)[0].astype(np.float64)
    if cell.op == "cast":
        options["out_type"] = cell.out
    expected = ewcheck.reference(cell.op, *data, type=cell.inputs[0], **options).astype(np.float64)
    tolerance = 0.01 if cell.out in FLOATS else 1 if cell.out in QUANTIZED else 0
    np.testing.assert_allclose(
        got * 255 if cell.compares else got,
        expected,
        rtol=tolerance if cell.out in FLOATS else 0,
        atol=tolerance,
        err_msg=name,
    )
