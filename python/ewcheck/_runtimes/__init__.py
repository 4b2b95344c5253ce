"""The inference runtimes that can be named as back ends."""

import importlib
import importlib.util
from typing import TYPE_CHECKING, NamedTuple

from ewcheck._errors import Unavailable

if TYPE_CHECKING:
    from ewcheck._backend import Backend


class Runtime(NamedTuple):
    module: str  # In this package.
    backend: str  # The class in that module.
    packages: dict[str, str]  # The modules that it imports, each with the name that pip knows.


_LITERT = {"ai_edge_litert": "ai-edge-litert"}

RUNTIMES = {
    "numpy": Runtime("numpy", "NumPy", {}),
    "torch": Runtime("torch", "Torch", {"torch": "torch"}),
    "torch-cuda": Runtime("torch", "TorchCuda", {"torch": "torch"}),
    "onnxruntime": Runtime(
        "onnxruntime", "OnnxRuntime", {"onnxruntime": "onnxruntime", "onnx": "onnx"}
    ),
    "litert": Runtime("litert", "LiteRt", _LITERT),
    "litert-builtin": Runtime("litert", "LiteRtBuiltin", _LITERT),
}


def install_line(packages: dict[str, str]) -> str:
    """The command that installs those of the packages that are missing, or nothing if none is."""
    missing = [name for module, name in packages.items() if not importlib.util.find_spec(module)]
    return f"pip install {' '.join(missing)}" if missing else ""


def open_runtime(name: str) -> "Backend":
    runtime = RUNTIMES[name]
    if line := install_line(runtime.packages):
        raise Unavailable(f"it is not installed; run: {line}")
    module = importlib.import_module(f"{__name__}.{runtime.module}")
    backend: Backend = getattr(module, runtime.backend)()
    return backend
