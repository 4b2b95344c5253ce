"""The reader of ONNX models, and what both readers share."""

import importlib.util
import json
import pathlib
import subprocess
import sys
from typing import Any

import ml_dtypes
import numpy as np
import onnx
import pytest
from ewcheck._models import ModelError, read_model
from model_builders import Signatures, onnx_graph, save_onnx
from model_builders import onnx_node as node
from onnx import TensorProto, helper

f32, i8, u8, i64 = np.float32, np.int8, np.uint8, np.int64
X = {"x": (f32, [2, 3])}


def read(folder: pathlib.Path, graph: onnx.GraphProto, *inputs: str, **options: Any) -> Any:
    result = read_model(save_onnx(folder / "m.onnx", graph, **options), inputs, folder / "values")
    model = result["model"]
    assert len(model["uncovered"]) == model["elementwise_nodes"] - model["covered_nodes"]
    return result


def cases(result: Any) -> dict[str, Any]:
    return {case.pop("name"): case for case in result["cases"]}


def reasons(result: Any) -> dict[str, str]:
    return {one["name"]: one["reason"] for one in result["model"]["uncovered"]}


def data(folder: pathlib.Path, name: str, values: Any) -> str:
    np.save(folder / f"{name}.npy", values)
    return f"{name}={folder / name}.npy"


def test_a_model_becomes_a_cases_file(tmp_path: pathlib.Path) -> None:
    nodes = [
        node("Add", "x,bias", "y", name="block/add"),
        node("Softmax", "y", "z"),
        node("Mod", "z,z", "m", fmod=1),
        node("LeakyRelu", "m", "out", alpha=0.2),
    ]
    graph = onnx_graph(
        nodes, {"x": (f32, ["n", 3])}, {"bias": np.array([0.1, -np.inf, np.nan], f32)}
    )
    assert read_model(save_onnx(tmp_path / "M.ONNX", graph), ["x=5x3"], None) == {
        "format": "ewcheck-cases",
        "version": 1,
        "model": {
            "file": "M.ONNX",
            "elementwise_nodes": 3,
            "covered_nodes": 2,
            "uncovered": [{"name": "m", "op": "Mod", "reason": "ewcheck has no such op"}],
        },
        "cases": [
            {
                "name": "block/add",
                "op": "add",
                "type": "f32",
                "shape": [[5, 3], [3]],
                "constants": {"b": [0.1, "-inf", "nan"]},
            },
            {"name": "out", "op": "leaky_relu", "type": "f32", "shape": [[5, 3]], "alpha": 0.2},
        ],
    }


TYPED = {
    "x": (f32, [2, 3]),
    "b": (np.bool_, [3]),
    "i": (i64, []),
    "u": (u8, [4]),
    "h": (np.float16, [4]),
    "d": (np.float64, [4]),
    "empty": (f32, [0, 3]),
    "deep": (f32, [1] * 9),
    "row": (f32, [2**14]),
    "column": (f32, [2**13, 1]),
}
CONSTANTS = {
    "six": f32(6),
    "zero": f32(0),
    "two": i64(2),
    "odd": i64(2**53 + 1),
    "scale": f32(0.1),
    "scales": np.array([1, 2, 3], f32),
    "z": u8(128),
    "z16": np.int16(5),
}


