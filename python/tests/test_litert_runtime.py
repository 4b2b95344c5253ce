"""The back ends `litert` and `litert-builtin`, and their known faults."""

import math

import numpy as np
import pytest
from direct_calls import (
    assert_sweep_finds,
    call_litert,
    f32,
    skip_unless,
    swept,
    threads_after_import,
)
from runtime_jobs import assert_near_reference, covered, run_job

BUILTIN = "litert-builtin"
BACKENDS = ("litert", BUILTIN)
HALF = (0.5, 0)


def test_importing_starts_no_thread():
    assert threads_after_import("ewcheck._runtimes.litert") == 1


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_cell_computes_its_own_op(backend):
    cells = set(covered(backend))
    assert {"add/s64", "add/u8", "or/bool", "sub/qsymm16", "cast/qasymm8.qasymm8_signed"} <= cells
    for cell in sorted(cells - {"not_equal/s16"}):  # That one writes nothing, which is L1.
        assert_near_reference(backend, cell)


@pytest.mark.parametrize("clamp", [(0, math.inf), (0, 6), (-1, 1)])
@pytest.mark.parametrize("backend", BACKENDS)
def test_activations(backend, clamp):
    for op in ("add", "sub", "mul", "div", "clamp"):
        for type in ("f32", "qasymm8_signed"):
            assert_near_reference(backend, f"{op}/{type}", clamp=clamp)


@pytest.mark.parametrize(
    ("cell", "data", "options", "reason"),
    [
        ("add.saturate/s8", (1, 1), {}, "saturating"),
        ("erf/f32", (1,), {}, "no single op"),
        ("less/s8", (1, 1), {}, "no builtin kernel"),
        ("add/u8", ([1, 2], [1]), {}, "does not broadcast"),
        ("add/f32", (1, 1), {"clamp": (0.0, 5.0)}, "only bounds"),
        ("add/f32", (1, 1), {"clamp": (-0.0, 6.0)}, "only bounds"),
        ("elu/f32", (1,), {"alpha": 0.5}, "alpha of 1"),
        ("div/s32", (1, 0), {}, "by zero"),
        ("div/qasymm8", (1, 3), {"qb": (0.5, 3)}, "quantized zero"),
        ("rsqrt/qasymm8_signed", (-1,), {}, "negative"),
        ("max/qasymm8", (1, 1), {"qb": HALF}, "share one scale"),
        ("tanh/qasymm8", (1,), {"qo": HALF}, "must have scale"),
        ("less/qasymm8", (1, 1), {"qa": HALF}, "asserts"),
        ("add/qasymm8", (1, 1), {"qo": (2**-22, 0)}, "asserts"),
        ("sub/qsymm16", (1, 1), {"qo": (2**-14, 0)}, "asserts"),
        ("squared_diff/qasymm8_signed", (1, 1), {"qo": (2**-12, 0)}, "asserts"),
    ],
)
def test_declines(cell, data, options, reason):
    with pytest.raises(NotImplementedError, match=reason):
        run_job(BUILTIN, cell, *data, **options)


def test_the_kernel_name_says_whether_the_delegate_ran():
    names = [run_job(backend, "add/f32", [1], [1])[1] for backend in BACKENDS]
    assert [*names, run_job("litert", "add/s64", 1, 1)[1]] == ["xnnpack", "builtin", "builtin"]


def test_a_sweep_is_clean_and_tries_fused_activations(ew):
    results = swept(ew, f"--backend {BUILTIN} --op sub --type s32 --overflow wrap --skip-large")
    [cell] = results["cells"]
    assert results["findings"] == []
    assert cell["parts"]["parameters"]["checked"] > 20
    assert results["version"].startswith("2.")


def test_L6_max_drops_nan(ew):
    got = call_litert("litert", "MAXIMUM", f32(np.nan, np.nan), f32(1, 1))
    skip_unless(got[0] == 1, got)
    assert_sweep_finds(ew, "litert", "max/f32", "wrong_value.nan")


def test_L7_quantizing_rounds_ties_by_position(ew):
    got = call_litert(BUILTIN, "QUANTIZE", f32(*[2.5] * 17), out=np.int8, q=(None, (1, 0)))
    skip_unless(got[0] != got[-1], got)
    assert_sweep_finds(ew, BUILTIN, "cast/f32.qasymm8_signed", "wrong_value.near_ties")


def test_L8_infinity_becomes_the_largest_float(ew):
    got = call_litert(BUILTIN, "ADD", f32(np.inf), f32(1), options="Add")
    skip_unless(np.isfinite(got[0]), got)
    assert_sweep_finds(ew, BUILTIN, "add/f32", "wrong_value.overflow")


def test_L9_sqrt_of_a_large_value_is_half_too_large(ew):
    got = call_litert("litert", "SQRT", f32(9e37))
    skip_unless(got[0] > 1e19, got)
    assert_sweep_finds(ew, "litert", "sqrt/f32", "wrong_value.magnitude")


def test_L10_sin_of_a_large_value_leaves_its_range(ew):
    got = call_litert("litert", "SIN", f32(1e10))
    skip_unless(abs(got[0]) > 1, got)
    assert_sweep_finds(ew, "litert", "sin/f32", "inaccurate.magnitude")


def test_L11_rsqrt_of_zero_is_nan(ew):
    got = call_litert("litert", "RSQRT", f32(0))
    skip_unless(np.isnan(got[0]), got)
    assert_sweep_finds(ew, "litert", "rsqrt/f32", "inaccurate.zero")


def test_L12_exp_of_nan_is_zero(ew):
    got = call_litert("litert", "EXP", f32(np.nan))
    skip_unless(got[0] == 0, got)
    assert_sweep_finds(ew, "litert", "exp/f32", "inaccurate.nan")
