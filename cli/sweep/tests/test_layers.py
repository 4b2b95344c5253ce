"""Results by layer, and the constants and activations of a cases file's entries."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from ew_fixture import compile_plugin

LAYERS = [
    {"name": "late/sub", "op": "sub", "type": "f32", "shape": [9]},
    {"name": "long\u001b", "op": "add", "type": "f32", "shape": [7777]},
    {"name": "short", "op": "add", "type": "f32", "shape": [9]},
    {"name": "other", "op": "exp", "type": "f32", "shape": [9]},
]


def write(ew, *cases):
    (ew.folder / "c.json").write_text(json.dumps({"cases": cases}))


def backend_in(ew, file="r.json"):
    return json.loads((ew.folder / file).read_text())["backends"][0]


def verdicts(ew, file="r.json"):
    return [layer["verdict"] for layer in backend_in(ew, file)["layers"]]


@pytest.fixture
def run(ew):
    plugin = compile_plugin(Path(__file__).with_name("faults.c"), ew.folder / "k.so")
    command = f"run --cases c.json --plugin {plugin} --json"
    return lambda faults, options: ew.run(command, options, env=os.environ | {"FAULTS": faults})


def test_only_the_layer_that_shows_a_fault_fails(ew, run):
    write(ew, *LAYERS)
    done = run("l", "r.json --write-expect known.json")
    assert verdicts(ew) == ["passed", "failed", "passed", "unsupported"]
    assert [layer["name"] for layer in backend_in(ew)["layers"]] == [c["name"] for c in LAYERS]
    assert "Layers: 1 failed, 2 passed, 1 unsupported" in done.stdout
    assert "\x1b" not in done.stdout
    assert run("l", "r.json --expect known.json").returncode == 0
    assert verdicts(ew) == ["passed", "expected", "passed", "unsupported"]
    assert run("l", "r.json --fail-on unsafe").returncode == 0
    assert verdicts(ew) == ["passed", "tolerated", "passed", "unsupported"]


def test_shards_merge_into_the_same_layers(ew, run):
    write(ew, *LAYERS)
    for options in "r.json", "1.json --shard 1/2", "2.json --shard 2/2":
        run("l", options)
    assert ew.run("merge 1.json 2.json -o all.json").returncode == 0
    assert backend_in(ew, "all.json")["layers"] == backend_in(ew)["layers"]


def test_every_case_has_the_layers_constant(ew, run):
    layer = {"name": "x", "op": "add", "type": "f32", "shape": [3]}
    write(ew, layer | {"constants": {"a": [40, 41, 0.5], "b": [2, 1, "41.5"]}})
    assert run("a", "r.json").returncode == 0  # That kernel always gives 42.
    write(ew, layer | {"constants": {"a": [40, 41, 0.5]}})
    assert run("a", "r.json").returncode == 1


def test_activations_are_one_more_case_and_can_be_replayed(ew):
    (ew.folder / "data").mkdir()
    np.save(ew.folder / "data/x.npy", np.float32([[0.5, 3], [-7.25, 11]]))
    layer = {"op": "exp", "type": "f32", "shape": [2, 2], "activations": {"a": "x.npy"}}
    (ew.folder / "data/c.json").write_text(json.dumps({"cases": [layer]}))
    options = "run --backend reference --json r.json --cases data/c.json"
    assert ew.run(options).returncode == 0
    data = json.loads((ew.folder / "r.json").read_text())["request"]["own_cases"][0]["data"]
    case = f"--case exp/f32/2x2/recorded/data={data}"
    assert ew.run(options, case).returncode == 0
    assert (
        backend_in(ew)["cells"][0]["worst"]["example"]["a"].split()[0] in "0.5 3 -7.25 11".split()
    )
    assert "no layer has the data" in ew.refusal("run", case)
    assert "other types" in ew.refusal("run", "--cases data/c.json", case.replace("/f32", "/f16"))


def test_a_replay_line_works_without_the_file_if_the_data_do_not_matter(ew, run):
    write(ew, {"op": "add", "type": "f32", "shape": [3], "constants": {"b": [1, 2, 3]}})
    run("a", "r.json")
    replay = shlex.split(backend_in(ew)["findings"][0]["replay"])
    assert "--cases=c.json" not in replay
    assert subprocess.run(replay, env={"FAULTS": "a"}, capture_output=True).returncode == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"constants": {"b": [1, 2]}},
            "constants.b: it has 2 value(s), and the input has shape [3]",
        ),
        ({"constants": {"b": [1, 2, 300]}}, "constants.b[2]: 300 does not fit s8"),
        ({"constants": {"b": [1, 2, "x"]}}, "constants.b[2]: it is not a number"),
        ({"constants": {"c": [1]}}, "unknown key 'c'"),
        ({"constants": {"b": 1}, "shape": None}, "needs an entry that has a shape"),
        ({"constants": {"b": [1, 2, 3]}, "type": ["s8", "u8"]}, "one type for each input"),
        ({"activations": {"a": "none.npy"}}, "activations.a: none.npy"),
        ({"activations": {"a": "four.npy"}}, "the file has shape [4]"),
    ],
)
def test_bad_values(ew, change, message):
    np.save(ew.folder / "four.npy", np.zeros(4, np.int8))
    write(ew, {"op": "min", "type": "s8", "shape": [3]} | change)
    assert message in ew.refusal("run", "--cases c.json")
