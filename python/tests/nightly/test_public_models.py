"""Three public models, which are downloaded from Hugging Face."""

import json
import pathlib

import numpy as np
import pytest
from ewcheck._models import read_model
from huggingface_hub import hf_hub_download

MINILM = "Xenova/all-MiniLM-L6-v2"
TOKENS = ["input_ids=1x128", "attention_mask=1x128", "token_type_ids=1x128"]
PIPER = ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")


@pytest.mark.parametrize(
    ("repository", "file", "inputs", "nodes"),
    [
        (MINILM, "onnx/model.onnx", TOKENS, 186),
        (MINILM, "onnx/model_quantized.onnx", TOKENS, 297),
        (*PIPER, ["input=1x50", "input_lengths=1"], 1299),
    ],
    ids=["minilm", "minilm-quantized", "piper"],
)
def test_coverage(repository: str, file: str, inputs: list[str], nodes: int) -> None:
    model = read_model(hf_hub_download(repository, file), inputs, None)["model"]
    assert model["elementwise_nodes"] == nodes
    assert model["covered_nodes"] >= 0.98 * nodes, model["uncovered"]


def test_every_layer_of_piper_gets_real_values(tmp_path: pathlib.Path) -> None:
    data = {
        "input": np.arange(1, 21)[None],
        "input_lengths": np.array([20]),
        "scales": np.array([0.667, 1, 0.8], np.float32),
    }
    for name, values in data.items():
        np.save(tmp_path / f"{name}.npy", values)
    inputs = [f"{name}={tmp_path / name}.npy" for name in data]
    cases = read_model(hf_hub_download(*PIPER), inputs, tmp_path / "values")["cases"]
    assert cases
    for case in cases:
        shapes = dict(zip("abc", case["shape"], strict=False))
        files = case.get("activations", {})
        assert sorted([*files, *case.get("constants", {})]) == list(shapes), case["name"]
        for letter, path in files.items():
            assert list(np.load(path).shape) == shapes[letter], case["name"]


@pytest.mark.parametrize("backend", ["ours", "onnxruntime"])
@pytest.mark.parametrize(
    ("repository", "file", "inputs"),
    [
        (MINILM, "onnx/model.onnx", [token.replace("128", "16") for token in TOKENS]),
        (MINILM, "onnx/model_quantized.onnx", [token.replace("128", "16") for token in TOKENS]),
        (*PIPER, ["input=1x4", "input_lengths=1"]),
    ],
    ids=["minilm", "minilm-quantized", "piper"],
)
def test_every_layer_is_swept_and_timed(ew, repository, file, inputs, backend):
    options = ["--cases", hf_hub_download(repository, file), "--input", *inputs]
    options += [] if backend == "ours" else ["--backend", backend]
    swept = ew.run("run --json r.json", options, timeout=1800)
    assert swept.returncode in ((0,) if backend == "ours" else (0, 1)), swept.stderr
    for result in json.loads((ew.folder / "r.json").read_text())["backends"]:
        verdicts = [layer["verdict"] for layer in result["layers"]]
        assert len(verdicts) >= 186
        checked = {"passed"} if backend == "ours" else {"passed", "partial", "failed"}
        assert set(verdicts) <= checked, result["layers"]
    timed = ew.run("bench --repetitions 2 --min-time 0.0001", options, timeout=1800)
    assert timed.returncode == 0, timed.stderr
    assert f"{len(verdicts)} of {len(verdicts)}" in timed.stdout.split("total of the layers")[1]
