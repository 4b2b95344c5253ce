"""ONNX's single-node conformance tests, on every CPU back end that this build can run."""

import os
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

DATA = Path("/usr/share/libonnx-testdata/data/node")
UNARY = {name: name.lower() for name in ["Abs", "Exp", "Log", "Neg", "Round", "Sin"]}
BINARY = {
    **{name: name.lower() for name in ["Add", "Sub", "Mul", "Div", "Min", "Max", "PRelu", "Pow"]},
    **{name: name.lower() for name in ["Equal", "Greater", "Less"]},
    "GreaterOrEqual": "greater_equal",
    "LessOrEqual": "less_equal",
}
APPROXIMATE = {"exp", "log", "sin", "pow"}


def convert(folder):
    """The op, inputs and output of a test that falls in the matrix."""
    nodes = onnx.load(folder / "model.onnx").graph.node
    op = {1: UNARY, 2: BINARY}.get(len(nodes[0].input), {}).get(nodes[0].op_type)
    if len(nodes) != 1 or op is None:
        return None
    *inputs, output = (
        numpy_helper.to_array(onnx.load_tensor(path))
        for path in sorted(folder.glob("test_data_set_0/*.pb"))
    )
    dtype = inputs[0].dtype
    if inputs[-1].dtype != dtype or dtype.itemsize > 4 or (op == "pow" and dtype.kind != "f"):
        return None
    return op, inputs, output


@pytest.fixture(scope="module")
def cases():
    converted = {folder.name: convert(folder) for folder in sorted(DATA.iterdir())}
    return {name: case for name, case in converted.items() if case}


def test_all_that_fall_in_the_matrix_are_converted(cases):
    assert len(cases) == 59


@pytest.mark.parametrize("backend", os.environ["EW_BACKENDS"].split(","))
def test_outputs(ew, cases, backend):
    commands = []
    for name, (op, inputs, expected) in cases.items():
        files = " -b ".join(ew.save(array).name for array in inputs)
        commands.append(f"eval {op} -a {files} --backend {backend} -o {name}.npy")
        if op in APPROXIMATE:
            for output in [f"{name}.npy", ew.save(expected).name]:
                commands.append(f"verify {op} -a {files} --got {output}")

    *emulator, _ = ew.program
    ew.program = [*emulator, os.environ["EW_BATCH"]]
    done = ew.run(input="\n".join(commands))
    if f"{backend} is unavailable" in done.stderr and not emulator:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(" conforms to strict: ") == len(commands) - len(cases)

    for name, (op, _, expected) in cases.items():
        got = np.load(ew.folder / f"{name}.npy")
        codes = expected * np.uint8(255) if expected.dtype == bool else expected
        assert (got.dtype, got.shape) == (codes.dtype, codes.shape), name
        assert op in APPROXIMATE or got.tobytes() == codes.tobytes(), name