@pytest.mark.parametrize(
    ("one", "expected"),
    [
        (node("Gelu", "x", "y"), {"op": "gelu"}),
        (node("Gelu", "x", "y", approximate="tanh"), {"op": "gelu_tanh"}),
        (node("com.microsoft.FastGelu", "x", "y"), {"op": "gelu_tanh"}),
        (node("com.microsoft.QuickGelu", "x", "y", alpha=1.0), {"op": "silu"}),
        (node("Celu", "x", "y"), {"op": "elu", "alpha": 1}),
        (node("Clip", "x,zero,six", "y"), {"op": "clamp", "clamp": [0, 6]}),
        (node("Clip", "i,,odd", "y"), {"type": "s64", "clamp": [None, 2**53 + 1]}),
        (node("Pow", "x,two", "y"), {"op": "pow", "type": "f32", "constants": {"b": [2]}}),
        (node("Where", "b,x,six", "y"), {"op": "select", "shape": [[2, 3], [], [3]]}),
        (node("Equal", "b,b", "y"), {"op": "equal", "type": "u8"}),
        (node("Xor", "b,b", "y"), {"op": "xor", "type": "bool"}),
        (node("Div", "i,two", "y"), {"type": "s64", "overflow": "wrap", "shape": [[], []]}),
        (node("Add", "u,u", "y"), {"type_b": "u8", "out_type": "u8", "overflow": "wrap"}),
        (node("Cast", "i", "y", to=TensorProto.INT8), {"out_type": "s8", "overflow": "wrap"}),
        (node("Cast", "i", "y", to=TensorProto.INT64), {"op": "clamp", "clamp": [None, None]}),
        (node("CastLike", "x,h", "y"), {"op": "cast", "out_type": "f16"}),
        (node("QuantizeLinear", "x,scale", "y"), {"out_type": "qasymm8", "qo": [0.1, 0]}),
        (node("DequantizeLinear", "u,scale,z", "y"), {"out_type": "f32", "qa": [0.1, 128]}),
        (
            node("com.microsoft.QLinearMul", "u,scale,z,u,six,,six,z", "y"),
            {"op": "mul", "type": "qasymm8", "qa": [0.1, 128], "qb": [6, 0], "qo": [6, 128]},
        ),
        (
            node("com.microsoft.QLinearLeakyRelu", "u,scale,z,six,z", "y", alpha=0.3),
            {"op": "leaky_relu", "alpha": 0.3, "qo": [6, 128]},
        ),
    ],
    ids=lambda value: getattr(value, "op_type", ""),
)
def test_ops_that_equal_ours(tmp_path: pathlib.Path, one: onnx.NodeProto, expected: Any) -> None:
    [case] = read(tmp_path, onnx_graph([one], TYPED, CONSTANTS))["cases"]
    assert {key: case.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("one", "reason"),
    [
        (node("HardSigmoid", "x", "y"), "no such op"),
        (node("com.microsoft.QuickGelu", "x", "y"), "unless alpha is 1"),
        (node("Exp", "d", "y"), "no type f64"),
        (node("Exp", "empty", "y"), "no elements"),
        (node("Exp", "deep", "y"), "9 axes"),
        (node("Add", "row,column", "y"), "up to 2^26"),
        (node("Add", "x,row", "y"), "do not broadcast"),
        (node("Pow", "i,two", "y"), "no cell pow/s64"),
        (node("Pow", "x,i", "y"), "is no constant"),
        (node("Pow", "x,odd", "y"), "cannot hold its exponent"),
        (node("Clip", "x,six,zero", "y"), "not in order"),
        (node("Clip", "i,i", "y"), "not a constant"),
        (node("LeakyRelu", "h", "y", alpha=1e6), "not finite in f16"),
        (node("QuantizeLinear", "x,scales", "y"), "each channel"),
        (node("QuantizeLinear", "x,zero", "y"), "scale 0 is not"),
        (node("QuantizeLinear", "x,scale,z16", "y"), "zero point 5"),
    ],
    ids=lambda value: getattr(value, "op_type", ""),
)
def test_uncovered_nodes(tmp_path: pathlib.Path, one: onnx.NodeProto, reason: str) -> None:
    result = read(tmp_path, onnx_graph([one], TYPED, CONSTANTS))
    assert result["cases"] == []
    assert reason in reasons(result)["y"]


def test_old_opsets(tmp_path: pathlib.Path) -> None:
    nodes = [node("Clip", "x", "c", min=0.0), node("Add", "x,k", "a", broadcast=1, axis=0)]
    found = cases(read(tmp_path, onnx_graph(nodes, X, {"k": np.array([1, 2], f32)}), opset=6))
    assert found["c"]["clamp"] == [0, None]
    assert found["a"]["shape"] == [[2, 3], [2, 1]]


def test_a_node_of_several_steps_counts_once(tmp_path: pathlib.Path) -> None:
    nodes = [node("Max", "k,k,x", "m"), node("com.microsoft.BiasGelu", "x,k", "g")]
    x = data(tmp_path, "x", np.ones((2, 3), f32))
    result = read(tmp_path, onnx_graph(nodes, X, {"k": np.array([1, 2, 3], f32)}), x)
    found = cases(result)
    ops = {name: case["op"] for name, case in found.items()}
    assert ops == {"m#1": "max", "m#2": "max", "g#1": "add", "g#2": "gelu"}
    assert result["model"]["covered_nodes"] == 2
    assert np.load(found["g#2"]["activations"]["a"]).tolist() == [[2, 3, 4]] * 2


