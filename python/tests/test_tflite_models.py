"""The reader of TFLite models."""

import pathlib
from typing import Any

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ewcheck._models import ModelError, read_model
from model_builders import TfliteModel, quantized_tflite_model

f32, i8 = np.float32, np.int8


def cases(result: Any) -> dict[str, Any]:
    return {case.pop("name"): case for case in result["cases"]}


def read(folder: pathlib.Path, model: TfliteModel, *inputs: str) -> Any:
    return read_model(model.save(folder / "m.tflite"), inputs, None)


def test_a_quantized_model(tmp_path: pathlib.Path) -> None:
    result = read_model(quantized_tflite_model(tmp_path / "m.TFLite"), [], tmp_path)
    assert result["model"] == {
        "file": "m.TFLite",
        "elementwise_nodes": 6,
        "covered_nodes": 6,
        "uncovered": [],
    }
    found = cases(result)
    assert [case["op"] for case in found.values()] == "cast add sigmoid mul sub cast".split()
    assert found["bias"] == {
        "op": "add",
        "type": "qasymm8_signed",
        "shape": [[1, 8, 8, 4], [4]],
        "qa": [0.05, -3],
        "qb": [0.02, 0],
        "qo": [0.03, -128],
        "clamp": [0, 6],
        "constants": {"b": [-100, -1, 7, 127]},
    }


def test_symbolic_axes(tmp_path: pathlib.Path) -> None:
    path = quantized_tflite_model(tmp_path / "m.tflite", batch=-1)
    with pytest.raises(ModelError, match=r"symbolic axes \(axis 0\).* --input image=1x8x8x4"):
        read_model(path, [], None)
    assert cases(read_model(path, ["image=3x8x8x4"], tmp_path))["gate"]["shape"] == [[3, 4, 4, 4]]


def test_activations_are_codes(tmp_path: pathlib.Path) -> None:
    path = quantized_tflite_model(tmp_path / "m.tflite")
    steps = np.arange(256).reshape(1, 8, 8, 4) % 100
    np.save(tmp_path / "image.npy", (steps * 0.05).astype(f32))
    found = cases(read_model(path, [f"image={tmp_path}/image.npy"], tmp_path / "values"))
    assert list(found["bias"]["activations"]) == ["a"]
    codes = np.load(found["bias"]["activations"]["a"])
    assert codes.dtype == i8
    assert np.array_equal(codes, steps - 3)
    assert found["gate"]["activations"]["a"] == found["residual"]["activations"]["b"]


def test_a_quantized_input_takes_codes(tmp_path: pathlib.Path) -> None:
    model = TfliteModel()
    x = model.main.input("x", i8, [2], (0.5, 0))
    model.main.op("RELU", [x], model.main.tensor("y", i8, [2], (0.5, 0)))
    np.save(tmp_path / "x.npy", np.array([1, 2], f32))
    with pytest.raises(ModelError, match="give its codes"):
        read(tmp_path, model, f"x={tmp_path}/x.npy")


REAL, FLAG = (f32, [2, 3]), (np.bool_, [2, 3])
CODES = (i8, [2, 3], (0.5, 1))


def single(op: str, inputs: list[Any], output: Any, options: dict[str, Any]) -> TfliteModel:
    model = TfliteModel()
    reads = [model.main.input(f"x{index}", *one) for index, one in enumerate(inputs)]
    model.main.op(op, reads, model.main.tensor("y", *output), **options)
    return model


@pytest.mark.parametrize(
    ("op", "inputs", "output", "options", "expected"),
    [
        ("RELU_N1_TO_1", [CODES], CODES, {}, {"op": "clamp", "clamp": [-1, 1]}),
        ("GELU", [REAL], REAL, {"options": "Gelu", "approximate": True}, {"op": "gelu_tanh"}),
        ("LEAKY_RELU", [REAL], REAL, {"options": "LeakyRelu", "alpha": 0.2}, {"alpha": 0.2}),
        ("ELU", [REAL], REAL, {}, {"op": "elu", "alpha": 1}),
        ("LESS", [CODES, CODES], FLAG, {}, {"op": "less", "qb": [0.5, 1], "qo": None}),
        ("CAST", [CODES], REAL, {}, {"type": "s8", "out_type": "f32", "qa": None}),
        ("QUANTIZE", [CODES], (np.int16, [2, 3], (0.1, 0)), {}, {"out_type": "qsymm16"}),
        ("SELECT_V2", [FLAG, CODES, CODES], CODES, {}, {"op": "select", "type": "s8"}),
        ("SELECT", [(np.bool_, [2]), REAL, REAL], REAL, {}, {"shape": [[2, 3], [2, 3], [2, 1]]}),
        ("ADD_N", [REAL, REAL], REAL, {}, {"op": "add"}),
        ("STABLEHLO_MAXIMUM", [REAL, REAL], REAL, {}, {"op": "max"}),
        ("FlexErf", [REAL], REAL, {}, {"op": "erf"}),
    ],
)
def test_ops_that_equal_ours(
    tmp_path: pathlib.Path, op: str, inputs: Any, output: Any, options: Any, expected: Any
) -> None:
    [case] = read(tmp_path, single(op, inputs, output, options))["cases"]
    assert {key: case.get(key) for key in expected} == expected


