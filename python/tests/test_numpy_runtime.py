"""The back end `numpy`."""

import json

import numpy as np
import pytest
from ewcheck._runtimes.limits import decline_undefined
from ewcheck._runtimes.numpy import NumPy
from ewcheck._worker import CELLS


def sweep(ew, options):
    done = ew.run("run --backend numpy --skip-large --jobs 1 --json out.json", options)
    assert done.returncode in (0, 1), done.stderr
    (backend,) = json.loads((ew.folder / "out.json").read_text())["backends"]
    return backend


def counts(backend):
    return {cell["cell"]: cell["counts"] for cell in backend["cells"]}


def test_exact_ops_pass_every_case(ew):
    backend = sweep(ew, "--op add,div,sqrt,less,select --type f32")
    assert backend["version"] == np.__version__
    assert backend["findings"] == []
    assert len(backend["cells"]) == 5
    for cell, count in counts(backend).items():
        assert count["passed"] > 100
        assert count["unsupported"] == 0 or cell == "select/f32"


def test_integers_and_bool_have_no_finding(ew):
    backend = sweep(ew, "--op mul,div,clamp,xor,not,cast --type u8,bool")
    assert backend["findings"] == []
    for cell in "mul/u8.u8.s16", "div/u8", "clamp/u8", "xor/bool", "not/u8", "cast/bool.f16":
        assert counts(backend)[cell]["passed"] > 100


def test_a_contract_can_keep_undefined_inputs_away(ew):
    (ew.folder / "contract.json").write_text('{"rules": [{"op": "div", "b": [1, 255]}]}')
    count = counts(sweep(ew, "--op div --type u8 --contract contract.json"))["div/u8"]
    assert count["passed"] > 100
    assert (count["unsupported"], count["failed"]) == (0, 0)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("div/s8", "rounds down"),
        ("add.saturate/s8", "do not saturate"),
        ("add/bf16", "no bf16"),
        ("add/qasymm8", "no quantized"),
        ("gelu/f32", "no single function"),
    ],
)
def test_what_numpy_defines_otherwise_is_declined(cell, reason):
    with pytest.raises(NotImplementedError, match=reason):
        NumPy().check_cell(CELLS[cell])


def test_eval_names_an_undefined_input(ew):
    assert "division by zero" in ew.refusal("eval", "div --backend numpy --type u8 -a 4,5 -b 2,0")


@pytest.mark.parametrize(
    ("cell", "defined", "undefined"),
    [
        ("cast/f32.u8", [-0.9, 255.9], [-1, 256, np.nan]),
        ("cast/f32.s32", [-(2.0**31), 2.0**31 - 128], [2.0**31, -np.inf]),
        ("cast/f32.s64", [-(2.0**63)], [2.0**63]),
        ("cast/f32.qasymm8", [np.inf, -1e30], [np.nan]),
    ],
)
def test_a_cast_is_declined_only_past_its_range(cell, defined, undefined):
    decline_undefined(CELLS[cell], [np.float32(defined)])
    for value in undefined:
        with pytest.raises(NotImplementedError, match="undefined"):
            decline_undefined(CELLS[cell], [np.float32([*defined, value])])


def test_eval_broadcasts(ew):
    a, b = np.float32([[1], [2]]), np.float32([10, 20, 30])
    assert ew.eval("sub --backend numpy -a", a, "-b", b).tolist() == (a - b).tolist()


def test_numpy_is_an_oracle(ew):
    done = ew.run("run --backend reference --against numpy --case max/f32/17,17/ordinary")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1 passed" in done.stdout


def test_bench_times_the_function(ew):
    done = ew.run("bench --backend numpy --op add --type f32 --repetitions 3 --json out.json")
    assert done.returncode == 0, done.stderr
    records = json.loads((ew.folder / "out.json").read_text())["benchmarks"]
    assert {r["label"] for r in records if r.get("backend") == "numpy"} == {"numpy.add"}
