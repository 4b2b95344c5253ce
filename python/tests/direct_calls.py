"""Calls one op of ONNX Runtime or LiteRT as their users do, with none of ewcheck's back ends."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

import numpy as np
import numpy.typing as npt
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from model_builders import TfliteModel, onnx_graph, onnx_node, save_onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Array = npt.NDArray[Any]
Quantization = tuple[float, int]

RESOLVERS = {
    "litert": OpResolverType.AUTO,
    "litert-builtin": OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    "reference": OpResolverType.BUILTIN_REF,
}


def f32(*values: float) -> Array:
    return np.array(values, np.float32)


def call_onnxruntime(op: str, *inputs: Array, **attributes: Any) -> Array:
    feed = {f"x{index}": array for index, array in enumerate(inputs)}
    node = onnx_node(op, ",".join(feed), "y", **attributes)
    graph = onnx_graph([node], {name: (x.dtype, x.shape) for name, x in feed.items()})
    with tempfile.TemporaryDirectory() as folder:
        session = onnxruntime.InferenceSession(save_onnx(pathlib.Path(folder, "one.onnx"), graph))
    return np.asarray(session.run(None, feed)[0])


def call_litert(
    kernels: str,
    op: str,
    *inputs: Array,
    out: npt.DTypeLike | None = None,
    q: tuple[Quantization | None, ...] = (None, None, None),
    options: str = "",
    old_output: Any = None,
    **fields: Any,
) -> Array:
    """`kernels` is a key of RESOLVERS. `q` starts with the inputs' and ends with the output's."""
    model = TfliteModel()
    graph = model.main
    shape, dtype = np.broadcast_shapes(*(x.shape for x in inputs)), out or inputs[0].dtype
    reads = [graph.input(f"x{i}", x.dtype, x.shape, q[i]) for i, x in enumerate(inputs)]
    y = graph.op(op, reads, graph.tensor("y", dtype, shape, q[-1]), options, **fields)
    with tempfile.TemporaryDirectory() as folder:
        path = model.save(pathlib.Path(folder, "one.tflite"))
        interpreter = Interpreter(path, experimental_op_resolver_type=RESOLVERS[kernels])
    interpreter.allocate_tensors()
    for index, array in zip(reads, inputs, strict=True):
        interpreter.set_tensor(index, array)
    if old_output is not None:
        interpreter.set_tensor(y, np.full(shape, old_output, dtype))
    interpreter.invoke()
    return np.asarray(interpreter.get_tensor(y))


def swept(ew: Any, *arguments: Any) -> dict[str, Any]:
    """The back end's part of the results of `ewcheck run`, which must leave stderr empty."""
    done = ew.run("run --jobs 1 --json results.json", *arguments, timeout=600)
    noise = [line for line in done.stderr.splitlines() if " smoke: " not in line]
    assert (done.returncode in (0, 1), noise) == (True, []), done.stderr
    results: dict[str, Any] = json.loads((ew.folder / "results.json").read_text())["backends"][0]
    return results


def assert_sweep_finds(ew: Any, backend: str, cell: str, symptom: str, *more: Any) -> None:
    """Sweeps the cell unaimed. `symptom` is the start of the last part of a finding's key."""
    op, types = cell.split("/")
    type, _, out = types.partition(".")
    selection = f"--op {op} --type {type}" + (f" --out-type {out}" if out else "")
    results = swept(ew, f"--backend {backend} --skip-large", selection, *more)
    keys = [key for finding in results["findings"] for key in finding["keys"]]
    assert any(key.startswith(f"{backend}/{cell}/{symptom}") for key in keys), keys


def skip_unless(reproduced: object, got: object) -> None:
    if not reproduced:
        pytest.skip(f"this CPU or version does not have the fault: it gives {got}")


def threads_after_import(module: str) -> int:
    program = f"import os, {module}; print(len(os.listdir('/proc/self/task')))"
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    del environment["ORT_DISABLE_TELEMETRY"]
    return int(subprocess.check_output([sys.executable, "-c", program], env=environment))