TANH = {"options": "Add", "fusedActivationFunction": schema.ActivationFunctionType.TANH}
WIDE = (np.int16, [2, 3], (0.5, 0))


@pytest.mark.parametrize(
    ("op", "inputs", "output", "options", "reason"),
    [
        ("FLOOR_DIV", [REAL, REAL], REAL, {}, "no such op"),
        ("ADD", [REAL, REAL], REAL, TANH, "TANH is not a clamp"),
        ("TANH", [WIDE], WIDE, {}, "no cell tanh/qsymm16"),
        ("DEQUANTIZE", [(i8, [2, 3], ([1, 2], [0, 0]))], REAL, {}, "each channel"),
        ("DEQUANTIZE", [(i8, [2, 3], (1, 200))], REAL, {}, "zero point 200"),
    ],
)
def test_uncovered_nodes(
    tmp_path: pathlib.Path, op: str, inputs: Any, output: Any, options: Any, reason: str
) -> None:
    [node] = read(tmp_path, single(op, inputs, output, options))["model"]["uncovered"]
    assert (node["name"], node["op"]) == ("y", op)
    assert reason in node["reason"]


def test_f16_weights_are_constants(tmp_path: pathlib.Path) -> None:
    model = TfliteModel()
    graph = model.main
    half = graph.constant("half", np.array([0.5, 2, 3], np.float16))
    weights = graph.op("DEQUANTIZE", [half], graph.tensor("weights", f32, [3]))
    graph.op("MUL", [graph.input("x", *REAL), weights], graph.tensor("y", *REAL), "Mul")
    found = cases(read(tmp_path, model))
    assert (found["weights"]["type"], found["weights"]["out_type"]) == ("f16", "f32")
    assert found["y"]["constants"] == {"b": [0.5, 2, 3]}


def test_branches(tmp_path: pathlib.Path) -> None:
    model = TfliteModel()
    for op in ("EXP", "NEG"):
        graph = model.subgraph()
        graph.op(op, [graph.input("in", f32, [-1])], graph.tensor("out", f32, [-1]))
    inputs = [model.main.input("c", np.bool_, [1]), model.main.input("x", f32, [-1])]
    choice = model.main.tensor("if", f32, [-1])
    model.main.op("IF", inputs, choice, "If", thenSubgraphIndex=1, elseSubgraphIndex=2)
    assert cases(read(tmp_path, model, "x=5")) == {
        "if/then/out": {"op": "exp", "type": "f32", "shape": [[5]]},
        "if/else/out": {"op": "neg", "type": "f32", "shape": [[5]]},
    }


def test_loops(tmp_path: pathlib.Path) -> None:
    model = TfliteModel()
    main, test, body = model.main, model.subgraph(), model.subgraph()
    inputs = [test.input("i", np.int32, [-1]), test.constant("ten", np.int32(10))]
    test.op("LESS", inputs, test.tensor("more", np.bool_, [-1]))
    inputs = [body.input("i", np.int32, [-1]), body.constant("one", np.int32(1))]
    body.op("ADD", inputs, body.tensor("next", np.int32, [-1]), "Add")
    start, end = main.input("i", np.int32, [1]), main.tensor("loop", np.int32, [-1])
    main.op("WHILE", [start], end, "While", condSubgraphIndex=1, bodySubgraphIndex=2)
    found = cases(read(tmp_path, model))
    assert found["loop/cond/more"]["constants"] == {"b": [10]}
    assert found["loop/body/next"]["shape"] == [[1], []]


def test_a_model_that_cannot_run(tmp_path: pathlib.Path) -> None:
    model = TfliteModel()
    graph = model.main
    x = graph.op("ABS", [graph.input("x", *REAL)], graph.tensor("abs", *REAL))
    x = graph.op("Mine", [x], graph.tensor("mine", f32, [-1]))
    graph.op("EXP", [x], graph.tensor("exp", f32, [-1]))
    result = read(tmp_path, model)
    assert list(cases(result)) == ["abs"]
    assert "LiteRT cannot run the model" in result["model"]["uncovered"][0]["reason"]


def test_damaged_files(tmp_path: pathlib.Path) -> None:
    path = tmp_path / "m.tflite"
    quantized_tflite_model(path)
    whole = path.read_bytes()
    path.write_bytes(b"some other file")
    with pytest.raises(ModelError, match="not a TFLite model"):
        read_model(str(path), [], None)
    for length in (8, 100, len(whole) // 2, len(whole) - 8):
        path.write_bytes(whole[:length])
        with pytest.raises(ModelError, match="truncated"):
            read_model(str(path), [], None)
