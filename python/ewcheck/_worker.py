"""The side of a Python back end that the sweep's worker calls."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ewcheck import _native
from ewcheck._arrays import DTYPES, QUANTIZED
from ewcheck._backend import Array, Backend, Call, Cell, Job, Kernel, Tensor
from ewcheck._errors import StrayWrite, explain

CELLS = {row[0]: Cell(*row) for row in _native.cells()}

# The bytes of each input and then of the output. An empty tensor has none.
Memories = Sequence[memoryview | None]


def _view(tensor: Tensor, memory: memoryview | None) -> Array:
    dtype = DTYPES[tensor.type]
    if memory is None:
        return np.empty(tensor.shape, dtype)
    return np.ndarray(tensor.shape, dtype, memory, 0, [s * dtype.itemsize for s in tensor.strides])


def check_form(job: Job, *, broadcasts: bool, strides: bool) -> None:
    """Declines a job that has broadcasts or strides, unless they are allowed."""
    if not broadcasts and any(tensor.shape != job.inputs[0].shape for tensor in job.inputs):
        raise NotImplementedError("it takes no broadcasts")
    for tensor in () if strides or 0 in job.out.shape else (*job.inputs, job.out):
        for axis, (extent, stride) in enumerate(zip(tensor.shape, tensor.strides, strict=True)):
            if extent > 1 and stride != math.prod(tensor.shape[axis + 1 :]):
                raise NotImplementedError("it takes contiguous tensors only")


def swap_true_values(out: Array) -> None:
    """A true bool is 1, and a true comparison is 255. Whichever of them is wrong stays wrong."""
    codes = out.view(np.uint8)
    codes[(codes == 1) | (codes == 255)] ^= 254


class Prepared:
    def __init__(self, job: Job, kernel: Kernel, in_place: bool) -> None:
        self.name = kernel.name
        self._job = job
        self._bind = kernel.bind
        self._in_place = in_place

    def _call(self, memories: Memories) -> tuple[Call, Array]:
        *inputs, out = map(_view, (*self._job.inputs, self._job.out), memories)
        if not self._in_place and any(np.may_share_memory(out, array) for array in inputs):
            raise NotImplementedError("it does not run in place")
        return self._bind(inputs, out.view(np.bool_) if self._job.cell.compares else out), out

    def run(self, memories: Memories) -> str:
        """Says what was written outside the tensors, if the sweep cannot see that itself."""
        call, out = self._call(memories)
        stray_write = ""
        try:
            call.finish(call.run())
        except StrayWrite as error:
            stray_write = str(error)
        if self._job.cell.compares:
            swap_true_values(out)
        return stray_write

    def timed_call(self, memories: Memories) -> Callable[[], Any]:
        return self._call(memories)[0].run


class Opened:
    """A back end, with its answers for every cell."""

    def __init__(self, backend: Backend, path: str) -> None:
        np.seterr(all="ignore")  # The sweep's inputs overflow on purpose.
        self.backend = backend
        self.path = path
        self.refusals: dict[str, str] = {}
        self.fixed_options: dict[str, dict[str, str]] = {}
        self.unclamped_cells: set[str] = set()
        self.clamps = False
        for name, cell in CELLS.items():
            try:
                backend.check_cell(cell)
            except NotImplementedError as error:
                self.refusals[name] = explain(error)[1]
                continue
            if fixed := backend.fixed_options(cell):
                self.fixed_options[name] = fixed
            if cell.takes_clamp and cell.op != "clamp":
                if backend.fuses_clamp(cell):
                    self.clamps = True
                else:
                    self.unclamped_cells.add(name)

    def prepare(
        self,
        name: str,
        described: list[tuple[str, list[int], list[int], float, int]],
        rounding: str,
        alpha: float | None,
        clamp: tuple[float, float] | None,
        clamp_codes: tuple[int, int] | None,
        threads: int,
    ) -> Prepared:
        backend = self.backend
        *inputs, out = (
            Tensor(type, tuple(shape), tuple(strides), scale, zero_point)
            for type, shape, strides, scale, zero_point in described
        )
        job = Job(CELLS[name], tuple(inputs), out, rounding, alpha, clamp, clamp_codes, threads)
        check_form(job, broadcasts=backend.broadcasts, strides=backend.strides)
        if threads > 1 and not backend.threads:
            raise NotImplementedError("it takes one thread only")
        if (
            clamp
            and name in self.unclamped_cells
            and "clamp" not in self.fixed_options.get(name, ())
        ):
            raise NotImplementedError("it fuses no clamp into this cell")
        if out.type in QUANTIZED and backend.rounding not in (None, rounding):
            raise NotImplementedError(f"its rounding mode is {backend.rounding}")
        return Prepared(job, backend.prepare(job), backend.in_place)
