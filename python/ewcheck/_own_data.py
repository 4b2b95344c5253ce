"""The reference and the judge on the caller's own arrays."""

import os
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from ewcheck._errors import Error
from ewcheck._options import OpOptions, in_keywords, names_text, spell
from ewcheck._report import Finding, Report

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Answer = TypeVar("Answer")


def _list_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_list_text, value))}]"
    if hasattr(value, "tolist"):
        return _list_text(value.tolist())
    return repr(int(value) if isinstance(value, bool) else value)


def _are_scalars(*values: object) -> bool:
    """The command reads a plain number as a list of one, but here it has rank 0."""
    return not any(isinstance(v, list | tuple) or getattr(v, "ndim", 0) for v in values)


def _as_source(name: str, value: Any, files: ExitStack) -> str:
    """Plain numbers go as text, so that they take the op's type. An array goes as a file."""
    import numpy as np

    if not hasattr(value, "__array__"):
        return _list_text(value)
    if type(value).__module__.partition(".")[0] == "torch":
        from ewcheck._torch_arrays import to_numpy

        value = to_numpy(value)
    if np.asarray(value).dtype.hasobject:
        raise Error(f"{name}: it holds Python objects, not numbers")
    file = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    np.save(file, np.asarray(value), allow_pickle=False)
    file.flush()
    return f"/proc/self/fd/{file.fileno()}"


def _call(
    function: Callable[[dict[str, str]], Answer],
    tensors: Mapping[str, object],
    keywords: Mapping[str, str | None],
) -> Answer:
    from ewcheck import _native

    with ExitStack() as files:
        sources = {k: _as_source(k, v, files) for k, v in tensors.items() if v is not None}
        try:
            return function(sources | {k: v for k, v in keywords.items() if v is not None})
        except _native.Error as error:
            message = str(error)
    for name, source in reversed(sources.items()):
        if source.startswith("/"):
            message = message.replace(source, name)
    if "float64" in message or "does not fit f32 exactly" in message:
        message += "; to round it, use .astype(np.float32)"
    raise in_keywords(message.replace("neither a file nor a list", "neither an array nor a list"))


def reference(
    op: str,
    a: "ArrayLike",
    b: "ArrayLike | None" = None,
    c: "ArrayLike | None" = None,
    *,
    type: str | None = None,
    **options: Unpack[OpOptions],
) -> "NDArray[Any]":
    """Returns the right result of the op, as `ewcheck eval` does. Raises `Error` on bad input."""
    import numpy as np

    from ewcheck import _native
    from ewcheck._arrays import DTYPES

    keywords = {"op": op, "type": type and names_text("type", type), **spell(options)}
    out_type, shape, memory = _call(_native.reference, {"a": a, "b": b, "c": c}, keywords)
    return np.frombuffer(memory, DTYPES[out_type]).reshape(() if _are_scalars(a, b, c) else shape)


def verify(
    op: str,
    a: "ArrayLike",
    b: "ArrayLike | None" = None,
    c: "ArrayLike | None" = None,
    *,
    got: "ArrayLike",
    type: str | None = None,
    contract: str | os.PathLike[str] = "strict",
    fail_on: str = "rounding",
    true_value: int = 255,
    **options: Unpack[OpOptions],
) -> Report:
    """Judges `got` as the op's result, as `ewcheck verify` does. Raises `Error` on bad input."""
    from ewcheck import _native

    if got is None:
        raise Error("got is None")
    if true_value not in (1, 255):
        raise Error("true_value must be 1 or 255")
    keywords = {
        "op": op,
        "type": type and names_text("type", type),
        "contract": os.fspath(contract),
        "fail_on": fail_on,
        "true_value": str(int(true_value)),
        **spell(options),
    }
    output = [got] if _are_scalars(a, b, c, got) else got
    answer = _call(_native.verify, {"a": a, "b": b, "c": c, "got": output}, keywords)
    findings = [
        Finding(answer["cell"], severity, tuple(diagnosis), example, count)
        for severity, count, diagnosis, example in answer["groups"]
    ]
    return Report(answer["text"], answer["ok"], findings, answer["worst_error"], {})
