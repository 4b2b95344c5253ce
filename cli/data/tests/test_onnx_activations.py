"""ONNX's single-node tests of activations, logic, select and casts, under `inference`."""

import os
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

DATA = Path("/usr/share/libonnx-testdata/data/node")
SAME_NAME = "Relu Sqrt Reciprocal Floor Ceil And Or Xor Not Cast Cos Atan Tanh Erf Sigmoid Elu"
OPS = {
    **{name: name.lower() for name in [*SAME_NAME.split(), "Softplus"]},
    "Clip": "clamp",
    "LeakyRelu": "leaky_relu",
    "Where": "select",
    "HardSwish": "hard_swish",
    "CastLike": "cast",
}
CAST_TYPES = {TensorProto.FLOAT: "f32", TensorProto.FLOAT16: "f16", TensorProto.BFLOAT16: "bf16"}
TYPES = {*CAST_TYPES, TensorProto.INT8, TensorProto.INT64, TensorProto.BOOL}


def load(path, kind):
    array = numpy_helper.to_array(onnx.load_tensor(path))
    return array.view("V2") if kind == TensorProto.BFLOAT16 else array


def convert(folder):
    """The op with its options, its inputs and its output, if ewcheck has the op and the types."""
    graph = onnx.load(folder / "model.onnx").graph
    node = graph.node[0]
    kinds = [value.type.tensor_type.elem_type for value in [*graph.input, *graph.output]]
    op = OPS.get(node.op_type)
    if len(graph.node) != 1 or not op or not TYPES.issuperset(kinds):
        return None
    paths = sorted(folder.glob("test_data_set_0/*.pb"))
    *inputs, output = (load(path, kind) for path, kind in zip(paths, kinds, strict=True))
    options = [
        f"--alpha={helper.get_attribute_value(a)}" for a in node.attribute if a.name == "alpha"
    ]
    if op == "cast":
        inputs, options = inputs[:1], [f"--out-type={CAST_TYPES[kinds[-1]]}"]
    if op == "select":
        inputs = [*inputs[1:], inputs[0]]
    if op == "clamp":
        given = {value.name: array for value, array in zip(graph.input, inputs, strict=True)}
        low, high = given.get("min", np.array("-inf")), given.get("max", np.array("inf"))
        inputs, options = inputs[:1], [f"--clamp={low.item()},{high.item()}"]
    return " ".join([op, *options]), inputs, output


@pytest.fixture(scope="module")
def cases():
    converted = {folder.name: convert(folder) for folder in sorted(DATA.iterdir())}
    return {name: case for name, case in converted.items() if case}


def arguments(ew, op, inputs):
    files = (f"-{flag} {ew.save(array).name}" for flag, array in zip("abc", inputs, strict=False))
    return " ".join([op, *files])


def truncates(name):
    return "FLOAT_to_BFLOAT16" in name


def test_their_outputs_and_the_references_conform(ew, cases):
    assert len(cases) == 79
    commands = []
    for name, (op, inputs, expected) in cases.items():
        given = arguments(ew, op, inputs)
        commands.append(f"eval {given} -o {name}.npy")
        outputs = [f"{name}.npy"] + ([] if truncates(name) else [ew.save(expected).name])
        commands += [f"verify {given} --got {output} --contract inference" for output in outputs]
    *emulator, _ = ew.program
    ew.program = [*emulator, os.environ["EW_BATCH"]]
    done = ew.run(input="\n".join(commands))
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(" conforms to inference: ") == len(commands) - len(cases)


def test_their_truncating_casts_to_bf16_are_rejected(ew, cases):
    rejected = [case for name, case in cases.items() if truncates(name)]
    assert len(rejected) == 3
    for op, inputs, expected in rejected:
        done = ew.run("verify", arguments(ew, op, inputs), "--contract inference --got", expected)
        assert done.returncode == 1, done.stderr
        assert "rounding toward zero would match" in done.stdout
