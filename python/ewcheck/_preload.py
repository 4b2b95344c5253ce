"""Imports libraries in the parent, so that each forked worker need not.

A library may be imported here only if that starts no thread and opens no device. The user's own
code never runs here. A failure is left for a worker to meet and to report.
"""

import contextlib
import importlib
import importlib.util
import json
import os
import sys

from ewcheck._runtimes import RUNTIMES

FORK_SAFE = ("numpy", "ml_dtypes", "torch", "torch._dynamo", "triton", "onnx", "onnxruntime")


def _import(*modules: str) -> None:
    for module in modules:
        with contextlib.suppress(Exception):
            importlib.import_module(module)


def _origin(module: str) -> str | None:
    spec = importlib.util.find_spec(module.partition(".")[0])
    return spec.origin if spec else None


def preload_runtime(name: str) -> None:
    if name != "numpy":  # It alone has no bf16.
        _import("ml_dtypes")
    _import("ewcheck._sources", "ewcheck._functions", f"ewcheck._runtimes.{RUNTIMES[name].module}")


def describe_imports(environment: dict[str, str], needed: set[str]) -> str:
    """Runs in a child that has loaded a plug-in. `environment` is what it had before that.

    `needed` names the modules that a worker will import besides.
    """
    wanted = {*needed, *sys.modules}
    return json.dumps(
        {
            "modules": {module: _origin(module) for module in FORK_SAFE if module in wanted},
            "environment": dict(os.environ.items() - environment.items()),
        }
    )


def preload(imports: str) -> None:
    """The libraries must be as the plug-in would have them: from its path, with its settings."""
    described = json.loads(imports)
    if any(_origin(module) != origin for module, origin in described["modules"].items()):
        return
    os.environ.update(described["environment"])
    _import(*described["modules"], "ewcheck._sources", "ewcheck._functions")
