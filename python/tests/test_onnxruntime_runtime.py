"""The back end `onnxruntime`, and its known faults."""

import json

import numpy as np
import pytest
from direct_calls import (
    assert_sweep_finds,
    call_onnxruntime,
    f32,
    skip_unless,
    swept,
    threads_after_import,
)
from runtime_jobs import assert_near_reference, covered, run_job

BACKEND = "onnxruntime"


def test_importing_starts_no_thread():
    assert threads_after_import("ewcheck._runtimes.onnxruntime") == 1


def test_each_cell_computes_its_own_op():
    cells = covered(BACKEND)
    assert {"add/s64", "and/bool", "mul/qasymm8", "cast/f32.qsymm16", "silu/f32"} <= set(cells)
    for cell in cells:
        assert_near_reference(BACKEND, cell)


@pytest.mark.parametrize(
    ("cell", "data", "options", "reason"),
    [
        ("add.saturate/s8", (1, 1), {}, "saturating"),
        ("add/u8.u8.s16", (1, 1), {}, "widening"),
        ("not_equal/f32", (1, 1), {}, "no single op"),
        ("cast/qasymm8.qasymm8", (1,), {}, "no single op"),
        ("exp/bf16", (1,), {}, "no kernel"),
        ("div/s32", ([1, 1], [1, 0]), {}, "by zero"),
        ("cast/f32.u8", ([1, 256],), {}, "cannot hold"),
        ("cast/qasymm8.f16", (1,), {"qa": (0.1, 0)}, "in f16"),
        ("prelu/f32", ([1], [1, 2]), {}, "only the slope"),
    ],
)
def test_declines(cell, data, options, reason):
    with pytest.raises(NotImplementedError, match=reason):
        run_job(BACKEND, cell, *data, **options)


def test_the_kernel_name_tells_of_inserted_casts():
    assert run_job(BACKEND, "erf/f32", [1])[1] == "cpu"
    assert run_job(BACKEND, "erf/f16", [1])[1] == "cpu, through casts to f32"
    assert run_job(BACKEND, "cast/f16.f32", [1])[1] == "cpu"


def test_a_cached_session_tells_the_two_zeros_apart():
    lows = [run_job(BACKEND, "clamp/f32", [-1], clamp=(low, 1.0))[0][0] for low in (0.0, -0.0)]
    assert np.signbit(lows).tolist() == [False, True]


def test_a_sweep_of_an_exact_cell_is_clean(ew):
    results = swept(ew, f"--backend {BACKEND} --op sub --type s64 --overflow wrap --skip-large")
    [cell] = results["cells"]
    assert (results["findings"], cell["counts"]["unsupported"]) == ([], 0)
    assert cell["counts"]["passed"] > 100
    assert results["version"].startswith("1.")


def test_bench(ew):
    selection = "--op add --type f32 --shape 64,64 --repetitions 3"
    done = ew.run(f"bench --backend {BACKEND} --json b.json", selection)
    assert done.returncode == 0, done.stderr
    rows = json.loads((ew.folder / "b.json").read_text())["benchmarks"]
    assert any(row["name"].startswith(BACKEND) and row["real_time"] > 0 for row in rows)


def test_O2_tanh_leaves_its_range(ew):
    got = call_onnxruntime("Tanh", f32(-8.581804))
    skip_unless(got[0] < -1, got)
    [cell] = swept(ew, f"--backend {BACKEND} --op tanh --type f32 --skip-large")["cells"]
    assert abs(float(cell["worst"]["example"]["got"].split()[0])) > 1


@pytest.mark.parametrize("op", ["log", "sin"])
def test_O6_results_depend_on_position(ew, op):
    rows = np.linspace(1, 8, 20, dtype=np.float32)[:, None].repeat(67, axis=1)
    got = [set(call_onnxruntime(op.title(), row).tolist()) for row in rows]
    skip_unless(any(len(results) > 1 for results in got), "one result for each input")
    assert_sweep_finds(ew, BACKEND, f"{op}/f32", "inconsistent")
