"""`cases`, `run --cases` and `bench --cases` on models that are built here."""

import json
import os
import random
import shlex
import subprocess

import numpy as np
import pytest
from model_builders import onnx_graph, onnx_node, quantized_tflite_model, save_onnx

TFLITE_LAYERS = ["quantize", "bias", "gate", "gated", "residual", "dequantize"]


@pytest.fixture
def onnx_model(ew):
    nodes = [
        onnx_node("Mul", "x,gain", "scaled"),
        onnx_node("Neg", "scaled", "negated"),
        onnx_node("Tan", "negated", "tangent"),
    ]
    graph = onnx_graph(nodes, {"x": (np.float32, ["batch", 5])}, {"gain": np.float32(0.125)})
    return save_onnx(ew.folder / "m.onnx", graph)


def layers_of(ew, *options, status=0):
    done = ew.run("run --json r.json", *options)
    assert done.returncode == status, done.stdout + done.stderr
    backend = json.loads((ew.folder / "r.json").read_text())["backends"][0]
    return done.stdout, {layer["name"]: layer["verdict"] for layer in backend["layers"]}, backend


def test_cases_writes_a_file_that_run_takes(ew, onnx_model):
    done = ew.run("cases m.onnx --input x=2x5 -o layers.json")
    assert (done.returncode, done.stderr) == (0, "")
    assert "2 of 3 element-wise nodes are covered" in done.stdout
    assert "not covered: tangent (Tan): " in done.stdout
    text = (ew.folder / "layers.json").read_text()
    assert ew.run("cases m.onnx --input x=2x5").stdout == text
    assert [case["op"] for case in json.loads(text)["cases"]] == ["mul", "neg"]

    ew.program = [os.environ["EWCHECK_NATIVE"]]
    printed, verdicts, _ = layers_of(ew, "--backend reference --cases layers.json")
    assert verdicts == {"scaled": "passed", "negated": "passed"}
    assert "2 of 3 element-wise nodes are covered" in printed


def test_a_layer_is_judged_on_its_real_activations(ew, onnx_model):
    (ew.folder / "k.py").write_text(
        "import ewcheck, numpy as np\n"
        "@ewcheck.kernel(op='neg')\n"
        "def neg(a):\n"
        "    return np.where((a == 1234.5) & (a.size == 10), a, -a)\n"
    )
    options = "--plugin k.py --cases m.onnx --input"
    assert layers_of(ew, options, "x=2x5")[1] == {"scaled": "unsupported", "negated": "passed"}
    np.save(ew.folder / "x.npy", np.full((2, 5), 8 * 1234.5, np.float32))
    _, verdicts, backend = layers_of(ew, options, "x=x.npy", status=1)
    assert verdicts["negated"] == "failed"
    replay = shlex.split(backend["findings"][0]["replay"])
    assert subprocess.run(replay, cwd=ew.folder, capture_output=True).returncode == 1


def test_a_quantized_tflite_model_is_swept_and_timed(ew):
    quantized_tflite_model(ew.folder / "m.tflite")
    printed, verdicts, _ = layers_of(ew, "--cases m.tflite")
    assert verdicts == dict.fromkeys(TFLITE_LAYERS, "passed")
    assert "6 of 6 element-wise nodes are covered" in printed
    timed = ew.run("bench --cases m.tflite --backend reference,litert --repetitions 2")
    assert timed.returncode == 0, timed.stdout + timed.stderr
    assert all(f"/{layer} " in timed.stdout for layer in TFLITE_LAYERS)
    totals = timed.stdout.split("total of the layers")[1].splitlines()[1:]
    assert [line.split()[0] for line in totals] == ["reference", "litert", "copy"]
    assert "6 of 6" in totals[0]


def test_a_model_is_swept_on_onnx_runtime(ew, onnx_model):
    _, verdicts, backend = layers_of(ew, "--cases m.onnx --input x=2x5 --backend onnxruntime")
    assert set(verdicts.values()) <= {"passed", "partial"}
    assert len(verdicts) == 2
    assert backend["version"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --cases m.onnx", "input 'x' has symbolic axes (batch)"),
        ("bench --cases m.onnx --input y=1", "'y'"),
        ("cases missing.onnx", "No such file"),
        ("cases m.bin", "does not end in .onnx or .tflite"),
        ("cases m.onnx --input x=1x5 -o m.onnx", "m.onnx"),
        ("run --input x=1x5", "--input is for a model"),
    ],
)
def test_bad_input(ew, onnx_model, arguments, message):
    before = (ew.folder / "m.onnx").read_bytes()
    assert message in ew.refusal(*arguments.split(maxsplit=1))
    assert (ew.folder / "m.onnx").read_bytes() == before


@pytest.mark.parametrize("name", ["m.onnx --input x=1x5", "m.tflite"])
def test_a_damaged_model_is_read_or_refused(ew, onnx_model, name):
    quantized_tflite_model(ew.folder / "m.tflite")
    path = ew.folder / name.split()[0]
    whole = path.read_bytes()
    for at in random.Random(0).sample(range(len(whole)), 4):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x84]) + whole[at + 1 :])
        done = ew.run("cases -o layers.json", name)
        assert done.returncode == 0 or (done.returncode == 2 and path.name in done.stderr)
        assert "Traceback" not in done.stderr