def test_constants_are_short_and_may_be_computed(tmp_path: pathlib.Path) -> None:
    nodes = [
        node("Constant", "", "k", value_floats=[0.5, 3]),
        node("Unsqueeze", "k,axes", "column"),
        node("Mul", "x,column", "computed"),
        node("Neg", "half", "h"),
        node("Neg", "large", "l"),
    ]
    constants = {
        "axes": np.array([1], i64),
        "half": np.array([0.1, -0.0], np.float16),
        "large": np.ones(65537, f32),
    }
    found = cases(read(tmp_path, onnx_graph(nodes, X, constants)))
    assert found["computed"]["constants"] == {"b": [0.5, 3]}
    assert json.dumps(found["h"]["constants"]) == '{"a": [0.1, -0.0]}'
    assert "constants" not in found["l"]


def test_every_bf16_constant_reads_back(tmp_path: pathlib.Path) -> None:
    values = np.arange(0x7F81, dtype=np.uint16).view(ml_dtypes.bfloat16)
    [case] = read(tmp_path, onnx_graph([node("Neg", "k", "y")], {}, {"k": values}))["cases"]
    listed = case["constants"]["a"]
    assert np.array_equal(np.array(list(map(float, listed))).astype(values.dtype), values)
    assert 0.1 in listed


QUANTIZED = {"s1": f32(0.05), "s2": f32(0.02), "z": i8(-3), "w": np.array([1, 2, 3], i8)}
DEQUANTIZED = [node("DequantizeLinear", "q,s1,z", "a"), node("DequantizeLinear", "w,s2", "b")]


def test_quantized_pairs_fold(tmp_path: pathlib.Path) -> None:
    nodes = [node("Add", "a,b", "sum"), node("Relu", "sum", "r")]
    nodes = [*DEQUANTIZED, *nodes, node("QuantizeLinear", "r,s2,z", "y")]
    codes = np.arange(6, dtype=i8).reshape(2, 3)
    graph = onnx_graph(nodes, {"q": (i8, [2, 3])}, QUANTIZED)
    result = read(tmp_path, graph, data(tmp_path, "q", codes))
    [case] = result["cases"]
    assert np.array_equal(np.load(case.pop("activations")["a"]), codes)
    assert case == {
        "name": "sum",
        "op": "add",
        "type": "qasymm8_signed",
        "shape": [[2, 3], [3]],
        "qa": [0.05, -3],
        "qb": [0.02, 0],
        "qo": [0.02, -3],
        "clamp": [0, None],
        "constants": {"b": [1, 2, 3]},
    }
    assert result["model"]["covered_nodes"] == 5


@pytest.mark.parametrize(
    ("op", "outputs", "expected"),
    [
        ("Mul", ["y", "a"], {"a": "cast", "m": "mul"}),
        ("Mul", ["y", "m"], {"a": "cast", "b": "cast", "m": "mul", "y": "cast"}),
        ("Pow", ["y"], {"a": "cast", "b": "cast", "m": "pow", "y": "cast"}),
    ],
)
def test_what_cannot_fold_stays(
    tmp_path: pathlib.Path, op: str, outputs: Any, expected: Any
) -> None:
    nodes = [*DEQUANTIZED, node(op, "a,b", "m"), node("QuantizeLinear", "m,s2,z", "y")]
    result = read(tmp_path, onnx_graph(nodes, {"q": (i8, [3])}, QUANTIZED, outputs))
    assert {name: case["op"] for name, case in cases(result).items()} == expected
    assert result["model"]["covered_nodes"] == 4


def positives() -> onnx.GraphProto:
    nodes = [
        node("Greater", "x,zero", "mask"),
        node("Compress", "x,mask", "kept"),
        node("Mul", "kept,kept", "y"),
    ]
    return onnx_graph(nodes, {"x": (f32, ["n"])}, {"zero": f32(0)})


def test_shapes_that_depend_on_data(tmp_path: pathlib.Path) -> None:
    made_up = cases(read(tmp_path, positives(), "x=7"))["y"]
    assert made_up["shape"] == [[7], [7]]
    assert "activations" not in made_up

    real = cases(read(tmp_path, positives(), data(tmp_path, "x", [1.5, -2, 3])))["y"]
    assert real["shape"] == [[2], [2]]
    assert real["activations"]["a"] == real["activations"]["b"]
    saved = np.load(real["activations"]["a"])
    assert (saved.dtype, saved.tolist()) == (f32, [1.5, 3])


