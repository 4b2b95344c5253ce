"""The values that no runtime defines, and how a runtime is asked whether it has a cell."""

from collections.abc import Callable, Sequence

import numpy as np

from ewcheck._arrays import DTYPES, FLOATS, QUANTIZED
from ewcheck._backend import Array, Cell, Job, Kernel, Tensor


def is_integer(type: str) -> bool:
    return type not in QUANTIZED and DTYPES[type].kind in "iu"


def _fits(floats: Array, type: str) -> bool:
    limits = np.iinfo(DTYPES[type])
    whole = np.trunc(floats.astype(np.float64))
    # Both bounds are exact in f64, which the largest s64 is not.
    return bool(np.all((whole >= float(limits.min)) & (whole < float(limits.max + 1))))


def decline_undefined(cell: Cell, inputs: Sequence[Array]) -> None:
    """Declines data of which any element has no defined result.

    The whole case has to go. Patching those elements would count them as passed.
    """
    for array in inputs:
        if array.dtype == np.bool_ and np.any(array.view(np.uint8) > 1):
            raise NotImplementedError("a bool that is neither 0 nor 1 is undefined")
    if cell.op == "div" and is_integer(cell.out):
        a, b = inputs
        if not np.all(b):
            raise NotImplementedError("integer division by zero is undefined")
        # C widens the narrower types first, so their quotient does not overflow.
        if cell.out in ("s32", "s64") and np.any((a == np.iinfo(a.dtype).min) & (b == -1)):
            raise NotImplementedError("dividing the most negative integer by -1 is undefined")
    if cell.op == "cast" and cell.inputs[0] in FLOATS:
        if is_integer(cell.out) and not _fits(inputs[0], cell.out):
            raise NotImplementedError("casting a float that the integer cannot hold is undefined")
        if cell.out in QUANTIZED and np.any(np.isnan(inputs[0])):
            raise NotImplementedError("quantizing NaN is undefined")


def try_cell(
    cell: Cell,
    prepare: Callable[[Job], Kernel],
    refusals: tuple[type[Exception], ...],
    out_quantization: tuple[float, int] = (1.0, 0),
) -> None:
    """Runs the cell on ones, and declines it if the runtime answers with one of `refusals`."""
    job = Job(
        cell,
        tuple(Tensor(type, (2,), (1,), 1.0, 0) for type in cell.inputs),
        Tensor(cell.out, (2,), (1,), *out_quantization),
        rounding="half_even",
        alpha=1.0 if cell.takes_alpha else None,
        clamp=(0, 1) if cell.op == "clamp" else None,
        clamp_codes=(0, 1) if cell.op == "clamp" and cell.out in QUANTIZED else None,
        threads=1,
    )
    inputs = [np.ones(2, DTYPES[type]) for type in cell.inputs]
    call = prepare(job).bind(inputs, np.zeros(2, np.bool_ if cell.compares else DTYPES[cell.out]))
    try:
        call.run()
    except refusals as error:
        first_sentence = str(error).partition("\n")[0].partition(". ")[0]
        raise NotImplementedError(f"it lacks these types: {first_sentence}") from error
