"""The back end that calls a user's Python functions."""

import functools
import inspect
import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ewcheck._arrays import DTYPES, FLOATS, QUANTIZED, store
from ewcheck._backend import Array, Backend, Call, Cell, Job, Kernel
from ewcheck._declaration import Declaration
from ewcheck._errors import Error
from ewcheck._worker import check_form, swap_true_values

DEFAULT_ALPHA = {"leaky_relu": "0.01", "elu": "1"}

# With one of these loaded, a call may have to wait for a compiler.
COMPILERS = ("torch._dynamo", "triton", "numba", "jax")
SECONDS_TO_COMPILE = 300.0


def _fixed_options(declared: Declaration, cell: Cell) -> dict[str, str]:
    """What the user has fixed, and the default of whatever else the function cannot be told."""
    types = dict(zip(("qa", "qb"), cell.inputs, strict=False), qo=cell.out)
    defaults = {key: "1,0" for key, type in types.items() if type in QUANTIZED}
    if cell.out in QUANTIZED:
        defaults["rounding"] = "half_even"
    if cell.takes_alpha:
        defaults["alpha"] = DEFAULT_ALPHA[cell.op]
    unnamed = {key: text for key, text in defaults.items() if key not in declared.keywords}
    return unnamed | declared.fixed


def _options_of(job: Job) -> dict[str, Any]:
    """The job's op options, as a function gets them. One that the cell lacks is None."""
    options: dict[str, Any] = dict.fromkeys(("qa", "qb", "qo"))
    for key, tensor in (*zip(("qa", "qb"), job.inputs, strict=False), ("qo", job.out)):
        if tensor.type in QUANTIZED:
            options[key] = tensor.scale, tensor.zero_point
    return options | {
        "alpha": job.alpha,
        "clamp": job.clamp,
        "overflow": job.cell.overflow,
        "rounding": job.rounding if job.out.type in QUANTIZED else None,
    }


def _unbounded(type: str) -> tuple[float, float]:
    if type in FLOATS or type in QUANTIZED:
        return -math.inf, math.inf
    limits = np.iinfo(DTYPES[type])
    return limits.min, limits.max


def _keywords_for(declared: Declaration, job: Job) -> dict[str, Any]:
    options = _options_of(job)
    keywords = {key: options[key] for key in declared.keywords - {"out"}}
    if "clamp" in keywords and job.cell.takes_clamp and job.clamp is None:
        default = inspect.signature(declared.function).parameters["clamp"].default
        keywords["clamp"] = None if default is None else _unbounded(job.out.type)
    return keywords


def _store_result(result: object, out: Array, compares: bool) -> None:
    # A comparison may give what the reference does, which is uint8, in place of bool.
    if compares and getattr(result, "dtype", None) == np.uint8:
        store(result, out.view(np.uint8))
        swap_true_values(out)
    else:
        store(result, out)


class Functions(Backend):
    def __init__(self, declarations: Sequence[Declaration]) -> None:
        self._by_cell: dict[str, Declaration] = {}
        for declared in declarations:
            for cell in declared.cells:
                other = self._by_cell.setdefault(cell, declared)
                if other is not declared:
                    raise Error(f"{other.name} and {declared.name} are both kernels of {cell}")
        self.broadcasts = any(declared.broadcasts for declared in declarations)
        self.strides = any(declared.strides for declared in declarations)
        self.version = f"numpy {np.__version__}"
        if any(module in sys.modules for module in COMPILERS):
            self.least_timeout = SECONDS_TO_COMPILE
        if devices := sorted({d.device for d in declarations if d.arrays == "torch"}):
            from ewcheck import _torch_calls

            self.version = f"torch {_torch_calls.VERSION}"
            self.device = ", ".join(filter(None, map(_torch_calls.open_device, devices)))

    def check_cell(self, cell: Cell) -> None:
        if cell.name not in self._by_cell:
            raise NotImplementedError("it has no kernel for this cell")

    def fuses_clamp(self, cell: Cell) -> bool:
        return "clamp" in self._by_cell[cell.name].keywords

    def fixed_options(self, cell: Cell) -> dict[str, str]:
        return _fixed_options(self._by_cell[cell.name], cell)

    def prepare(self, job: Job) -> Kernel:
        declared = self._by_cell[job.cell.name]
        check_form(job, broadcasts=declared.broadcasts, strides=declared.strides)
        keywords = _keywords_for(declared, job)
        writes_out = "out" in declared.keywords

        def arrange(inputs: Sequence[Any], out: Any) -> functools.partial[Any]:
            more = {"out": out} if writes_out else {}
            return functools.partial(declared.function, *inputs, **keywords, **more)

        def put(result: object, out: Array) -> None:
            _store_result(result, out, job.cell.compares)

        def bind(inputs: Sequence[Array], out: Array) -> Call:
            if declared.arrays == "torch":
                from ewcheck._torch_calls import bind_torch

                return bind_torch(
                    arrange, inputs, out, declared.device, None if writes_out else put
                )
            return Call(
                arrange(inputs, out), lambda result: None if writes_out else put(result, out)
            )

        # The report shows this name, and should not suggest that more was swept.
        fixed = _fixed_options(declared, job.cell)
        shown = " ".join(f"{key}={text}" for key, text in fixed.items() if key != "rounding")
        return Kernel(f"{declared.name}, only with {shown}" if shown else declared.name, bind)