def test_random_nodes_repeat(tmp_path: pathlib.Path) -> None:
    graph = onnx_graph([node("RandomNormalLike", "x", "r"), node("Exp", "r", "y")], X)
    x = data(tmp_path, "x", np.ones((2, 3), f32))
    runs = [np.load(read(tmp_path, graph, x)["cases"][0]["activations"]["a"]) for _ in range(2)]
    assert np.array_equal(*runs)


def test_made_up_data_suits_indices_and_lengths(tmp_path: pathlib.Path) -> None:
    nodes = [
        node("Gather", "table,ids", "rows"),
        node("ConstantOfShape", "lengths", "zeros"),
        node("Add", "rows,zeros", "y"),
    ]
    graph = onnx_graph(
        nodes, {"ids": (i64, [1, 5]), "lengths": (i64, [1])}, {"table": np.array([4], f32)}
    )
    assert cases(read(tmp_path, graph))["y"]["shape"] == [[1, 5], [5]]


def test_a_model_that_cannot_run(tmp_path: pathlib.Path) -> None:
    graph = onnx_graph([node("Exp", "x", "e"), node("my.Op", "e", "m"), node("Exp", "m", "y")], X)
    result = read(tmp_path, graph)
    assert list(cases(result)) == ["e"]
    assert reasons(result)["y"].startswith("its shape is unknown, since ONNX Runtime cannot run")
    with pytest.raises(ModelError, match="cannot run it on this input"):
        read(tmp_path, graph, data(tmp_path, "x", np.ones((2, 3), f32)))


def test_an_input_that_is_a_sequence(tmp_path: pathlib.Path) -> None:
    graph = onnx_graph([node("SequenceAt", "s,i", "x"), node("Exp", "x", "y")], {}, {"i": i64(0)})
    graph.input.append(helper.make_tensor_sequence_value_info("s", TensorProto.FLOAT, None))
    assert "input 's' is not a tensor" in reasons(read(tmp_path, graph))["y"]


def test_branches(tmp_path: pathlib.Path) -> None:
    branches = {
        "then_branch": onnx_graph(list(positives().node), {}),
        "else_branch": onnx_graph([node("Neg", "x", "n")], {}),
    }
    choice = node("If", "c", "out", name="if", **branches)
    graph = onnx_graph([choice], {"x": (f32, ["n"]), "c": (np.bool_, [])}, {"zero": f32(0)})
    found = cases(read(tmp_path, graph, data(tmp_path, "x", [1, -2]), data(tmp_path, "c", True)))
    assert np.load(found["if/then_branch/y"]["activations"]["a"]).tolist() == [1]
    assert found["if/then_branch/mask"]["constants"] == {"b": [0]}
    assert found["if/else_branch/n"] == {"op": "neg", "type": "f32", "shape": [[2]]}


def test_loops_show_their_first_iteration(tmp_path: pathlib.Path) -> None:
    carried: Signatures = {"i": (i64, []), "go": (np.bool_, []), "v": (f32, None)}
    body = onnx_graph([node("Add", "v,x", "next")], carried, outputs=["go", "next"])
    rows = onnx_graph([node("Tanh", "row", "t")], {"row": (f32, [3])})
    nodes = [
        node("Loop", "trips,,x", "sum", name="loop", body=body),
        node("Scan", "sum", "out", name="scan", body=rows, num_scan_inputs=1),
    ]
    x = data(tmp_path, "x", np.arange(6).reshape(2, 3))
    found = cases(read(tmp_path, onnx_graph(nodes, X, {"trips": i64(3)}), x))
    assert found["loop/body/next"]["shape"] == [[2, 3], [2, 3]]
    assert np.load(found["scan/body/t"]["activations"]["a"]).tolist() == [0, 4, 8]


def test_local_functions(tmp_path: pathlib.Path) -> None:
    elu = node("Elu", "in", "t")
    elu.attribute.append(helper.make_attribute_ref("alpha", onnx.AttributeProto.FLOAT))
    body, opsets = [elu, node("Neg", "t", "out")], [helper.make_opsetid("", 21)]
    function = helper.make_function("my", "F", ["in"], ["out"], body, opsets, ["alpha"])
    calls = [node("my.F", "x", "t", name="f", alpha=0.5), node("my.F", "t", "y", name="f")]
    found = cases(read(tmp_path, onnx_graph(calls, X), functions=[function]))
    alphas = {name: case.get("alpha") for name, case in found.items()}
    assert alphas == {"f/t": 0.5, "f/out": None, "f/t~2": 1, "f/out~2": None}


