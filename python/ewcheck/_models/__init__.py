"""Reads the element-wise layers of an ONNX or TFLite model into a cases file."""

import importlib
import os
import pathlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from ewcheck._errors import Error, one_line
from ewcheck._runtimes import install_line


class ModelError(Error):
    """The model or one of its inputs cannot be used. The message is for the user."""


class _Format(NamedTuple):
    title: str
    module: str  # In this package.
    packages: dict[str, str]


_FORMATS = {
    ".onnx": _Format("ONNX", "onnx_reader", {"onnx": "onnx"}),
    ".tflite": _Format("TFLite", "tflite_reader", {"ai_edge_litert": "ai-edge-litert"}),
}


def read_model(
    path: str, inputs: Sequence[str], activations: pathlib.Path | None
) -> dict[str, Any]:
    """The model's layers as a cases file.

    `inputs` are the texts of `--input`. If they all name data files, the values that reach each
    layer are saved in the folder `activations`. A runtime may start threads, or crash on a damaged
    file, so the command calls this in a child.
    """
    kind = _FORMATS.get(os.path.splitext(path)[1].lower())
    if kind is None:
        raise ModelError(f"{path}: the name of a model must end in {' or '.join(_FORMATS)}")
    try:
        with open(path, "rb") as file:
            if not file.read(1):
                raise ModelError(f"{path}: the file is empty")
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from None
    if line := install_line(kind.packages):
        raise ModelError(f"reading {kind.title} models needs another package; run: {line}")

    try:
        from ewcheck._models.cases import cases_file

        reader = importlib.import_module(f"{__name__}.{kind.module}")
        readings = reader.read(path, inputs, activations is not None)
        return cases_file(os.path.basename(path), readings, activations)
    except ModelError as error:
        reason = str(error)
    except ImportError as error:
        reason = f"a package that reads it does not load: {one_line(error)}"
    except MemoryError:
        reason = "there is not enough memory to read it"
    except Exception as error:
        # The parsers have no error type of their own, and any field of a damaged file can be wrong.
        reason = f"it is damaged, or is not in the {kind.title} format ({one_line(error)})"
    raise ModelError(f"{path}: {reason}")
