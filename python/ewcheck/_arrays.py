"""ewcheck's types as NumPy's, and the check of a result's form."""

from typing import Any

import ml_dtypes
import numpy as np

from ewcheck._backend import Array
from ewcheck._errors import WrongResult

# A quantized tensor is an array of its codes.
DTYPES: dict[str, np.dtype[Any]] = {
    "f32": np.dtype(np.float32),
    "f16": np.dtype(np.float16),
    "bf16": np.dtype(ml_dtypes.bfloat16),
    "s8": np.dtype(np.int8),
    "u8": np.dtype(np.uint8),
    "s16": np.dtype(np.int16),
    "u16": np.dtype(np.uint16),
    "s32": np.dtype(np.int32),
    "u32": np.dtype(np.uint32),
    "s64": np.dtype(np.int64),
    "bool": np.dtype(np.bool_),
    "qasymm8": np.dtype(np.uint8),
    "qasymm8_signed": np.dtype(np.int8),
    "qsymm16": np.dtype(np.int16),
}

FLOATS = frozenset({"f32", "f16", "bf16"})
QUANTIZED = frozenset({"qasymm8", "qasymm8_signed", "qsymm16"})


def store(result: object, out: Array) -> None:
    """Copies a kernel's result into the output, bit for bit. Nothing is converted or broadcast."""
    if not isinstance(result, np.ndarray | np.generic):
        raise WrongResult(f"it returned {type(result).__name__}, not a NumPy array")
    if result.shape != out.shape:
        raise WrongResult(f"it returned shape {result.shape}, and the output has shape {out.shape}")
    if result.dtype != out.dtype:
        raise WrongResult(f"it returned dtype {result.dtype}, and the output has dtype {out.dtype}")
    bits = f"u{out.itemsize}"
    np.copyto(out.view(bits), np.asarray(result).view(bits))