@pytest.mark.parametrize("linked", [False, True])
def test_external_weights(tmp_path: pathlib.Path, linked: bool) -> None:
    nodes = [node("Add", "x,w", "s"), node("Exp", "s", "y")]
    graph = onnx_graph(nodes, {"x": (f32, [1])}, {"w": np.arange(300, dtype=f32)})
    path = save_onnx(tmp_path / "m.onnx", graph, save_as_external_data=True, location="w.bin")
    weights = tmp_path / "w.bin"
    if linked:  # A download cache links each file of a model to a blob in another folder.
        snapshot = tmp_path / "snapshot"
        snapshot.mkdir()
        for name in ("m.onnx", "w.bin"):
            (snapshot / name).symlink_to(tmp_path / name)
        path = str(snapshot / "m.onnx")
    found = cases(read_model(path, [data(tmp_path, "x", [1])], tmp_path))
    assert found["s"]["constants"]["b"] == list(range(300))
    assert np.load(found["y"]["activations"]["a"]).tolist() == list(range(1, 301))

    weights.write_bytes(b"short")
    with pytest.raises(ModelError, match=r"w\.bin are truncated"):
        read_model(path, [], None)
    weights.unlink()
    with pytest.raises(ModelError, match=r"external weights in .*w\.bin: No such file"):
        read_model(path, [], None)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([], r"'a/b=c:0' has symbolic axes \(batch\).* --input a/b=c:0=1x3$"),
        (["nope=1"], "no input 'nope'; its inputs are 'a/b=c:0', 's'"),
        (["1x3"], "takes NAME=1x128"),
        (["a/b=c:0=3"], "its rank is 2"),
        (["a/b=c:0=1x4"], "axis 1 is fixed at 3"),
        (["a/b=c:0=1x-3"], "takes a shape such as"),
        (["s=scalar", "s=scalar"], "given twice"),
        (["s={}/absent.npy"], "cannot read .*absent.npy"),
        (["s={}/text.npy"], "not a readable .npy file"),
        (["s={}/tenth.npy"], "would change its values"),
        (["s={}/words.npy"], "takes float32, but .* holds"),
    ],
)
def test_bad_inputs(tmp_path: pathlib.Path, inputs: list[str], message: str) -> None:
    (tmp_path / "text.npy").write_text("1, 2, 3")
    data(tmp_path, "tenth", 0.1)
    data(tmp_path, "words", "one")
    signatures: Signatures = {"a/b=c:0": (f32, ["batch", 3]), "s": (f32, [])}
    graph = onnx_graph([node("Add", "a/b=c:0,s", "y")], signatures)
    with pytest.raises(ModelError, match=message):
        read(tmp_path, graph, *(text.format(tmp_path) for text in inputs))


def test_inputs_that_disagree(tmp_path: pathlib.Path) -> None:
    nodes = [node("Add", "a,b", "s"), node("Exp", "s", "y")]
    graph = onnx_graph(nodes, {"a": (f32, ["n"]), "b": (f32, ["n"])})
    with pytest.raises(ModelError, match="n is 2 in 'a' but 3 in 'b'"):
        read(tmp_path, graph, "a=2", "b=3")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.onnx", None, "cannot read .*No such file"),
        ("m.onnx", b"", "is empty"),
        ("m.onnx", b"version https://git-lfs", "not an ONNX model"),
        ("m.pt", b"PK", r"must end in \.onnx or \.tflite"),
    ],
)
def test_bad_files(tmp_path: pathlib.Path, name: str, content: bytes | None, message: str) -> None:
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        read_model(str(tmp_path / name), [], None)


def test_damaged_files(tmp_path: pathlib.Path) -> None:
    path = tmp_path / "m.onnx"
    save_onnx(path, positives())
    whole = path.read_bytes()
    for length in (2, 40, len(whole) - 6, len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(ModelError, match="truncated"):
            read_model(str(path), ["x=4"], None)


@pytest.mark.parametrize("package", ["onnx", "onnxruntime"])
def test_a_missing_package(tmp_path: pathlib.Path, monkeypatch: Any, package: str) -> None:
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: name != package)
    with pytest.raises(ModelError, match=f"pip install {package}$"):
        read(tmp_path, positives(), "x=4")


def test_the_import_is_light() -> None:
    code = "import sys, ewcheck._models; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"onnx", "onnxruntime", "ai_edge_litert", "numpy"} & set(loaded)
