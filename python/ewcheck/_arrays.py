"""ewcheck's types as NumPy's, and the check of a result's form."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ewcheck._backend import Array
from ewcheck._errors import WrongResult

# A quantized tensor is an array of its codes.
_DTYPE_NAMES = {
    "f32": "float32",
    "f16": "float16",
    "bf16": "bfloat16",
    "s8": "int8",
    "u8": "uint8",
    "s16": "int16",
    "u16": "uint16",
    "s32": "int32",
    "u32": "uint32",
    "s64": "int64",
    "bool": "bool",
    "qasymm8": "uint8",
    "qasymm8_signed": "int8",
    "qsymm16": "int16",
}


class _Dtypes(Mapping[str, np.dtype[Any]]):
    def __getitem__(self, type: str) -> np.dtype[Any]:
        if type == "bf16":
            # This teaches NumPy the name. It takes half a second, so it waits until it is needed.
            import ml_dtypes  # noqa: F401
        return np.dtype(_DTYPE_NAMES[type])

    def __iter__(self) -> Iterator[str]:
        return iter(_DTYPE_NAMES)

    def __len__(self) -> int:
        return len(_DTYPE_NAMES)


DTYPES = _Dtypes()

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
